"""Probabilities at a temperature: the softmax of the logits divided by it. No prediction changes."""

from dataclasses import dataclass

import numpy as np

from mlr_core.arrays import Floats, Mask
from mlr_core.data.dataset import Dataset, copies
from mlr_core.metrics import Reliability, reliability
from mlr_core.model.softmax import log_softmax, softmax
from mlr_core.training.problem import Problem


@dataclass(frozen=True, eq=False)
class Forecast:
    """The logits that one W gives to some rows."""

    rows: Dataset
    logits_t: Floats

    @classmethod
    def of(cls, problem: Problem, weights: Floats, rows: Dataset) -> "Forecast":
        return cls(rows, problem.objective.loss.logits_t(weights.T @ problem.features(rows.X)))

    def probabilities_t(self, temperature: float = 1) -> Floats:
        return softmax(self.logits_t / temperature, axis=0)

    def log_loss(self, temperature: float = 1) -> float:
        log_probabilities_t = log_softmax(self.logits_t / temperature, axis=0)
        of_true_class = log_probabilities_t[self.rows.y, np.arange(len(self.rows))]
        # Subtracting from 0, unlike negating, never gives −0.
        return float(0 - np.average(of_true_class, weights=self.rows.counts))

    def reliability(self, temperature: float, label: int | None) -> Reliability:
        return reliability(*self._claims(temperature, label), copies(self.rows))

    def excess(self, temperature: float, label: int | None) -> float:
        """The expected number of hits minus the actual number, as a standard score.

        It is positive where the probabilities are too high, and about N(0, 1) where they are true.
        """
        came_true, promised = self._claims(temperature, label)
        row_counts = copies(self.rows)
        counts = 1 if row_counts is None else row_counts
        variance = np.sum(counts * promised * (1 - promised))
        return float(np.sum(counts * (promised - came_true)) / np.sqrt(max(variance, 1e-12)))

    def _claims(self, temperature: float, label: int | None) -> tuple[Mask, Floats]:
        """For each row, whether it is in class `label`, and the probability that it was given of being so.

        If `label` is None, each row's predicted class takes its place.
        """
        claimed = self.logits_t.argmax(axis=0) if label is None else np.full(len(self.rows), label)
        promised = self.probabilities_t(temperature)[claimed, np.arange(len(claimed))]
        return claimed == self.rows.y, promised

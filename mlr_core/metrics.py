"""From predictions to scores. A confusion matrix is K×K, with true classes as rows."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlr_core.arrays import Floats, Ints, Mask
from mlr_core.data.dataset import DataError

if TYPE_CHECKING:
    import pandas as pd

SCORES = ("precision", "recall", "specificity", "f1")
AVERAGES = ("macro", "weighted", "micro")
Goal = Literal["accuracy", "f1", "youden"]


def confusion_matrix(true: Ints, predicted: Ints, classes: int, counts: Ints | None = None) -> Ints:
    """`counts` says how many points each row stands for, here and in the rest of this file."""
    cells = np.bincount(true * classes + predicted, counts, classes**2)
    return cells.astype(np.intp).reshape(classes, classes)


def accuracy(confusion: Ints) -> Floats:
    """Trace / N, for one matrix or a stack of them."""
    return ratio(np.trace(confusion, axis1=-2, axis2=-1), confusion.sum(axis=(-2, -1)))


def ratio(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """top / bottom of counts, with 0/0 as 0: scikit-learn's `zero_division=0`."""
    quotient: Floats = np.divide(top, np.maximum(bottom, 1))
    return quotient


def normalised(confusion: Ints, by: Literal["true", "predicted"]) -> tuple[Floats, Mask]:
    """Each cell as a share of its true or its predicted class, and where that share is defined."""
    totals = np.broadcast_to(confusion.sum(axis=1 if by == "true" else 0, keepdims=True), confusion.shape)
    return ratio(confusion, totals), totals > 0


class Outcomes(NamedTuple):
    """True and false positives and negatives: one entry a class, or one entry a cutoff."""

    tp: Ints
    fp: Ints
    fn: Ints
    tn: Ints

    def fraction(self, score: str) -> tuple[Ints, Ints]:
        """A score's numerator and denominator."""
        tp, fp, fn, tn = self
        return {
            "precision": (tp, tp + fp),
            "recall": (tp, tp + fn),
            "specificity": (tn, tn + fp),
            "f1": (2 * tp, 2 * tp + fp + fn),
            "accuracy": (tp + tn, tp + fp + fn + tn),
        }[score]

    def score(self, score: str) -> Floats:
        return ratio(*self.fraction(score))

    @property
    def support(self) -> Ints:
        return self.tp + self.fn

    def pooled(self) -> "Outcomes":
        """The counts of all the classes added together, as the micro average needs them."""
        return Outcomes(*(counts.sum(axis=-1) for counts in self))

    def average(self, score: str, kind: str) -> Floats:
        if kind == "micro":
            return self.pooled().score(score)
        weights = self.support if kind == "weighted" else None
        return np.asarray(np.average(self.score(score), axis=-1, weights=weights))


def outcomes(confusion: Ints) -> Outcomes:
    """Each class against the rest, for one matrix or a stack of them."""
    tp = np.diagonal(confusion, axis1=-2, axis2=-1)
    fp = confusion.sum(axis=-2) - tp
    fn = confusion.sum(axis=-1) - tp
    tn = confusion.sum(axis=(-2, -1))[..., None] - tp - fp - fn
    return Outcomes(tp, fp, fn, tn)


def checked_confusion(confusion: ArrayLike) -> Ints:
    try:
        counts = np.asarray(confusion, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise DataError("A confusion matrix is a square table of counts. Put one in every cell.") from error
    if counts.ndim != 2 or counts.shape[0] != counts.shape[1] or len(counts) < 2:
        raise DataError(f"The matrix has shape {counts.shape}. Make it square, and at least 2×2.")
    for faulty, fault in (
        (np.isnan(counts), "is empty"),
        (counts < 0, "is negative"),
        (counts > 1e12, "is larger than 10¹²"),
        (counts != np.round(counts), "is fractional"),
    ):
        if faulty.any():
            value = counts[faulty][0]
            cell = "A cell" if np.isnan(value) else f"The count {value:g}"
            raise DataError(f"{cell} {fault}. Cells count points: enter whole numbers, 0 or more.")
    if not counts.any():
        raise DataError("Every count is zero, so there is nothing to score. Enter at least one point.")
    return counts.astype(np.intp)


def scores(confusion: ArrayLike, classes: Sequence[str] | None = None) -> "pd.DataFrame":
    """Precision, recall, specificity, F1 and support: a row a class, then macro, weighted and micro.

    Rows of `confusion` are the true classes. A score of 0/0 is given as 0.
    """
    import pandas as pd

    counts = checked_confusion(confusion)
    names = [str(index) for index in range(len(counts))] if classes is None else list(classes)
    if len(names) != len(counts):
        raise DataError(f"There are {len(names)} names for {len(counts)} classes. Give one each.")
    return pd.DataFrame(score_columns(counts), index=[*names, *AVERAGES])


def score_columns(confusion: Ints) -> dict[str, list[float]]:
    counts = outcomes(confusion)
    columns: dict[str, list[float]] = {}
    for score in SCORES:
        columns[score] = [*counts.score(score), *(float(counts.average(score, kind)) for kind in AVERAGES)]
    columns["support"] = [*counts.support, *(counts.support.sum() for _ in AVERAGES)]
    return columns


class Ranking(NamedTuple):
    """What happens at every distinct cutoff, from "predict none" (infinite) to "predict all"."""

    cutoffs: Floats
    outcomes: Outcomes

    @property
    def roc(self) -> tuple[Floats, Floats]:
        """False and true positive rates."""
        return 1 - self.outcomes.score("specificity"), self.outcomes.score("recall")

    @property
    def precision_recall(self) -> tuple[Floats, Floats]:
        """Recall and precision. The curve starts at precision 1, by convention."""
        return self.outcomes.score("recall"), np.append(1.0, self.outcomes.score("precision")[1:])

    @property
    def roc_auc(self) -> float:
        false_rate, true_rate = self.roc
        return float(np.trapezoid(true_rate, false_rate))

    @property
    def average_precision(self) -> float:
        """The area under the precision-recall steps; joining the points by lines would overstate it."""
        recall, precision = self.precision_recall
        return float(np.diff(recall) @ precision[1:])

    def index_at(self, cutoff: float) -> int:
        """The position of the entry whose predictions are those of `cutoff`."""
        return int(np.count_nonzero(self.cutoffs >= cutoff)) - 1

    def best_cutoff(self, goal: Goal) -> float:
        """A cutoff between 0 and 1 that maximises the goal, with as few decimals as will do."""
        score = self.outcomes.score
        merit = score("recall") + score("specificity") if goal == "youden" else score(goal)
        # Any cutoff between edges[i + 1] and edges[i] gives the predictions of entry i.
        edges = np.concatenate([[1.0], self.cutoffs[1:].clip(0, 1), [0.0]])
        middles = (edges[:-1] + edges[1:]) / 2
        # A probability that has rounded to 0 or 1 leaves no room for a cutoff beyond it.
        reachable = (middles > edges[1:]) & (middles < 1)
        best = np.argmax(np.where(reachable, merit, -1.0))
        for digits in range(2, 17):
            rounded = float(f"{middles[best]:.{digits}g}")
            if edges[best + 1] < rounded < edges[best]:
                return rounded
        return float(middles[best])


def rank(is_positive: Mask, evidence: Floats, counts: Ints | None = None) -> Ranking | None:
    """Predict positive where `evidence` ≥ cutoff. None unless both kinds of point are present."""
    if is_positive.all() or not is_positive.any():
        return None
    # Tied points cross the cutoff together.
    negated, group = np.unique(-evidence, return_inverse=True)
    weights = np.ones(len(group)) if counts is None else counts

    def count_above_each_cutoff(is_counted: Mask) -> Ints:
        in_each_group = np.bincount(group, weights * is_counted)
        return np.append(0, np.cumsum(in_each_group)).astype(np.intp)

    tp = count_above_each_cutoff(is_positive)
    fp = count_above_each_cutoff(~is_positive)
    return Ranking(np.append(np.inf, -negated), Outcomes(tp, fp, tp[-1] - tp, fp[-1] - fp))


class Reliability(NamedTuple):
    """For each bin in use: its middle, its mean probability, how often that came true, and its points."""

    middles: Floats
    promised: Floats
    observed: Floats
    sizes: Ints

    @property
    def error(self) -> float:
        """The expected calibration error."""
        return float(np.average(np.abs(self.promised - self.observed), weights=self.sizes))


def reliability(
    came_true: Mask, probability: Floats, counts: Ints | None = None, bins: int = 10
) -> Reliability:
    """Bins of equal width. A probability on an edge goes into the lower one, as in scikit-learn."""
    bin_of_row = np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], probability)
    weights = np.ones(len(bin_of_row)) if counts is None else counts
    sizes = np.bincount(bin_of_row, weights, bins)
    promised = np.bincount(bin_of_row, weights * probability, bins)
    observed = np.bincount(bin_of_row, weights * came_true, bins)
    used = np.flatnonzero(sizes)
    return Reliability(
        (used + 0.5) / bins,
        promised[used] / sizes[used],
        observed[used] / sizes[used],
        sizes[used].astype(np.intp),
    )


def cells_used(score: str, classes: int, label: int | None) -> tuple[Mask, Mask]:
    """The cells in a score's numerator and in its denominator, for one class or for all together."""
    if score == "accuracy":
        return np.eye(classes, dtype=bool), np.ones((classes, classes), dtype=bool)
    # Entry (i, j) of this stack is a confusion matrix with a single point, in cell (i, j). A cell is used
    # wherever its point is counted.
    single_points = np.eye(classes**2, dtype=np.intp).reshape(classes, classes, classes, classes)
    numerators, denominators = outcomes(single_points).fraction(score)
    labels = slice(None) if label is None else [label]
    return np.asarray(numerators[..., labels].any(axis=-1)), np.asarray(
        denominators[..., labels].any(axis=-1)
    )

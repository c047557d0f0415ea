"""The one procedure by which a student's softmax, loss or gradient is checked.

`run_check` tries the function on small problems. If a result is wrong, it looks for a common mistake
that gives the very same numbers. If all are right, it goes on to large activations. A subclass of `Check`
supplies what differs from one function to another: the right answer, the common mistakes and the words.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.training.own_code.calling import CallFailed, Function, Mistake, changes_its_arguments
from mlr_core.training.own_code.trials import Trial


@dataclass(frozen=True, repr=False)
class Report:
    """`mistake` is None if the function is right, or wrong in no known way. `str(report)` explains."""

    ok: bool
    mistake: Mistake | None
    _explanation: str

    def __repr__(self) -> str:
        return self._explanation


class Suspect(NamedTuple):
    """A common mistake, and the result that a function with this mistake gives on one trial."""

    mistake: Mistake | None
    explanation: str
    result: Floats | float


class Comparison(NamedTuple):
    """What the student's function gave on one trial, beside what it should have given."""

    trial: Trial
    actual: Floats
    expected: Floats


class Check(ABC):
    """What `run_check` needs to know about one kind of function."""

    def arguments(self, trial: Trial) -> dict[str, Floats]:
        return {"W": trial.W, "Phi": trial.Phi, "T": trial.T}

    @abstractmethod
    def actual(self, f: Function, trial: Trial, may_overflow: bool = False) -> Floats:
        """The result of the student's function. Raises CallFailed if there is none to compare."""

    @abstractmethod
    def expected(self, trial: Trial) -> Floats:
        """The right result."""

    def agrees(self, actual: Floats, expected: Floats | float) -> bool:
        """The tolerance leaves room for single precision and for finite differences."""
        return bool(np.allclose(actual, expected, rtol=2e-5, atol=2e-5))

    @abstractmethod
    def suspects(self, comparison: Comparison) -> Iterator[Suspect]:
        """The common mistakes, in the same order for every trial."""

    @abstractmethod
    def describe_difference(self, comparisons: list[Comparison]) -> str:
        """The explanation for results that no common mistake accounts for."""

    @abstractmethod
    def fault_on_large_activations(self, f: Function, trial: Trial) -> Report | None:
        """What goes wrong on a trial whose activations are near ±1,500, or None if nothing does."""

    @abstractmethod
    def describe_success(self, trial: Trial) -> str:
        """The explanation for a function that has passed. `trial` is the first of those that it passed."""

    def common_mistake(self, comparisons: list[Comparison]) -> Report | None:
        """A mistake is named only if making it gives the student's very numbers, on every trial."""
        results = [comparison.actual for comparison in comparisons]
        suspects_by_trial = [self.suspects(comparison) for comparison in comparisons]
        for on_each_trial in zip(*suspects_by_trial, strict=True):
            results_with_mistake = [suspect.result for suspect in on_each_trial]
            if all(map(self.agrees, results, results_with_mistake)):
                return Report(False, on_each_trial[0].mistake, on_each_trial[0].explanation)
        return None


def run_check(check: Check, f: Function, trials: list[Trial]) -> Report:
    try:
        report = _fault_on_small_problems(check, f, trials)
        for trial in trials[0].with_large_activations():
            report = report or check.fault_on_large_activations(f, trial)
    except CallFailed as failure:
        return Report(False, failure.mistake, failure.explanation)
    if report:
        return report
    explanation = check.describe_success(trials[0])
    if changes_its_arguments(f, check.arguments(trials[0])):
        explanation += (
            " But it changes the arrays that it is given, which will spoil a loop: work on new ones."
        )
    return Report(True, None, explanation)


def _fault_on_small_problems(check: Check, f: Function, trials: list[Trial]) -> Report | None:
    actual = [check.actual(f, trial) for trial in trials]
    expected = [check.expected(trial) for trial in trials]
    if all(map(check.agrees, actual, expected)):
        return None
    comparisons = list(map(Comparison, trials, actual, expected))
    return check.common_mistake(comparisons) or Report(False, None, check.describe_difference(comparisons))

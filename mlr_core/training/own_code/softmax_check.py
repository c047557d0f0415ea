"""Trying a student's own softmax, and naming its mistake."""

from collections.abc import Iterator

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.model.softmax import sigmoid, softmax
from mlr_core.training.own_code.calling import Function, call, require_function
from mlr_core.training.own_code.check import Check, Comparison, Report, Suspect, run_check
from mlr_core.training.own_code.trials import Trial, small_trials

OVERFLOWS = (
    "Your formula is right, but with activations near ±1,500 it returns NaN or infinity: exp overflows above "
    "709.8, and is 0 below −745. Subtract each row's own largest activation before exp; that changes no "
    "probability."
)
DISTORTS = (
    "Clipping them, or adding a constant to the denominator, changes the probabilities. Subtracting each "
    "row's largest does not."
)


def check_softmax(f: Function) -> Report:
    """Try `f(A)`, which should turn each row of the N×K activations into probabilities."""
    require_function(f, "check_softmax(softmax)")
    return run_check(SoftmaxCheck(), f, small_trials())


class SoftmaxCheck(Check):
    def arguments(self, trial: Trial) -> dict[str, Floats]:
        return {"A": trial.A}

    def actual(self, f: Function, trial: Trial, may_overflow: bool = False) -> Floats:
        rule = "Softmax gives one probability for each activation, so its result is N×K, like A."
        return call(f, self.arguments(trial), trial.A.shape, rule, may_overflow)

    def expected(self, trial: Trial) -> Floats:
        return softmax(trial.A)

    def suspects(self, comparison: Comparison) -> Iterator[Suspect]:
        yield from wrong_softmaxes(comparison.trial.A)

    def describe_difference(self, comparisons: list[Comparison]) -> str:
        trial, actual, expected = next(c for c in comparisons if not self.agrees(c.actual, c.expected))
        worst_row = np.abs(actual - expected).max(axis=1).argmax()

        def row_of(matrix: Floats) -> str:
            return str(matrix[worst_row].round(5).tolist())

        return (
            "Your softmax is wrong, and no single common mistake explains it. "
            f"For the row {row_of(trial.A)} it has {row_of(actual)} in place of {row_of(expected)}. "
            "Divide each exp(a) by the sum of its row's exponentials."
        )

    def fault_on_large_activations(self, f: Function, trial: Trial) -> Report | None:
        actual = self.actual(f, trial, may_overflow=True)
        if not np.isfinite(actual).all():
            return Report(False, "overflow", OVERFLOWS)
        if not np.allclose(actual, self.expected(trial), atol=1e-3):
            return Report(False, None, f"Your softmax is wrong for activations near ±1,500. {DISTORTS}")
        return None

    def describe_success(self, trial: Trial) -> str:
        return "Your softmax is right, on three matrices and on large activations."


@np.errstate(all="ignore")
def wrong_softmaxes(A: Floats) -> list[Suspect]:
    """The common mistakes in softmax. A student's loss or gradient can contain any of them too."""
    remedy = "Each point's K probabilities should sum to 1: sum with axis=1, keepdims=True."
    whole_matrix = f"Your softmax divides by the sum of the whole matrix. {remedy}"
    exponentials = np.exp(A - A.max(axis=1, keepdims=True))
    return [
        Suspect("axis", f"Your softmax runs down the columns, over the points. {remedy}", softmax(A, 0)),
        Suspect("axis", whole_matrix, softmax(A.ravel()).reshape(A.shape)),
        Suspect(
            "axis",
            f"Your softmax sums down the columns, over the points. {remedy}",
            exponentials / exponentials.sum(axis=0),
        ),
        Suspect("axis", whole_matrix, exponentials / exponentials.sum()),
        Suspect(
            "axis",
            "Your softmax subtracts each column's largest activation. It should be each row's: use axis=1.",
            softmax(A - A.max(axis=0)),
        ),
        Suspect(
            "sigmoid",
            "You apply the sigmoid to each activation, so a point's outputs do not sum to 1. That is "
            "one-vs-rest. Softmax divides exp(a_k) by the sum over the classes.",
            sigmoid(A),
        ),
        Suspect(
            "sign", "Your softmax uses exp(−a), so the smallest activation wins. Use exp(a).", softmax(-A)
        ),
        Suspect(
            None,
            "You apply softmax twice, which flattens the probabilities. Apply it once.",
            softmax(softmax(A)),
        ),
    ]

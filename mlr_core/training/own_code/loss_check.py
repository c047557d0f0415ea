"""Trying a student's own cross-entropy, and naming its mistake."""

from collections.abc import Iterator

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.model.softmax import softmax
from mlr_core.training.options import Reduction, check_l2_and_reduction
from mlr_core.training.own_code.calling import Function, call, require_function
from mlr_core.training.own_code.check import Check, Comparison, Report, Suspect, run_check
from mlr_core.training.own_code.softmax_check import wrong_softmaxes
from mlr_core.training.own_code.trials import Trial, small_trials

NO_BIASES = "Your activations leave out the biases. A = ΦW uses all of W: column 0 of Φ is 1."
_USE_LOGARITHMS = "Take ln y = a − ln Σ exp(a), after subtracting each row's largest activation from a."


def check_loss(f: Function, l2: float = 0.0, reduction: Reduction = "mean") -> Report:
    """Try `f(W, Phi, T)`, which should return the objective that `fit` minimises."""
    require_function(f, "check_loss(loss)")
    check_l2_and_reduction(l2, reduction)
    return run_check(LossCheck(), f, small_trials(l2, reduction))


class LossCheck(Check):
    def actual(self, f: Function, trial: Trial, may_overflow: bool = False) -> Floats:
        rule = "A loss is one number: sum over the classes, and over the points."
        return call(f, self.arguments(trial), (), rule, may_overflow)

    def expected(self, trial: Trial) -> Floats:
        return np.array((_summed_cross_entropy(trial) + _summed_penalty(trial)) / trial.divisor)

    def suspects(self, comparison: Comparison) -> Iterator[Suspect]:
        trial = comparison.trial
        W, Phi, T, l2, divisor = trial
        data_term = _summed_cross_entropy(trial) / divisor
        penalty = _summed_penalty(trial) / divisor

        @np.errstate(all="ignore")
        def loss_from(Y: Floats | float) -> float:
            return float(-np.sum(T * np.log(Y)) / divisor + penalty)

        sign = "The sign is reversed. The logarithm of a probability is negative, so the loss is −Σ t ln y."
        yield Suspect("sign", sign, -data_term - penalty)
        yield Suspect("sign", sign, -data_term + penalty)
        yield from wrong_divisors(trial, data_term, penalty)
        for mistake, explanation, Y in wrong_softmaxes(trial.A):
            yield Suspect(mistake, explanation, loss_from(Y))
        for base in (2, 10):
            explanation = f"Your logarithm has the base {base}. Use np.log."
            yield Suspect(None, explanation, data_term / np.log(base) + penalty)
        yield Suspect("bias", NO_BIASES, loss_from(softmax(Phi[:, 1:] @ W[1:])))
        yield Suspect(
            "bias",
            "Your penalty also counts the biases. Leave row 0 of W out of it.",
            data_term + l2 / 2 * np.sum(W**2) / divisor,
        )
        term = f"({l2:g}/2)·‖W‖² / N" if divisor > 1 else f"({l2:g}/2)·‖W‖²"
        right_penalty = f"{term}, without row 0" if l2 else "none, since l2 is 0"
        yield Suspect("penalty", f"The L2 penalty is missing. Add {right_penalty}.", data_term)
        too_large = f"Your penalty is too large. It should be {right_penalty}."
        for factor in (2, divisor, 2 * divisor):
            yield Suspect("penalty", too_large, data_term + factor * penalty)

    def describe_difference(self, comparisons: list[Comparison]) -> str:
        trial, actual, expected = next(c for c in comparisons if not self.agrees(c.actual, c.expected))
        formula = "−Σ t ln y"
        if trial.l2:
            formula += " + (l2/2)‖W‖², without row 0"
        if trial.divisor > 1:
            formula += ", divided by N"
        return (
            f"Your loss is wrong, and no single common mistake explains it. It is {actual:.6g} in place of "
            f"{expected:.6g}. It should be {formula}, where Y is the softmax of each row of ΦW."
        )

    def fault_on_large_activations(self, f: Function, trial: Trial) -> Report | None:
        actual = self.actual(f, trial, may_overflow=True)
        expected = self.expected(trial)
        if not np.isfinite(actual):
            return Report(
                False,
                "overflow",
                "Your formula is right, but near ±1,500 it returns NaN or infinity: exp overflows, or a "
                f"probability rounds to 0. {_USE_LOGARITHMS}",
            )
        if np.allclose(actual, expected, rtol=1e-3):
            return None
        return self.common_mistake([Comparison(trial, actual, expected)]) or Report(
            False,
            None,
            "Your loss is wrong for activations near ±1,500. Clipping a probability, or adding a constant "
            f"to it, hides how bad a mistake is. {_USE_LOGARITHMS}",
        )

    def describe_success(self, trial: Trial) -> str:
        return "Your loss is right, on three problems and on large activations."


def _summed_cross_entropy(trial: Trial) -> float:
    minus_ln_Y = np.logaddexp.reduce(trial.A, axis=1, keepdims=True) - trial.A
    return float(np.sum(trial.T * minus_ln_Y))


def _summed_penalty(trial: Trial) -> float:
    return trial.l2 / 2 * float(np.sum(trial.W[1:] ** 2))


def wrong_divisors(trial: Trial, data_term: Floats | float, penalty: Floats | float) -> Iterator[Suspect]:
    """The mistakes in dividing a loss or a gradient, whose right value is `data_term + penalty`."""
    points, classes = trial.T.shape
    expected = data_term + penalty
    if trial.divisor > 1:
        factor: float = points
        remedy = "Divide by N, the number of points."
        other_reduction = (
            "Yours is the sum over the points, N times too large. Divide by N for the mean, "
            'or check with reduction="sum".'
        )
    else:
        factor = 1 / points
        remedy = "The sum is divided by nothing."
        other_reduction = (
            "Yours is the mean over the points, N times too small. Do not divide by N, "
            'or check with reduction="mean".'
        )
    yield Suspect("reduction", other_reduction, expected * factor)
    yield Suspect("reduction", other_reduction, data_term * factor + penalty)
    divisors = {
        "N·K": points * classes,
        "K": classes,
        "M": len(trial.W),
        "N twice": points**2,
        "N − 1": points - 1,
    }
    for name, divisor in divisors.items():
        yield Suspect(
            "reduction", f"Yours is divided by {name}. {remedy}", expected * trial.divisor / divisor
        )

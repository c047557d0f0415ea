"""Trying a student's own gradient function, and naming its mistake."""

from collections.abc import Iterator

import numpy as np

from mlr_core import textbook
from mlr_core.arrays import Floats
from mlr_core.model.softmax import softmax
from mlr_core.training.options import Reduction, check_l2_and_reduction
from mlr_core.training.own_code.calling import CallFailed, Function, call, require_function
from mlr_core.training.own_code.check import Check, Comparison, Report, Suspect, run_check
from mlr_core.training.own_code.loss_check import NO_BIASES, LossCheck, wrong_divisors
from mlr_core.training.own_code.softmax_check import DISTORTS, OVERFLOWS, wrong_softmaxes
from mlr_core.training.own_code.trials import LEAST_L2, Trial, small_trials

# The step of the finite differences. It is large enough for a loss that is computed in single precision.
_DIFFERENCE_STEP = 0.01


def check_gradient(
    f: Function, l2: float = 0.0, reduction: Reduction = "mean", *, loss: Function | None = None
) -> Report:
    """Try `f(W, Phi, T)`, which should return the M×K gradient of the objective that `fit` minimises.

    With a `loss(W, Phi, T)` of one's own, `f` should return the gradient of that loss instead.
    """
    require_function(f, "check_gradient(gradient)")
    check_l2_and_reduction(l2, reduction)
    if loss is None:
        return run_check(GradientCheck(), f, small_trials(l2, reduction))
    require_function(loss, "check_gradient(gradient, loss=loss)")
    if l2 or reduction != "mean":
        raise ValueError("Give loss, or l2 and reduction. A loss of your own has both in it.")
    return run_check(FiniteDifferenceCheck(loss), f, small_trials())


class GradientCheck(Check):
    """Compares a gradient with Φᵀ(Y − T), plus the penalty's gradient."""

    def actual(self, f: Function, trial: Trial, may_overflow: bool = False) -> Floats:
        size, classes = trial.W.shape
        rule = (
            f"A gradient has one number for each weight, so it is {size}×{classes}, "
            "like W and like Φᵀ(Y − T)."
        )
        return call(f, self.arguments(trial), trial.W.shape, rule, may_overflow)

    def expected(self, trial: Trial) -> Floats:
        data_term: Floats = textbook.gradient(trial.W, trial.Phi, trial.T) / trial.divisor
        return data_term + _penalty_gradient(trial)

    def suspects(self, comparison: Comparison) -> Iterator[Suspect]:
        trial, actual, expected = comparison
        W, Phi, T, l2, divisor = trial
        penalty = _penalty_gradient(trial)
        data_term = expected - penalty

        def gradient_from(Y: Floats | float) -> Floats:
            return Phi.T @ (Y - T) / divisor + penalty

        sign = (
            "The sign is reversed. The gradient points uphill, so it has Y − T, not T − Y; the minus belongs "
            "in the step, W − η∇E."
        )
        yield Suspect("sign", sign, -expected)
        yield Suspect("sign", sign, -data_term + penalty)
        yield from wrong_divisors(trial, data_term, penalty)
        for mistake, explanation, Y in wrong_softmaxes(trial.A):
            yield Suspect(mistake, explanation, gradient_from(Y))
        yield Suspect(
            "bias",
            "The biases, in row 0 of W, get no gradient. They are weights on φ₀ = 1, so their row is the sum "
            "of the errors.",
            expected * ~trial.is_bias,
        )
        yield Suspect("bias", NO_BIASES, gradient_from(softmax(Phi[:, 1:] @ W[1:])))
        yield Suspect(
            "bias",
            "Your penalty also pulls on the biases. Leave row 0 of W out of it: shifting a boundary should "
            "cost nothing.",
            expected + l2 * W * trial.is_bias / divisor,
        )
        term = f"{l2:g}·W / N" if divisor > 1 else f"{l2:g}·W"
        right_penalty = f"{term}, with none on row 0" if l2 else "none, since l2 is 0"
        yield Suspect("penalty", f"The L2 penalty's gradient is missing. Add {right_penalty}.", data_term)
        for strength, fitted_penalty in _nearest_penalties(trial, actual - data_term):
            yield Suspect(
                "penalty",
                f"The errors' part is right, but for N = {len(Phi)} your penalty adds {strength:.4g}·W. "
                f"It should add {right_penalty}.",
                data_term + fitted_penalty,
            )

    def describe_difference(self, comparisons: list[Comparison]) -> str:
        trial = comparisons[0].trial
        formula = "Φᵀ(Y − T)"
        if trial.l2:
            formula += " + l2·W, with no penalty on row 0"
        if trial.divisor > 1:
            formula += ", divided by N"
        return (
            f"Your gradient is wrong, and no single common mistake explains it. {_worst_entry(comparisons)} "
            f"It should be {formula}, where Y is the softmax of each row of ΦW."
        )

    def fault_on_large_activations(self, f: Function, trial: Trial) -> Report | None:
        try:
            actual = self.actual(f, trial, may_overflow=True)
        except CallFailed as failure:
            explanation = f"It is right for small weights, but not for large ones. {failure.explanation}"
            return Report(False, failure.mistake, explanation)
        if not np.isfinite(actual).all():
            return Report(False, "overflow", OVERFLOWS)
        expected = self.expected(trial)
        if not self.agrees(actual, expected):
            # A small penalty on the biases shows only here, where the biases are large.
            report = self.common_mistake([Comparison(trial, actual, expected)])
            if report and report.mistake == "bias":
                return report
        if not np.allclose(actual, expected, rtol=1e-3, atol=1e-3):
            explanation = "Your gradient is right for small weights, but wrong with activations near ±1,500."
            return Report(False, None, f"{explanation} {DISTORTS}")
        return None

    def describe_success(self, trial: Trial) -> str:
        explanation = "Your gradient is right, on three lopsided problems and on large activations."
        if 0 < trial.l2 <= LEAST_L2:
            explanation += " So small a penalty cannot be checked."
        return explanation


class FiniteDifferenceCheck(GradientCheck):
    """Compares a gradient with the slope of the student's own loss, whose conventions are unknown."""

    def __init__(self, loss: Function) -> None:
        self.loss = loss

    def expected(self, trial: Trial) -> Floats:
        slope = np.zeros_like(trial.W)
        try:
            for row, column in np.ndindex(slope.shape):
                slope[row, column] = self._partial_derivative(trial, row, column)
        except CallFailed as failure:
            raise CallFailed(failure.mistake, f"Fix your loss first. {failure.explanation}") from failure
        return slope

    def _partial_derivative(self, trial: Trial, row: int, column: int) -> Floats:
        """The loss's slope along one weight, by central differences of the fourth order."""
        # A penalty such as |w| has a corner at 0, which the steps must not cross.
        step = min(_DIFFERENCE_STEP, abs(float(trial.W[row, column])) / 3)

        def loss_after(steps: int) -> Floats:
            W = trial.W.copy()
            W[row, column] += steps * step
            return LossCheck().actual(self.loss, trial._replace(W=W))

        far_down, down, up, far_up = map(loss_after, (-2, -1, 1, 2))
        return (8 * (up - down) - (far_up - far_down)) / (12 * step)

    def agrees(self, actual: Floats, expected: Floats | float) -> bool:
        """The tolerance is purely relative, because the student's loss may have any scale."""
        return bool(np.abs(actual - expected).max() <= 2e-4 * np.abs(expected).max())

    def suspects(self, comparison: Comparison) -> Iterator[Suspect]:
        trial, actual, slope = comparison
        points = len(trial.Phi)
        yield Suspect(
            "sign", "The sign is reversed. A gradient points uphill; the minus belongs in the step.", -slope
        )
        yield Suspect("reduction", "Your loss is divided by N, and your gradient is not.", slope * points)
        yield Suspect("reduction", "Your gradient is divided by N, and your loss is not.", slope / points)
        yield Suspect(
            "bias",
            "Only the biases' row, row 0, differs from the slope of your loss. Treat them alike in both.",
            np.where(trial.is_bias, actual, slope),
        )
        for strength, fitted_penalty in _nearest_penalties(trial, actual - slope):
            yield Suspect(
                "penalty",
                "Your gradient and your loss have different penalties: "
                f"for N = {points}, by {strength:.4g}·W.",
                slope + fitted_penalty,
            )

    def describe_difference(self, comparisons: list[Comparison]) -> str:
        return f"Your gradient is not the slope of your loss. {_worst_entry(comparisons)}"

    def fault_on_large_activations(self, f: Function, trial: Trial) -> None:
        """Large activations are not tried, because the student's loss need not be accurate there."""

    def describe_success(self, trial: Trial) -> str:
        return "Your gradient is the slope of your loss, on three problems."


def _penalty_gradient(trial: Trial) -> Floats:
    penalty: Floats = trial.l2 * trial.W * ~trial.is_bias / trial.divisor
    return penalty


def _nearest_penalties(trial: Trial, difference: Floats) -> Iterator[tuple[float, Floats]]:
    """The strength c for which c·W is nearest to `difference`, and c·W: without the biases, then with."""
    for penalised in (trial.W * ~trial.is_bias, trial.W):
        strength = float(np.vdot(difference, penalised) / np.vdot(penalised, penalised))
        yield strength, strength * penalised


def _worst_entry(comparisons: list[Comparison]) -> str:
    _, actual, expected = max(comparisons, key=lambda c: np.abs(c.actual - c.expected).max())
    m, k = np.unravel_index(np.abs(actual - expected).argmax(), actual.shape)
    return f"In row {m}, column {k} it has {actual[m, k]:.6g} in place of {expected[m, k]:.6g}."

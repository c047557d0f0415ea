"""Trying someone's own gradient function, and naming its mistake."""

from collections.abc import Iterator

import numpy as np

from mlr_core import textbook
from mlr_core.arrays import Floats
from mlr_core.model.softmax import softmax
from mlr_core.training.own_code.loss_check import loss_of, wrong_divisors
from mlr_core.training.own_code.softmax_check import DISTORTS, OVERFLOWS, wrong_softmaxes
from mlr_core.training.own_code.trials import (
    LEAST_L2,
    Failed,
    Function,
    Report,
    Suspect,
    Trial,
    call,
    close,
    named_mistake,
    passed,
    require_function,
    trials,
)  # fmt: skip
from mlr_core.training.problem import Reduction, check_options

_SIGN = (
    "The sign is reversed. The gradient points uphill, so it has Y − T, not T − Y; the minus belongs in the "
    "step, W − η∇E."
)
# For central differences. It is large enough for a loss in single precision.
_NUDGE = 0.01


def check_gradient(
    f: Function, l2: float = 0.0, reduction: Reduction = "mean", *, loss: Function | None = None
) -> Report:
    """Try `f(W, Phi, T)`, which should return the M×K gradient of the objective that `fit` minimises.

    With a `loss(W, Phi, T)` of one's own, it should return the gradient of that instead.
    """
    require_function(f, "check_gradient(gradient)")
    check_options(l2, reduction)
    if loss is not None:
        require_function(loss, "check_gradient(gradient, loss=loss)")
        if l2 or reduction != "mean":
            raise ValueError("Give loss, or l2 and reduction. A loss of your own has both in it.")
    small = trials(l2, reduction)
    try:
        results = [_gradient_of(f, trial) for trial in small]
        if loss is not None:
            return _against(loss, small, results) or passed(
                f, small[0].arguments, "Your gradient is the slope of your loss, on three problems."
            )
        if not all(map(close, results, map(_right, small))):
            return _diagnosis(small, results)
        return _on_large_activations(f, small[0])
    except Failed as failure:
        return failure.report


def _gradient_of(f: Function, trial: Trial, may_overflow: bool = False) -> Floats:
    size, classes = trial.W.shape
    wanted = (
        f"A gradient has one number for each weight, so it is {size}×{classes}, like W and like Φᵀ(Y − T)."
    )
    return call(f, trial.arguments, trial.W.shape, wanted, may_overflow)


def _penalty(trial: Trial) -> Floats:
    penalty: Floats = trial.l2 * trial.W * ~trial.is_bias / trial.divisor
    return penalty


def _right(trial: Trial, Y: Floats | None = None) -> Floats:
    summed = textbook.gradient(trial.W, trial.Phi, trial.T) if Y is None else trial.Phi.T @ (Y - trial.T)
    right: Floats = summed / trial.divisor + _penalty(trial)
    return right


def _largest_gap(results: list[Floats], rights: list[Floats]) -> str:
    gaps = [np.abs(found - right) for found, right in zip(results, rights, strict=True)]
    at = int(np.argmax([gap.max() for gap in gaps]))
    m, k = np.unravel_index(gaps[at].argmax(), gaps[at].shape)
    return f"In row {m}, column {k} it has {results[at][m, k]:.6g} in place of {rights[at][m, k]:.6g}."


def _diagnosis(small: list[Trial], results: list[Floats]) -> Report:
    formula = "Φᵀ(Y − T)"
    if small[0].l2:
        formula += " + l2·W, with no penalty on row 0"
    if small[0].divisor > 1:
        formula += ", divided by N"
    return named_mistake(results, map(_suspects, small, results)) or Report(
        False,
        None,
        "Your gradient is wrong, and no single common mistake explains it. "
        f"{_largest_gap(results, list(map(_right, small)))} It should be {formula}, where Y is the softmax "
        "of each row of ΦW.",
    )


def _suspects(trial: Trial, found: Floats) -> Iterator[Suspect]:
    W, Phi, _, l2, divisor = trial
    points, right, penalty, is_bias = len(Phi), _right(trial), _penalty(trial), trial.is_bias
    errors = right - penalty
    yield from (("sign", _SIGN, made) for made in (-right, penalty - errors))
    yield from wrong_divisors(trial, errors, penalty)
    with np.errstate(all="ignore"):
        outputs = list(wrong_softmaxes(trial.A))
    yield from ((mistake, said, _right(trial, Y)) for mistake, said, Y in outputs)
    yield (
        "bias",
        "The biases, in row 0 of W, get no gradient. They are weights on φ₀ = 1, so their row is the sum "
        "of the errors.",
        right * ~is_bias,
    )
    yield (
        "bias",
        "Your activations leave out the biases. A = ΦW uses all of W: column 0 of Φ is 1.",
        _right(trial, softmax(Phi[:, 1:] @ W[1:])),
    )
    yield (
        "bias",
        "Your penalty also pulls on the biases. Leave row 0 of W out of it: shifting a boundary should "
        "cost nothing.",
        right + l2 * W * is_bias / divisor,
    )
    term = f"{l2:g}·W / N" if divisor > 1 else f"{l2:g}·W"
    wanted = f"{term}, with none on row 0" if l2 else "none, since l2 is 0"
    yield "penalty", f"The L2 penalty's gradient is missing. Add {wanted}.", errors
    for pulled in (W * ~is_bias, W):
        strength = np.vdot(found - errors, pulled) / np.vdot(pulled, pulled)
        said = (
            f"The errors' part is right, but for N = {points} your penalty adds {strength:.4g}·W. It should "
            f"add {wanted}."
        )
        yield "penalty", said, errors + strength * pulled


def _on_large_activations(f: Function, small: Trial) -> Report:
    for trial in small.with_large_activations():
        try:
            result = _gradient_of(f, trial, may_overflow=True)
        except Failed as failure:
            said = f"It is right for small weights, but not for large ones. {failure.report}"
            return Report(False, failure.report.mistake, said)
        if not np.isfinite(result).all():
            return Report(False, "overflow", OVERFLOWS)
        # Only biases this large show a small penalty on them.
        if not close(result, _right(trial)) and (report := _diagnosis([trial], [result])).mistake == "bias":
            return report
        if not np.allclose(result, _right(trial), rtol=1e-3, atol=1e-3):
            said = "Your gradient is right for small weights, but wrong with activations near ±1,500."
            return Report(False, None, f"{said} {DISTORTS}")
    said = "Your gradient is right, on three lopsided problems and on large activations."
    if 0 < small.l2 <= LEAST_L2:
        said += " So small a penalty cannot be checked."
    return passed(f, small.arguments, said)


def _slope(loss: Function, trial: Trial) -> Floats:
    """By central differences of the fourth order."""
    slope = np.zeros_like(trial.W)
    for at in np.ndindex(slope.shape):
        nudge = np.zeros_like(trial.W)
        # A penalty such as |w| has a corner at 0, which the nudges must not cross.
        nudge[at] = step = min(_NUDGE, abs(float(trial.W[at])) / 3)
        far_down, down, up, far_up = (
            loss_of(loss, trial._replace(W=trial.W + n * nudge)) for n in (-2, -1, 1, 2)
        )
        slope[at] = (8 * (up - down) - (far_up - far_down)) / (12 * step)
    return slope


def _against(loss: Function, small: list[Trial], results: list[Floats]) -> Report | None:
    try:
        slopes = [_slope(loss, trial) for trial in small]
    except Failed as failure:
        return Report(False, failure.report.mistake, f"Fix your loss first. {failure.report}")
    if all(map(_alike, results, slopes)):
        return None
    said = f"Your gradient is not the slope of your loss. {_largest_gap(results, slopes)}"
    return named_mistake(results, map(_departures, small, results, slopes), _alike) or Report(
        False, None, said
    )


def _alike(found: Floats, slope: Floats) -> bool:
    """A loss of one's own may have any scale."""
    return bool(np.abs(found - slope).max() <= 2e-4 * np.abs(slope).max())


def _departures(trial: Trial, found: Floats, slope: Floats) -> Iterator[Suspect]:
    """How a gradient may differ from the slope of a loss whose conventions are unknown."""
    points = len(trial.Phi)
    yield "sign", "The sign is reversed. A gradient points uphill; the minus belongs in the step.", -slope
    yield "reduction", "Your loss is divided by N, and your gradient is not.", slope * points
    yield "reduction", "Your gradient is divided by N, and your loss is not.", slope / points
    said = "Only the biases' row, row 0, differs from the slope of your loss. Treat them alike in both."
    yield "bias", said, np.where(trial.is_bias, found, slope)
    for pulled in (trial.W * ~trial.is_bias, trial.W):
        strength = np.vdot(found - slope, pulled) / np.vdot(pulled, pulled)
        said = f"Your gradient and your loss have different penalties: for N = {points}, by {strength:.4g}·W."
        yield "penalty", said, slope + strength * pulled

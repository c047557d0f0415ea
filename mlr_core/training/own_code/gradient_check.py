"""Trying someone's own gradient function, and naming its mistake."""

import traceback
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from mlr_core import textbook
from mlr_core.arrays import Floats
from mlr_core.model.softmax import sigmoid, softmax
from mlr_core.training.problem import Reduction, check_options

Mistake = Literal["shape", "sign", "reduction", "axis", "sigmoid", "overflow", "penalty", "bias"]
# N, M and K all differ, so that no transposed matrix fits by luck.
_SHAPES = ((5, 3, 4), (7, 4, 3), (6, 5, 2))
_LARGE_ACTIVATION = 1500
# A smaller penalty's gradient would be lost in the tolerance.
_VISIBLE_L2 = 0.01
# Below this, the weights that would show it are too large for single precision.
_LEAST_L2 = 1e-15


@dataclass(frozen=True, repr=False)
class Report:
    """`mistake` is None if the function is right, or wrong in no known way. `str(report)` explains."""

    ok: bool
    mistake: Mistake | None
    _explanation: str

    def __repr__(self) -> str:
        return self._explanation


class _Trial(NamedTuple):
    W: Floats
    Phi: Floats
    T: Floats
    l2: float
    divisor: int

    @property
    def penalty(self) -> Floats:
        return self.l2 * self.W * (np.arange(len(self.W)) > 0)[:, None]

    @property
    def has_large_activations(self) -> bool:
        return bool(np.abs(self.Phi @ self.W).max() > 100)

    def magnified(self) -> "_Trial":
        """The same activations from larger weights on smaller features, where a small penalty shows."""
        factors = np.where(np.arange(len(self.W)) > 0, _VISIBLE_L2 / self.l2, 1)
        return self._replace(W=self.W * factors[:, None], Phi=self.Phi / factors)

    def summed(self, Y: Floats | None = None) -> Floats:
        return textbook.gradient(self.W, self.Phi, self.T) if Y is None else self.Phi.T @ (Y - self.T)

    def right(self, Y: Floats | None = None) -> Floats:
        return (self.summed(Y) + self.penalty) / self.divisor


def check_gradient(f: Callable[..., Any], l2: float = 0.0, reduction: Reduction = "mean") -> Report:
    """Try `f(W, Phi, T)`, which should return the M×K gradient of the objective that `fit` minimises."""
    if not callable(f):
        raise TypeError(
            f"Give the function itself, as in check_gradient(gradient), not a {type(f).__name__}."
        )
    check_options(l2, reduction)
    trials = [_trial(shape, l2, reduction) for shape in _SHAPES]
    if _LEAST_L2 < l2 < _VISIBLE_L2:
        trials.append(trials[0].magnified())
    results = []
    for trial in trials:
        if isinstance(result := _call(f, trial), Report):
            return result
        results.append(result)
    if not all(map(_close, results, (trial.right() for trial in trials))):
        return _diagnosis(trials, results)
    return _on_large_activations(f, trials[0])


def _trial(shape: tuple[int, int, int], l2: float, reduction: Reduction) -> _Trial:
    (points, size, classes), rng = shape, np.random.default_rng(shape)
    Phi = np.column_stack([np.ones(points), rng.normal(0.4, 1, (points, size - 1))])
    T = np.eye(classes)[np.arange(points) ** 2 // 2 % classes]
    return _Trial(rng.normal(0, 0.8, (size, classes)), Phi, T, l2, points if reduction == "mean" else 1)


def _close(found: Floats, wanted: Floats) -> bool:
    """With room for single precision and for finite differences."""
    return bool(np.allclose(found, wanted, rtol=2e-5, atol=2e-5))


def _call(f: Callable[..., Any], trial: _Trial) -> Floats | Report:
    """The function's result, unless it is not even M×K finite numbers."""
    (size, classes), points = trial.W.shape, len(trial.T)
    given = f"W {size}×{classes}, Phi {points}×{size} and T {points}×{classes}"
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            result = f(trial.W.copy(), trial.Phi.copy(), trial.T.copy())
    except Exception as error:
        own = traceback.extract_tb(error.__traceback__)[1:2]
        where = "".join(f", at “{frame.line}”" for frame in own if frame.line)
        mistake: Mistake | None = (
            "overflow" if isinstance(error, OverflowError | FloatingPointError) else None
        )
        said = (
            f"Your function raised {type(error).__name__}{where}: {str(error).strip()}. It was given {given}."
        )
        if "broadcast" in str(error):
            said += " Does a sum or a maximum lack keepdims=True?"
        return Report(False, mistake if trial.has_large_activations else None, said)
    if result is None:
        return Report(False, "shape", "Your function returned None. Does it end with a return statement?")
    try:
        values = np.asarray(result, dtype=np.float64)
    except (TypeError, ValueError):
        return Report(
            False,
            "shape",
            f"Your function returned a {type(result).__name__} that is not one array of numbers. Return "
            "only the M×K gradient.",
        )
    if values.shape != trial.W.shape:
        hint = (
            " Yours is the transpose: use Φᵀ(Y − T), not (Y − T)ᵀΦ."
            if values.shape == (classes, size)
            else ""
        )
        return Report(
            False,
            "shape",
            f"Given {given}, your function returned the shape {values.shape}. A gradient has one number for "
            f"each weight, so it is {size}×{classes}, like W.{hint}",
        )
    if not np.isfinite(values).all() and not trial.has_large_activations:
        return Report(
            False,
            None,
            f"Your function returned NaN or infinity for small, ordinary numbers, given {given}. Look for a "
            "division by zero, or the logarithm of 0 or less.",
        )
    return values


def _diagnosis(trials: list[_Trial], results: list[Floats]) -> Report:
    """A mistake is named only if making it gives these very numbers, on every trial."""
    for suspects in zip(*map(_suspects, trials, results), strict=True):
        if all(_close(found, made) for found, (_, _, made) in zip(results, suspects, strict=True)):
            return Report(False, *suspects[0][:2])
    trial, found = next(
        pair for pair in zip(trials, results, strict=True) if not _close(pair[1], pair[0].right())
    )
    m, k = np.unravel_index(np.abs(found - trial.right()).argmax(), found.shape)
    formula = "Φᵀ(Y − T)"
    if trial.l2:
        formula += " + l2·W, with no penalty on row 0"
    if trial.divisor > 1:
        formula += ", divided by N"
    return Report(
        False,
        None,
        f"Your gradient is wrong, and no single common mistake explains it. In row {m}, column {k} it has "
        f"{found[m, k]:.6g} in place of {trial.right()[m, k]:.6g}. It should be {formula}, where Y is the "
        "softmax of each row of ΦW.",
    )


def _suspects(trial: _Trial, found: Floats) -> Iterator[tuple[Mistake, str, Floats]]:
    """Each mistake, its explanation, and the result that it gives."""
    W, Phi, _, l2, divisor = trial
    A, points, right, penalty = Phi @ W, len(Phi), trial.right(), trial.penalty / divisor
    errors = right - penalty
    sign = (
        "The sign is reversed. The gradient points uphill, so it has Y − T, not T − Y; the minus belongs "
        "in the step, W − η∇E."
    )
    yield from (("sign", sign, made) for made in (-right, penalty - errors))
    said = (
        "Yours is the sum over the points, N times too large. Divide by N for the mean, or check with "
        'reduction="sum".'
    )
    if divisor == 1:
        said = (
            "Yours is the mean over the points, N times too small. Do not divide by N, or check with "
            'reduction="mean".'
        )
    factor = points if divisor > 1 else 1 / points
    yield from (("reduction", said, made) for made in (right * factor, errors * factor + penalty))
    for name, count in {
        "N·K": A.size,
        "K": W.shape[1],
        "M": len(W),
        "N twice": points**2,
        "N − 1": points - 1,
    }.items():
        wanted = "Divide by N, the number of points." if divisor > 1 else "The sum is divided by nothing."
        yield "reduction", f"Yours is divided by {name}. {wanted}", right * divisor / count
    axis = "Each point's K probabilities should sum to 1: sum with axis=1, keepdims=True."
    yield "axis", f"Your softmax runs down the columns, over the points. {axis}", trial.right(softmax(A, 0))
    whole = softmax(A.ravel()).reshape(A.shape)
    yield "axis", f"Your softmax divides by the sum of the whole matrix. {axis}", trial.right(whole)
    yield (
        "sigmoid",
        "You apply the sigmoid to each activation, so a point's outputs do not sum to 1. That is "
        "one-vs-rest. Softmax divides exp(a_k) by the sum over the classes.",
        trial.right(sigmoid(A)),
    )
    is_bias = (np.arange(len(W)) == 0)[:, None]
    yield (
        "bias",
        "The biases, in row 0 of W, get no gradient. They are weights on φ₀ = 1, so their row is the sum "
        "of the errors.",
        right * ~is_bias,
    )
    yield (
        "bias",
        "Your activations leave out the biases. A = ΦW uses all of W: column 0 of Φ is 1.",
        trial.right(softmax(Phi[:, 1:] @ W[1:])),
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


def _on_large_activations(f: Callable[..., Any], small: _Trial) -> Report:
    # A shift for all classes, and a stretch that drives the points far apart.
    stretched = small.W * _LARGE_ACTIVATION / np.abs(small.Phi @ small.W).max()
    biases = (np.arange(len(small.W)) == 0)[:, None] * _LARGE_ACTIVATION
    for W in (small.W + biases, small.W - biases, stretched):
        if isinstance(result := _call(f, trial := small._replace(W=W)), Report):
            return Report(
                False, result.mistake, f"It is right for small weights, but not for large ones. {result}"
            )
        if not np.isfinite(result).all():
            return Report(
                False,
                "overflow",
                "Your formula is right, but with activations near ±1,500 it returns NaN or infinity: exp "
                "overflows above 709.8, and is 0 below −745. Subtract each row's own largest activation "
                "before exp; that changes no probability.",
            )
        # Only biases this large show a small penalty on them.
        if not _close(result, trial.right()) and (report := _diagnosis([trial], [result])).mistake == "bias":
            return report
        if not np.allclose(result, trial.right(), rtol=1e-3, atol=1e-3):
            return Report(
                False,
                None,
                "Your gradient is right for small weights, but wrong with activations near ±1,500. "
                "Clipping them, or adding a constant to the denominator, changes the probabilities. "
                "Subtracting each row's largest does not.",
            )
    said = "Your gradient is right, on three lopsided problems and on large activations."
    if 0 < small.l2 <= _LEAST_L2:
        said += " So small a penalty cannot be checked."
    f(*(given := [matrix.copy() for matrix in small[:3]]))
    if not all(map(np.array_equal, given, small[:3])):
        said += " But it changes the arrays that it is given, which will spoil a loop: work on new ones."
    return Report(True, None, said)

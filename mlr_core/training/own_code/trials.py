"""What the checks of a student's functions share: small problems, careful calls, and the report."""

import traceback
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.training.problem import Reduction

Mistake = Literal["shape", "sign", "reduction", "axis", "sigmoid", "overflow", "penalty", "bias"]
Function = Callable[..., Any]
# A mistake, its explanation, and the result that it gives.
Suspect = tuple[Mistake | None, str, Any]
# N, M and K all differ, so that no transposed matrix fits by luck.
_SHAPES = ((5, 3, 4), (7, 4, 3), (6, 5, 2))
_LARGE_ACTIVATION = 1500
# A smaller penalty would be lost in the tolerance.
_VISIBLE_L2 = 0.01
# Below this, the weights that would show it are too large for single precision.
LEAST_L2 = 1e-15


@dataclass(frozen=True, repr=False)
class Report:
    """`mistake` is None if the function is right, or wrong in no known way. `str(report)` explains."""

    ok: bool
    mistake: Mistake | None
    _explanation: str

    def __repr__(self) -> str:
        return self._explanation


class Trial(NamedTuple):
    W: Floats
    Phi: Floats
    T: Floats
    l2: float
    divisor: int

    @property
    def A(self) -> Floats:
        return self.Phi @ self.W

    @property
    def is_bias(self) -> Any:
        return (np.arange(len(self.W)) == 0)[:, None]

    @property
    def arguments(self) -> dict[str, Floats]:
        return {"W": self.W, "Phi": self.Phi, "T": self.T}

    def magnified(self) -> "Trial":
        """The same activations from larger weights on smaller features, where a small penalty shows."""
        factors = np.where(self.is_bias, 1, _VISIBLE_L2 / self.l2)
        return self._replace(W=self.W * factors, Phi=self.Phi / factors.T)

    def with_large_activations(self) -> list["Trial"]:
        """A shift for all classes, each way, and a stretch that drives the points far apart."""
        stretched = self.W * _LARGE_ACTIVATION / np.abs(self.A).max()
        biases = self.is_bias * _LARGE_ACTIVATION
        return [self._replace(W=W) for W in (self.W + biases, self.W - biases, stretched)]


def trials(l2: float = 0.0, reduction: Reduction = "mean") -> list[Trial]:
    made = []
    for points, size, classes in _SHAPES:
        rng = np.random.default_rng((points, size, classes))
        Phi = np.column_stack([np.ones(points), rng.normal(0.4, 1, (points, size - 1))])
        T = np.eye(classes)[np.arange(points) ** 2 // 2 % classes]
        made.append(
            Trial(rng.normal(0, 0.8, (size, classes)), Phi, T, l2, points if reduction == "mean" else 1)
        )
    return [*made, made[0].magnified()] if LEAST_L2 < l2 < _VISIBLE_L2 else made


def require_function(f: object, example: str) -> None:
    if not callable(f):
        raise TypeError(f"Give the function itself, as in {example}, not a {type(f).__name__}.")


def close(found: Any, wanted: Any) -> bool:
    """With room for single precision and for finite differences."""
    return bool(np.allclose(found, wanted, rtol=2e-5, atol=2e-5))


class Failed(Exception):
    """Ends a check at the first thing that is wrong."""

    def __init__(self, mistake: Mistake | None, explanation: str) -> None:
        self.report = Report(False, mistake, explanation)


def call(
    f: Function, arguments: dict[str, Floats], shape: tuple[int, ...], wanted: str, may_overflow: bool = False
) -> Floats:
    """The function's result, if it is finite numbers of this shape. `wanted` says in words what that is."""
    *first, last = (f"{name} {'×'.join(map(str, value.shape))}" for name, value in arguments.items())
    given = f"{', '.join(first)} and {last}" if first else last
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            result = f(*(value.copy() for value in arguments.values()))
    except Exception as error:
        has_overflowed = may_overflow and isinstance(error, OverflowError | FloatingPointError)
        raise Failed("overflow" if has_overflowed else None, _raised(error, given)) from error
    if result is ...:
        raise Failed(
            "shape", f"Your function still has its gap. Write your code in place of the dots. {wanted}"
        )
    if result is None:
        raise Failed("shape", "Your function returned None. Does it end with a return statement?")
    try:
        values = np.asarray(result, dtype=np.float64)
    except (TypeError, ValueError) as error:
        said = f"Your function returned a {type(result).__name__} that is not one array of numbers. {wanted}"
        raise Failed("shape", said) from error
    if values.shape != shape:
        hint = " Yours is the transpose." if values.shape == shape[::-1] else ""
        raise Failed(
            "shape", f"Given {given}, your function returned the shape {values.shape}. {wanted}{hint}"
        )
    if not np.isfinite(values).all() and not may_overflow:
        raise Failed(
            None,
            f"Your function returned NaN or infinity for small, ordinary numbers, given {given}. Look for a "
            "division by zero, or the logarithm of 0 or less.",
        )
    return values


def _raised(error: Exception, given: str) -> str:
    own = traceback.extract_tb(error.__traceback__)[1:2]
    where = "".join(f", at “{frame.line}”" for frame in own if frame.line)
    said = f"Your function raised {type(error).__name__}{where}: {str(error).strip()}. It was given {given}."
    if "broadcast" in str(error):
        return f"{said} Does a sum or a maximum lack keepdims=True?"
    return f"{said} Has a function that it calls still got its gap?" if "ellipsis" in str(error) else said


def named_mistake(
    results: Sequence[Floats], suspects: Iterable[Iterable[Suspect]], is_same: Callable[..., bool] = close
) -> Report | None:
    """A mistake is named only if making it gives these very numbers, on every trial."""
    for on_each_trial in zip(*suspects, strict=True):
        if all(is_same(found, made) for found, (_, _, made) in zip(results, on_each_trial, strict=True)):
            return Report(False, *on_each_trial[0][:2])
    return None


def passed(f: Function, arguments: dict[str, Floats], said: str) -> Report:
    f(*(given := [value.copy() for value in arguments.values()]))
    if not all(map(np.array_equal, given, arguments.values())):
        said += " But it changes the arrays that it is given, which will spoil a loop: work on new ones."
    return Report(True, None, said)

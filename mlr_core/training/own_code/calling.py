"""Calling a student's function, and explaining a result that cannot be compared with the right one."""

import traceback
import warnings
from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from mlr_core.arrays import Floats

Mistake = Literal["shape", "sign", "reduction", "axis", "sigmoid", "overflow", "penalty", "bias"]
Function = Callable[..., Any]


class CallFailed(Exception):
    """The function raised an exception, or did not return finite numbers in the right shape."""

    def __init__(self, mistake: Mistake | None, explanation: str) -> None:
        self.mistake = mistake
        self.explanation = explanation


def require_function(f: object, example: str) -> None:
    if not callable(f):
        raise TypeError(f"Give the function itself, as in {example}, not a {type(f).__name__}.")


def call(
    f: Function,
    arguments: dict[str, Floats],
    shape: tuple[int, ...],
    shape_rule: str,
    may_overflow: bool = False,
) -> Floats:
    """Call `f` on copies of the arguments. `shape_rule` tells the student why the result has `shape`."""
    given = _shapes_in_words(arguments)
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            result = f(*(value.copy() for value in arguments.values()))
    except Exception as error:
        has_overflowed = may_overflow and isinstance(error, OverflowError | FloatingPointError)
        raise CallFailed("overflow" if has_overflowed else None, _explain_error(error, given)) from error
    if result is ...:
        raise CallFailed(
            "shape", f"Your function still has its gap. Write your code in place of the dots. {shape_rule}"
        )
    if result is None:
        raise CallFailed("shape", "Your function returned None. Does it end with a return statement?")
    try:
        values = np.asarray(result, dtype=np.float64)
    except (TypeError, ValueError) as error:
        kind = type(result).__name__
        raise CallFailed(
            "shape", f"Your function returned a {kind} that is not one array of numbers. {shape_rule}"
        ) from error
    if values.shape != shape:
        hint = " Yours is the transpose." if values.shape == shape[::-1] else ""
        raise CallFailed(
            "shape", f"Given {given}, your function returned the shape {values.shape}. {shape_rule}{hint}"
        )
    if not np.isfinite(values).all() and not may_overflow:
        raise CallFailed(
            None,
            f"Your function returned NaN or infinity for small, ordinary numbers, given {given}. Look for a "
            "division by zero, or the logarithm of 0 or less.",
        )
    return values


def changes_its_arguments(f: Function, arguments: dict[str, Floats]) -> bool:
    copies = [value.copy() for value in arguments.values()]
    f(*copies)
    return not all(map(np.array_equal, copies, arguments.values()))


def _shapes_in_words(arguments: dict[str, Floats]) -> str:
    """For example, "W 3×4, Phi 5×3 and T 5×4"."""
    *first, last = [f"{name} {value.shape[0]}×{value.shape[1]}" for name, value in arguments.items()]
    return f"{', '.join(first)} and {last}" if first else last


def _explain_error(error: Exception, given: str) -> str:
    # Frame 0 of the traceback is `call`, and frame 1, if there is one, is the student's function.
    frames = traceback.extract_tb(error.__traceback__)
    where = f", at “{frames[1].line}”" if len(frames) > 1 and frames[1].line else ""
    message = str(error).strip()
    explanation = f"Your function raised {type(error).__name__}{where}: {message}. It was given {given}."
    if "broadcast" in message:
        return f"{explanation} Does a sum or a maximum lack keepdims=True?"
    if "ellipsis" in message:
        return f"{explanation} Has a function that it calls still got its gap?"
    return explanation

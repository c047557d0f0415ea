"""Array types, and helpers that keep computed values immutable and small."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

Value = TypeVar("Value")
Array = TypeVar("Array", bound=NDArray[Any])

_BLOCK_VALUES = 400_000


def frozen(array: Array) -> Array:
    """Make an array read-only, so that it can be shared between runs and visitors."""
    array.flags.writeable = False
    return array


class lazy(Generic[Value]):
    """An attribute computed on first use.

    On Python 3.11 `functools.cached_property` holds one lock for all instances, so one visitor's
    slow computation would stall every other visitor.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self.compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self.compute.__name__] = self.compute(instance)
        return value


def in_blocks(count: int, width: int, least: int = 1) -> list[slice]:
    """Slices of `count` lines of `width` values, so that working on images takes no second copy of them."""
    lines = max(_BLOCK_VALUES // max(width, 1), least)
    return [slice(first, first + lines) for first in range(0, max(count, 1), lines)]

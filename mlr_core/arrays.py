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

# A block of this many numbers takes about 3 MB, which is small beside a data set of images.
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
        value = self.compute(instance)
        # Python finds this entry first from now on, so `__get__` is not called again.
        instance.__dict__[self.compute.__name__] = value
        return value


def in_blocks(count: int, width: int, least: int = 1) -> list[slice]:
    """Slices that divide `count` lines of `width` values into blocks, each of at least `least` lines.

    Working a block at a time avoids making a second copy of a large array.
    """
    lines = max(_BLOCK_VALUES // max(width, 1), least)
    return [slice(first, first + lines) for first in range(0, max(count, 1), lines)]

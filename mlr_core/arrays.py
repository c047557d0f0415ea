"""Array types, and the two helpers that keep computed values immutable."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

Value = TypeVar("Value")
Array = TypeVar("Array", bound=NDArray[Any])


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

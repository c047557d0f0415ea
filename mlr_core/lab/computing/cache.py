"""Remembering results, within fixed bounds."""

import threading
from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

from cachetools import LRUCache

Value = TypeVar("Value")

# The size of the cache that all visitors share. Each of its entries is a result and its size in bytes.
SHARED_BYTES = 96 * 2**20
_shared: LRUCache[Hashable, tuple[Any, int]] = LRUCache(SHARED_BYTES, getsizeof=lambda entry: entry[1])
_lock = threading.Lock()


class ResultCache:
    """One visitor's latest result of each kind, in front of a cache that all visitors share."""

    def __init__(self, latest: Mapping[str, tuple[Hashable, Any]] | None = None) -> None:
        self._latest = dict(latest or {})

    def fork(self) -> "ResultCache":
        """A copy for a side calculation, whose results should not replace this visitor's latest ones."""
        return ResultCache(self._latest)

    def recall(
        self, kind: str, key: Hashable, compute: Callable[[], Value], size: Callable[[Value], int] | None
    ) -> Value:
        """A result goes into the shared cache only if `size` is given to say how many bytes it holds."""
        if kind not in self._latest or self._latest[kind][0] != key:
            # Let go of the old result first: at the limits, two of them are a lot of memory.
            self._latest.pop(kind, None)
            value = compute() if size is None else _through_shared((kind, key), compute, size)
            self._latest[kind] = key, value
            return value
        latest: Value = self._latest[kind][1]
        return latest


def _through_shared(key: Hashable, compute: Callable[[], Value], size: Callable[[Value], int]) -> Value:
    with _lock:
        entry = _shared.get(key)
    if entry is None:
        # The result is computed outside the lock, so that one visitor's slow run holds up nobody else.
        value = compute()
        entry = value, size(value)
        if entry[1] <= SHARED_BYTES // 4:
            with _lock:
                _shared[key] = entry
    found: Value = entry[0]
    return found

"""Choosing rows so that every class keeps its share."""

import numpy as np

from mlr_core.arrays import Ints
from mlr_core.data.dataset import Dataset, class_counts, subset


def _draw(data: Dataset, quotas: Ints, seed: int = 0) -> Ints:
    # A generator for each class, so that editing one class leaves the others' split alone.
    chosen = [
        np.random.default_rng([label, seed]).permutation(np.flatnonzero(data.y == label))[:quota]
        for label, quota in enumerate(quotas)
    ]
    return np.sort(np.concatenate(chosen))


def test_rows(data: Dataset, test_share: float, seed: int = 0) -> Ints:
    counts = class_counts(data)
    return _draw(
        data, np.clip(np.rint(counts * test_share).astype(np.intp), 0, np.maximum(counts - 1, 0)), seed
    )


def split(data: Dataset, test_share: float = 0.2, seed: int = 0) -> tuple[Dataset, Dataset | None]:
    """Training and test rows, or None for no test rows. Every class keeps at least one training row."""
    if not 0 <= test_share < 1:
        raise ValueError(f"test_share must be at least 0 and below 1, not {test_share!r}.")
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise ValueError(f"seed must be a whole number of at least 0, not {seed!r}.")
    test = test_rows(data, test_share, seed)
    if not len(test):
        return data, None
    return subset(data, np.setdiff1d(np.arange(len(data)), test)), subset(data, test)


def stratified_rows(data: Dataset, most: int) -> Ints:
    """At most `most` rows in their original order, with at least one of each class that has any."""
    if len(data) <= most:
        return np.arange(len(data))
    counts = class_counts(data)
    return _draw(data, 1 + counts * max(most - len(counts), 0) // len(data))

"""Choosing rows so that every class keeps its share."""

import numpy as np

from mlr_core.arrays import Ints
from mlr_core.data.dataset import Dataset, class_counts, subset


def _draw(data: Dataset, quotas: Ints) -> Ints:
    # A generator for each class, so that editing one class leaves the others' split alone.
    chosen = [
        np.random.default_rng(label).permutation(np.flatnonzero(data.y == label))[:quota]
        for label, quota in enumerate(quotas)
    ]
    return np.sort(np.concatenate(chosen))


def split(data: Dataset, test_share: float) -> tuple[Dataset, Dataset | None]:
    """Training and test rows. Every class keeps at least one training row."""
    counts = class_counts(data)
    test = _draw(data, np.minimum(np.rint(counts * test_share).astype(np.intp), counts - 1))
    if not len(test):
        return data, None
    return subset(data, np.setdiff1d(np.arange(len(data)), test)), subset(data, test)


def stratified_rows(data: Dataset, most: int) -> Ints:
    """At most `most` rows in their original order, with at least one of each class that has any."""
    if len(data) <= most:
        return np.arange(len(data))
    counts = class_counts(data)
    return _draw(data, 1 + counts * max(most - len(counts), 0) // len(data))

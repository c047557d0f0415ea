"""Choosing rows so that every class keeps its share."""

from collections.abc import Iterator

import numpy as np

from mlr_core.arrays import Ints
from mlr_core.data.dataset import DataError, Dataset, class_counts, class_totals, copies, held_out_of, subset


def _draw(data: Dataset, quotas: Ints, seed: int = 0) -> Ints:
    """The positions of random rows, as many from each class as its quota says."""
    # Each class has its own generator, so that editing one class leaves the others' split alone.
    chosen = []
    for label, quota in enumerate(quotas):
        rng = np.random.default_rng([label, seed])
        shuffled = rng.permutation(np.flatnonzero(data.y == label))
        chosen.append(shuffled[:quota])
    return np.sort(np.concatenate(chosen))


def _test_quotas(data: Dataset, test_share: float) -> Ints:
    totals = class_totals(data)
    wanted = np.rint(totals * test_share).astype(np.intp)
    # Every class keeps at least one point for training.
    most = np.maximum(totals - 1, 0)
    quotas: Ints = np.clip(wanted, 0, most)
    return quotas


def test_rows(data: Dataset, test_share: float, seed: int = 0) -> Ints:
    """The positions of the test rows, for data whose rows are one point each."""
    held_out = held_out_of(data)
    if held_out and held_out.share == test_share:
        return np.array(held_out.rows, dtype=np.intp)
    return _draw(data, _test_quotas(data, test_share), seed)


def _draw_counted(data: Dataset, left: Ints, quotas: Ints, seed: int) -> Ints:
    """Draw each class's quota from the points that are `left` in each row, and count them by row."""
    drawn = np.zeros_like(left)
    for label, quota in enumerate(quotas):
        in_class = data.y == label
        rng = np.random.default_rng([label, seed])
        drawn[in_class] = rng.multivariate_hypergeometric(left[in_class], quota)
    return drawn


def _kept_and_held_out(data: Dataset, held_out: Ints) -> tuple[Dataset, Dataset]:
    """Split the data in two. `held_out` says how many of each row's points go to the second part."""
    if (each := copies(data)) is None:
        return subset(data, np.flatnonzero(held_out == 0)), subset(data, np.flatnonzero(held_out))
    kept = each - held_out
    return subset(data, np.flatnonzero(kept), kept), subset(data, np.flatnonzero(held_out), held_out)


def _check_seed(seed: int) -> None:
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise ValueError(f"seed must be a whole number of at least 0, not {seed!r}.")


def in_folds(data: Dataset, folds: int, seed: int = 0) -> Iterator[tuple[Dataset, Dataset]]:
    """Training and held-out rows. The points are dealt round, class after class, like cards.

    No fold can both learn a class of one point and be scored on it, so that point always stays in training.
    """
    totals = class_totals(data)
    if not isinstance(folds, int | np.integer) or not 2 <= folds <= totals.sum():
        raise ValueError(f"folds must be a whole number from 2 to the {totals.sum():,} rows, not {folds!r}.")
    if totals.max() < 2:
        raise DataError("Cross-validation needs a class with two training rows.")
    _check_seed(seed)
    shuffled = np.random.default_rng(seed).permutation(len(data))
    dealing_order = shuffled[np.argsort(data.y[shuffled], kind="stable")]
    fold_of_row = np.argsort(dealing_order) % folds
    return _dealt(data, fold_of_row, folds, seed)


def _dealt(data: Dataset, fold_of_row: Ints, folds: int, seed: int) -> Iterator[tuple[Dataset, Dataset]]:
    """The folds one by one. It is apart from `in_folds` so that wrong arguments are refused at once."""
    totals = class_totals(data)
    class_ends = np.append(0, np.cumsum(totals))
    left = copies(data)
    for fold in range(folds):
        if left is None:
            drawn = (fold_of_row == fold).astype(np.intp)
        else:
            # This fold gets the points fold, fold + folds, and so on. Count those before each class's end.
            dealt_so_far = (class_ends - fold + folds - 1) // folds
            drawn = _draw_counted(data, left, np.diff(dealt_so_far), seed * folds + fold)
            left = left - drawn
        drawn[totals[data.y] == 1] = 0
        if drawn.any():
            yield _kept_and_held_out(data, drawn)


def split(data: Dataset, test_share: float = 0.2, seed: int = 0) -> tuple[Dataset, Dataset | None]:
    """Training and test rows, or None for no test rows. Every class keeps at least one training row."""
    if not 0 <= test_share < 1:
        raise ValueError(f"test_share must be at least 0 and below 1, not {test_share!r}.")
    _check_seed(seed)
    if (each := copies(data)) is None:
        held_out = np.bincount(test_rows(data, test_share, seed), minlength=len(data))
    else:
        held_out = _draw_counted(data, each, _test_quotas(data, test_share), seed)
    return _kept_and_held_out(data, held_out) if held_out.any() else (data, None)


def stratified_rows(data: Dataset, most: int) -> Ints:
    """At most `most` rows in their original order, with at least one of each class that has any."""
    if len(data) <= most:
        return np.arange(len(data))
    counts = class_counts(data)
    # Each class gets one row, and the rest are shared in proportion to the classes' sizes.
    to_share = max(most - len(counts), 0)
    return _draw(data, 1 + counts * to_share // len(data))

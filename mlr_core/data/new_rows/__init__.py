"""Rows that a fit has not seen, read by its training table's recipe.

Every row in gives one row out, or a named fault. `sources` and `files` find the columns, `matching` pairs
them with the fit's, and `features` turns them into numbers.
"""

from typing import Any

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import (
    DataError,
    Dataset,
    check_classes,
    has_weights,
    labels_of,
    like,
    recipe_of,
)
from mlr_core.data.labels import named
from mlr_core.data.new_rows import features, matching
from mlr_core.data.new_rows.sources import Columns, FileOptions, columns_of
from mlr_core.data.wording import quoted


def points(rows: Any, trained_on: Dataset, options: FileOptions) -> Floats:
    """N×D. It raises a DataError that names the first row that cannot be used."""
    columns = columns_of(rows, trained_on, options)
    return _of_array(rows, trained_on) if columns is None else _usable(columns, trained_on)


def labelled(rows: Any, trained_on: Dataset, options: FileOptions) -> Dataset:
    """As `points`, and with labels that are positions in the training data's classes."""
    if isinstance(rows, Dataset):
        check_classes(rows.classes, trained_on)
        return like(trained_on, points(rows, trained_on, options), labels_of(rows), rows.counts)
    columns = columns_of(rows, trained_on, options)
    if columns is None:
        raise TypeError(f"The rows must be a Dataset, a DataFrame or a file, not a {type(rows).__name__}.")
    X = _usable(columns, trained_on)
    counted = recipe_of(trained_on).count_columns
    if len(counted) > 1:
        labels = np.tile(np.array(counted, dtype=object), (len(X), 1))
        counts = np.column_stack([features.counts(columns, name, trained_on) for name in counted])
    else:
        labels = np.array(_labels(columns, trained_on), dtype=object)[:, None]
        # Scores count a weighted row once. So they do a row of a table that has no column of counts.
        has_counts = counted and not has_weights(trained_on) and named(columns.names, counted[0]) is not None
        counts = (
            features.counts(columns, counted[0], trained_on)[:, None] if has_counts else np.ones((len(X), 1))
        )
    at, own = np.nonzero(counts)
    if not len(at):
        raise DataError("Every count is 0, so there is nothing to score.")
    each = counts[at, own]
    is_whole = (each == each.round()).all() and not has_weights(trained_on)
    return like(trained_on, X[at], labels[at, own].tolist(), each.astype(np.intp) if is_whole else None)


def _labels(columns: Columns, trained_on: Dataset) -> list[str]:
    at = matching.label_column(columns, trained_on)
    cells = columns.texts(at)
    name = columns.names[at]
    places = {cell: named(trained_on.classes, cell) for cell in set(cells)}
    unknown = [cell for cell, place in places.items() if place is None]
    for cell, is_gap in zip(
        unknown, features.are_gaps(unknown, recipe_of(trained_on).missing_for(name)), strict=True
    ):
        if is_gap:
            raise DataError(
                f"{columns.place(cells.index(cell))}, “{name}” is missing. Correct or remove that row."
            )
    spelled = {cell: cell if place is None else trained_on.classes[place] for cell, place in places.items()}
    return [spelled[cell] for cell in cells]


def _usable(columns: Columns, trained_on: Dataset) -> Floats:
    X, faults = features.coded(columns, trained_on)
    if faults:
        row = min(faults)
        remedy = "Correct or remove that row."
        if len(faults) > 1:
            remedy = f"{len(faults):,} rows have such a fault. Correct or remove them."
        raise DataError(f"{columns.place(row)}, {faults[row]}. {remedy}")
    return X


def _of_array(rows: Any, trained_on: Dataset) -> Floats:
    """An array has no names, so it has the features themselves, in their order."""
    recipe = recipe_of(trained_on)
    width = trained_on.X.shape[1]
    try:
        X = np.atleast_2d(np.asarray(rows.X if isinstance(rows, Dataset) else rows, dtype=np.float64))
    except (TypeError, ValueError):
        names = quoted([column.name for column in recipe.columns], 12)
        raise DataError(f"These rows are not all numbers. Give a table with the columns {names}.") from None
    if X.shape[1:] != (width,) or not np.isfinite(X).all():
        raise DataError(f"X has shape {X.shape}. Give finite numbers, N rows by {width} features.")
    for column, span in recipe.spans:
        if (codes := recipe.missing_for(column.name)) and not column.levels:
            for row in np.flatnonzero(features.are_codes(X[:, span.start], codes))[:1]:
                raise DataError(f"In row {row}, “{column.name}” is missing. Correct or remove that row.")
    return X

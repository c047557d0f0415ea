"""Rows that a fit has not seen, read by its training table's recipe.

Every row in gives one row out, or a named fault. `sources` and `files` find the columns, `matching` pairs
them with the fit's, and `features` turns them into features, with `numbers` for the columns of numbers.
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
from mlr_core.data.number_grammar import naming_the_decimal_option
from mlr_core.data.wording import quoted


@naming_the_decimal_option()
def points(rows: Any, trained_on: Dataset, options: FileOptions) -> Floats:
    """The rows' features, N×D. If some rows cannot be used, a DataError names the first few."""
    columns = columns_of(rows, trained_on, options)
    if columns is None:
        return _of_array(rows, trained_on)
    return _usable(columns, trained_on)


@naming_the_decimal_option()
def labelled(rows: Any, trained_on: Dataset, options: FileOptions) -> Dataset:
    """The rows' features as `points` gives them, with their labels under the training data's classes."""
    if isinstance(rows, Dataset):
        check_classes(rows.classes, trained_on)
        return like(trained_on, points(rows, trained_on, options), labels_of(rows), rows.counts)
    columns = columns_of(rows, trained_on, options)
    if columns is None:
        raise TypeError(f"The rows must be a Dataset, a DataFrame or a file, not a {type(rows).__name__}.")
    X = _usable(columns, trained_on)
    count_columns = recipe_of(trained_on).count_columns
    # `labels` and `counts` have a column for each class if the table counts by class, and otherwise one.
    if len(count_columns) > 1:
        labels = np.tile(np.array(count_columns, dtype=object), (len(X), 1))
        counts = np.column_stack([features.counts(columns, name, trained_on) for name in count_columns])
    else:
        labels = np.array(_labels(columns, trained_on), dtype=object)[:, None]
        counts = _row_counts(columns, trained_on)[:, None]
    is_counted = counts > 0
    if not is_counted.any():
        raise DataError("Every count is 0, so there is nothing to score.")
    row_of_point, _ = np.nonzero(is_counted)
    point_counts = counts[is_counted]
    are_whole = (point_counts == point_counts.round()).all() and not has_weights(trained_on)
    whole_counts = point_counts.astype(np.intp) if are_whole else None
    return like(trained_on, X[row_of_point], labels[is_counted].tolist(), whole_counts)


def _row_counts(columns: Columns, trained_on: Dataset) -> Floats:
    """How often each row counts in the scores. A weighted row counts once, as does a row with no count."""
    count_columns = recipe_of(trained_on).count_columns
    if not count_columns or has_weights(trained_on) or named(columns.names, count_columns[0]) is None:
        return np.ones(columns.rows)
    return features.counts(columns, count_columns[0], trained_on)


def _labels(columns: Columns, trained_on: Dataset) -> list[str]:
    """Each row's label, spelled as the training data spell that class."""
    from mlr_core.data.new_rows.numbers import are_gaps

    at = matching.label_column(columns, trained_on)
    cells = columns.texts(at)
    name = columns.names[at]
    places = {cell: named(trained_on.classes, cell) for cell in set(cells)}
    unknown = [cell for cell, place in places.items() if place is None]
    is_gap = are_gaps(unknown, recipe_of(trained_on).missing_for(name))
    if is_gap.any():
        row = cells.index(unknown[is_gap.argmax()])
        raise DataError(f"{columns.place(row)}, “{name}” is missing. Correct or remove that row.")
    spelled = {cell: cell if place is None else trained_on.classes[place] for cell, place in places.items()}
    return [spelled[cell] for cell in cells]


def _usable(columns: Columns, trained_on: Dataset) -> Floats:
    X, faults = features.coded(columns, trained_on)
    if faults:
        which = "that row" if len(faults) == 1 else "those rows"
        raise DataError(f"{features.describe_faults(columns, faults)} Correct or remove {which}.")
    return X


def _of_array(rows: Any, trained_on: Dataset) -> Floats:
    """Check an array of rows. It has no names, so it must hold the features themselves, in their order."""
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
        codes = recipe.missing_for(column.name)
        if codes and not column.levels:
            _refuse_missing_codes(X[:, span.start], column.name, codes)
    return X


def _refuse_missing_codes(values: Floats, name: str, codes: tuple[str, ...]) -> None:
    from mlr_core.data.new_rows.numbers import are_codes, on_missing_code

    is_code = are_codes(values, codes)
    if is_code.any():
        row = is_code.argmax()
        fault = on_missing_code(name, f"{values[row]:.12g}")
        raise DataError(f"In row {row}, {fault}. Correct or remove that row.")

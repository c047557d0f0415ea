"""New rows' cells to features, with a reason for each row that cannot be used.

The functions import the table reader only when they are called, so that the first screen need not load it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats, Ints
from mlr_core.data.dataset import DataError, Dataset, recipe_of
from mlr_core.data.labels import named
from mlr_core.data.limits import MAX_CODED_VALUES
from mlr_core.data.new_rows.matching import matched
from mlr_core.data.new_rows.sources import Columns
from mlr_core.data.recipe import Column
from mlr_core.data.wording import quoted

_MOST_NAMED_FAULTS = 3


class Coded(NamedTuple):
    """`faults` say why a row, by its position, cannot be used. That row's features then mean nothing."""

    X: Floats
    faults: dict[int, str]


def coded(columns: Columns, trained_on: Dataset, most_values: int = MAX_CODED_VALUES) -> Coded:
    from mlr_core.data.new_rows.numbers import read_numbers

    recipe, places = matched(columns, trained_on)
    width = len(recipe.features)
    if columns.rows * width > max(most_values, columns.rows * len(columns.names)):
        raise DataError(
            f"{columns.rows:,} rows × the fit's {width:,} features make more than {most_values:,} values. "
            f"Predict at most {most_values // width:,} rows at a time."
        )
    X = np.zeros((columns.rows, width))
    faults: dict[int, str] = {}
    for (column, span), at in zip(recipe.spans, places, strict=True):
        if column.levels:
            positions, column_faults = _levels(columns.texts(at), column, recipe.missing_for(column.name))
            X[:, span] = column.indicators(positions)
        else:
            training_values = trained_on.X[:, span.start]
            values, column_faults = read_numbers(columns, at, column.name, recipe, training_values)
            X[:, span.start] = values
        # A row with several faults keeps the one that was found first.
        faults = column_faults | faults
    faults |= dict.fromkeys(columns.empty_rows, "every cell is empty")
    # Zeros let the faulty rows go through the model's arithmetic with the others.
    X[list(faults)] = 0.0
    return Coded(X, faults)


def describe_faults(columns: Columns, faults: dict[int, str]) -> str:
    """How many rows cannot be used, and the reasons of the first few."""
    first_rows = sorted(faults)[:_MOST_NAMED_FAULTS]
    sentences = [f"{columns.place(row)}, {faults[row]}." for row in first_rows]
    if len(faults) > 1:
        sentences.insert(0, f"{len(faults):,} rows have a fault.")
    return " ".join(sentences)


def as_read(columns: Columns, trained_on: Dataset) -> list[tuple[str, Sequence[object]]]:
    """Every column under its name, with numbers in place of the text that was read as numbers.

    Written out, these have one decimal mark throughout, also in the rows that have a fault.
    """
    from mlr_core.data.new_rows.numbers import read_numbers
    from mlr_core.data.reading.numbers import decimal_marks, parse

    recipe, places = matched(columns, trained_on)
    column_at = dict(zip(places, recipe.columns, strict=True))
    result: list[tuple[str, Sequence[object]]] = []
    for at, name in enumerate(columns.names):
        cells = columns.texts(at)
        if at in column_at and not column_at[at].levels:
            values = read_numbers(columns, at, column_at[at].name, recipe).values
        elif "," in decimal_marks(cells):
            values = parse(cells, ",")
        else:
            values = np.full(len(cells), np.nan)
        pairs = zip(cells, values.tolist(), strict=True)
        result.append((name, [value if np.isfinite(value) else cell for cell, value in pairs]))
    return result


def counts(columns: Columns, name: str, trained_on: Dataset) -> Floats:
    from mlr_core.data.new_rows.numbers import read_numbers

    at = named(columns.names, name)
    if at is None:
        raise DataError(f"These rows have no column “{name}” with their counts. Add it.")
    # A code for missing values in every column, such as 99, is still a fair count.
    recipe = recipe_of(trained_on)._replace(missing=())
    values, faults = read_numbers(columns, at, name, recipe)
    for row in np.flatnonzero(values < 0).tolist():
        faults[row] = f"“{name}” is below 0"
    if faults:
        raise DataError(f"{describe_faults(columns, faults)} Counts are numbers of 0 or more.")
    return values


def _levels(cells: list[str], column: Column, codes: Sequence[str]) -> tuple[Ints, dict[int, str]]:
    """Each row's position in the column's levels, and the faults of the rows that have none."""
    from mlr_core.data.new_rows.numbers import are_gaps, on_missing_code

    distinct = list(set(cells))
    places = {cell: named(column.levels, cell) for cell in distinct}
    reasons = {}
    for cell, is_gap in zip(distinct, are_gaps(distinct, codes), strict=True):
        if cell in column.levels:
            continue
        if cell in codes:
            reasons[cell] = on_missing_code(column.name, cell)
        elif is_gap:
            reasons[cell] = f"“{column.name}” is missing"
        elif places[cell] is None:
            reasons[cell] = f"“{column.name}” is “{cell[:40]}”, and training had only {quoted(column.levels)}"
    faults = {row: reasons[cell] for row, cell in enumerate(cells) if cell in reasons}
    positions = np.array([places[cell] or 0 for cell in cells], dtype=np.intp)
    return positions, faults

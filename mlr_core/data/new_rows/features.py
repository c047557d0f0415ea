"""New rows' cells to features, with a reason for each row that cannot be used."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mlr_core.arrays import Floats, Ints, Mask
from mlr_core.data.dataset import LARGEST_VALUE, DataError, Dataset, recipe_of
from mlr_core.data.labels import named
from mlr_core.data.limits import MAX_CODED_VALUES
from mlr_core.data.new_rows.matching import matched
from mlr_core.data.new_rows.sources import Columns
from mlr_core.data.recipe import Column, Recipe
from mlr_core.data.wording import quoted

if TYPE_CHECKING:
    from mlr_core.data.reading.numbers import Decimal

_TRUTH_VALUES = {"false": "0", "true": "1"}


class Coded(NamedTuple):
    """`faults` say why a row, by its position, cannot be used. Its features then mean nothing."""

    X: Floats
    faults: dict[int, str]


def coded(columns: Columns, trained_on: Dataset, most_values: int = MAX_CODED_VALUES) -> Coded:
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
            positions, own = _levels(columns.texts(at), column, recipe.missing_for(column.name))
            X[:, span] = column.indicators(positions)
        else:
            X[:, span.start], own = _numbers(columns, at, column.name, recipe)
        faults = own | faults
    return Coded(X, faults | dict.fromkeys(columns.empty_rows, "every cell is empty"))


def counts(columns: Columns, name: str, trained_on: Dataset) -> Floats:
    if (at := named(columns.names, name)) is None:
        raise DataError(f"These rows have no column “{name}” with their counts. Add it.")
    values, faults = _numbers(columns, at, name, recipe_of(trained_on)._replace(missing=()))
    faults |= dict.fromkeys(np.flatnonzero(values < 0).tolist(), f"“{name}” is below 0")
    if faults:
        raise DataError(
            f"{columns.place(min(faults))}, {faults[min(faults)]}. Counts are numbers of 0 or more."
        )
    return values


def are_gaps(cells: list[str], codes: Sequence[str]) -> Mask:
    from mlr_core.data.reading.cells import are_missing
    from mlr_core.data.reading.numbers import DASHES

    return are_missing(cells, [*codes, *DASHES])


def are_codes(values: Floats, codes: Sequence[str]) -> Mask:
    from mlr_core.data.reading.numbers import parse

    return np.isin(values, parse(codes, "."))


def _levels(cells: list[str], column: Column, codes: Sequence[str]) -> tuple[Ints, dict[int, str]]:
    """Each row's position in the column's levels."""
    distinct = list(set(cells))
    places = {cell: named(column.levels, cell) for cell in distinct}
    reasons = {}
    for cell, is_gap in zip(distinct, are_gaps(distinct, codes), strict=True):
        if is_gap and cell not in column.levels:
            reasons[cell] = f"“{column.name}” is missing"
        elif places[cell] is None:
            reasons[cell] = f"“{column.name}” is “{cell[:40]}”, and training had only {quoted(column.levels)}"
    faults = {row: reasons[cell] for row, cell in enumerate(cells) if cell in reasons}
    return np.array([places[cell] or 0 for cell in cells], dtype=np.intp), faults


def _numbers(columns: Columns, at: int, name: str, recipe: Recipe) -> tuple[Floats, dict[int, str]]:
    from mlr_core.data.reading.numbers import parse

    given, codes = columns.values(at), recipe.missing_for(name)
    if isinstance(given, list):
        cells = [_TRUTH_VALUES.get(cell.lower(), cell) for cell in given]
        values = parse(cells, _decimal_mark(columns, cells, name, recipe))
        is_gap = are_gaps(cells, codes)
    else:
        values, is_gap = given, np.isnan(given)
    is_gap = is_gap | are_codes(values, codes)
    is_faulty = is_gap | ~(np.abs(values) <= LARGEST_VALUE)
    faults = {
        row: f"“{name}” is missing"
        if is_gap[row]
        else f"“{name}” is “{str(given[row])[:40]}”, not a usable number"
        for row in np.flatnonzero(is_faulty).tolist()
    }
    return np.where(is_faulty, 0.0, values), faults


def _decimal_mark(columns: Columns, cells: list[str], name: str, recipe: Recipe) -> "Decimal":
    """The recipe settles cells such as 1,234, unless the file shows another style."""
    from mlr_core.data.reading import numbers
    from mlr_core.data.reading.cells import ambiguous

    doubtful = numbers.with_two_readings(cells)
    if (chosen := columns.decimal(name)) or not doubtful:
        return chosen or "."
    marks = numbers.decimal_marks(cells)
    if not marks and columns.separator:
        marks = set().union(*(numbers.decimal_marks(columns.texts(at)) for at in range(len(columns.names))))
    trained = recipe.decimals.get(name)
    has_its_separator = columns.separator in ("", recipe.separator)
    if trained and has_its_separator and marks <= {trained}:
        return trained
    if len(marks) == 1:
        return marks.pop()
    may_part_thousands = trained == "," or columns.separator == ";" or any("," in cell for cell in doubtful)
    if not marks and not may_part_thousands:
        return "."
    raise ambiguous(doubtful[0], name, columns.place(cells.index(doubtful[0])).partition(" ")[2])

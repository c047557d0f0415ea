"""One column of new rows as numbers. A cell such as 1,234 is read only where nothing speaks against it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats, Mask
from mlr_core.data.dataset import LARGEST_VALUE
from mlr_core.data.new_rows.sources import Columns
from mlr_core.data.number_grammar import DecimalMark, ambiguous
from mlr_core.data.reading.cells import are_missing
from mlr_core.data.reading.numbers import DASHES, decimal_marks, parse, with_two_readings
from mlr_core.data.recipe import Recipe

_TRUTH_VALUES = {"false": "0", "true": "1"}
# A value is far from the training values if it is this many times too large or too small for their range.
_FAR = 10


class NumberColumn(NamedTuple):
    # Each cell's value, or NaN where the cell is no number.
    values: Floats
    # Why a row cannot be used, by the row's position.
    faults: dict[int, str]


def read_numbers(
    columns: Columns, at: int, name: str, recipe: Recipe, training_values: Floats | None = None
) -> NumberColumn:
    """Read the column at position `at`, which stands for the recipe's column `name`."""
    given = columns.values(at)
    codes = recipe.missing_for(name)
    if isinstance(given, list):
        cells = [_TRUTH_VALUES.get(cell.lower(), cell) for cell in given]
        values = parse(cells, _decimal_mark(columns, cells, name, recipe, training_values))
        is_gap = are_gaps(cells, codes)
    else:
        values = given
        is_gap = np.isnan(given)
    is_code = are_codes(values, codes)
    is_usable = (np.abs(values) <= LARGEST_VALUE) & ~is_gap & ~is_code
    faults = {}
    for row in np.flatnonzero(~is_usable).tolist():
        cell = f"{values[row]:.12g}" if is_code[row] else str(given[row])
        if is_code[row] or cell in codes:
            faults[row] = on_missing_code(name, cell)
        elif is_gap[row]:
            faults[row] = f"“{name}” is missing"
        else:
            faults[row] = f"“{name}” is “{cell[:40]}”, not a usable number"
    return NumberColumn(values, faults)


def on_missing_code(name: str, code: str) -> str:
    return f"“{name}” is {code}, which stands for missing"


def are_gaps(cells: list[str], codes: Sequence[str]) -> Mask:
    return are_missing(cells, [*codes, *DASHES])


def are_codes(values: Floats, codes: Sequence[str]) -> Mask:
    return np.isin(values, parse(codes, "."))


def _decimal_mark(
    columns: Columns, cells: list[str], name: str, recipe: Recipe, training_values: Floats | None
) -> DecimalMark:
    """The mark that settles the cells with two readings. It raises AmbiguousNumber where that is in doubt."""
    if chosen := columns.decimal(name):
        return chosen
    doubtful = with_two_readings(cells)
    if not doubtful:
        return "."
    mark = _likely_mark(columns, cells, doubtful, recipe, recipe.decimals.get(name))
    if mark is None:
        raise ambiguous(doubtful[0], name, columns.row_name(cells.index(doubtful[0])))
    if training_values is not None and (cell := _likely_misread(doubtful, mark, training_values)):
        reason = f"In training it ran from {training_values.min():g} to {training_values.max():g}."
        raise ambiguous(cell, name, columns.row_name(cells.index(cell)), reason)
    return mark


def _likely_mark(
    columns: Columns, cells: list[str], doubtful: list[str], recipe: Recipe, trained: DecimalMark | None
) -> DecimalMark | None:
    """The mark that the column proves, or else the one on which the recipe and the other columns agree."""
    marks = decimal_marks(cells)
    if len(marks) == 1:
        return marks.pop()
    if columns.separator:
        for at in range(len(columns.names)):
            marks |= decimal_marks(columns.texts(at))
    # A file with another separator may be in another style, so the recipe alone cannot settle it.
    has_training_separator = columns.separator in ("", recipe.separator)
    if trained and (marks or has_training_separator):
        marks.add(trained)
    if marks:
        return marks.pop() if len(marks) == 1 else None
    hints_at_comma = trained == "," or columns.separator == ";" or any("," in cell for cell in doubtful)
    return None if hints_at_comma else "."


def _likely_misread(doubtful: list[str], mark: DecimalMark, training_values: Floats) -> str | None:
    """The first cell that this mark puts far from the training values, while the other mark does not."""
    sizes = np.abs(training_values)

    def is_near(values: Floats) -> Mask:
        near: Mask = (sizes.min() / _FAR <= np.abs(values)) & (np.abs(values) <= sizes.max() * _FAR)
        return near

    other_mark: DecimalMark = "," if mark == "." else "."
    is_misread = ~is_near(parse(doubtful, mark)) & is_near(parse(doubtful, other_mark))
    return doubtful[is_misread.argmax()] if is_misread.any() else None

"""One column's cells as numbers: gaps, decimal marks and counts."""

import re
from collections.abc import Sequence

import numpy as np

from mlr_core.arrays import Floats, Mask
from mlr_core.data.dataset import DataError
from mlr_core.data.reading import numbers
from mlr_core.data.reading.numbers import Decimal
from mlr_core.data.reading.tables.table import TextTable

_IN_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}([.,][0-9]{3})+")


def are_missing(cells: list[str], codes: Sequence[str]) -> Mask:
    """`codes` are more ways to write a gap. 99 also stands for 99.0."""
    gaps = np.fromiter(map(numbers.gap_marks(cells).union(codes).__contains__, cells), bool, len(cells))
    values = numbers.parse(codes, ".")
    return gaps | np.isin(numbers.parse(cells, "."), values) if np.isfinite(values).any() else gaps


def decimal_mark_of_counts(table: TextTable, column: int, chosen: Decimal | None) -> Decimal | None:
    """Unless other cells show that these are weights, a mark before three digits parts thousands."""
    name, cells = table.names[column], table.cells.column(column)
    grouped = list(filter(_IN_THOUSANDS.fullmatch, cells))
    has_fractions = any(re.search("[.,]0*[1-9]", cell) for cell in set(cells) - set(grouped))
    if chosen or table.cells.decimal or has_fractions or not grouped:
        return decimal_mark(table, column, chosen, [])
    looks_like_weights = all(cell.endswith("000") for cell in cells) or re.search(r"(?i)weight|wt|^w$", name)
    if len(grouped) == len(cells) and looks_like_weights:
        raise ambiguous(cells[0], name, f"line {table.lines[0]}")
    return "," if "." in grouped[0] else "."


def counts_in(table: TextTable, column: int, decimal: Decimal | None) -> Floats:
    """NaN where one is missing."""
    name, cells = table.names[column], table.cells.column(column)
    values = numbers.parse(cells, decimal or ".")
    if len(faulty := np.flatnonzero(~are_missing(cells, ()) & ~(values >= 0))):
        line, cell = table.lines[faulty[0]], cells[faulty[0]]
        raise DataError(f"Line {line} has “{cell[:40]}” in “{name}”. Counts are numbers of 0 or more.")
    return values


def decimal_mark(table: TextTable, column: int, chosen: Decimal | None, notes: list[str]) -> Decimal | None:
    """None if the column's cells do not show it, and none of them depends on it."""
    if chosen or table.cells.decimal:
        return chosen or table.cells.decimal
    cells = table.cells.column(column)
    doubtful = numbers.with_two_readings(cells)
    marks = numbers.decimal_marks(cells)
    if not doubtful:
        # The numbers of a sheet or a DataFrame have no style.
        return marks.pop() if len(marks) == 1 and (table.cells.separator or "," in marks) else None
    marks = marks or set().union(
        *(numbers.decimal_marks(table.cells.column(other)) for other in table.numeric)
    )
    # With no comma anywhere, 1.234 means what it says.
    if marks <= {"."} and (marks or not any("," in cell for cell in doubtful)):
        separator = "" if marks else table.cells.separator
        # Decimal commas go with semicolons, and beside 901 a 1.026 is then hardly about one.
        if separator != ";" or not any(map(re.compile("[1-9][0-9][0-9]").fullmatch, cells)):
            if separator:
                notes.append(f"The point in “{doubtful[0]}” was read as a decimal mark, not as thousands.")
            return "."
    if marks == {","} and not any("." in cell for cell in doubtful):
        return ","
    raise ambiguous(doubtful[0], table.names[column], f"line {table.lines[cells.index(doubtful[0])]}")


def ambiguous(cell: str, name: str, place: str) -> DataError:
    return DataError(
        f"“{cell}” in “{name}” ({place}) is ambiguous: its {'comma' if ',' in cell else 'point'} could mark "
        "decimals or thousands. Choose the decimal mark."
    )

"""One column's cells as numbers: gaps, decimal marks and counts."""

import re
from collections.abc import Sequence

import numpy as np

from mlr_core.arrays import Floats, Mask
from mlr_core.data.dataset import DataError
from mlr_core.data.number_grammar import DecimalMark, ambiguous, readings
from mlr_core.data.reading import numbers
from mlr_core.data.reading.tables.table import TextTable

_IN_HUNDREDS = re.compile("[1-9][0-9][0-9]")
_IN_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}([.,][0-9]{3})+")


def are_missing(cells: list[str], codes: Sequence[str]) -> Mask:
    """Which cells are gaps. `codes` are more ways to write one, and the code 99 also stands for 99.0."""
    marks = numbers.gap_marks(cells).union(codes)
    is_gap = np.array([cell in marks for cell in cells], dtype=bool)
    code_values = numbers.parse(codes, ".")
    if np.isfinite(code_values).any():
        is_gap |= np.isin(numbers.parse(cells, "."), code_values)
    return is_gap


def decimal_mark_of_counts(table: TextTable, column: int, chosen: DecimalMark | None) -> DecimalMark | None:
    """In counts, a mark before three digits separates thousands, unless other cells show fractions."""
    name = table.names[column]
    cells = table.cells.column(column)
    grouped = list(filter(_IN_THOUSANDS.fullmatch, cells))
    has_fractions = any(re.search("[.,]0*[1-9]", cell) for cell in set(cells) - set(grouped))
    if chosen or table.cells.decimal or has_fractions or not grouped:
        return decimal_mark(table, column, chosen, [])
    # In a column of survey weights, 1.000 could mean one or a thousand.
    looks_like_weights = all(cell.endswith("000") for cell in cells) or re.search(r"(?i)weight|wt|^w$", name)
    if len(grouped) == len(cells) and looks_like_weights:
        raise ambiguous(cells[0], name, f"line {table.lines[0]}")
    return "," if "." in grouped[0] else "."


def counts_in(table: TextTable, column: int, decimal: DecimalMark | None) -> Floats:
    """A column's counts, with NaN where one is missing."""
    name = table.names[column]
    cells = table.cells.column(column)
    values = numbers.parse(cells, decimal or ".")
    is_allowed = are_missing(cells, ()) | (values >= 0)
    if not is_allowed.all():
        row = is_allowed.argmin()
        raise DataError(
            f"Line {table.lines[row]} has “{cells[row][:40]}” in “{name}”. Counts are numbers of 0 or more."
        )
    return values


def decimal_mark(
    table: TextTable, column: int, chosen: DecimalMark | None, notes: list[str]
) -> DecimalMark | None:
    """The column's decimal mark, or None if its cells neither show one nor depend on one.

    A cell such as 1,234 is settled by the other numbers in its column, and then by those of the whole table.
    """
    if chosen or table.cells.decimal:
        return chosen or table.cells.decimal
    name = table.names[column]
    cells = table.cells.column(column)
    separator = table.cells.separator
    doubtful = numbers.with_two_readings(cells)
    marks = numbers.decimal_marks(cells)
    if not doubtful:
        # This reader has turned a sheet's numbers into text, so their points say nothing of the user's mark.
        is_users_mark = bool(separator) or "," in marks
        return marks.pop() if len(marks) == 1 and is_users_mark else None
    if not marks:
        for other in table.numeric:
            marks |= numbers.decimal_marks(table.cells.column(other))
    with_point = [cell for cell in doubtful if "." in cell]
    if marks == {","} and with_point:
        example = with_point[0]
        notes.append(
            f"“{example}” in “{name}” was read as {readings(example)[',']}, "
            "since other numbers have decimal commas."
        )
    if len(marks) == 1:
        return marks.pop()
    # Semicolons go with decimal commas. So in a column that also has 901, the cell 1.026 may mean 1026.
    suggests_thousands = separator == ";" and any(map(_IN_HUNDREDS.fullmatch, cells))
    has_both_marks = len(marks) > 1
    has_doubtful_comma = with_point != doubtful
    if has_both_marks or has_doubtful_comma or suggests_thousands:
        line = table.lines[cells.index(doubtful[0])]
        raise ambiguous(doubtful[0], name, f"line {line}")
    if separator:
        notes.append(f"The point in “{doubtful[0]}” was read as a decimal mark, not as thousands.")
    return "."

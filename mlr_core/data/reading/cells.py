"""One column's cells as numbers: gaps, decimal marks and counts."""

import re
from collections.abc import Sequence
from itertools import compress

import numpy as np

from mlr_core.arrays import Floats, Mask
from mlr_core.data.dataset import DataError
from mlr_core.data.reading import numbers
from mlr_core.data.reading.numbers import MISSING, Decimal
from mlr_core.data.reading.table import Table

_IN_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}([.,][0-9]{3})+")


def are_missing(cells: list[str], codes: Sequence[str]) -> Mask:
    """`codes` are more ways to write a gap. 99 also stands for 99.0."""
    gaps = np.fromiter(map(MISSING.union(codes).__contains__, cells), bool, len(cells))
    return gaps | np.isin(numbers.parse(cells, "."), numbers.parse(codes, ".")) if codes else gaps


def counts_in(table: Table, column: int, decimal: Decimal | None) -> Floats:
    """NaN where one is missing."""
    name, cells = table.names[column], table.cells.column(column)
    # Unless other cells show that these are weights, a mark before three digits parts thousands.
    may_be_whole = decimal is None and not table.cells.is_typed
    may_be_whole &= all(_IN_THOUSANDS.fullmatch(cell) or not re.search("[.,]0*[1-9]", cell) for cell in cells)
    is_grouped = [may_be_whole and bool(_IN_THOUSANDS.fullmatch(cell)) for cell in cells]
    if all(is_grouped) and (
        all(cell.endswith("000") for cell in cells) or re.search(r"(?i)weight|wt|^w$", name)
    ):
        raise DataError(
            f"The mark in “{cells[0]}” in “{name}” could part decimals or thousands. Choose the decimal mark."
        )
    values = numbers.parse(cells, decimal or ".") if may_be_whole else numbers_in(table, column, decimal, [])
    values[is_grouped] = [float(re.sub("[.,]", "", cell)) for cell in compress(cells, is_grouped)]
    if len(faulty := np.flatnonzero(~are_missing(cells, ()) & ~(values >= 0))):
        line, cell = table.lines[faulty[0]], cells[faulty[0]]
        raise DataError(f"Line {line} has “{cell[:40]}” in “{name}”. Counts are numbers of 0 or more.")
    return values


def numbers_in(table: Table, column: int, decimal: Decimal | None, notes: list[str]) -> Floats:
    """NaN where a cell is no number."""
    cells = table.cells.column(column)
    doubtful = numbers.with_two_readings(cells)
    if decimal or table.cells.is_typed or not doubtful:
        return numbers.parse(cells, decimal or ".")
    marks = numbers.decimal_marks(cells) or set().union(
        *(numbers.decimal_marks(table.cells.column(other)) for other in table.numeric)
    )
    # With no comma anywhere, 1.234 means what it says.
    if marks <= {"."} and (marks or not any("," in cell for cell in doubtful)):
        separator = "" if marks else table.cells.separator
        # Decimal commas go with semicolons, and beside 901 a 1.026 is then hardly about one.
        if separator != ";" or not any(map(re.compile("[1-9][0-9][0-9]").fullmatch, cells)):
            if separator:
                notes.append(f"The point in “{doubtful[0]}” was read as a decimal mark, not as thousands.")
            return numbers.parse(cells, ".")
    if marks == {","} and not any("." in cell for cell in doubtful):
        return numbers.parse(cells, ",")
    cell = doubtful[0]
    raise DataError(
        f"“{cell}” in “{table.names[column]}” (line {table.lines[cells.index(cell)]}) is ambiguous: its "
        f"{'comma' if ',' in cell else 'point'} could mark decimals or thousands. Choose the decimal mark."
    )

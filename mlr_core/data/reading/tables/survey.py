"""Which of a grid's rows look like a header, and which like data."""

import re
from collections import Counter
from itertools import compress
from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Ints, Mask
from mlr_core.data.dataset import DataError
from mlr_core.data.labels import LABEL_NAMES
from mlr_core.data.number_grammar import NUMBER
from mlr_core.data.reading.grid import Grid
from mlr_core.data.reading.numbers import MISSING, has_unit, matches
from mlr_core.data.reading.tables import declared

_SUMMARY_WORDS = frozenset({"total", "totals", "sum", "mean", "average"})
_FILLED = "(?s).+"
_MISSING = "|".join(map(re.escape, MISSING))
_UNIT = re.compile(
    r"""
    [(\[].*                      # in brackets, as (cm)
    | .*/.*                      # with a slash, as km/h
    | [^xyzabXYZAB][^0-9]{0,2}   # up to three characters, as kg, but no short name such as x1 or b
    """,
    re.VERBOSE,
)
_YEAR = re.compile(r"(19|20)[0-9][0-9]")
# The search for a header looks this many rows up or down.
_REACH = 200
# A header may leave some columns unnamed, but a title fills less than this share of a usual row.
_LEAST_HEADER_FILL = 0.6
# A kind of cell is rare in its column below this share.
_RARE = 0.2


class CellKinds(NamedTuple):
    """Masks with an entry for each cell. A filled cell that is neither a number nor a word is a gap mark."""

    filled: Mask
    number: Mask
    word: Mask


def cell_kinds(grid: Grid) -> CellKinds:
    by_column = [
        matches(grid.packed_column(column), _FILLED, NUMBER.pattern, _MISSING) for column in range(grid.width)
    ]
    # The axes change from (column, pattern, row) to (pattern, row, column).
    filled, number, missing = np.stack(by_column).transpose(1, 2, 0)
    return CellKinds(filled, number, ~number & ~missing)


class Survey:
    """What kind of thing each cell holds, and what a usual row looks like."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.kinds = cell_kinds(grid)
        self.filled, self.number, self.word = self.kinds
        counts = self.number.sum(axis=1)
        # In a table of words, the words that come back in their column mark the rows of data.
        if 2 * np.count_nonzero(counts) < len(grid) and (recurring := self._recurring()).any():
            counts = recurring
        if not counts.any():
            raise DataError(_why_no_numbers(grid))
        with_numbers = counts > 0
        # A column is numeric if it has more numbers than words.
        self.numeric: Mask = self.number[with_numbers].sum(axis=0) > self.word[with_numbers].sum(axis=0)
        # A row's fill is its number of filled cells. A full row has the usual fill and the usual numbers.
        fill = self.filled.sum(axis=1)
        self.usual_fill = np.median(fill[with_numbers])
        usual_count = np.median(counts[with_numbers])
        self.full_rows = np.flatnonzero((counts >= usual_count) & (fill >= self.usual_fill))
        if not len(self.full_rows):
            self.full_rows = np.flatnonzero(with_numbers)
        self.repeats_a_word = self._repeats_a_word(with_numbers)
        numbers = self.number[:, self.numeric].sum(axis=1)
        words = self.word[:, self.numeric].sum(axis=1)
        mostly_numbers = (numbers > words) & (2 * fill > self.usual_fill)
        self.is_data: Mask = self.repeats_a_word | mostly_numbers

    def _recurring(self) -> Ints:
        """How many of each row's words are in other rows too. All are 0 unless most rows have two such."""
        counts = np.zeros(len(self.grid), dtype=np.intp)
        for column in range(self.grid.width):
            cells = self.grid.column(column)
            uses = Counter(cells)
            counts += self.word[:, column] & (np.array([uses[cell] for cell in cells]) > 1)
        return counts if np.median(counts) >= 2 else np.zeros_like(counts)

    def _repeats_a_word(self, with_numbers: Mask) -> Mask:
        """Which rows have a word that another row of numbers has too. Class names do, and headings do not."""
        repeats = np.zeros(len(self.grid), dtype=bool)
        for column in np.flatnonzero(~self.numeric).tolist():
            cells = self.grid.column(column)
            uses = Counter(compress(cells, with_numbers.tolist()))
            # A row of numbers has counted its own word once.
            uses_elsewhere = np.array([uses.get(cell, 0) for cell in cells]) - with_numbers
            repeats |= self.word[:, column] & (uses_elsewhere > 0)
        return repeats

    def is_header(self, row: int) -> bool:
        fill = self.filled[row].sum()
        lacks_one_at_most = fill >= self.usual_fill - 1
        is_full_enough = lacks_one_at_most or fill >= _LEAST_HEADER_FILL * self.usual_fill
        if fill < 2 or not is_full_enough:
            return False
        if not self.numeric.any():
            return not (self.repeats_a_word[row] or self.number[row].any())
        cells = self.grid.row(row)
        numbers = self.number[row, self.numeric].sum()
        words = self.word[row, self.numeric].sum()
        if words and words >= numbers:
            return not (numbers and self.repeats_a_word[row])
        # Headings can be numbers: years beside "class", or the 0, 1, 2 that pandas writes.
        if any(cell.casefold() in LABEL_NAMES for cell in cells) and not self.repeats_a_word[row]:
            return True
        is_numbering = [cell for cell in cells if cell] == [str(n) for n in range(fill)]
        over_numbers = list(compress(cells, self.numeric))
        are_years = all(map(_YEAR.fullmatch, over_numbers)) and not self.repeats_a_word[row]
        return (is_numbering or are_years) and self._breaks_the_pattern(row)

    def _breaks_the_pattern(self, row: int) -> bool:
        """Is some cell a whole number in a column where hardly any other is one of its length?"""
        below = self.grid.between(row + 1, row + _REACH)
        for column, cell in enumerate(self.grid.row(row)):
            alike = sum(other.isdecimal() and len(other) == len(cell) for other in below.column(column))
            if cell.isdecimal() and alike < _RARE * len(below):
                return True
        return False

    def is_point(self, row: int) -> bool:
        """Is this header-like row rather a point with gaps? It names a class, or has a number and a gap."""
        has_gap = self.filled[row].sum() < self.usual_fill
        return bool(self.repeats_a_word[row] or (has_gap and self.number[row, self.numeric].any()))

    def gives_units(self, row: int) -> bool:
        """Is this a header's second row, such as one of units? It has gaps, repeats, or only units."""
        cells = list(compress(self.grid.row(row), self.filled[row - 1]))
        if any(cell.casefold() in LABEL_NAMES for cell in cells):
            return len(set(cells)) < len(cells)
        over_numbers = compress(self.grid.row(row), self.numeric)
        return "" in cells or len(set(cells)) < len(cells) or all(map(_UNIT.fullmatch, over_numbers))

    def is_summary(self, row: int) -> bool:
        is_named_so = any(cell.casefold() in _SUMMARY_WORDS for cell in self.grid.row(row))
        return is_named_so and not self.repeats_a_word[row]


ONLY_A_HEADER = "There is only a header, with no rows of data. Add a row for each point."


def _why_no_numbers(grid: Grid) -> str:
    if len(grid) == 1:
        return ONLY_A_HEADER
    if with_unit := next(filter(has_unit, grid.row(len(grid) // 2)), None):
        return f"Cells such as “{with_unit}” are not plain numbers. Remove units, % and currency signs."
    if not grid.separator:
        return "This sheet has no rows of numbers. Choose the one that holds the table."
    return (
        "No rows of numbers were found. Give a row for each point, with plain numbers (no units) "
        "separated by commas, semicolons, tabs or spaces."
    )


def find_header(survey: Survey, header: bool | None) -> tuple[list[int], int]:
    """The header's rows, and the first row after them.

    `header` is the user's word on whether there is one, or None if it is to be found out.
    """
    first = int(survey.full_rows[0])
    # Sparse rows may stand between the header and the first full one.
    upwards = range(first, max(first - _REACH, -1), -1)
    above = [row for row in upwards if survey.is_header(row)]
    over_types = [
        row - 1 for row in range(1, min(first, _REACH)) if declared.rows_below_header(survey.grid, row)
    ]
    # A point with gaps is the header only if nothing else can be.
    not_points = [row for row in above if not survey.is_point(row)]
    # The first list with any rows counts. A row above declared column types is the surest header.
    candidates = over_types or not_points or above
    found = candidates[0] if candidates else None
    if found is not None and (found == first or survey.filled[found].sum() >= survey.usual_fill - 1):
        if header is False:
            return [], found
        two_rows = (
            found - 1 in above
            and survey.filled[found - 1].sum() >= survey.usual_fill
            and survey.gives_units(found)
        )
        rows = [found - 1, found] if two_rows else [found]
        return rows, found + 1
    while first > 0 and survey.is_data[first - 1]:
        first -= 1
    if found is not None and header is not False:
        return [found], found + 1
    return ([first], first + 1) if header else ([], first)

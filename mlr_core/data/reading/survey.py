"""Which of a grid's rows look like a header, and which like data."""

import numpy as np
import pandas as pd

from mlr_core.arrays import Mask
from mlr_core.data.dataset import DataError
from mlr_core.data.labels import LABEL_NAMES
from mlr_core.data.reading import declared
from mlr_core.data.reading.numbers import MISSING, are_numbers

_SUMMARY_WORDS = frozenset({"total", "totals", "sum", "mean", "average"})


class Survey:
    """What kind of thing each cell holds, and what a usual row looks like."""

    def __init__(self, grid: pd.DataFrame) -> None:
        self.cells = grid.fillna("")
        # As one long column, because each call of pandas costs as much as thousands of cells.
        stacked = pd.concat([cells for _, cells in self.cells.items()], ignore_index=True)
        kinds = (stacked != "", are_numbers(stacked), stacked.isin(MISSING))
        filled, number, missing = (np.asarray(kind, bool).reshape(grid.shape, order="F") for kind in kinds)
        self.filled: Mask = filled
        self.number: Mask = number
        self.word: Mask = ~number & ~missing
        counts = self.number.sum(axis=1)
        if not counts.any():
            on_sheet = "This sheet has no rows of numbers. Choose the one that holds the table."
            raise DataError(on_sheet if grid.attrs.get("typed") and len(grid) > 1 else no_numbers(len(grid)))
        with_numbers = counts > 0
        self.numeric: Mask = self.number[with_numbers].sum(axis=0) > self.word[with_numbers].sum(axis=0)
        self.usual_fill = np.median(self.filled[with_numbers].sum(axis=1))
        self.full_rows = np.flatnonzero(
            (counts >= np.median(counts[with_numbers])) & (self.filled.sum(axis=1) >= self.usual_fill)
        )
        if not len(self.full_rows):
            self.full_rows = np.flatnonzero(with_numbers)
        self.repeats_a_word = self._repeats_a_word(with_numbers)
        numbers, words = (kind[:, self.numeric].sum(axis=1) for kind in (self.number, self.word))
        mostly_numbers = (numbers > words) & (2 * self.filled.sum(axis=1) > self.usual_fill)
        self.is_data: Mask = self.repeats_a_word | mostly_numbers

    def _repeats_a_word(self, with_numbers: Mask) -> Mask:
        """A class name comes back in other rows of numbers; a heading or a footnote does not."""
        repeats = np.zeros(len(self.cells), dtype=bool)
        for column in np.flatnonzero(~self.numeric):
            codes, distinct = pd.factorize(self.cells[int(column)])
            uses = np.bincount(codes[with_numbers], minlength=len(distinct))
            repeats |= self.word[:, column] & (uses[codes] > with_numbers)
        return repeats

    def is_header(self, row: int) -> bool:
        if self.filled[row].sum() < max(2, min(self.usual_fill - 1, 0.6 * self.usual_fill)):
            return False
        cells = self.cells.iloc[row]
        numbers, words = (kind[row, self.numeric].sum() for kind in (self.number, self.word))
        if words and words >= numbers:
            return not (numbers and self.repeats_a_word[row])
        # Headings can be numbers: years beside "class", or the 0, 1, 2 that pandas writes.
        numbered = [cell for cell in cells if cell] == [str(n) for n in range(self.filled[row].sum())]
        named = cells.str.casefold().isin(LABEL_NAMES).any()
        return bool((named and not self.repeats_a_word[row]) or (numbered and self._breaks_the_pattern(row)))

    def _breaks_the_pattern(self, row: int) -> bool:
        """Is some cell a whole number in a column where hardly any other is?"""
        below = self.cells.iloc[row + 1 : row + 200]
        return any(below[column].str.contains(r"[^-0-9]").mean() > 0.8 for column in below)

    def gives_units(self, row: int) -> bool:
        """Is this header-like row too scant to name the columns by itself?"""
        cells = [cell for cell, used in zip(self.cells.iloc[row], self.filled[row - 1], strict=True) if used]
        if any(cell.casefold() in LABEL_NAMES for cell in cells):
            return len(set(cells)) < len(cells)
        over_numbers = self.cells.iloc[row, np.flatnonzero(self.numeric)]
        is_unit = over_numbers.str.fullmatch(r"[(\[].*|(?:[^xyzabXYZAB][^0-9]{0,2}|.*/.*)")
        return "" in cells or len(set(cells)) < len(cells) or bool(is_unit.all())

    def is_summary(self, row: int) -> bool:
        return (
            bool(self.cells.iloc[row].str.casefold().isin(_SUMMARY_WORDS).any())
            and not self.repeats_a_word[row]
        )


def no_numbers(rows: int) -> str:
    if rows == 1:
        return "There is only a header, with no rows of data. Add a row for each point."
    return (
        "No rows of numbers were found. Give a row for each point, with plain numbers (no units) "
        "separated by commas, semicolons, tabs or spaces."
    )


def orange_rows(survey: Survey, first: int) -> list[int]:
    rows = survey.cells.iloc[first : first + 2].to_numpy().tolist()
    if not rows or not declared.is_type_row(rows[0]):
        return []
    return [first, first + 1] if len(rows) > 1 and declared.is_role_row(rows[1]) else [first]


def find_header(survey: Survey, header: bool | None) -> tuple[list[int], int]:
    """The header's rows, and the first row after them."""
    first = int(survey.full_rows[0])
    # Sparse rows may stand between the header and the first full one.
    above = [row for row in range(first, max(first - 200, -1), -1) if survey.is_header(row)]
    typed = [
        row - 1 for row in range(1, min(first, 200)) if declared.is_type_row(survey.cells.iloc[row].tolist())
    ]
    # A row of words that names a class is a point with gaps, as long as something else can be the header.
    found = next(iter(typed + [row for row in above if not survey.repeats_a_word[row]] + above), None)
    if found is not None and (found == first or survey.filled[found].sum() >= survey.usual_fill - 1):
        if header is False:
            return [], found
        two_rows = (
            found - 1 in above
            and survey.filled[found - 1].sum() >= survey.usual_fill
            and survey.gives_units(found)
        )
        return [found - 1, found] if two_rows else [found], found + 1
    while first > 0 and survey.is_data[first - 1]:
        first -= 1
    if found is not None and header is not False:
        return [found], found + 1
    return ([first], first + 1) if header else ([], first)

"""Finding the table in a grid of cells: what is title, header, data and footnote."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlr_core.arrays import Mask
from mlr_core.data.dataset import DataError
from mlr_core.data.limits import check_shape
from mlr_core.data.reading.numbers import MISSING, are_numbers
from mlr_core.data.writing import unguarded

LABEL_NAMES = ("class", "label", "target", "species", "type", "category", "variety", "outcome", "group")
_SUMMARY_WORDS = frozenset({"total", "totals", "sum", "mean", "average"})


@dataclass(frozen=True, eq=False)
class Table:
    """Text cells in columns 0, 1, …, indexed by their line in the file."""

    cells: pd.DataFrame
    names: tuple[str, ...]
    numeric: tuple[int, ...]
    has_header: bool
    notes: tuple[str, ...]


class _Survey:
    """What kind of thing each cell holds, and what a usual row looks like."""

    def __init__(self, grid: pd.DataFrame) -> None:
        self.cells = grid.fillna("")
        self.filled: Mask = (self.cells != "").to_numpy(dtype=bool)
        self.number: Mask = np.column_stack([are_numbers(self.cells[column]) for column in grid])
        self.word: Mask = ~self.number & ~self.cells.isin(MISSING).to_numpy(dtype=bool)
        counts = self.number.sum(axis=1)
        if not counts.any():
            raise DataError(_no_numbers(len(grid)))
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

    def is_summary(self, row: int) -> bool:
        return (
            bool(self.cells.iloc[row].str.casefold().isin(_SUMMARY_WORDS).any())
            and not self.repeats_a_word[row]
        )


def _no_numbers(rows: int) -> str:
    if rows == 1:
        return "There is only a header, with no rows of data. Add a row for each point."
    return (
        "No rows of numbers were found. Give a row for each point, with plain numbers (no units) "
        "separated by commas, semicolons, tabs or spaces."
    )


def find_table(grid: pd.DataFrame, header: bool | None = None) -> Table:
    """`header` overrides the guess whether the table's first row names its columns."""
    if grid.empty:
        raise DataError("This sheet is empty. Choose the one that holds the table.")
    survey = _Survey(grid)
    headings, first = _top(survey, header)
    end = int(np.flatnonzero(survey.is_data).max(initial=survey.full_rows[-1])) + 1
    while end > first + 1 and survey.is_summary(end - 1):
        end -= 1
    if first >= end:
        raise DataError(_no_numbers(1))

    body = survey.cells.iloc[first:end]
    names = [" ".join(" ".join(survey.cells.iloc[headings, c]).split()) for c in range(grid.shape[1])]
    if headings:
        names = _aligned(names, int(grid.iloc[headings[-1]].count()), body, survey.filled[first:end])
    _refuse_long_rows(grid.iloc[first:end], names, survey.filled[first:end])
    used = [c for c in range(grid.shape[1]) if names[c] or survey.filled[first:end, c].any()]
    check_shape(len(body), len(used))
    numbers, words = (kind[first:end, used].sum(axis=0) for kind in (survey.number, survey.word))
    skipped = (("above", grid.index[: min([*headings, first])]), ("below", grid.index[end:]))
    return Table(
        cells=body[used].set_axis(range(len(used)), axis=1),
        names=_distinct([unguarded(names[c]) for c in used]),
        numeric=tuple(np.flatnonzero(numbers > words).tolist()),
        has_header=bool(headings),
        notes=tuple(
            f"Skipped {describe_lines(list(lines))} {where} the table."
            for where, lines in skipped
            if len(lines)
        ),
    )


def _top(survey: _Survey, header: bool | None) -> tuple[list[int], int]:
    """The header's rows, and the first row of data."""
    first = int(survey.full_rows[0])
    # Sparse rows may stand between the header and the first full one.
    found = next((row for row in range(first, max(first - 200, -1), -1) if survey.is_header(row)), None)
    if found is not None and (found == first or survey.filled[found].sum() >= survey.usual_fill - 1):
        if header is False:
            return [], found
        two_rows = (
            found > 0 and survey.is_header(found - 1) and survey.filled[found - 1].sum() >= survey.usual_fill
        )
        return [found - 1, found] if two_rows else [found], found + 1
    while first > 0 and survey.is_data[first - 1]:
        first -= 1
    if found is not None and header is not False:
        return [found], found + 1
    return ([first], first + 1) if header else ([], first)


def _aligned(names: list[str], header_width: int, body: pd.DataFrame, filled: Mask) -> list[str]:
    """Match a header that is shorter than its rows."""
    row_width = int(np.flatnonzero(filled.mean(axis=0) > 0.5).max(initial=0)) + 1
    if header_width >= row_width:
        return names
    # R's write.table gives the column of row names no heading at all.
    if (
        header_width == row_width - 1
        and body[0].is_unique
        and not body[0].str.fullmatch(r"-?[0-9]*[.,][0-9]+").any()
    ):
        return ["", *names[:-1]]
    raise DataError(
        f"The header has {header_width} names but the rows have {row_width} cells. Name every column; "
        "if numbers have decimal commas, separate the columns with semicolons."
    )


def _refuse_long_rows(rows: pd.DataFrame, names: list[str], filled: Mask) -> None:
    """An extra separator moves the cells after it into the wrong columns."""
    widths = rows.notna().sum(axis=1)
    usual = int(widths.mode().max())
    width = max([usual, *(column + 1 for column, name in enumerate(names) if name)])
    too_long = rows.index[np.flatnonzero(filled[:, width:].any(axis=1))]
    if len(too_long):
        raise DataError(
            f"Line {too_long[0]} has {widths[too_long[0]]} cells where the table has {width}. Remove the "
            "extra separator, or put quotes around the cell that contains it."
        )


def _distinct(names: list[str]) -> tuple[str, ...]:
    named = [name or f"Column {position + 1}" for position, name in enumerate(names)]
    return tuple(
        f"{name} ({position + 1})" if name in named[:position] else name
        for position, name in enumerate(named)
    )


def describe_lines(lines: list[int], most: int = 8) -> str:
    listed = ", ".join(map(str, lines[:most])) + (
        f" and {len(lines) - most:,} more" if len(lines) > most else ""
    )
    return f"line {listed}" if len(lines) == 1 else f"lines {listed}"

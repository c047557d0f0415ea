"""A file's bytes to named grids of cells. Text has one sheet, with an empty name."""

import re
from typing import NamedTuple

import pandas as pd
from bs4.dammit import UnicodeDammit

from mlr_core.data.dataset import DataError
from mlr_core.data.limits import MAX_MEGABYTES
from mlr_core.data.reading.delimited import read_delimited
from mlr_core.data.reading.numbers import are_numbers
from mlr_core.data.reading.workbook import read_workbook

MAX_BYTES = MAX_MEGABYTES * 2**20
_BINARY = re.compile(r"[\x01-\x08\x0e-\x19\x1b]|\x00[^\x00]?\x00|^%PDF-")


class Sheets(NamedTuple):
    grids: dict[str, pd.DataFrame]
    notes: tuple[str, ...] = ()

    def choose(self, sheet: str | int | None) -> str:
        """The sheet with that name or position; by default the one with the most numbers."""
        names = list(self.grids)
        if sheet is None:
            return max(names, key=lambda name: _count_numbers(self.grids[name]) if len(names) > 1 else 0)
        if names == [""]:
            raise DataError("This file is text, so it has no sheets. Leave the sheet out.")
        if isinstance(sheet, int) and 0 <= sheet < len(names):
            return names[sheet]
        if sheet not in names:
            raise DataError(f"There is no sheet {sheet!r}. Choose one of: {', '.join(names)}.")
        return str(sheet)


def _count_numbers(grid: pd.DataFrame) -> int:
    return sum(int(are_numbers(grid[column]).sum()) for column in grid)


def read_sheets(content: bytes) -> Sheets:
    if len(content) > MAX_BYTES:
        raise DataError(f"The file is larger than {MAX_MEGABYTES} MB. Keep fewer rows or columns.")
    sheets = Sheets(read_workbook(content)) if content.startswith(b"PK\x03\x04") else _read_text(content)
    if all(grid.empty for grid in sheets.grids.values()):
        raise DataError("The file is empty. Choose one with a row for each point.")
    return sheets


def _read_text(content: bytes) -> Sheets:
    # A byte-order mark decides, then these in order. Statistical guessing misreads valid UTF-8 tables,
    # which have too few letters to judge by.
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252", "latin-1"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    if _BINARY.search(text[:2000]):
        raise DataError(
            "This is a picture or another binary file, not a table. Save it as CSV UTF-8 or xlsx."
        )
    note = f"The text was read as {encoding}. If names look wrong, save the file as CSV UTF-8."
    return Sheets({"": read_delimited(text)}, () if encoding.startswith("utf") else (note,))

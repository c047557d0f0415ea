"""Rows of text cells, before anything is known about headers or numbers."""

import itertools
from collections.abc import Iterable, Sequence

import pandas as pd

from mlr_core.data.limits import SPARE_ROWS, check_shape

# Rows turned into compact columns at a time: Python strings take ten times the file's size.
_CHUNK = 2_000
_WIDE_DIGITS = str.maketrans("０１２３４５６７８９．－", "0123456789.-")


def to_grid(numbered_rows: Iterable[tuple[int, Sequence[str]]], **origin: object) -> pd.DataFrame:
    """Trimmed cells indexed by line number, without empty rows. Cells that a short row lacks are NA.

    `origin` goes into the grid's `attrs`: its `separator`, if it is `padded`, or if its numbers were `typed`.
    """
    rows = ((line, row) for line, row in numbered_rows if any(map(str.strip, row)))
    chunks, count, is_odd = [], 0, False
    while chunk := dict(itertools.islice(rows, _CHUNK)):
        count += len(chunk)
        check_shape(count - SPARE_ROWS, max(map(len, chunk.values())) - 1)
        text = "".join(map("".join, chunk.values()))
        is_odd = is_odd or "'" in text or "#" in text or not text.isascii()
        by_column = dict(enumerate(itertools.zip_longest(*chunk.values())))
        chunks.append(pd.DataFrame(by_column, index=list(chunk), dtype="string"))
    if not chunks:
        return pd.DataFrame()
    columns = {column: cells.str.strip() for column, cells in pd.concat(chunks).astype("string").items()}
    grid = pd.DataFrame({column: _plain(cells) for column, cells in columns.items()} if is_odd else columns)
    grid.attrs.update(origin.items())
    return grid


def _plain(cells: "pd.Series[str]") -> "pd.Series[str]":
    """Plain digits, no single quotes around a cell, and a spreadsheet's error in any language as a gap."""
    if cells.str.contains("[０-９]").any():
        cells = cells.str.translate(_WIDE_DIGITS)
    if cells.str.startswith(("'", "#")).any():
        cells = cells.str.replace(r"^'(.*)'$", r"\1", regex=True)
        cells = cells.str.replace(r"^#[^\sa-z#]{3,}[!?]$", "#N/A", regex=True)
    return cells


def cell_text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)

"""Rows of text cells, before anything is known about headers or numbers."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from mlr_core.arrays import Ints, lazy
from mlr_core.data.limits import SPARE_ROWS, check_shape
from mlr_core.data.number_grammar import with_one_reading

# No cell holds this: a line break within one is always "\n".
CELL_END = "\r"
# Rows packed at a time.
_CHUNK = 2_000
_WIDE_DIGITS = str.maketrans("０１２３４５６７８９．－", "0123456789.-")
_IN_SINGLE_QUOTES = re.compile(r"(?<![^\r])'([^\r\n]*)'\r")
_SHEET_ERROR = re.compile(r"(?<![^\r])#[^\sa-z#]{3,}[!?]\r", re.ASCII)


@dataclass(frozen=True, eq=False, repr=False)
class Grid:
    """Each column is packed into one of `texts`, since a string a cell would take ten times the file's size.

    `starts` has each cell's place in its text, and one more row for the ends. `lines` are the rows' lines in
    the file, and `row_widths` their numbers of cells there. Only delimited text has a `separator`, and
    `padded` columns were aligned with runs of it. A program's own format `is_typed`: its first row is the
    header, and it may declare its `decimal` mark and the `levels` of columns, by their position.
    """

    texts: list[str]
    starts: NDArray[np.int32]
    lines: list[int]
    row_widths: Ints
    separator: str
    padded: bool
    is_typed: bool = False
    decimal: Literal["."] | None = None
    levels: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    # The columns of a DataFrame that hold text, even where that looks like numbers.
    text_columns: frozenset[int] = frozenset()
    # How many of the last columns are a DataFrame's index.
    index_width: int = 0
    # The lines of rows that have cells, but nothing in them.
    empty_lines: Sequence[int] = ()

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def width(self) -> int:
        return len(self.texts)

    @lazy
    def fingerprint(self) -> str:
        digest = hashlib.blake2b(repr(self.lines).encode(), digest_size=8)
        for text in self.texts:
            digest.update(text.encode(errors="replace"))
        return digest.hexdigest()

    def row(self, position: int) -> list[str]:
        starts, ends = self.starts[:-1][position].tolist(), self.starts[1:][position].tolist()
        return [text[start : end - 1] for text, start, end in zip(self.texts, starts, ends, strict=True)]

    def column(self, position: int, most: int | None = None) -> list[str]:
        return unpacked(self.packed_column(position, most))

    def packed_column(self, position: int, most: int | None = None) -> str:
        starts = self.starts[:, position]
        return self.texts[position][starts[0] : starts[1:][:most].max(initial=0)]

    def between(self, first: int, end: int) -> "Grid":
        rows = slice(first, end)
        starts = self.starts[first : end + 1]
        return replace(self, starts=starts, lines=self.lines[rows], row_widths=self.row_widths[rows])

    def only(self, columns: list[int]) -> "Grid":
        return replace(self, texts=[self.texts[c] for c in columns], starts=self.starts[:, columns])

    def with_column(self, cells: list[str]) -> "Grid":
        text = packed(cells)
        return replace(self, texts=[*self.texts, text], starts=np.column_stack([self.starts, _starts(text)]))


def to_grid(
    numbered_rows: Iterable[tuple[int, Sequence[str]]], separator: str = "", padded: bool = False
) -> Grid:
    """Trimmed cells, without empty rows. Short rows are filled up with empty cells."""
    # The number of cells on each line that has only empty ones.
    empty: dict[int, int] = {}

    def filled_rows() -> Iterator[tuple[int, Sequence[str]]]:
        for line, row in numbered_rows:
            if any(map(str.strip, row)):
                yield line, row
            elif row and separator:
                empty[line] = len(row)

    rows = filled_rows()
    lines: list[int] = []
    widths: list[int] = []
    chunks: list[list[str]] = []
    while chunk := dict(islice(rows, _CHUNK)):
        lines += chunk
        widths += map(len, chunk.values())
        check_shape(len(lines) - SPARE_ROWS, max(widths[-len(chunk) :]) - 1)
        chunks.append([packed(map(str.strip, cells)) for cells in zip_longest(*chunk.values(), fillvalue="")])
    texts = []
    starts = np.zeros((len(lines) + 1, max(widths, default=0)), dtype=np.int32, order="F")
    for column, parts in enumerate(zip_longest(*chunks, fillvalue=CELL_END * _CHUNK)):
        texts.append(_plain("".join(parts)))
        starts[:, column] = _starts(texts[column])[: len(starts)]
    empty_lines = [line for line, cells in empty.items() if cells > 1 or len(texts) == 1]
    if not separator or len(texts) == 1:
        # A sheet's empty rows, and those of a single column, are simply lines with nothing on them.
        empty_lines = sorted({*empty_lines, *range(min(lines, default=0), max(lines, default=0))} - {*lines})
    return Grid(texts, starts, lines, np.array(widths), separator, padded, empty_lines=empty_lines)


def packed(cells: Iterable[str]) -> str:
    return CELL_END.join([*cells, ""])


def unpacked(text: str) -> list[str]:
    return text.split(CELL_END)[:-1]


def _starts(text: str) -> NDArray[np.int32]:
    code_points = np.array([CELL_END + text]).view(np.uint32)
    return np.flatnonzero(code_points == ord(CELL_END)).astype(np.int32)


def _plain(text: str) -> str:
    """Plain digits, no single quotes around a cell, and a spreadsheet's error in any language as a gap."""
    if not text.isascii() and re.search("[０-９]", text):
        text = text.translate(_WIDE_DIGITS)
    if "'" in text:
        text = _IN_SINGLE_QUOTES.sub(r"\1" + CELL_END, text)
    return _SHEET_ERROR.sub("#N/A" + CELL_END, text) if "#" in text else text


def cell_text(cell: object) -> str:
    """The text for a cell of a workbook or a DataFrame. A number's text needs no choice of decimal mark."""
    if isinstance(cell, float | np.floating):
        return with_one_reading(str(cell).removesuffix(".0"))
    return str(cell).replace(CELL_END, "\n")

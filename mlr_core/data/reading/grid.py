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

# This ends each cell of a packed column. No cell holds it, since a line break in a cell is always "\n".
CELL_END = "\r"
# Rows are packed this many at a time, so that few cells exist as separate strings at once.
_CHUNK_ROWS = 2_000
_WIDE_DIGITS = str.maketrans("０１２３４５６７８９．－", "0123456789.-")
_IN_SINGLE_QUOTES = re.compile(r"(?<![^\r])'([^\r\n]*)'\r")
_SHEET_ERROR = re.compile(r"(?<![^\r])#[^\sa-z#]{3,}[!?]\r", re.ASCII)


@dataclass(frozen=True, eq=False, repr=False)
class Grid:
    """The cells of one sheet.

    Each column is packed into one string, since a string for each cell would take ten times the file's size.
    """

    # The packed text of each column.
    texts: list[str]
    # Where each cell starts in its column's text. One more row holds the ends of the last cells.
    starts: NDArray[np.int32]
    # Each row's line in the file, and the number of cells that it had there.
    lines: list[int]
    row_widths: Ints
    # The separator is empty unless the file was delimited text.
    separator: str
    # True where the columns were aligned with runs of the separator.
    padded: bool
    # True for a format that declares its columns, such as ARFF or a DataFrame. Its first row is the header.
    is_typed: bool = False
    # Such a format may also declare its decimal mark, and the levels of columns by their position.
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
        """A digest of all the cells and their lines, by which the same file is known again."""
        digest = hashlib.blake2b(repr(self.lines).encode(), digest_size=8)
        for text in self.texts:
            digest.update(text.encode(errors="replace"))
        return digest.hexdigest()

    def row(self, position: int) -> list[str]:
        starts = self.starts[:-1][position].tolist()
        ends = self.starts[1:][position].tolist()
        return [text[start : end - 1] for text, start, end in zip(self.texts, starts, ends, strict=True)]

    def column(self, position: int, most: int | None = None) -> list[str]:
        """A column's cells, or only the first `most` of them."""
        return unpacked(self.packed_column(position, most))

    def packed_column(self, position: int, most: int | None = None) -> str:
        starts = self.starts[:, position]
        ends = starts[1:][:most]
        return self.texts[position][starts[0] : ends.max(initial=0)]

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
    numbered_rows: Iterable[tuple[int, Sequence[str]]],
    separator: str = "",
    padded: bool = False,
    is_verbatim: bool = False,
) -> Grid:
    """A grid of the rows that hold anything. Short rows are filled up with empty cells.

    Cells are trimmed and made plain, unless the grid `is_verbatim`.
    """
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
    # Each chunk has a packed text for each of its columns.
    chunks: list[list[str]] = []
    while chunk := dict(islice(rows, _CHUNK_ROWS)):
        chunk_widths = [len(row) for row in chunk.values()]
        lines += chunk.keys()
        widths += chunk_widths
        check_shape(len(lines) - SPARE_ROWS, max(chunk_widths) - 1)
        columns = zip_longest(*chunk.values(), fillvalue="")
        chunks.append([packed(cells if is_verbatim else map(str.strip, cells)) for cells in columns])
    texts = []
    starts = np.zeros((len(lines) + 1, max(widths, default=0)), dtype=np.int32, order="F")
    for column, parts in enumerate(zip_longest(*chunks, fillvalue=CELL_END * _CHUNK_ROWS)):
        text = "".join(parts)
        texts.append(text if is_verbatim else _plain(text))
        starts[:, column] = _starts(texts[column])[: len(starts)]
    is_one_column = len(texts) == 1
    empty_lines = {line for line, cells in empty.items() if cells > 1 or is_one_column}
    if not separator or is_one_column:
        # A sheet's empty rows, and those of a single column, are simply lines with nothing on them.
        spanned_lines = range(min(lines, default=0), max(lines, default=0))
        empty_lines |= set(spanned_lines) - set(lines)
    return Grid(texts, starts, lines, np.array(widths), separator, padded, empty_lines=sorted(empty_lines))


def packed(cells: Iterable[str]) -> str:
    return CELL_END.join([*cells, ""])


def unpacked(text: str) -> list[str]:
    return text.split(CELL_END)[:-1]


def _starts(text: str) -> NDArray[np.int32]:
    """Where each cell starts in a packed text, followed by the length of the text."""
    code_points = np.array([CELL_END + text]).view(np.uint32)
    return np.flatnonzero(code_points == ord(CELL_END)).astype(np.int32)


def _plain(text: str) -> str:
    """Make wide digits plain, drop single quotes around cells, and write a spreadsheet's errors as #N/A."""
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

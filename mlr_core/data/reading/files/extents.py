"""How far a zipped workbook's sheets reach, found before they are read.

calamine lays out the whole rectangle around a sheet's cells, so one far-off cell can cost gigabytes.
"""

import io
import posixpath
import re
import zipfile
from dataclasses import dataclass, field
from typing import IO, NamedTuple
from xml.etree import ElementTree
from xml.parsers import expat

from mlr_core.data.dataset import DataError
from mlr_core.data.limits import MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_MEGABYTES, SPARE_ROWS, most_columns

# Cells that are merged down a column: the first row, the last row and the column, all counted from 0.
Merge = tuple[int, int, int]
# The rectangle of an xlsx sheet may span this many cells, however few of them are filled.
_FREE_CELLS = 4_000_000
# The sheets of an ods file share this smaller allowance.
_FREE_ODS_CELLS = 1_500_000
# A larger rectangle may span four cells for each filled one, up to this many.
_MOST_CELLS = 20_000_000
_CHUNK_BYTES = 2**22
_OVERLAP_BYTES = 2000
# Cells that have no address are taken to reach as far as column Z.
_ASSUMED_COLUMNS = 26
# This matches a cell with content, and not the `<c … />` of a merely formatted one.
_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^>]*\s)?r=["']([A-Za-z]+)([0-9]+)["'][^>]*(?<!/)>(?!\s*</)""")
# Addresses are optional, and a row's number then places its cells.
_ROW_OF_BARE_CELLS = re.compile(
    rb"""<(?:\w+:)?row\s(?:[^>]*\s)?r=["']([0-9]+)["'][^>]*>\s*<(?:\w+:)?c\b(?![^>]*\br=)"""
)


class CheckedWorkbook(NamedTuple):
    """A workbook whose `content` is safe to open. `merges` are those that calamine does not report."""

    content: bytes
    refused: dict[str, DataError]
    merges: dict[str, list[Merge]]


@dataclass
class _Extent:
    """The lowest and the rightmost cell, each as a row and a column from 1."""

    lowest: tuple[int, int] = (0, 0)
    rightmost: tuple[int, int] = (0, 0)
    filled: int = 0

    def include(self, row: int, column: int) -> None:
        self.lowest = max(self.lowest, (row, column))
        self.rightmost = max(self.rightmost, (row, column), key=lambda cell: cell[1])

    @property
    def cells(self) -> int:
        return self.lowest[0] * self.rightmost[1]

    def refusal(self, free: int) -> DataError | None:
        """The error for a sheet that is too large, if it is. Up to `free` cells are always allowed."""
        rows = self.lowest[0]
        columns = self.rightmost[1]
        too_long = rows > MAX_ROWS + SPARE_ROWS and self.filled > 2 * MAX_ROWS
        too_wide = columns > most_columns(rows - SPARE_ROWS) + 1
        allowed_cells = min(max(free, 4 * self.filled), _MOST_CELLS)
        if not too_long and not too_wide and self.cells <= allowed_cells:
            return None
        far = " and ".join(dict.fromkeys(_address(*cell) for cell in (self.lowest, self.rightmost)))
        return DataError(
            f"It reaches to cell {far}, too large to unpack. Delete any stray cell there, or save the "
            f"table as CSV (up to {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns)."
        )


def _address(row: int, column: int) -> str:
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row}"


def checked_workbook(content: bytes) -> CheckedWorkbook:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MEGABYTES * 2**20:
            raise DataError(
                f"The workbook unpacks to more than {MAX_UNPACKED_MEGABYTES} MB. Save just the table as CSV."
            )
        if "content.xml" in archive.namelist():
            return _checked_ods(archive, content)
        refusals = {
            name: _xlsx_extent(archive.open(part)).refusal(_FREE_CELLS) for name, part in _parts(archive)
        }
        return CheckedWorkbook(content, {name: refusal for name, refusal in refusals.items() if refusal}, {})


def _parts(archive: zipfile.ZipFile) -> list[tuple[str, str]]:
    """Each sheet's name, and the file that holds it."""
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    paths = {
        link.get("Id"): posixpath.join("/xl", link.get("Target", "").removeprefix("xl/"))[1:]
        for link in links
    }
    spelled = {name.casefold(): name for name in archive.namelist()}
    return [
        (sheet.get("name", ""), spelled[paths[value].casefold()])
        for sheet in book.iterfind(".//{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id")
    ]


def _xlsx_extent(sheet: IO[bytes]) -> _Extent:
    extent = _Extent()
    overlap = b""
    while chunk := sheet.read(_CHUNK_BYTES):
        # A cell at the end of one chunk is seen again, whole, at the start of the next.
        text = overlap + chunk
        overlap = chunk[-_OVERLAP_BYTES:]
        # Each cell is a pair of its column's letters and its row's digits.
        cells = _CELL.findall(text)
        extent.filled += len(cells)
        for row in _ROW_OF_BARE_CELLS.findall(text):
            extent.include(int(row), _ASSUMED_COLUMNS)
        if cells:
            # Sorting by length first puts AA after Z, and 10 after 9.
            rightmost = max(cells, key=lambda cell: (len(cell[0]), cell[0]))
            lowest = max(cells, key=lambda cell: (len(cell[1]), cell[1]))
            for letters, row in (rightmost, lowest):
                extent.include(int(row), _column_number(letters))
    return extent


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26, and AA is 27."""
    number = 0
    for letter in letters.upper():
        number = 26 * number + letter - ord("A") + 1
    return number


@dataclass
class _OdsSheet:
    """ODS gives no addresses: a cell's place follows from the repeats before it."""

    name: str
    first_byte: int
    last_byte: int = 0
    extent: _Extent = field(default_factory=_Extent)
    merges: list[Merge] = field(default_factory=list)
    row: int = 0
    column: int = 0

    def read_tag(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table-row":
            self.row += int(attributes.get("table:number-rows-repeated", 1))
            self.column = 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self.column += int(attributes.get("table:number-columns-repeated", 1))
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                self.extent.include(self.row, self.column)
                self.extent.filled += 1
            if (spanned := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                self.merges.append((self.row - 1, self.row + spanned - 2, self.column - 1))


def _checked_ods(archive: zipfile.ZipFile, content: bytes) -> CheckedWorkbook:
    sheets: list[_OdsSheet] = []
    parser = expat.ParserCreate()

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            sheets.append(_OdsSheet(attributes.get("table:name", ""), parser.CurrentByteIndex))
        elif sheets:
            sheets[-1].read_tag(tag, attributes)

    def end(tag: str) -> None:
        if tag == "table:table":
            sheets[-1].last_byte = parser.CurrentByteIndex

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.ParseFile(archive.open("content.xml"))
    refused = {}
    free = _FREE_ODS_CELLS
    for sheet in sorted(sheets, key=lambda sheet: sheet.extent.cells):
        # calamine lays out all the sheets of an ods file at once, so they share the allowance.
        if refusal := sheet.extent.refusal(free):
            refused[sheet.name] = refusal
        else:
            free -= sheet.extent.cells
    if refused:
        content = _emptied(archive, [sheet for sheet in sheets if sheet.name in refused])
    return CheckedWorkbook(content, refused, {sheet.name: sheet.merges for sheet in sheets})


def _emptied(archive: zipfile.ZipFile, sheets: list[_OdsSheet]) -> bytes:
    """A copy of an ods file in which these sheets have no cells."""
    text = bytearray(archive.read("content.xml"))
    for sheet in reversed(sheets):
        del text[text.index(b"<", sheet.first_byte + 1) : sheet.last_byte]
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as copy:
        for name in ("mimetype", "META-INF/manifest.xml"):
            copy.writestr(name, archive.read(name))
        copy.writestr("content.xml", bytes(text))
    return saved.getvalue()

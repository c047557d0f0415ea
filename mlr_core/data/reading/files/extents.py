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
from mlr_core.data.limits import MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_MEGABYTES, SPARE_ROWS

# The first row, the last row and the column, from 0.
Merge = tuple[int, int, int]
# A rectangle may have that many cells, or four for each that is filled, up to the most.
_FREE_CELLS, _FREE_ODS_CELLS, _MOST_CELLS = 4_000_000, 1_500_000, 20_000_000
_CHUNK = 2**22
# Only cells with content: not the `<c … />` of a merely formatted one.
_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^>]*\s)?r=["']([A-Za-z]+)([0-9]+)["'][^>]*(?<!/)>(?!\s*</)""")
# Addresses are optional, and a row's number then places its cells.
_ROW_OF_BARE_CELLS = re.compile(
    rb"""<(?:\w+:)?row\s(?:[^>]*\s)?r=["']([0-9]+)["'][^>]*>\s*<(?:\w+:)?c\b(?![^>]*\br=)"""
)


class CheckedWorkbook(NamedTuple):
    """`content` is safe to open. `merges` are those that calamine does not report."""

    content: bytes
    refused: dict[str, DataError]
    merges: dict[str, list[Merge]]


@dataclass
class _Extent:
    """The lowest and the rightmost cell, each as a row and a column from 1."""

    lowest: tuple[int, int] = (0, 0)
    rightmost: tuple[int, int] = (0, 0)
    filled: int = 0

    def take(self, row: int, column: int) -> None:
        self.lowest = max(self.lowest, (row, column))
        self.rightmost = max(self.rightmost, (row, column), key=lambda cell: cell[1])

    @property
    def cells(self) -> int:
        return self.lowest[0] * self.rightmost[1]

    def refusal(self, free: int) -> DataError | None:
        rows, columns = self.lowest[0], self.rightmost[1]
        too_long = rows > MAX_ROWS + SPARE_ROWS and self.filled > 2 * MAX_ROWS
        if (
            not too_long
            and columns <= MAX_COLUMNS + 1
            and self.cells <= min(max(free, 4 * self.filled), _MOST_CELLS)
        ):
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


def survey(content: bytes) -> CheckedWorkbook:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MEGABYTES * 2**20:
            raise DataError(
                f"The workbook unpacks to more than {MAX_UNPACKED_MEGABYTES} MB. Save just the table as CSV."
            )
        if "content.xml" in archive.namelist():
            return _survey_ods(archive, content)
        refusals = {
            name: _xlsx_extent(archive.open(part)).refusal(_FREE_CELLS) for name, part in _parts(archive)
        }
        return CheckedWorkbook(content, {name: refusal for name, refusal in refusals.items() if refusal}, {})


def _parts(archive: zipfile.ZipFile) -> list[tuple[str, str]]:
    """Each sheet's name, and the file that holds it."""
    book, links = (
        ElementTree.fromstring(archive.read(f"xl/{n}")) for n in ("workbook.xml", "_rels/workbook.xml.rels")
    )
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
    extent, rest = _Extent(), b""
    while chunk := sheet.read(_CHUNK):
        # A cell at the end of one chunk is seen again, whole, at the start of the next.
        text, rest = rest + chunk, chunk[-2000:]
        cells = _CELL.findall(text)
        extent.filled += len(cells)
        for row in _ROW_OF_BARE_CELLS.findall(text):
            extent.take(int(row), 26)
        if cells:
            for part in (0, 1):
                letters, row = max(cells, key=lambda cell: (len(cell[part]), cell[part]))
                extent.take(int(row), sum((c - 64) * 26**i for i, c in enumerate(reversed(letters.upper()))))
    return extent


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

    def meet(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table-row":
            self.row, self.column = self.row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self.column += int(attributes.get("table:number-columns-repeated", 1))
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                self.extent.take(self.row, self.column)
                self.extent.filled += 1
            if (spanned := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                self.merges.append((self.row - 1, self.row + spanned - 2, self.column - 1))


def _survey_ods(archive: zipfile.ZipFile, content: bytes) -> CheckedWorkbook:
    parser, sheets = expat.ParserCreate(), list[_OdsSheet]()

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            sheets.append(_OdsSheet(attributes.get("table:name", ""), parser.CurrentByteIndex))
        elif sheets:
            sheets[-1].meet(tag, attributes)

    def end(tag: str) -> None:
        if tag == "table:table":
            sheets[-1].last_byte = parser.CurrentByteIndex

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.ParseFile(archive.open("content.xml"))
    refused, free = {}, _FREE_ODS_CELLS
    for sheet in sorted(sheets, key=lambda sheet: sheet.extent.cells):
        # All its sheets are laid out at once, so they share the allowance.
        if refusal := sheet.extent.refusal(free):
            refused[sheet.name] = refusal
        else:
            free -= sheet.extent.cells
    if refused:
        content = _emptied(archive, [sheet for sheet in sheets if sheet.name in refused])
    return CheckedWorkbook(content, refused, {sheet.name: sheet.merges for sheet in sheets})


def _emptied(archive: zipfile.ZipFile, sheets: list[_OdsSheet]) -> bytes:
    text = bytearray(archive.read("content.xml"))
    for sheet in reversed(sheets):
        del text[text.index(b"<", sheet.first_byte + 1) : sheet.last_byte]
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as copy:
        for name in ("mimetype", "META-INF/manifest.xml"):
            copy.writestr(name, archive.read(name))
        copy.writestr("content.xml", bytes(text))
    return saved.getvalue()

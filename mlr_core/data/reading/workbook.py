"""The sheets of a workbook as grids of cells."""

import io
import struct
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

import pandas as pd
import xlrd
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from mlr_core.data.dataset import DataError
from mlr_core.data.reading import extents
from mlr_core.data.reading.extents import Merge
from mlr_core.data.reading.grid import cell_text, to_grid

Grids = dict[str, pd.DataFrame | DataError]
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGE = (
    *(CalamineError, xlrd.XLRDError, xlrd.compdoc.CompDocError, ParseError, ExpatError, zipfile.BadZipFile),
    *(zlib.error, struct.error, EOFError, RuntimeError, ValueError, LookupError, OSError, AssertionError),
)


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLE))


def read_workbook(content: bytes) -> tuple[Grids, frozenset[str]]:
    """Every sheet, and the names of the hidden ones."""
    try:
        return _read_zipped(content) if content.startswith(_ZIP) else _read_xls(content)
    except DataError:
        raise
    except _DAMAGE as error:
        raise DataError(
            "This is another document, or a locked or damaged workbook. Save the table as xlsx or CSV."
        ) from error


def _read_zipped(content: bytes) -> tuple[Grids, frozenset[str]]:
    safe = extents.survey(content)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(safe.content))

    def read(name: str) -> pd.DataFrame:
        if name in safe.refused:
            raise safe.refused[name]
        sheet = workbook.get_sheet_by_name(name)
        if not sheet.start:
            return pd.DataFrame()
        merges = [(top, bottom, left) for (top, left), (bottom, _) in sheet.merged_cell_ranges or ()]
        # These rows begin at the sheet's first line, but at its first column in use.
        rows = ([""] * sheet.start[1] + row for row in sheet.iter_rows())
        return _grid(rows, merges + safe.merges.get(name, []))

    hidden = (sheet.name for sheet in workbook.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible)
    return {name: _or_refusal(name, partial(read, name)) for name in workbook.sheet_names}, frozenset(hidden)


def _read_xls(content: bytes) -> tuple[Grids, frozenset[str]]:
    """calamine would lay out every sheet's whole rectangle at once: half a gigabyte for one far cell."""
    book = xlrd.open_workbook(
        file_contents=content, logfile=io.StringIO(), formatting_info=True, ragged_rows=True
    )

    def value(cell: xlrd.sheet.Cell) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE and 0 <= float(cell.value) < 2e6:
            return xlrd.xldate_as_datetime(float(cell.value), book.datemode)
        return {xlrd.XL_CELL_ERROR: "", xlrd.XL_CELL_BOOLEAN: bool(cell.value)}.get(cell.ctype, cell.value)

    def read(sheet: xlrd.sheet.Sheet) -> pd.DataFrame:
        rows = (
            [*map(value, sheet.row(n))] if any(v != "" for v in sheet.row_values(n)) else []
            for n in range(sheet.nrows)
        )
        return _grid(rows, [(top, end - 1, left) for top, end, left, _ in sheet.merged_cells], sheet.ncols)

    grids = {sheet.name: _or_refusal(sheet.name, partial(read, sheet)) for sheet in book.sheets()}
    return grids, frozenset(sheet.name for sheet in book.sheets() if sheet.visibility)


def _or_refusal(name: str, read: Callable[[], pd.DataFrame]) -> pd.DataFrame | DataError:
    try:
        return read()
    except DataError as error:
        return DataError(f"Sheet “{name}” is not read. {error}")


def _grid(rows: Iterable[Sequence[object]], merges: list[Merge], width: int = 0) -> pd.DataFrame:
    return to_grid(_filled(rows, merges, width), typed=True)


def _filled(
    rows: Iterable[Sequence[object]], merges: list[Merge], width: int
) -> Iterator[tuple[int, list[str]]]:
    """A cell that is merged down a column holds for each of its rows."""
    starting = defaultdict(list)
    for top, bottom, column in merges:
        starting[top].append((bottom, column))
    held: dict[int, tuple[int, str]] = {}
    for line, row in enumerate(rows):
        if row.count("") == len(row):
            continue
        cells = [cell_text(cell) for cell in row] + [""] * (width - len(row))
        held = {column: run for column, run in held.items() if run[0] >= line}
        held |= {column: (bottom, cells[column]) for bottom, column in starting[line] if column < len(cells)}
        for column, (_, text) in held.items():
            cells[column] = cells[column] or text
        yield line + 1, cells

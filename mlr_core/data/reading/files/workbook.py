"""A workbook's sheets as grids, and the names of the hidden ones. Each format imports its own library."""

import io
import struct
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from mlr_core.data.dataset import DataError
from mlr_core.data.reading.files import extents
from mlr_core.data.reading.files.extents import Merge
from mlr_core.data.reading.grid import Grid, cell_text, to_grid

Grids = dict[str, Grid | DataError]
# A damaged workbook can raise any of these errors.
_DAMAGE = (
    ParseError,
    ExpatError,
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    RuntimeError,
    ValueError,
    LookupError,
    OSError,
    AssertionError,
)
# xlrd counts days, and cannot turn a number much larger than this into a date.
_LAST_DAY = 2e6


@contextmanager
def _refusing_damage(*library_errors: type[Exception]) -> Iterator[None]:
    try:
        yield
    except DataError:
        raise
    except _DAMAGE + library_errors as error:
        raise DataError(
            "This is another document, or a locked or damaged workbook. Save the table as xlsx or CSV."
        ) from error


def read_zipped(content: bytes) -> tuple[Grids, frozenset[str]]:
    """Read an xlsx or ods workbook with calamine."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    def read(name: str) -> Grid:
        if name in safe.refused:
            raise safe.refused[name]
        sheet = workbook.get_sheet_by_name(name)
        if not sheet.start:
            return to_grid([])
        merges = [(top, bottom, left) for (top, left), (bottom, _) in sheet.merged_cell_ranges or ()]
        # These rows begin at the sheet's first line, but at its first column in use.
        rows = ([""] * sheet.start[1] + row for row in sheet.iter_rows())
        return to_grid(_unmerged(rows, merges + safe.merges.get(name, []), 0))

    with _refusing_damage(CalamineError):
        safe = extents.checked_workbook(content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(safe.content))
        grids = {name: _or_refusal(name, partial(read, name)) for name in workbook.sheet_names}
    hidden = (sheet.name for sheet in workbook.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible)
    return grids, frozenset(hidden)


def read_xls(content: bytes) -> tuple[Grids, frozenset[str]]:
    """Read an xls workbook with xlrd. calamine could take half a gigabyte for one far-off cell."""
    import xlrd

    def value(cell: xlrd.sheet.Cell) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE and 0 <= float(cell.value) < _LAST_DAY:
            return xlrd.xldate_as_datetime(float(cell.value), book.datemode)
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return ""
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        return cell.value

    def row_values(sheet: xlrd.sheet.Sheet, row: int) -> list[object]:
        is_empty = all(cell == "" for cell in sheet.row_values(row))
        return [] if is_empty else [value(cell) for cell in sheet.row(row)]

    def read(sheet: xlrd.sheet.Sheet) -> Grid:
        rows = (row_values(sheet, row) for row in range(sheet.nrows))
        merges = [(top, end - 1, left) for top, end, left, _ in sheet.merged_cells]
        return to_grid(_unmerged(rows, merges, sheet.ncols))

    with _refusing_damage(xlrd.XLRDError, xlrd.compdoc.CompDocError):
        book = xlrd.open_workbook(
            file_contents=content, logfile=io.StringIO(), formatting_info=True, ragged_rows=True
        )
        grids = {sheet.name: _or_refusal(sheet.name, partial(read, sheet)) for sheet in book.sheets()}
    return grids, frozenset(sheet.name for sheet in book.sheets() if sheet.visibility)


def _or_refusal(name: str, read: Callable[[], Grid]) -> Grid | DataError:
    try:
        return read()
    except DataError as error:
        return DataError(f"Sheet “{name}” is not read. {error}")
    except OverflowError:
        return DataError(f"Sheet “{name}” is not read. A date or a duration in it is out of range.")


def _unmerged(
    rows: Iterable[Sequence[object]], merges: list[Merge], width: int
) -> Iterator[tuple[int, list[str]]]:
    """Each row's line and cells. A cell that is merged down a column is repeated in each of its rows."""
    starting = defaultdict(list)
    for top, bottom, column in merges:
        starting[top].append((bottom, column))
    # For each column that is within a merge, the last row of that merge and its text.
    held: dict[int, tuple[int, str]] = {}
    for line, row in enumerate(rows):
        if row.count("") == len(row):
            continue
        cells = [cell_text(cell) for cell in row] + [""] * (width - len(row))
        held = {column: (bottom, text) for column, (bottom, text) in held.items() if bottom >= line}
        held |= {column: (bottom, cells[column]) for bottom, column in starting[line] if column < len(cells)}
        for column, (_, text) in held.items():
            cells[column] = cells[column] or text
        yield line + 1, cells

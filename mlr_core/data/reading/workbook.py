"""The sheets of an xlsx workbook as grids of cells."""

import io
import re
import zipfile
import zlib

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from mlr_core.data.dataset import DataError
from mlr_core.data.limits import MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_MEGABYTES, SPARE_ROWS, check_shape
from mlr_core.data.reading.grid import to_grid

# The reader lays out the whole rectangle around a sheet's cells, so one far-off cell can cost gigabytes.
_MAX_CELLS = 20_000_000


def read_workbook(content: bytes) -> dict[str, pd.DataFrame]:
    try:
        _check_size(content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        return {name: _grid(workbook, name) for name in workbook.sheet_names}
    except DataError:
        raise
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        ValueError,
        OSError,
    ) as error:
        raise DataError(
            "This is a zip archive or a damaged workbook. Save the table as xlsx or CSV."
        ) from error


def _check_size(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MEGABYTES * 2**20:
            raise DataError(
                f"The workbook unpacks to more than {MAX_UNPACKED_MEGABYTES} MB. Save just the table as CSV."
            )
        for name in archive.namelist():
            if "worksheets/" in name and name.endswith(".xml"):
                _check_extent(archive.read(name))


def _check_extent(sheet: bytes) -> None:
    # Only cells with content: `<c r="B7" …>`, not the `<c … />` of a merely formatted one.
    addresses = re.findall(rb'<c r="([A-Z]+)([0-9]+)"[^>/]*>', sheet[-(2**20) :])
    letters = set(re.findall(rb'<c r="([A-Z]{2,3})[0-9]+"[^>/]*>', sheet))
    columns = max(
        (sum((c - 64) * 26**i for i, c in enumerate(reversed(name))) for name in letters), default=26
    )
    rows = int(addresses[-1][1]) if addresses else 0
    check_shape(rows - SPARE_ROWS, columns - 1)
    if rows * columns > _MAX_CELLS:
        raise DataError(
            f"A sheet spans {rows:,} rows by {columns:,} columns, too large to unpack. Save it as CSV "
            f"(up to {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns)."
        )


def _grid(workbook: CalamineWorkbook, name: str) -> pd.DataFrame:
    rows = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
    return to_grid(enumerate(([_text(cell) for cell in row] for row in rows), start=1))


def _text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)

"""The largest table that is read, and the refusals past it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from mlr_core.data.dataset import DataError

MAX_MEGABYTES = 50
MAX_UNPACKED_MEGABYTES = 200
MAX_ROWS = 200_000
MAX_COLUMNS = 1_000
# The library reads up to this many columns, such as one for each gene, if the table has few rows.
MAX_WIDE_COLUMNS = 60_000
MAX_WIDE_CELLS = 10_000_000
# The app has colours and room for this many classes.
MAX_CLASSES = 20
# The library reads a table with up to this many classes.
MAX_CLASSES_READ = 100
MAX_LEVELS = 200
# Categories can make far more features than a table has columns. This many rows × features take 400 MB.
MAX_CODED_VALUES = 50_000_000
MAX_GENERATED_POINTS = 5_000_000
# A file may have this many more lines for its titles, header and footnotes, which are found only later.
SPARE_ROWS = 100

_allows_wide_tables = ContextVar("allows_wide_tables", default=False)


@contextmanager
def allowing_wide_tables() -> Iterator[None]:
    """The library reads within this context. The app does not, because its menus list every column."""
    token = _allows_wide_tables.set(True)
    try:
        yield
    finally:
        _allows_wide_tables.reset(token)


def most_columns(rows: int) -> int:
    if not _allows_wide_tables.get():
        return MAX_COLUMNS
    return max(MAX_COLUMNS, min(MAX_WIDE_COLUMNS, MAX_WIDE_CELLS // max(rows, 1)))


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise DataError(f"The table has more than {MAX_ROWS:,} rows. Keep a sample of them and try again.")
    if columns <= most_columns(rows):
        return
    if columns <= most_columns(1):
        raise DataError(
            f"A table of more than {MAX_COLUMNS:,} columns may have {MAX_WIDE_CELLS:,} cells, and this one "
            "has more. Keep fewer rows or columns."
        )
    raise DataError(f"The table has more than {most_columns(1):,} columns. Delete those you do not need.")

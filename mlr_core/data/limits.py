"""The largest table that is read, and the refusals past it."""

from mlr_core.data.dataset import DataError

MAX_MEGABYTES = 50
MAX_UNPACKED_MEGABYTES = 200
MAX_ROWS = 200_000
MAX_COLUMNS = 1_000
# The app has colours and room for this many classes. The library reads more.
MAX_CLASSES, MAX_CLASSES_READ = 20, 100
MAX_LEVELS = 200
# Rows × features, where categories make these more than the table's own cells: 400 MB.
MAX_CODED_VALUES = 50_000_000
MAX_GENERATED_POINTS = 5_000_000
# Titles, headers and footnotes do not count as rows, but are only told apart after reading.
SPARE_ROWS = 100


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise DataError(f"The table has more than {MAX_ROWS:,} rows. Keep a sample of them and try again.")
    if columns > MAX_COLUMNS:
        raise DataError(f"The table has more than {MAX_COLUMNS:,} columns. Delete those you do not need.")

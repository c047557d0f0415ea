"""The largest table that is read, and the refusals past it."""

from mlr_core.data.dataset import DataError

MAX_MEGABYTES = 50
MAX_UNPACKED_MEGABYTES = 200
MAX_ROWS = 200_000
MAX_COLUMNS = 1_000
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


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise DataError(f"The table has more than {MAX_ROWS:,} rows. Keep a sample of them and try again.")
    if columns > MAX_COLUMNS:
        raise DataError(f"The table has more than {MAX_COLUMNS:,} columns. Delete those you do not need.")

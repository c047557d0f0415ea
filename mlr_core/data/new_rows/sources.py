"""Whatever holds new rows under names, as one kind of value."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import DataError, Dataset, recipe_of


class FileOptions(NamedTuple):
    """For a file that is not written as the training table was. None follows the recipe."""

    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
    sheet: str | int | None = None


@dataclass(frozen=True)
class Columns:
    """The columns of some new rows."""

    names: Sequence[str]
    # False where the names are only numbers that were given to the columns.
    is_named: bool
    rows: int
    # A column, by its position: its numbers where it surely has only numbers, and otherwise its text.
    values: Callable[[int], Floats | list[str]]
    # The decimal mark that was chosen, or that holds for the column with this name.
    decimal: Callable[[str], Literal[".", ","] | None]
    # The rest is known only of a file.
    lines: Sequence[int] | None = None
    separator: str = ""
    sheet: str = ""
    empty_rows: Sequence[int] = ()

    def texts(self, at: int) -> list[str]:
        from mlr_core.data.reading.grid import cell_text

        values = self.values(at)
        return values if isinstance(values, list) else list(map(cell_text, values.tolist()))

    def row_name(self, row: int) -> str:
        """A file's row goes by its line, and any other row by its position."""
        return f"line {self.lines[row]}" if self.lines else f"row {row}"

    def place(self, row: int) -> str:
        """The words that begin a sentence about a row."""
        preposition = "On" if self.lines else "In"
        return f"{preposition} {self.row_name(row)}"


def columns_of(rows: Any, trained_on: Dataset, options: FileOptions) -> Columns | None:
    """None for an array, or for anything else that has no names."""
    if options.decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {options.decimal!r}.')
    if isinstance(rows, str | os.PathLike) or hasattr(rows, "read"):
        from mlr_core.data.new_rows import files
        from mlr_core.data.reading import content_of

        sheets = files.read(content_of(rows), trained_on, options.encoding)
        return files.columns_in(sheets, trained_on, options)
    if isinstance(rows, Dataset):
        return _of_dataset(rows, trained_on)
    if hasattr(rows, "to_pandas"):
        # Tables of Polars and Arrow.
        rows = rows.to_pandas()
    is_frame = hasattr(rows, "itertuples")
    named = _of_frame(rows) if is_frame else _of_records(rows)
    if named is None:
        return None
    names = [str(name) for name, _ in named]
    is_named = not all(
        isinstance(name, int | np.integer) and name == at for at, (name, _) in enumerate(named)
    )
    lengths = {len(values) for _, values in named}
    if len(lengths) != 1:
        raise DataError("The columns are not all of one length. Give each a value for every row.")
    return Columns(names, is_named, lengths.pop(), lambda at: _read(named[at][1]), lambda _: options.decimal)


def _of_dataset(rows: Dataset, trained_on: Dataset) -> Columns | None:
    own = recipe_of(rows)
    has_no_names = not own.is_named and not own.layout
    if has_no_names or own.columns == recipe_of(trained_on).columns:
        return None
    decoded = own.decoded(rows.X)
    names = [column.name for column in own.columns]
    return Columns(names, own.is_named, len(rows), lambda at: _read(decoded[at]), lambda _: None)


def _of_frame(frame: Any) -> list[tuple[Any, Any]]:
    from mlr_core.data.reading.files.frames import named_columns

    return named_columns(frame)


def _of_records(rows: Any) -> list[tuple[Any, Any]] | None:
    """A dictionary of columns or of one row, a list of such rows, a Series, or an array with fields."""
    if fields := getattr(getattr(rows, "dtype", None), "names", None):
        return [(name, np.atleast_1d(rows[name])) for name in fields]
    if hasattr(rows, "iloc"):
        if all(isinstance(name, str) for name in rows.index):
            return [(name, [value]) for name, value in rows.items()]
        return [(rows.name, rows)] if isinstance(rows.name, str) else None
    if hasattr(rows, "_asdict"):
        rows = rows._asdict()
    if isinstance(rows, Mapping):
        return [(name, values if np.ndim(values) else [values]) for name, values in rows.items()]
    if isinstance(rows, list | tuple) and rows and all(isinstance(row, Mapping) for row in rows):
        names = dict.fromkeys(name for row in rows for name in row)
        return [(name, [row.get(name) for row in rows]) for name in names]
    return None


def _read(values: Any) -> Floats | list[str]:
    from mlr_core.data.reading.files.frames import texts_of

    dtype = getattr(values, "dtype", None)
    if isinstance(dtype, np.dtype) and (dtype == np.float64 or (dtype.kind in "iu" and dtype.itemsize < 8)):
        return np.asarray(values, dtype=np.float64)
    return texts_of(values)

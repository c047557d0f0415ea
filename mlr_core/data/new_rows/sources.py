"""Files, DataFrames, dictionaries and Datasets of new rows, all turned into one kind of value: `Columns`."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import DataError, Dataset, recipe_of


class FileOptions(NamedTuple):
    """Choices for a file that is not written as the training table was. None follows the recipe."""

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
    # Gives the column at a position: as numbers if it surely has only numbers, and otherwise as text.
    values: Callable[[int], Floats | list[str]]
    # Gives the decimal mark of the column with a name, if the mark was chosen or is otherwise certain.
    decimal: Callable[[str], Literal[".", ","] | None]
    # Only rows from a file have the remaining fields.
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
    """The rows' columns, or None for an array or anything else that has no names."""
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
        # The tables of Polars and Arrow have this method.
        rows = rows.to_pandas()
    is_frame = hasattr(rows, "itertuples")
    named = _of_frame(rows) if is_frame else _of_records(rows)
    if named is None:
        return None
    names = [str(name) for name, _ in named]
    is_numbered = all(isinstance(name, int | np.integer) and name == at for at, (name, _) in enumerate(named))
    lengths = {len(values) for _, values in named}
    if len(lengths) != 1:
        raise DataError("The columns are not all of one length. Give each a value for every row.")
    return Columns(
        names=names,
        is_named=not is_numbered,
        rows=lengths.pop(),
        values=lambda at: _numbers_or_texts(named[at][1]),
        decimal=lambda name: options.decimal,
    )


def _of_dataset(rows: Dataset, trained_on: Dataset) -> Columns | None:
    """None if the Dataset's features can be used as they are, like those of an array."""
    recipe = recipe_of(rows)
    has_no_names = not recipe.is_named and not recipe.layout
    if has_no_names or recipe.columns == recipe_of(trained_on).columns:
        return None
    decoded = recipe.decoded(rows.X)
    return Columns(
        names=[column.name for column in recipe.columns],
        is_named=recipe.is_named,
        rows=len(rows),
        values=lambda at: _numbers_or_texts(decoded[at]),
        decimal=lambda name: None,
    )


def _of_frame(frame: Any) -> list[tuple[Any, Any]]:
    from mlr_core.data.reading.files.frames import named_columns

    return named_columns(frame)


def _of_records(rows: Any) -> list[tuple[Any, Any]] | None:
    """The named columns of a dictionary, a list of dictionaries, a Series, or an array with fields."""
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


def _numbers_or_texts(values: Any) -> Floats | list[str]:
    """Numbers if double precision holds the values exactly as they print, and otherwise their text."""
    from mlr_core.data.reading.files.frames import texts_of

    dtype = getattr(values, "dtype", None)
    if isinstance(dtype, np.dtype):
        is_short_integer = dtype.kind in "iu" and dtype.itemsize < 8
        if dtype == np.float64 or is_short_integer:
            return np.asarray(values, dtype=np.float64)
    return texts_of(values)

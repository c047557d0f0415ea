"""A DataFrame to a grid of cells, and the formats that pandas reads into one."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from mlr_core.data.dataset import DataError
from mlr_core.data.limits import MAX_MEGABYTES, MAX_ROWS, MAX_UNPACKED_MEGABYTES, check_shape
from mlr_core.data.outliers import MARK_AS_MISSING
from mlr_core.data.reading.grid import Grid, cell_text, to_grid
from mlr_core.data.wording import quoted

if TYPE_CHECKING:
    import pandas as pd

_ROWS_AT_A_TIME = 500


def named_columns(frame: "pd.DataFrame") -> list[tuple[Any, Any]]:
    """The frame's columns, then each named level of its index, since Parquet can restore a column there."""
    columns: list[tuple[Any, Any]] = [(name, frame.iloc[:, at]) for at, name in enumerate(frame.columns)]
    for level, name in enumerate(frame.index.names):
        if name is not None and name not in frame.columns:
            columns.append((name, frame.index.get_level_values(level)))
    return columns


def texts_of(values: Any) -> list[str]:
    """A column as text, with NA for any gap. Single precision keeps its own digits, so 99.9 stays 99.9."""
    dtype = getattr(values, "dtype", None)
    # The nullable types of pandas wrap one of numpy's.
    kind = getattr(dtype, "numpy_dtype", dtype)
    is_single = isinstance(kind, np.dtype) and kind.kind == "f" and kind.itemsize < 8
    cells = np.asarray(values, dtype=kind) if is_single else values
    texts = ["" if cell is None else cell_text(cell).strip() for cell in cells]
    return [text or "NA" for text in texts]


def read_frame(frame: "pd.DataFrame", most_letters: float = float("inf")) -> Grid:
    """The frame as a grid, whose lines are numbered as those of the frame's CSV file would be."""
    columns = named_columns(frame)

    def rows() -> Iterator[Sequence[str]]:
        yield [cell_text(name) for name, _ in columns]
        letters = 0
        for first in range(0, len(frame), _ROWS_AT_A_TIME):
            texts = [texts_of(values.array[first : first + _ROWS_AT_A_TIME]) for _, values in columns]
            letters += sum(len(cell) + 1 for cells in texts for cell in cells)
            if letters > most_letters:
                raise too_large_unpacked()
            yield from zip(*texts, strict=True)

    check_shape(len(frame), len(columns))
    levels = {}
    text_columns = set()
    for at, (_, values) in enumerate(columns):
        categories = getattr(values.dtype, "categories", None)
        if categories is not None:
            levels[at] = tuple(texts_of(categories))
        examples = values if categories is None else categories
        if any(isinstance(cell, str) for cell in examples[:100]):
            text_columns.add(at)
    return replace(
        to_grid(enumerate(rows(), 1)),
        is_typed=True,
        levels=levels,
        text_columns=frozenset(text_columns),
        index_width=len(columns) - frame.shape[1],
    )


def too_large_unpacked() -> DataError:
    return DataError(f"Unpacked, the file is larger than {MAX_MEGABYTES} MB. Keep fewer rows or columns.")


def read_with_pandas(content: bytes, kind: str) -> tuple[Grid, tuple[str, ...]]:
    """The grid of a file whose `kind` is "Stata" or "Parquet", and notes on the file."""
    notes: tuple[str, ...] = ()
    try:
        import pandas as pd
    except ImportError:
        raise DataError(
            f"{kind} files cannot be read in the browser. Save it as CSV, or use the app."
        ) from None
    try:
        if kind == "Parquet":
            _check_parquet(content)
            frame = pd.read_parquet(io.BytesIO(content))
        else:
            frame, notes = _read_stata(content)
    except DataError:
        raise
    except Exception as error:
        # A damaged file can make pandas raise nearly any kind of error.
        raise DataError(f"This {kind} file cannot be read ({str(error)[:100]}). Save it as CSV.") from error
    return read_frame(frame, MAX_MEGABYTES * 2**20), notes


def _read_stata(content: bytes) -> tuple["pd.DataFrame", tuple[str, ...]]:
    """A column is a category only if all its values have labels. For pandas, one label is enough."""
    import pandas as pd

    with pd.read_stata(io.BytesIO(content), chunksize=MAX_ROWS + 1, convert_categoricals=False) as reader:
        frame = next(reader)
        label_sets = reader.value_labels()
        # pandas has no public way to ask which set of labels a column uses.
        set_names = vars(reader)["_lbllist"]
    notes = []
    for name, set_name in zip(frame.columns, set_names, strict=True):
        labels = dict(sorted(label_sets.get(set_name, {}).items()))
        values = frame[name].dropna()
        if labels and values.isin(labels).all():
            frame[name] = pd.Categorical(frame[name].map(labels), list(dict.fromkeys(labels.values())))
        elif labelled := [f"{value} = {label}" for value, label in labels.items() if (values == value).any()]:
            notes.append(
                f"“{name}” is read as numbers. Only some have labels: {quoted(labelled)}. "
                f"If one means “no answer”, {MARK_AS_MISSING}."
            )
    return frame, tuple(notes)


def _check_parquet(content: bytes) -> None:
    """Refuse a file that is too large by its metadata, before any of it is unpacked."""
    from pyarrow.parquet import read_metadata

    facts = read_metadata(io.BytesIO(content))
    check_shape(facts.num_rows, facts.num_columns)
    stored = sum(facts.row_group(group).total_byte_size for group in range(facts.num_row_groups))
    if max(stored, 8 * facts.num_rows * facts.num_columns) > MAX_UNPACKED_MEGABYTES * 2**20:
        raise too_large_unpacked()

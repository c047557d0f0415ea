"""A DataFrame to a grid of cells, and the formats that pandas reads into one."""

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from mlr_core.data.dataset import DataError
from mlr_core.data.limits import MAX_MEGABYTES, MAX_ROWS, MAX_UNPACKED_MEGABYTES, check_shape
from mlr_core.data.reading.grid import Grid, cell_text, to_grid

if TYPE_CHECKING:
    import pandas as pd


def read_frame(frame: "pd.DataFrame", most_letters: float = float("inf")) -> Grid:
    """Its lines are numbered as those of its CSV file would be."""

    def rows() -> Iterator[list[str]]:
        yield [cell_text(name) for name in frame.columns]
        letters = 0
        for row, gaps in zip(frame.itertuples(index=False), frame.isna().to_numpy().tolist(), strict=True):
            yield (
                cells := ["NA" if is_gap else cell_text(cell) for cell, is_gap in zip(row, gaps, strict=True)]
            )
            letters += len(cells) + sum(map(len, cells))
            if letters > most_letters:
                raise too_large_unpacked()

    check_shape(*frame.shape)
    declared = {column: getattr(dtype, "categories", None) for column, dtype in enumerate(frame.dtypes)}
    levels = {column: tuple(map(cell_text, own)) for column, own in declared.items() if own is not None}
    return replace(to_grid(enumerate(rows(), 1)), is_typed=True, levels=levels)


def too_large_unpacked() -> DataError:
    return DataError(f"Unpacked, the file is larger than {MAX_MEGABYTES} MB. Keep fewer rows or columns.")


def read_with_pandas(content: bytes, kind: str) -> Grid:
    """`kind` is "Stata" or "Parquet"."""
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
            with pd.read_stata(io.BytesIO(content), chunksize=MAX_ROWS + 1) as reader:
                frame = next(reader)
    except DataError:
        raise
    except Exception as error:
        # A damaged file raises nearly any kind.
        raise DataError(f"This {kind} file cannot be read ({str(error)[:100]}). Save it as CSV.") from error
    return read_frame(frame, MAX_MEGABYTES * 2**20)


def _check_parquet(content: bytes) -> None:
    from pyarrow.parquet import read_metadata

    facts = read_metadata(io.BytesIO(content))
    check_shape(facts.num_rows, facts.num_columns)
    stored = sum(facts.row_group(group).total_byte_size for group in range(facts.num_row_groups))
    if max(stored, 8 * facts.num_rows * facts.num_columns) > MAX_UNPACKED_MEGABYTES * 2**20:
        raise too_large_unpacked()

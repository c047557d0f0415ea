"""The public way to read a file."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, Literal

from mlr_core.data.dataset import DataError, Dataset


def read_dataset(
    source: str | os.PathLike[str] | BinaryIO,
    *,
    features: Sequence[str | int] | None = None,
    label: str | int | None = None,
    sheet: str | int | None = None,
    header: bool | None = None,
    decimal: Literal[".", ","] | None = None,
) -> Dataset:
    """Read delimited text or an xlsx workbook from a path or a binary file.

    Columns and sheets are given by name or by 0-based position. Whatever is omitted is guessed, the
    features as the first two measurements. The result's `notes` list what was skipped, dropped or merged.
    """
    # These need pandas, which takes longer to import than the rest of the core.
    from mlr_core.data.reading.guessing import guess_label, measurements
    from mlr_core.data.reading.selection import select
    from mlr_core.data.reading.sheets import MAX_BYTES, read_sheets
    from mlr_core.data.reading.table import find_table

    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    sheets = read_sheets(_content(source, MAX_BYTES + 1))
    table = find_table(sheets.grids[sheets.choose(sheet)], header)
    table = replace(table, notes=sheets.notes + table.notes)
    if isinstance(features, str | int):
        features = [features]
    chosen = None if features is None else [_position(table.names, feature) for feature in features]
    label_column = guess_label(table, chosen or ()) if label is None else _position(table.names, label)
    if chosen is None:
        chosen = measurements(table, label_column)[:2]
    return select(table, chosen, label_column, decimal).data


def _content(source: str | os.PathLike[str] | BinaryIO, most: int) -> bytes:
    if not isinstance(source, str | os.PathLike):
        content = source.read(most)
        if not isinstance(content, bytes):
            raise TypeError('Open the file in binary mode, "rb", or give its path.')
        return content
    try:
        with Path(source).open("rb") as file:
            return file.read(most)
    except OSError as error:
        raise DataError(f"Cannot open {source}: {error.strerror}. Check the path.") from error


def _position(names: Sequence[str], column: str | int) -> int:
    if not isinstance(column, str):
        if not -len(names) <= column < len(names):
            raise DataError(f"There is no column {column}. Choose from 0 to {len(names) - 1}.")
        return int(column) % len(names)
    if column in names:
        return names.index(column)
    alike = [
        index for index, name in enumerate(names) if name.casefold() == " ".join(column.casefold().split())
    ]
    if len(alike) != 1:
        raise DataError(f"There is no column “{column}”. Choose one of: {', '.join(names[:30])}.")
    return alike[0]

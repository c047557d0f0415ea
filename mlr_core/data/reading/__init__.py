"""The public way to read a file: bytes → `sheets` → `table` → `selection`, led by `interpretation`."""

import os
from collections.abc import Sequence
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
    max_features: int | None = 2,
    encoding: str | None = None,
    merge_spellings: bool = True,
    counts: str | int | None = None,
) -> Dataset:
    """Read delimited text, ARFF or a workbook (xlsx, xls, ods) from a path or a binary file.

    Columns and sheets are given by name or by 0-based position. Whatever is omitted is guessed, the
    features as the first `max_features` measurements, or all of them for None. A text column that is named
    as a feature becomes 0/1 columns, with its first level left out. `counts` is a column that says how often
    each row occurs.

    The result's `notes` name each guess, and list what was skipped, dropped or merged.
    """
    # Most visits read no table, and should not wait for the reader.
    from mlr_core.data.reading.interpretation import Choices, interpret
    from mlr_core.data.reading.sheets import MAX_BYTES, read_sheets

    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    if max_features is not None and (not isinstance(max_features, int) or max_features < 1):
        raise ValueError(f"max_features must be None or at least 1, not {max_features!r}.")
    columns = [features] if isinstance(features, str | int) else features
    choices = Choices(sheet, header, None, label, columns, decimal, merge_spellings, (), max_features, counts)
    return interpret(read_sheets(_content(source, MAX_BYTES + 1), encoding), choices).data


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

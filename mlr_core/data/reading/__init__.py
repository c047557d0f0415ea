"""The public way to read a table.

`files` turns bytes into sheets of cells, `tables` finds the table in a sheet, and `selection` makes a
Dataset of its chosen columns. `interpretation` leads the last two steps, and asks `guessing` for whatever
was not chosen.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, TypeAlias

from mlr_core.data.dataset import DataError, Dataset
from mlr_core.data.limits import MAX_MEGABYTES, allowing_wide_tables
from mlr_core.data.number_grammar import naming_the_decimal_option
from mlr_core.data.wording import quoted

if TYPE_CHECKING:
    import pandas as pd

    from mlr_core.data.reading.files.sheets import Sheets

Source: TypeAlias = "str | os.PathLike[str] | BinaryIO | pd.DataFrame"


@allowing_wide_tables()
def read_dataset(
    source: Source,
    *,
    features: Sequence[str | int] | None = None,
    label: str | int | None = None,
    sheet: str | int | None = None,
    header: bool | None = None,
    decimal: Literal[".", ","] | None = None,
    max_features: int | None = 2,
    encoding: str | None = None,
    merge_spellings: bool = True,
    counts: str | int | Sequence[str | int] | None = None,
    categories: Sequence[str | int] | None = None,
    reference: Mapping[str | int, object] | None = None,
    classes: Sequence[object] | None = None,
    missing: Sequence[object] | Mapping[str | int, object] | None = None,
) -> Dataset:
    """Read a table from a path, a binary file or a DataFrame.

    Columns and sheets are given by name or by 0-based position. The label may be omitted only where one
    column is named as a label, or only one can be a label. Whatever else is omitted is guessed, the
    features as the first `max_features` measurements, or all of them for None. A column of words, or one of
    codes that is named in `categories`, becomes 0/1 columns that compare with its `reference` level, by
    default the first. `counts` is a column that says how often each row occurs, or one such column for each
    class. `classes` gives their order, and `missing` more values that mean “no answer”: a list for every
    column, or {"km": [99]} for one.

    The result's `notes` name each guess, and list what was skipped, dropped or merged.
    """
    # Most visits read no table, and should not wait for the reader.
    from mlr_core.data.reading.grid import cell_text
    from mlr_core.data.reading.interpretation import Choices, interpret

    def as_cells(codes: object) -> tuple[str, ...]:
        return tuple(map(cell_text, _listed(codes)))

    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    if max_features is not None and (not isinstance(max_features, int) or max_features < 1):
        raise ValueError(f"max_features must be None or at least 1, not {max_features!r}.")
    codes_by_column = missing if isinstance(missing, Mapping) else {}
    codes_everywhere = None if isinstance(missing, Mapping) else missing
    choices = Choices(
        sheet=sheet,
        header=header,
        label=label,
        features=None if features is None else _listed(features),
        decimal=decimal,
        merge_spellings=merge_spellings,
        max_features=max_features,
        counts=_listed(counts),
        categories=_listed(categories),
        reference={column: cell_text(level) for column, level in (reference or {}).items()},
        missing=as_cells(codes_everywhere),
        missing_in={column: as_cells(codes) for column, codes in codes_by_column.items()},
        classes=classes,
    )
    found = interpret(_sheets_of(source, encoding), choices)
    if found.table and found.candidates:
        names = [found.table.names[column] for column in found.candidates]
        raise DataError(
            f"It is not plain which column is the label. It could be {quoted(names, 30)}. Name it, as in "
            f"label={names[0]!r}. If each class has a column of counts instead, name those in counts."
        )
    with naming_the_decimal_option():
        return found.data


def _listed(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _sheets_of(source: Any, encoding: str | None = None) -> "Sheets":
    from mlr_core.data.reading.files.frames import read_frame
    from mlr_core.data.reading.files.sheets import Sheets, read_sheets

    if hasattr(source, "itertuples"):
        return Sheets({"": read_frame(source)})
    if not isinstance(source, str | os.PathLike) and not hasattr(source, "read"):
        raise TypeError(f"Give a path, a binary file or a DataFrame, not a {type(source).__name__}.")
    return read_sheets(content_of(source), encoding)


def content_of(source: str | os.PathLike[str] | BinaryIO) -> bytes:
    # One byte past the limit is enough to refuse the file.
    most = MAX_MEGABYTES * 2**20 + 1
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

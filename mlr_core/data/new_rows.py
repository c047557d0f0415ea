"""Rows that a fit has not seen, under its training data's columns and levels."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.coding import Coding, Column
from mlr_core.data.dataset import (
    LARGEST_VALUE,
    DataError,
    Dataset,
    check_classes,
    coding_of,
    has_named_columns,
    labels_of,
    like,
)
from mlr_core.data.labels import named
from mlr_core.data.reading import sheets_of
from mlr_core.data.wording import quoted

if TYPE_CHECKING:
    from mlr_core.data.reading.sheets import Sheets
    from mlr_core.data.reading.table import Table


class Coded(NamedTuple):
    """`faults` say why a row, by its position, cannot be used. Its features then mean nothing."""

    X: Floats
    faults: dict[int, str]


def points(rows: Any, trained_on: Dataset) -> Floats:
    """N×D, from an array by position, or from a Dataset, a DataFrame or a file by name."""
    coding = coding_of(trained_on)
    if not _goes_by_name(rows, coding):
        return _by_position(rows, trained_on)
    if isinstance(rows, Dataset):
        own = coding_of(rows)
        values = own.decoded(rows.X)
        return _usable(_coded(coding, [column.name for column in own.columns], values.__getitem__), None)
    if hasattr(rows, "itertuples"):
        return _usable(
            _coded(coding, list(map(str, rows.columns)), lambda at: rows.iloc[:, at].tolist()), None
        )
    table = table_of(sheets_of(rows), coding)
    return _usable(of_table(table, coding), table.lines)


def labelled(rows: Any, trained_on: Dataset) -> Dataset:
    """As `points`, and with labels that are positions in the training data's classes."""
    if isinstance(rows, Dataset):
        check_classes(rows.classes, trained_on)
        return like(trained_on, points(rows, trained_on), labels_of(rows), rows.counts)
    if hasattr(rows, "itertuples"):
        X = points(rows, trained_on)
        labels = rows.iloc[:, _label_column(list(map(str, rows.columns)), trained_on)].tolist()
    elif _is_file(rows):
        table = table_of(sheets_of(rows), coding := coding_of(trained_on))
        X = _usable(of_table(table, coding), table.lines)
        labels = table.cells.column(_label_column(table.names, trained_on))
    else:
        raise TypeError(f"The rows must be a Dataset, a DataFrame or a file, not a {type(rows).__name__}.")
    return like(trained_on, X, _spelled_as(trained_on.classes, labels), None)


def _label_column(names: Sequence[str], trained_on: Dataset) -> int:
    label, features = trained_on.label_name, [column.name for column in coding_of(trained_on).columns]
    others = [at for at, name in enumerate(names) if named(features, name) is None]
    # Data that were not read from a table do not know their label's name.
    if not label and len(others) == 1:
        return others[0]
    if (at := named(names, label or "class")) is None:
        raise DataError(f"These rows have no column “{label or 'class'}” with their classes. Add it.")
    return at


def table_of(sheets: "Sheets", coding: Coding) -> "Table":
    """The one with most of the fit's columns. Their names show where its header is."""
    from mlr_core.data.reading.table import find_table

    wanted, best = [column.name for column in coding.columns], (0, sheets.likeliest_first()[0], 0)
    for name, grid in sheets.grids.items():
        for row in range(0 if isinstance(grid, DataError) else min(len(grid), 40)):
            assert not isinstance(grid, DataError)
            cells = [cell.casefold() for cell in grid.row(row)]
            if (found := sum(own.casefold() in cells for own in wanted)) > best[0]:
                best = found, name, grid.lines[row]
    if isinstance(grid := sheets.grids[best[1]], DataError):
        raise grid
    return find_table(grid, header_line=best[2] or None)


def of_table(table: "Table", coding: Coding) -> Coded:
    from mlr_core.data.reading.cells import are_missing, numbers_in

    numeric = {named(table.names, column.name) for column in coding.columns if not column.levels}

    def values(at: int) -> list[Any]:
        cells = table.cells.column(at)
        numbers = numbers_in(table, at, None, []).tolist() if at in numeric else [np.nan] * len(cells)
        read = (cell if np.isnan(number) else number for cell, number in zip(cells, numbers, strict=True))
        return [None if is_gap else value for value, is_gap in zip(read, are_missing(cells, ()), strict=True)]

    return _coded(coding, table.names, values)


def _is_file(rows: Any) -> bool:
    return isinstance(rows, str | os.PathLike) or hasattr(rows, "read")


def _goes_by_name(rows: Any, coding: Coding) -> bool:
    if isinstance(rows, Dataset):
        own = coding_of(rows)
        names = [column.name for column in own.columns] if has_named_columns(rows) and own != coding else []
    elif hasattr(rows, "itertuples"):
        names = list(map(str, rows.columns))
    else:
        return _is_file(rows)
    # Also where it has the very features, such as “soil=loam”.
    is_coded = names == coding.features and (not isinstance(rows, Dataset) or not coding_of(rows).categories)
    return not is_coded and any(named(names, column.name) is not None for column in coding.columns)


def _by_position(rows: Any, trained_on: Dataset) -> Floats:
    features = trained_on.X.shape[1]
    try:
        X = np.atleast_2d(np.asarray(rows.X if isinstance(rows, Dataset) else rows, dtype=np.float64))
    except (TypeError, ValueError):
        names = quoted([column.name for column in coding_of(trained_on).columns], 12)
        raise DataError(f"These rows are not all numbers. Give a table with the columns {names}.") from None
    if X.shape[1:] != (features,) or not np.isfinite(X).all():
        raise DataError(f"X has shape {X.shape}. Give finite numbers, N rows by {features} features.")
    return X


def _coded(coding: Coding, names: Sequence[str], values: Callable[[int], Sequence[Any]]) -> Coded:
    places = [named(names, column.name) for column in coding.columns]
    if lacking := [column.name for column, at in zip(coding.columns, places, strict=True) if at is None]:
        raise DataError(f"These rows have no column {quoted(lacking)}. They have {quoted(names, 12)}.")
    parts, faults = [], dict[int, str]()
    for column, at in zip(coding.columns, places, strict=True):
        assert at is not None
        cells = values(at)
        # Few values need a look of their own, where a column has levels.
        known = {cell: _value(column, cell, coding.missing) for cell in set(cells)}
        found = [known[cell] if cell in known else _value(column, cell, coding.missing) for cell in cells]
        faults |= {row: value for row, value in enumerate(found) if isinstance(value, str)}
        numbers = np.array([0 if isinstance(value, str) else value for value in found])
        parts.append(column.indicators(numbers) if column.levels else numbers[:, None])
    return Coded(np.hstack(parts).astype(np.float64), faults)


def _value(column: Column, cell: Any, missing: Sequence[str]) -> float | str:
    """A number, or a level's position, or else what is wrong."""
    text = str(cell).removesuffix(".0")
    is_gap = not isinstance(cell, str) and text in ("None", "nan", "<NA>", "NaT")
    if is_gap or text in missing:
        return f"“{column.name}” is missing"
    if column.levels:
        at = named(column.levels, text)
        return (
            f"“{column.name}” is “{text[:40]}”, and training had only {quoted(column.levels)}"
            if at is None
            else at
        )
    try:
        number = float(cell)
    except (TypeError, ValueError):
        number = np.nan
    return (
        number if abs(number) <= LARGEST_VALUE else f"“{column.name}” is “{text[:40]}”, not a usable number"
    )


def _spelled_as(classes: Sequence[str], cells: Sequence[Any]) -> list[str]:
    places = {text: named(classes, text) for text in set(map(str, cells))}
    return [text if (at := places[text]) is None else classes[at] for text in map(str, cells)]


def _usable(coded: Coded, lines: Sequence[int] | None) -> Floats:
    if coded.faults:
        row = min(coded.faults)
        more = f" {len(coded.faults):,} rows have such a fault." if len(coded.faults) > 1 else ""
        place = f"On line {lines[row]}" if lines else f"In row {row}"
        raise DataError(f"{place}, {coded.faults[row]}.{more} Correct or remove them.")
    return coded.X

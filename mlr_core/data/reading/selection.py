"""Chosen columns of a table as a Dataset, with an account of every row left out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from mlr_core.arrays import Floats, Mask
from mlr_core.data.dataset import LARGEST_VALUE, DataError, Dataset, class_totals, in_class_order, with_notes
from mlr_core.data.limits import MAX_CLASSES
from mlr_core.data.outliers import wild_notes
from mlr_core.data.reading import numbers
from mlr_core.data.reading.guessing import class_names, count_classes, is_continuous, label_columns
from mlr_core.data.reading.numbers import MISSING, Decimal
from mlr_core.data.reading.table import Table
from mlr_core.data.wording import count_rows, describe_lines, quoted


class Selection(NamedTuple):
    """`dropped` gives the reason for each dropped row, by line number.

    `usable` has the complete rows of each class, whether or not it is left out.
    """

    data: Dataset
    dropped: "pd.Series[str]"
    usable: dict[str, int]


def select(
    table: Table,
    features: Sequence[int],
    label: int,
    decimal: Decimal | None = None,
    merge_spellings: bool = True,
    left_out: Sequence[str] = (),
    counts: int | None = None,
) -> Selection:
    _check_columns(table, features, label, len(left_out))
    name_of, notes = class_names(table.cells[label], merge_spellings)
    if len(set(name_of.values()) - set(left_out)) > MAX_CLASSES:
        raise DataError(f"Unmerged, the spellings make more than {MAX_CLASSES} classes. Merge them.")
    labels = table.cells[label].map(name_of)
    reasons = pd.Series("", index=table.cells.index, dtype=object)
    reasons[labels.isna()] = f"“{table.names[label]}” is missing"
    is_text = {column: _is_text(table, column) for column in features}
    values = {column: _values(table, column, decimal, notes) for column in features if not is_text[column]}
    for column in features:
        if column in values:
            reasons[~np.isfinite(values[column])] = f"“{table.names[column]}” is not a finite number"
        reasons[table.cells[column].isin(MISSING)] = f"“{table.names[column]}” is missing"
    each = None if counts is None else _counts(table, counts, [*features, label], decimal, reasons)
    usable = labels[reasons == ""].value_counts().reindex(in_class_order(list(set(name_of.values()))))
    reasons[labels.isin(left_out)] = "the class is left out"
    kept, dropped = np.asarray(reasons == ""), reasons[reasons != ""]
    if not kept.any():
        raise DataError(
            f"No row is complete: on line {dropped.index[0]}, {dropped.iloc[0]}. Choose other columns."
        )
    parts = [
        _indicators(table, column, kept, notes)
        if is_text[column]
        else {table.names[column]: values[column][kept]}
        for column in features
    ]
    names, X = (
        [name for part in parts for name in part],
        np.column_stack([x for part in parts for x in part.values()]),
    )
    if len(huge := table.cells.index[kept][np.flatnonzero((np.abs(X) > LARGEST_VALUE).any(axis=1))]):
        raise DataError(f"Line {huge[0]} holds a number beyond ±{LARGEST_VALUE:g}. Rescale that column.")
    drop_notes = [
        f"Dropped {count_rows(len(rows))} where {reason}: {describe_lines(list(rows.index))}."
        for reason, rows in dropped.groupby(dropped)
    ]
    data = Dataset(X, labels[kept], names, counts=None if each is None else each[kept])
    if counts is not None:
        notes.append(f"Each row counts “{table.names[counts]}” times: {class_totals(data).sum():,} in all.")
    wild = wild_notes(data.X, names, "Line", list(labels.index[kept]))
    data = with_notes(data, [*drop_notes, *notes, *_on_rare(data), *wild], table.names[label])
    return Selection(data, dropped, {str(name): int(rows) for name, rows in usable.fillna(0).items()})


def _counts(
    table: Table, column: int, taken: list[int], decimal: Decimal | None, reasons: "pd.Series[str]"
) -> Floats:
    """Rows that count for nothing get their reason."""
    name, cells = table.names[column], table.cells[column]
    if column in taken:
        raise DataError(f"“{name}” cannot be both the counts and a feature or the label. Choose another.")
    # Counts have no decimals, so a mark before three digits parts thousands.
    is_grouped = cells.str.fullmatch(r"[1-9][0-9]{0,2}([.,][0-9]{3})+") & (decimal is None)
    if is_grouped.all() and cells.str.endswith("000").all():
        raise DataError(
            f"The mark in “{cells.iloc[0]}” in “{name}” could part decimals or thousands. Choose the "
            "decimal mark."
        )
    values = numbers.parse(
        cells.where(~is_grouped, cells.str.replace("[.,]", "", regex=True)), decimal or "."
    )
    is_missing = np.asarray(cells.isin(MISSING))
    if len(faulty := cells[~is_missing & ~((values >= 0) & (values == values.round()))]):
        raise DataError(
            f"Line {faulty.index[0]} has “{faulty.iloc[0][:40]}” in “{name}”. Counts are whole numbers, 0 "
            "or more."
        )
    reasons[values == 0], reasons[is_missing] = f"“{name}” is 0", f"“{name}” is missing"
    return values


def _is_text(table: Table, column: int) -> bool:
    if column in table.numeric:
        return False
    distinct = table.cells[column].drop_duplicates()
    return bool(2 * numbers.are_numbers(distinct).sum() < (~distinct.isin(MISSING)).sum())


def _indicators(table: Table, column: int, kept: Mask, notes: list[str]) -> dict[str, Floats]:
    """A 0/1 column for each level but the first, which the intercept stands for."""
    name, cells = table.names[column], table.cells[column][kept]
    name_of, merges = class_names(cells) if cells.nunique() <= 20 * MAX_CLASSES else ({}, [])
    levels = in_class_order(list(set(name_of.values())))
    if not 2 <= len(levels) <= MAX_CLASSES:
        raise DataError(
            f"“{name}” holds no numbers (line {cells.index[0]} has “{cells.iloc[0][:40]}”), and not 2 to "
            f"{MAX_CLASSES} different words either. Choose another feature."
        )
    notes += [*merges, f"“{name}” is text, so it became 0/1 columns that compare with “{levels[0]}”."]
    named = cells.map(name_of).to_numpy(dtype=object)
    return {f"{name}={level}": (named == level).astype(np.float64) for level in levels[1:]}


def _on_rare(data: Dataset) -> list[str]:
    """Totals, means and gap marks all show up as rare classes, in any language."""
    counts = class_totals(data)
    rare = [
        name for name, n in zip(data.classes, counts, strict=True) if n <= 2 and counts.max() >= max(3, 2 * n)
    ]
    advice = "If that is a total, a mean or a gap mark, leave it out."
    return [f"Only one or two rows have the class {quoted(rare, 20)}. {advice}"] if rare else []


def _check_columns(table: Table, features: Sequence[int], label: int, left_out: int) -> None:
    if len(table.cells) == 1:
        raise DataError("There is only one row, so only one class. Give rows of at least two classes.")
    classes = count_classes(table, label)
    if classes - left_out > MAX_CLASSES or is_continuous(table, label):
        kind = "a continuous column, with" if label in table.numeric else "a column with"
        raise DataError(
            f"The label “{table.names[label]}” is {kind} {classes:,} different values. Choose a column that "
            f"names at most {MAX_CLASSES} classes."
        )
    if set(features) & {label, *label_columns(table, label)}:
        raise DataError(f"“{table.names[label]}” cannot be both the label and a feature. Choose another.")
    if not features:
        raise DataError(
            "There is no feature: no numeric column besides the label is in use. Choose or add one."
        )


def _values(table: Table, column: int, decimal: Decimal | None, notes: list[str]) -> Floats:
    cells = table.cells[column]
    doubtful = cells[numbers.two_readings(cells)]
    if decimal or doubtful.empty:
        return numbers.parse(cells, decimal or ".")
    marks = numbers.decimal_marks(cells) or set().union(
        *(numbers.decimal_marks(table.cells[other]) for other in table.numeric)
    )
    # With no comma anywhere, 1.234 means what it says.
    if marks <= {"."} and (marks or not doubtful.str.contains(",").any()):
        separator = "" if marks else table.origin.get("separator", "")
        # Decimal commas go with semicolons, and beside 901 a 1.026 is then hardly about one.
        has_hundreds = cells.str.fullmatch("[1-9][0-9][0-9]").any()
        if not (separator == ";" and has_hundreds):
            if separator:
                notes.append(
                    f"The point in “{doubtful.iloc[0]}” was read as a decimal mark, not as thousands."
                )
            return numbers.parse(cells, ".")
    if marks == {","} and not doubtful.str.contains(".", regex=False).any():
        return numbers.parse(cells, ",")
    cell = doubtful.iloc[0]
    raise DataError(
        f"“{cell}” in “{table.names[column]}” (line {doubtful.index[0]}) is ambiguous: its "
        f"{'comma' if ',' in cell else 'point'} could mark decimals or thousands. Choose the decimal mark."
    )

"""Chosen columns of a table as a Dataset, with an account of every row left out."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlr_core.arrays import Floats, Mask
from mlr_core.data.dataset import LARGEST_VALUE, DataError, Dataset, class_totals, in_class_order, with_notes
from mlr_core.data.limits import MAX_CLASSES
from mlr_core.data.outliers import wild_notes
from mlr_core.data.reading import numbers
from mlr_core.data.reading.guessing import class_names, count_classes, is_continuous, label_columns
from mlr_core.data.reading.numbers import MISSING, Decimal
from mlr_core.data.reading.table import Table
from mlr_core.data.wording import count_rows, describe_lines, quoted

_IN_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}([.,][0-9]{3})+")


class Selection(NamedTuple):
    """`dropped` gives the reason for each dropped row, by line number.

    `usable` has the complete rows of each class, whether or not it is left out.
    """

    data: Dataset
    dropped: dict[int, str]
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
    label_cells = table.cells.column(label)
    name_of, notes = class_names(label_cells, merge_spellings)
    if len(set(name_of.values()) - set(left_out)) > MAX_CLASSES:
        raise DataError(f"Unmerged, the spellings make more than {MAX_CLASSES} classes. Merge them.")
    labels = np.array(list(map(name_of.get, label_cells)), dtype=object)
    reasons = np.full(len(labels), "", dtype=object)
    reasons[_are_missing(label_cells)] = f"“{table.names[label]}” is missing"
    values = {}
    for column in features:
        cells = table.cells.column(column)
        if column in table.numeric or not _is_text(cells):
            values[column] = _values(table, column, cells, decimal, notes)
            reasons[~np.isfinite(values[column])] = f"“{table.names[column]}” is not a finite number"
        reasons[_are_missing(cells)] = f"“{table.names[column]}” is missing"
    each = None if counts is None else _counts(table, counts, [*features, label], decimal, reasons)
    complete = Counter(labels[reasons == ""])
    usable = {name: complete[name] for name in in_class_order(list(set(name_of.values())))}
    for name in left_out:
        reasons[labels == name] = "the class is left out"
    kept = reasons == ""
    if not kept.any():
        raise DataError(f"No row is complete: on line {table.lines[0]}, {reasons[0]}. Choose other columns.")
    dropped = {line: reason for line, reason in zip(table.lines, reasons, strict=True) if reason}
    lines = list(compress(table.lines, kept))
    parts = [
        {table.names[c]: values[c][kept]} if c in values else _indicators(table, c, kept, notes)
        for c in features
    ]
    names = [name for part in parts for name in part]
    X = np.column_stack([x for part in parts for x in part.values()])
    if huge := [lines[row] for row in np.flatnonzero((np.abs(X) > LARGEST_VALUE).any(axis=1))]:
        raise DataError(f"Line {huge[0]} holds a number beyond ±{LARGEST_VALUE:g}. Rescale that column.")
    data = Dataset(X, labels[kept], names, counts=None if each is None else each[kept])
    if counts is not None:
        notes.append(f"Each row counts “{table.names[counts]}” times: {class_totals(data).sum():,} in all.")
    wild = wild_notes(data.X, names, "Line", lines)
    data = with_notes(data, [*_on_dropped(dropped), *notes, *_on_rare(data), *wild], table.names[label])
    return Selection(data, dropped, usable)


def _are_missing(cells: list[str]) -> Mask:
    return np.fromiter(map(MISSING.__contains__, cells), bool, len(cells))


def _on_dropped(dropped: dict[int, str]) -> list[str]:
    lines_of = defaultdict(list)
    for line, reason in dropped.items():
        lines_of[reason].append(line)
    return [
        f"Dropped {count_rows(len(lines))} where {reason}: {describe_lines(lines)}."
        for reason, lines in sorted(lines_of.items())
    ]


def _counts(
    table: Table, column: int, taken: list[int], decimal: Decimal | None, reasons: NDArray[np.object_]
) -> Floats:
    """Rows that count for nothing get their reason."""
    name, cells = table.names[column], table.cells.column(column)
    if column in taken:
        raise DataError(f"“{name}” cannot be both the counts and a feature or the label. Choose another.")
    # Counts have no decimals, so a mark before three digits parts thousands.
    is_grouped = [decimal is None and bool(_IN_THOUSANDS.fullmatch(cell)) for cell in cells]
    if all(is_grouped) and all(cell.endswith("000") for cell in cells):
        raise DataError(
            f"The mark in “{cells[0]}” in “{name}” could part decimals or thousands. Choose the decimal mark."
        )
    values = numbers.parse(cells, decimal or ".")
    values[is_grouped] = [float(re.sub("[.,]", "", cell)) for cell in compress(cells, is_grouped)]
    is_missing = _are_missing(cells)
    if len(faulty := np.flatnonzero(~is_missing & ~((values >= 0) & (values == values.round())))):
        line, cell = table.lines[faulty[0]], cells[faulty[0]]
        raise DataError(f"Line {line} has “{cell[:40]}” in “{name}”. Counts are whole numbers, 0 or more.")
    reasons[values == 0], reasons[is_missing] = f"“{name}” is 0", f"“{name}” is missing"
    return values


def _is_text(cells: list[str]) -> bool:
    distinct = set(cells) - MISSING
    return 2 * sum(map(numbers.is_number, distinct)) < len(distinct)


def _indicators(table: Table, column: int, kept: Mask, notes: list[str]) -> dict[str, Floats]:
    """A 0/1 column for each level but the first, which the intercept stands for."""
    name, cells = table.names[column], list(compress(table.cells.column(column), kept))
    name_of, merges = class_names(cells) if len(set(cells)) <= 20 * MAX_CLASSES else ({}, [])
    levels = in_class_order(list(set(name_of.values())))
    if not 2 <= len(levels) <= MAX_CLASSES:
        line = table.lines[kept.argmax()]
        raise DataError(
            f"“{name}” holds no numbers (line {line} has “{cells[0][:40]}”), and not 2 to "
            f"{MAX_CLASSES} different words either. Choose another feature."
        )
    notes += [*merges, f"“{name}” is text, so it became 0/1 columns that compare with “{levels[0]}”."]
    named = np.array(list(map(name_of.get, cells)), dtype=object)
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


def _values(table: Table, column: int, cells: list[str], decimal: Decimal | None, notes: list[str]) -> Floats:
    doubtful = numbers.with_two_readings(cells)
    if decimal or not doubtful:
        return numbers.parse(cells, decimal or ".")
    marks = numbers.decimal_marks(cells) or set().union(
        *(numbers.decimal_marks(table.cells.column(other)) for other in table.numeric)
    )
    # With no comma anywhere, 1.234 means what it says.
    if marks <= {"."} and (marks or not any("," in cell for cell in doubtful)):
        separator = "" if marks else table.cells.separator
        # Decimal commas go with semicolons, and beside 901 a 1.026 is then hardly about one.
        if separator != ";" or not any(map(re.compile("[1-9][0-9][0-9]").fullmatch, cells)):
            if separator:
                notes.append(f"The point in “{doubtful[0]}” was read as a decimal mark, not as thousands.")
            return numbers.parse(cells, ".")
    if marks == {","} and not any("." in cell for cell in doubtful):
        return numbers.parse(cells, ",")
    cell = doubtful[0]
    raise DataError(
        f"“{cell}” in “{table.names[column]}” (line {table.lines[cells.index(cell)]}) is ambiguous: its "
        f"{'comma' if ',' in cell else 'point'} could mark decimals or thousands. Choose the decimal mark."
    )

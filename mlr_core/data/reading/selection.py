"""Chosen columns of a table as a Dataset, with an account of every row left out."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlr_core.arrays import Floats, Ints, Mask
from mlr_core.data.dataset import (
    LARGEST_VALUE,
    DataError,
    Dataset,
    class_totals,
    has_weights,
    in_class_order,
    on_declared_order,
    with_class_values,
    with_lines,
    with_notes,
    with_recipe,
)
from mlr_core.data.labels import named
from mlr_core.data.limits import MAX_CLASSES, MAX_CLASSES_READ, MAX_CODED_VALUES, MAX_LEVELS
from mlr_core.data.number_grammar import DecimalMark, is_number
from mlr_core.data.outliers import on_codes, wild_notes
from mlr_core.data.reading import guessing
from mlr_core.data.reading.cells import are_missing, counts_in, decimal_mark, decimal_mark_of_counts
from mlr_core.data.reading.numbers import parse
from mlr_core.data.reading.tables.table import TextTable
from mlr_core.data.recipe import Column, Recipe
from mlr_core.data.wording import count_rows, describe_lines, quoted

# For each row, why it is dropped. The text is empty for a row that is kept.
Reasons = NDArray[np.object_]
# The decimal mark of each column of numbers, by its name. It is None where the column does not show one.
Decimals = dict[str, DecimalMark | None]
# Beyond this, a float cannot hold every whole number.
_LARGEST_EXACT_INTEGER = 2**53


class Plan(NamedTuple):
    """What to take from a table, by position. With no `label`, each of the `counts` is a class."""

    features: Sequence[int]
    label: int | None
    counts: Sequence[int] = ()
    categories: Sequence[int] = ()
    references: Mapping[int, str] = {}
    missing: tuple[str, ...] = ()
    missing_in: Mapping[int, tuple[str, ...]] = {}
    classes: Sequence[object] | None = None
    left_out: Sequence[str] = ()
    decimal: DecimalMark | None = None
    merge_spellings: bool = True
    most_values: int = MAX_CODED_VALUES
    encoding: str = ""

    def missing_for(self, column: int) -> tuple[str, ...]:
        return (*self.missing, *self.missing_in.get(column, ()))


class Selection(NamedTuple):
    """`dropped` gives the reason for each dropped row, by line number.

    `usable` has the complete rows of each class, whether or not it is left out.
    """

    data: Dataset
    dropped: dict[int, str]
    usable: dict[str, int]


def select(table: TextTable, plan: Plan) -> Selection:
    """Make the data. The helpers add to `reasons`, `decimals` and `notes` as they read their columns."""
    _check_columns(table, plan)
    reasons: Reasons = np.full(len(table.cells), "", dtype=object)
    notes: list[str] = []
    labels = _labels(table, plan, reasons, notes)
    decimals: Decimals = {}
    values = {column: _numbers(table, plan, column, reasons, decimals, notes) for column in plan.features}
    counts = _counts(table, plan, reasons, decimals)
    usable = _usable(labels, counts, reasons == "")
    is_in_use = ~np.isin(labels, list(plan.left_out)) & (counts > 0)
    reasons[(reasons == "") & ~is_in_use.any(axis=1)] = "the class is left out"
    kept = reasons == ""
    if not kept.any():
        raise DataError(f"No row is complete: on line {table.lines[0]}, {reasons[0]}. Choose other columns.")
    # A row gives a point for each class that it counts.
    rows, count_columns = np.nonzero(is_in_use[kept])
    point_labels = labels[kept][rows, count_columns]
    point_counts = counts[kept][rows, count_columns] if plan.counts else None
    columns, X = _coded(table, plan, values, kept, len(rows), notes)
    recipe = _recipe(table, plan, columns, decimals)
    data = Dataset(X[rows], point_labels, recipe.features, counts=point_counts, classes=plan.classes)
    data = with_lines(data, np.array(table.lines)[kept][rows])
    if plan.label is not None and plan.label not in table.cells.text_columns:
        data = with_class_values(data, _as_values(data.classes))
    if plan.label is not None and plan.classes is None:
        notes += on_declared_order(table.levels.get(plan.label, ()), data.classes)
    dropped = {line: reason for line, reason in zip(table.lines, reasons, strict=True) if reason}
    notes = [*_on_dropped(dropped), *notes, *_on_counts(table, plan, data), *_on_rare(data)]
    label_name = None if plan.label is None else table.names[plan.label]
    return Selection(with_notes(with_recipe(data, recipe), notes, label_name), dropped, usable)


def _recipe(table: TextTable, plan: Plan, columns: list[Column], decimals: Decimals) -> Recipe:
    shown = set(filter(None, decimals.values()))
    # A column of whole numbers is taken to be in the style of the others.
    common = shown.pop() if len(shown) == 1 else None
    # Columns of 0 and 1 that spell out the label count one class each.
    counts = table.one_hot if plan.label == len(table.places) else plan.counts
    is_numbered = table.names == tuple(map(str, range(len(table.names))))
    return Recipe(
        columns=tuple(columns),
        is_named=bool(table.header_lines) and not is_numbered,
        missing=plan.missing,
        missing_in={table.names[column]: codes for column, codes in plan.missing_in.items() if codes},
        count_columns=tuple(table.names[column] for column in counts),
        encoding=plan.encoding,
        separator=table.cells.separator,
        decimals={name: mark for name, own_mark in decimals.items() if (mark := own_mark or common)},
        layout=table.layout,
    )


def _as_values(classes: Sequence[str]) -> Sequence[object]:
    """Classes that are all numbers, or True and False, as pandas would read them."""
    if {name.lower() for name in classes} == {"false", "true"} and len(classes) == 2:
        return [name.lower() == "true" for name in classes]
    values = parse(classes, ".")
    are_distinct_numbers = all(map(is_number, classes)) and len(set(values)) == len(classes)
    if not are_distinct_numbers or np.abs(values).max() > _LARGEST_EXACT_INTEGER:
        return classes
    are_whole = (values % 1 == 0).all()
    numbers: list[object] = values.astype(np.int64).tolist() if are_whole else values.tolist()
    return numbers


def _labels(table: TextTable, plan: Plan, reasons: Reasons, notes: list[str]) -> NDArray[np.object_]:
    """Each row's class, as one column. A table that counts by class gives a column for each class."""
    if plan.label is None:
        return np.tile(np.array([table.names[c] for c in plan.counts], dtype=object), (len(reasons), 1))
    cells = table.cells.column(plan.label)
    gaps = are_missing(cells, plan.missing_for(plan.label))
    name_of, merges = guessing.class_names(list(compress(cells, ~gaps)), plan.merge_spellings)
    if len(set(name_of.values()) - set(plan.left_out)) > MAX_CLASSES_READ:
        raise DataError(f"Unmerged, the spellings make more than {MAX_CLASSES_READ} classes. Merge them.")
    notes += merges
    reasons[gaps] = f"“{table.names[plan.label]}” is missing"
    return np.array([name_of.get(cell, "") for cell in cells], dtype=object)[:, None]


def _numbers(
    table: TextTable, plan: Plan, column: int, reasons: Reasons, decimals: Decimals, notes: list[str]
) -> Floats | None:
    """A feature column's values, or None if it is a category."""
    name = table.names[column]
    cells = table.cells.column(column)
    values = None
    gaps = are_missing(cells, plan.missing_for(column))
    may_be_words = column not in table.numeric or table.distinct[column] <= MAX_CLASSES
    is_declared = column in plan.categories or column in table.levels
    is_category = is_declared or (may_be_words and guessing.is_category(list(compress(cells, ~gaps))))
    if not is_category:
        decimals[name] = decimal_mark(table, column, plan.decimal, notes)
        values = parse(cells, decimals[name] or ".")
        gaps |= np.isin(values, parse(plan.missing_for(column), "."))
        reasons[~np.isfinite(values)] = f"“{name}” is not a finite number"
    reasons[gaps] = f"“{name}” is missing"
    return values


def _counts(table: TextTable, plan: Plan, reasons: Reasons, decimals: Decimals) -> Floats:
    """Each row's counts, or 1 if the table has none. A row whose counts are 0 or missing is dropped."""
    if not plan.counts:
        return np.ones((len(reasons), 1))
    for column in plan.counts:
        decimals[table.names[column]] = decimal_mark_of_counts(table, column, plan.decimal)
    counts = np.column_stack(
        [counts_in(table, column, decimals[table.names[column]]) for column in plan.counts]
    )
    for at, column in enumerate(plan.counts):
        counts[are_missing(table.cells.column(column), plan.missing_in.get(column, ())), at] = np.nan
    names = [table.names[column] for column in plan.counts]
    reasons[counts.sum(axis=1) == 0] = f"“{names[0]}” is 0" if len(names) == 1 else "every count is 0"
    for name, column_counts in zip(names, counts.T, strict=True):
        reasons[np.isnan(column_counts)] = f"“{name}” is missing"
    return counts


def _usable(labels: NDArray[np.object_], counts: Floats, is_complete: Mask) -> dict[str, int]:
    """The number of complete rows in each class."""
    complete = Counter(labels[is_complete[:, None] & (counts > 0)])
    return {name: complete[name] for name in in_class_order(list(set(labels.ravel()) - {""}))}


def _coded(
    table: TextTable, plan: Plan, values: dict[int, Floats | None], kept: Mask, points: int, notes: list[str]
) -> tuple[list[Column], Floats]:
    """The chosen columns, and the features of the rows that are kept."""
    columns: list[Column] = []
    # A column's numbers, or each row's position in a category's levels.
    cells: list[NDArray[Any]] = []
    for position in plan.features:
        numbers = values[position]
        if numbers is None:
            column, positions = _category(table, plan, position, kept, notes)
            columns.append(column)
            cells.append(positions)
        else:
            columns.append(Column(table.names[position]))
            cells.append(numbers[kept])
    _check_size(columns, points, plan.most_values)
    blocks = []
    for column, column_cells in zip(columns, cells, strict=True):
        blocks.append(column.indicators(column_cells) if column.levels else column_cells)
    X = np.column_stack(blocks)
    features = Recipe(tuple(columns)).features
    lines = list(compress(table.lines, kept))
    if not X.size:
        raise DataError(f"“{columns[0].name}” is the same in every row. Choose another feature.")
    is_huge = (np.abs(X) > LARGEST_VALUE).any(axis=1)
    if is_huge.any():
        line = lines[is_huge.argmax()]
        raise DataError(f"Line {line} holds a number beyond ±{LARGEST_VALUE:g}. Rescale that column.")
    codes = [note for name, x in zip(features, X.T, strict=True) for note in on_codes(x, name)]
    notes += codes or wild_notes(X, features, "Line", lines)
    return columns, X


def _check_size(columns: list[Column], points: int, most_values: int) -> None:
    """Refuse too many 0/1 features before making them. They can take a thousand times the file's size."""
    features = sum(len(column.features) for column in columns)
    if features <= len(columns) or points * features <= most_values:
        return
    largest = max(columns, key=lambda column: len(column.levels))
    raise DataError(
        f"Each level of a category becomes a feature, and “{largest.name}” has {len(largest.levels)} levels. "
        f"{points:,} rows × {features:,} features make more than the {most_values:,} values allowed. "
        "Leave that column out, join its rare levels, or keep fewer rows."
    )


def _category(
    table: TextTable, plan: Plan, position: int, kept: Mask, notes: list[str]
) -> tuple[Column, Ints]:
    """A column as a category, and each kept row's position in its levels."""
    name = table.names[position]
    cells = list(compress(table.cells.column(position), kept))
    # Merging spellings is slow, so a column with far too many values gets no levels, and is refused below.
    name_of, merges = guessing.class_names(cells) if len(set(cells)) <= 4 * MAX_LEVELS else ({}, [])
    found = set(name_of.values())
    declared = [name_of[level] for level in table.levels.get(position, ()) if level in name_of]
    levels = list(dict.fromkeys([*declared, *in_class_order(list(found))]))
    most_levels = max(MAX_CLASSES, min(MAX_LEVELS, len(cells) // 2))
    if not 1 <= len(levels) <= most_levels:
        raise DataError(
            f"“{name}” is no column of numbers (line {table.lines[kept.argmax()]} has “{cells[0][:40]}”), "
            "and has too many different values for a category. Choose another feature."
        )
    if position in plan.references:
        wanted = plan.references[position]
        at = named(levels, wanted)
        if at is None:
            raise DataError(f"“{name}” has no level “{wanted}”. Choose one of {quoted(levels, 30)}.")
        levels.insert(0, levels.pop(at))
    column = Column(name, tuple(levels))
    place = {level: at for at, level in enumerate(levels)}
    if len(levels) == 1:
        notes.append(f"“{name}” is “{levels[0]}” in every row, so it gives no feature.")
    else:
        notes += [
            *merges,
            f"“{name}” is a category, so it became 0/1 columns that compare with “{levels[0]}”.",
        ]
    return column, np.array([place[name_of[cell]] for cell in cells])


def _on_dropped(dropped: dict[int, str]) -> list[str]:
    lines_of = defaultdict(list)
    for line, reason in dropped.items():
        lines_of[reason].append(line)
    return [
        f"Dropped {count_rows(len(lines))} where {reason}: {describe_lines(lines)}."
        for reason, lines in sorted(lines_of.items())
    ]


def _on_counts(table: TextTable, plan: Plan, data: Dataset) -> list[str]:
    names = quoted([table.names[column] for column in plan.counts])
    if has_weights(data):
        return [f"{names} has fractions, so it weights each row's loss. The scores count each row once."]
    total = f"{class_totals(data).sum():,} in all"
    if plan.label is None:
        return [f"{names} count one class each: {total}."]
    return [f"Each row counts {names} times: {total}."] if plan.counts else []


def _on_rare(data: Dataset) -> list[str]:
    """A note on classes of one or two rows. Totals, means and gap marks look like that, in any language."""
    counts = class_totals(data)
    rare = [
        name for name, n in zip(data.classes, counts, strict=True) if n <= 2 and counts.max() >= max(3, 2 * n)
    ]
    advice = "If that is a total, a mean or a gap mark, leave it out."
    return [f"Only one or two rows have the class {quoted(rare, 20)}. {advice}"] if rare else []


def _check_columns(table: TextTable, plan: Plan) -> None:
    label = plan.label
    taken = set(plan.features)
    if label is not None:
        taken |= {label, *guessing.label_columns(table, label)}
    if both := taken.intersection(plan.counts):
        name = table.names[min(both)]
        raise DataError(f"“{name}” cannot be both the counts and a feature or the label. Choose another.")
    if label is not None:
        _check_label(table, plan, label)
    if not plan.features:
        raise DataError("There is no feature. Choose at least one column to learn from.")
    if unused := set(plan.categories) - set(plan.features):
        raise DataError(
            f"“{table.names[min(unused)]}” is named as a category, but is not among the features."
        )


def _check_label(table: TextTable, plan: Plan, label: int) -> None:
    if len(table.cells) == 1:
        raise DataError("There is only one row, so only one class. Give rows of at least two classes.")
    classes = guessing.count_classes(table, label)
    # Many classes need several rows each, or they are more likely measurements or names.
    most = max(MAX_CLASSES, min(MAX_CLASSES_READ, len(table.cells) // 3))
    if classes - len(plan.left_out) > most or guessing.is_continuous(table, label):
        kind = "a continuous column, with" if label in table.numeric else "a column with"
        raise DataError(
            f"The label “{table.names[label]}” is {kind} {classes:,} different values. Choose a column that "
            "names a few classes, with several rows for each."
        )
    if set(plan.features) & {label, *guessing.label_columns(table, label)}:
        raise DataError(f"“{table.names[label]}” cannot be both the label and a feature. Choose another.")

"""Which column is the label, and which are the features, each with a note that says so."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from mlr_core.data.dataset import DataError
from mlr_core.data.labels import LABEL_NAMES, merge_spellings
from mlr_core.data.limits import MAX_CLASSES
from mlr_core.data.reading.numbers import MISSING, parse
from mlr_core.data.reading.table import Table
from mlr_core.data.wording import quoted

_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|index|idx|nr|no\.?|#)"
    r"|row([\W_]?(names?|num(ber)?))?|case|obs|unnamed: 0)|.*[a-z]I[dD]"
)
# In order of preference. The first three are taken at their word, so that their faults are reported.
_LABEL_HEADINGS = ("class", "label", "target", "response", "outcome", "y")
_COUNT_NAME = re.compile(r"(?i)freq(uency|uencies)?|counts?|n")
_WITH_UNIT = re.compile(r"[($€£¥]? ?[-+]?[0-9][0-9.,]* ?[^0-9]{0,8}")
_SERIAL_NUMBER = re.compile("[0-9]{1,15}")


def class_names(cells: Sequence[str], merge: bool = True) -> tuple[dict[str, str], list[str]]:
    """Each cell's class, and notes on what was merged."""
    counts = {cell: count for cell, count in Counter(cells).most_common() if cell not in MISSING}
    return merge_spellings(counts, merge)


def count_classes(table: Table, column: int) -> int:
    distinct = table.distinct[column]
    # Merging spellings is slow, and cannot rescue a column with this many values. A number has few spellings.
    if distinct > (4 if column in table.numeric else 20) * MAX_CLASSES:
        return distinct
    return len(set(class_names(table.cells.column(column))[0].values()))


def is_continuous(table: Table, column: int) -> bool:
    """Fractions that seldom repeat are measurements, even in a table too short to have many."""
    return 2 * table.distinct[column] > len(table.cells) and _has_fractions(table, column)


def _has_fractions(table: Table, column: int) -> bool:
    values = parse(table.cells.column(column, 200), ".")
    return column in table.numeric and bool((values[np.isfinite(values)] % 1 != 0).any())


def guess_label(table: Table, features: Sequence[int] = ()) -> tuple[int, str]:
    columns = [column for column in range(len(table.places)) if column not in features]
    counts = {column: count_classes(table, column) for column in columns if not _is_id(table, column)}
    candidates = [c for c, n in counts.items() if 2 <= n <= MAX_CLASSES and not is_continuous(table, c)]
    # Fractions, and numbers that never repeat, are more likely measurements than a text column is.
    likely = [c for c in candidates if counts[c] < len(table.cells) and not _has_fractions(table, c)]
    named = [
        column
        for known in _LABEL_HEADINGS
        for column in reversed(columns)
        if re.fullmatch(rf"(?i){known}(es|s| \([0-9]+\))?", table.names[column])
        and not _is_height(table, column)
    ]
    insisting = [column for column in named if table.names[column].casefold().startswith(_LABEL_HEADINGS[:3])]
    plain = [
        c for c in named if c in likely or (c in insisting and (c in candidates or c not in table.numeric))
    ]
    label = next(iter([c for c in columns if table.roles[c] == "label"] + plain), None)
    if label is None:
        label = _by_looks(table, counts, candidates, likely, insisting)
        if label in table.one_hot:
            label = len(table.places)
    repeating = [
        c for c in likely if 2 * counts[c] <= len(table.cells) and c not in label_columns(table, label)
    ]
    note = f"Guessed the label: “{table.names[label]}”."
    if rivals := [table.names[c] for c in repeating]:
        note += f" It could also be {quoted(rivals)}."
    if measured := [table.names[c] for c in named if c != label and c not in candidates]:
        note += f" {quoted(measured)} has too many different values to be one."
    return label, note


def _is_height(table: Table, column: int) -> bool:
    """A y beside an x is a coordinate, unless it is the last column."""
    names = [name.casefold() for name in table.names[: len(table.places)]]
    return names[column] == "y" and "x" in names and column != len(names) - 1


def _by_looks(
    table: Table, counts: dict[int, int], candidates: list[int], likely: list[int], insisting: list[int]
) -> int:
    words = [column for column in counts if column not in table.numeric and counts[column]]
    if not candidates and not words and not insisting:
        raise DataError(
            f"No column looks like a class label: none has 2 to {MAX_CLASSES} repeating values, and a "
            "continuous column cannot be one. Add a column that names each row's class."
        )
    first, last = min(counts, default=0), max(counts, default=0)

    def merit(column: int) -> tuple[bool, ...]:
        is_last = column == last and column in candidates and counts[column] <= 10
        return (
            counts[column] < len(table.cells),
            any(word in LABEL_NAMES for word in re.split(r"[\W_]", table.names[column].casefold())),
            column in words and (column in (0, last) or (column == first and table.names[0] == "Column 1")),
            is_last,
            column in words and counts[column] > 1,
            column in candidates,
            column in (first, last),
            column != last,
        )

    # If a text column has one value or too many, the error should say so.
    best = max(likely or words or candidates, key=merit, default=None)
    # Beside a measured “target”, whole numbers in the middle of the table are only a feature.
    return insisting[0] if best is None or (insisting and best in table.numeric and best != last) else best


def label_columns(table: Table, label: int) -> tuple[int, ...]:
    return table.one_hot if label == len(table.places) else (label,)


def measurements(table: Table, label: int, counts: int | None = None) -> list[int]:
    """The numeric columns worth plotting. Row numbers and constants only make up a pair."""
    numeric = [column for column in table.numeric if column not in (counts, *label_columns(table, label))]
    useful = [c for c in numeric if not table.roles[c] and not _is_id(table, c) and _varies(table, c)]
    spare = sorted(set(numeric) - set(useful), key=lambda column: (_is_id(table, column), -column))
    return sorted(useful + spare[: max(0, 2 - len(useful))])


def guess_features(table: Table, label: int, most: int | None, counts: int | None) -> tuple[list[int], str]:
    chosen = measurements(table, label, counts)[:most]
    others = [c for c in range(len(table.places)) if c not in (*chosen, counts, *label_columns(table, label))]
    note = f"Guessed the features: {quoted([table.names[c] for c in chosen]) or 'none'}."
    if others:
        note += f" Left out {len(others):,} more: {quoted([table.names[c] for c in others])}."
    for column in (c for c in others if c not in table.numeric and not _is_id(table, c)):
        cells = table.cells.column(column, 200)
        with_unit = list(filter(_WITH_UNIT.fullmatch, cells))
        if 2 * len(with_unit) > len(cells):
            note += f" “{table.names[column]}” has cells such as “{with_unit[0]}”, not plain numbers."
    return chosen, note


def on_counts(table: Table, label: int) -> list[str]:
    return [
        f"“{table.names[column]}” may count how often its row occurs, but each row is used once. "
        "If so, choose it as the counts."
        for column in table.numeric
        if column != label
        and _COUNT_NAME.fullmatch(table.names[column])
        and not _has_fractions(table, column)
    ]


def _varies(table: Table, column: int) -> bool:
    if table.distinct[column] > len(MISSING) + 1:
        return True
    return len(set(table.cells.column(column)) - MISSING) > 1


def _is_id(table: Table, column: int) -> bool:
    if table.header_lines and _ID_NAME.fullmatch(table.names[column]):
        return True
    cells = table.cells.column(0) if column == 0 else []
    if len(cells) < 4 or not all(map(_SERIAL_NUMBER.fullmatch, cells)):
        return False
    steps = np.diff(np.array(cells, dtype=np.int64))
    unnamed = table.header_lines and table.names[0] == "Column 1" and table.distinct[0] == len(cells)
    return bool(unnamed or (steps == 1).all())

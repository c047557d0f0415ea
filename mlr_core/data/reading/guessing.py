"""Which column is the label, and which are the features, each with a note that says so."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from mlr_core.data.dataset import DataError
from mlr_core.data.labels import merge_spellings
from mlr_core.data.limits import MAX_CLASSES, MAX_CLASSES_READ
from mlr_core.data.reading.numbers import MISSING, is_number, parse
from mlr_core.data.reading.table import Table
from mlr_core.data.wording import quoted

_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|index|idx|nr|no\.?|#)"
    r"|row([\W_]?(names?|num(ber)?))?|case|obs|unnamed: 0)|.*[a-z]I[dD]"
)
# In order of preference. The first three are taken at their word, so that their faults are reported.
_LABEL_HEADINGS = ("class", "label", "target", "response", "outcome", "y")
# In a heading, the first words mark a label. The others are as often a feature's.
_LABEL_WORDS = frozenset({"class", "label", "target", "species", "variety", "outcome", "quality", "survived"})
_KIND_WORDS = frozenset({"type", "category", "group"})
_FEW = 10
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


def guess_label(table: Table, features: Sequence[int] = ()) -> tuple[int, str, list[int]]:
    """The label, the note, and the columns that are about as likely."""
    columns = [column for column in range(len(table.places)) if column not in features]
    counts = {column: count_classes(table, column) for column in columns if not _is_id(table, column)}
    candidates = [c for c, n in counts.items() if _could_be_label(table, c, n)]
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
    is_named = label is not None
    if label is None:
        _refuse_counts_by_class(table)
        label = _by_looks(table, counts, candidates, likely, insisting)
        is_named = _is_called(table, label, _LABEL_WORDS)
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
    ends = (min(counts, default=0), max(counts, default=0))
    return (
        label,
        note,
        [] if is_named else [c for c in repeating if c in ends and not _is_copy(table, c, label)],
    )


def _could_be_label(table: Table, column: int, classes: int) -> bool:
    if classes <= MAX_CLASSES:
        return classes >= 2 and not is_continuous(table, column)
    is_at_an_end = column in (0, len(table.places) - 1)
    return (
        is_at_an_end
        and column not in table.numeric
        and classes <= min(MAX_CLASSES_READ, len(table.cells) / 3)
    )


def _is_called(table: Table, column: int, words: frozenset[str]) -> bool:
    return not words.isdisjoint(re.split(r"[\W_]", table.names[column].casefold()))


def _refuse_counts_by_class(table: Table) -> None:
    """A row for each setting of an experiment, and then two columns or more of varied whole numbers."""

    def is_count(column: int) -> bool:
        is_varied = table.distinct[column] >= max(5, len(table.cells) / 3)
        return is_varied and all(map(str.isdecimal, table.cells.column(column)))

    for first in range(1, min(len(table.places) - 1, 4)):
        counted = range(first, len(table.places))
        is_a_design = math.prod(table.distinct[:first]) == len(table.cells) and not _is_id(table, 0)
        if is_a_design and all(map(is_count, counted)):
            raise DataError(
                f"No column names each row's class. If {quoted([table.names[c] for c in counted])} count one "
                "class each, choose them all as the counts. Otherwise choose the label."
            )


def _is_copy(table: Table, column: int, label: int) -> bool:
    """It says the same as the label, in other words."""
    if not 2 <= table.distinct[column] == table.distinct[label] <= len(table.cells) / 4:
        return False
    pairs = set(zip(table.cells.column(column), table.cells.column(label), strict=True))
    return len(pairs) == table.distinct[label]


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
        is_last = column == last and column in candidates and counts[column] <= _FEW
        is_at_an_end = column in (0, last) or (column == first and table.names[0] == "Column 1")
        return (
            counts[column] < len(table.cells),
            _is_called(table, column, _LABEL_WORDS),
            column in words and is_last,
            _is_called(table, column, _KIND_WORDS),
            column in words and is_at_an_end and counts[column] <= MAX_CLASSES,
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


def measurements(table: Table, label: int | None, counts: Sequence[int] = ()) -> list[int]:
    """The numeric columns worth plotting. Row numbers and constants only make up a pair."""
    numeric = [column for column in free_columns(table, label, counts) if column in table.numeric]
    numeric = [column for column in numeric if label is None or not _is_copy(table, column, label)]
    useful = [c for c in numeric if not table.roles[c] and not _is_id(table, c) and _varies(table, c)]
    spare = sorted(set(numeric) - set(useful), key=lambda column: (_is_id(table, column), -column))
    return sorted(useful + spare[: max(0, 2 - len(useful))])


def free_columns(table: Table, label: int | None, counts: Sequence[int]) -> list[int]:
    taken = [*counts, *(() if label is None else label_columns(table, label))]
    return [column for column in range(len(table.places)) if column not in taken]


def is_category(cells: Sequence[str]) -> bool:
    """Mostly words, or a few codes with a word among them that comes back, such as “3+”."""
    uses = Counter(cells)
    words = [cell for cell in uses if not is_number(cell)]
    is_common = any(uses[word] >= 3 and re.search(r"\w", word) for word in words)
    return 2 * len(words) > len(uses) or (len(uses) <= _FEW and is_common)


def guess_features(
    table: Table, label: int | None, most: int | None, counts: Sequence[int], categories: Sequence[int]
) -> tuple[list[int], str]:
    """The `categories` that someone has named are wanted, however many they are."""
    free = free_columns(table, label, counts)
    copies = [column for column in free if label is not None and _is_copy(table, column, label)]
    words = [
        c
        for c in free
        if c not in copies and 2 <= table.distinct[c] <= min(MAX_CLASSES, len(table.cells) / 2)
    ]
    chosen = sorted({*(measurements(table, label, counts) or words)[:most], *categories})
    others = [column for column in free if column not in chosen]
    note = f"Guessed the features: {quoted([table.names[c] for c in chosen]) or 'none'}."
    if others:
        note += f" Left out {len(others):,} more: {quoted([table.names[c] for c in others])}."
    if copies:
        note += f" {quoted([table.names[c] for c in copies])} is the label in other words."
    for column in (c for c in others if c not in table.numeric and not _is_id(table, c)):
        cells = table.cells.column(column, 200)
        with_unit = list(filter(_WITH_UNIT.fullmatch, cells))
        if 2 * len(with_unit) > len(cells):
            note += f" “{table.names[column]}” has cells such as “{with_unit[0]}”, not plain numbers."
    return chosen, note


def on_counts(table: Table, label: int | None) -> list[str]:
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

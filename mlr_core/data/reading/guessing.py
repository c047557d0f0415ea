"""Which column is the label, and which are the features. Where the label is not plain, a person is asked."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from mlr_core.data.dataset import DataError
from mlr_core.data.labels import merge_spellings
from mlr_core.data.limits import MAX_CLASSES, MAX_CLASSES_READ
from mlr_core.data.number_grammar import is_number
from mlr_core.data.reading.numbers import MISSING, gap_marks, has_unit, parse
from mlr_core.data.reading.tables.table import TextTable
from mlr_core.data.recipe import numbered_column
from mlr_core.data.wording import quoted

_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|index|idx|nr|no\.?|#)"
    r"|row([\W_]?(names?|num(ber)?))?|case|obs|unnamed: [0-9.]+)|.*[a-z]I[dD]"
)
# The whole heading must be such a name. “Air quality” and “social class” are as often a feature's.
_LABEL_NAME = re.compile(
    r"(?i)((class|label|target|response|outcome|species|variety|quality|survived)(e?s)?[ _]?(name)?){1,2}|y"
)
_COUNT_NAME = re.compile(r"(?i)freq(uency|uencies)?|counts?|n")
_SERIAL_NUMBER = re.compile("[0-9]{1,15}")
# A column with up to this many different values may hold codes.
_FEW = 10
# What kind of numbers a column holds is judged from this many of its first cells.
_SAMPLE_ROWS = 200


class LabelGuess(NamedTuple):
    label: int
    # The columns among which a person must choose, the likeliest first. It is empty where the label is plain.
    candidates: list[int]
    note: str


def class_names(cells: Sequence[str], merge: bool = True) -> tuple[dict[str, str], list[str]]:
    """Each cell's class, and notes on what was merged."""
    uses = Counter(cells)
    gaps = gap_marks(uses)
    counts = {cell: count for cell, count in uses.most_common() if cell not in gaps}
    return merge_spellings(counts, merge)


def count_classes(table: TextTable, column: int) -> int:
    distinct = table.distinct[column]
    # Merging spellings is slow, and cannot rescue a column with this many values. A number has few spellings.
    most_spellings = 4 if column in table.numeric else 20
    if distinct > most_spellings * MAX_CLASSES:
        return distinct
    name_of, _ = class_names(table.cells.column(column))
    return len(set(name_of.values()))


def is_continuous(table: TextTable, column: int) -> bool:
    """Fractions that seldom repeat are measurements, even in a table too short to have many."""
    return 2 * table.distinct[column] > len(table.cells) and _has_fractions(table, column)


def _has_fractions(table: TextTable, column: int) -> bool:
    values = parse(table.cells.column(column, _SAMPLE_ROWS), ".")
    return column in table.numeric and bool((values[np.isfinite(values)] % 1 != 0).any())


def guess_label(table: TextTable, taken: Sequence[int] = ()) -> LabelGuess:
    """The one column that is named as a label, or else the one that can be a label."""
    free = [column for column in range(len(table.places)) if column not in taken]
    called = [column for column in free if _is_called_label(table, column)]
    measured = [column for column in called if column in table.numeric and not _has_classes(table, column)]
    declared = [column for column in called if table.roles[column] == "label"]
    named = declared or [column for column in called if column not in measured]
    if table.one_hot and set(table.one_hot) <= set(free):
        # The label that these columns spell out stands after the table's own columns.
        free = [*(column for column in free if column not in table.one_hot), len(table.places)]
    candidates = sorted(named or _possible_labels(table, free), key=partial(_preference, table), reverse=True)
    too_many = ""
    if measured:
        too_many = f" {quoted([table.names[column] for column in measured])} has too many different values."
    if not candidates:
        raise DataError(
            f"No column looks like a class label: none has 2 to {MAX_CLASSES} repeating values, and a "
            f"continuous column cannot be one.{too_many} Add a column that names each row's class."
        )
    label = candidates[0]
    # Beside a measured “target”, a column of codes is more likely a feature.
    may_be_a_feature = bool(measured) and not named and label in table.numeric
    is_plain = len(candidates) == 1 and not may_be_a_feature
    return LabelGuess(
        label, [] if is_plain else candidates, f"Guessed the label: “{table.names[label]}”.{too_many}"
    )


def _is_called_label(table: TextTable, column: int) -> bool:
    if table.roles[column] == "label":
        return True
    name = table.names[column].casefold()
    # A y beside an x is a coordinate, unless it is the last column.
    if name == "y" and column != len(table.places) - 1:
        return "x" not in map(str.casefold, table.names)
    return bool(_LABEL_NAME.fullmatch(name))


def _has_classes(table: TextTable, column: int) -> bool:
    classes = count_classes(table, column)
    is_few = classes <= MAX_CLASSES or classes <= min(MAX_CLASSES_READ, len(table.cells) / 3)
    return is_few and not is_continuous(table, column)


def _possible_labels(table: TextTable, columns: list[int]) -> list[int]:
    """The columns of words or whole numbers that repeat.

    In a table too short for repeats, they are the columns of a few words, or else of a few numbers.
    """
    counts = {
        column: count_classes(table, column)
        for column in columns
        if not _is_id(table, column) and not _has_fractions(table, column)
    }
    words = [column for column in counts if column not in table.numeric and counts[column]]
    rows = len(table.cells)

    def most_classes(column: int) -> float:
        if column in words:
            return min(MAX_CLASSES_READ, rows / 2)
        # Many different numbers in the middle of a table are a measurement, such as an age.
        is_first_or_last = column in (0, len(table.places) - 1)
        return min(MAX_CLASSES if is_first_or_last else _FEW, rows / 3)

    repeating = [column for column, classes in counts.items() if 2 <= classes <= most_classes(column)]
    few = [column for column, classes in counts.items() if 2 <= classes <= MAX_CLASSES]
    few_words = [column for column in few if column in words]
    if few_words and not set(repeating) & set(words):
        return sorted({*repeating, *few_words})
    # Words that make no label are taken all the same, so that the error says what is wrong with them.
    return repeating or words[-1:] or few


def _preference(table: TextTable, column: int) -> tuple[bool, ...]:
    """The sort key by which candidates for the label are offered. Earlier entries count for more."""
    cells = table.cells.column(column)
    is_filled = 2 * sum(cell in MISSING for cell in cells) < len(cells)
    is_last = column >= len(table.places) - 1
    has_words = column not in table.numeric and not _is_true_or_false(table, column)
    return is_filled, has_words, count_classes(table, column) <= _FEW, is_last, column == 0


def _is_copy(table: TextTable, column: int, label: int) -> bool:
    """Whether the column says the same as the label, in other words."""
    if not 2 <= table.distinct[column] == table.distinct[label] <= len(table.cells) / 4:
        return False
    pairs = set(zip(table.cells.column(column), table.cells.column(label), strict=True))
    return len(pairs) == table.distinct[label]


def label_columns(table: TextTable, label: int) -> tuple[int, ...]:
    """The file's columns that hold the label: several if it is one-hot, and otherwise one."""
    return table.one_hot if label == len(table.places) else (label,)


def measurements(table: TextTable, label: int | None, counts: Sequence[int] = ()) -> list[int]:
    """The columns of numbers, or of True and False, that are not ids, constants or copies of the label."""
    return [
        column
        for column in free_columns(table, label, counts)
        if (column in table.numeric or _is_true_or_false(table, column))
        and not table.roles[column]
        and not _is_id(table, column)
        and _varies(table, column)
        and (label is None or not _is_copy(table, column, label))
    ]


def _is_true_or_false(table: TextTable, column: int) -> bool:
    if table.distinct[column] > _FEW:
        return False
    return {cell.lower() for cell in set(table.cells.column(column)) - MISSING} == {"false", "true"}


def free_columns(table: TextTable, label: int | None, counts: Sequence[int]) -> list[int]:
    """The columns that hold neither the label nor counts."""
    taken = list(counts)
    if label is not None:
        taken += label_columns(table, label)
    return [column for column in range(len(table.places)) if column not in taken]


def is_category(cells: Sequence[str]) -> bool:
    """Whether the cells are mostly words, or a few codes among which a word such as “3+” comes back."""
    uses = Counter(cells)
    words = [cell for cell in uses if not is_number(cell)]
    is_common = any(uses[word] >= 3 and re.search(r"\w", word) for word in words)
    return 2 * len(words) > len(uses) or (len(uses) <= _FEW and is_common)


def guess_features(
    table: TextTable, label: int | None, most: int | None, counts: Sequence[int], categories: Sequence[int]
) -> tuple[list[int], str]:
    """The first `most` measurements and all the named `categories`, with a note on the guess."""
    free = free_columns(table, label, counts)
    copies = [column for column in free if label is not None and _is_copy(table, column, label)]
    words = [
        column
        for column in free
        if column not in copies
        and not _is_id(table, column)
        and 2 <= table.distinct[column] <= min(MAX_CLASSES, len(table.cells) / 2)
    ]
    candidates = measurements(table, label, counts) or words
    chosen = sorted({*candidates[:most], *categories})
    others = [column for column in free if column not in chosen]
    remarks = []
    if others:
        remarks.append(f"Left out {len(others):,} more: {quoted([table.names[c] for c in others])}.")
    if copies:
        remarks.append(f"{quoted([table.names[c] for c in copies])} is the label in other words.")
    for column in others:
        if column in table.numeric or _is_id(table, column):
            continue
        cells = table.cells.column(column, _SAMPLE_ROWS)
        with_unit = list(filter(has_unit, cells))
        if 2 * len(with_unit) > len(cells):
            remarks.append(f"“{table.names[column]}” has cells such as “{with_unit[0]}”, not plain numbers.")
    if not chosen:
        why = "There is no feature. Row numbers, ids and constants are taken only if you choose them."
        raise DataError(" ".join([why, *remarks[1:], "Give numbers without units, % or currency signs."]))
    return chosen, " ".join([f"Guessed the features: {quoted([table.names[c] for c in chosen])}.", *remarks])


def on_counts(table: TextTable, label: int | None) -> list[str]:
    """A note on each column that is named as counts are, but was not chosen as the counts."""
    return [
        f"“{table.names[column]}” may count how often its row occurs, but each row is used once. "
        "If so, choose it as the counts."
        for column in table.numeric
        if column != label
        and _COUNT_NAME.fullmatch(table.names[column])
        and not _has_fractions(table, column)
    ]


def _varies(table: TextTable, column: int) -> bool:
    if table.distinct[column] > len(MISSING) + 1:
        return True
    return len(set(table.cells.column(column)) - MISSING) > 1


def _is_id(table: TextTable, column: int) -> bool:
    """Whether the column is named as an id, or its whole numbers only number the rows."""
    if table.header_lines and _ID_NAME.fullmatch(table.names[column]):
        return not _has_fractions(table, column)
    rows = len(table.cells)
    least_rows = 4 if column == 0 else _FEW
    if table.distinct[column] < rows or rows < least_rows:
        return False
    cells = table.cells.column(column)
    if not all(map(_SERIAL_NUMBER.fullmatch, cells)):
        return False
    numbers = np.array(cells, dtype=np.int64)
    has_no_heading = bool(table.header_lines) and table.names[column] == numbered_column(0)
    if len(table.places) == 2 and not has_no_heading:
        # Beside the label this is the only column, so it is a feature, such as 1 to 10 hours of study.
        return False
    # Row numbers keep their order when some rows are removed, and leave no gap when the rows are sorted.
    rises_from_the_start = (
        column == 0 and rows >= 2 * _FEW and numbers[-1] < 2 * rows and (np.diff(numbers) > 0).all()
    )
    leaves_no_gap = np.ptp(numbers) == rows - 1
    return bool(has_no_heading or rises_from_the_start or leaves_no_gap)

"""Which column is the label, and which two are the features."""

import re
from collections.abc import Sequence

import numpy as np

from mlr_core.data.dataset import DataError
from mlr_core.data.limits import MAX_CLASSES
from mlr_core.data.reading.labels import spellings
from mlr_core.data.reading.numbers import MISSING, parse
from mlr_core.data.reading.table import LABEL_NAMES, Table

_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|index|idx|nr|no\.?|#)|row(names?)?|case|obs|unnamed: 0)|.*[a-z]I[dD]"
)


def count_classes(table: Table, column: int) -> int:
    cells = table.cells[column]
    distinct = cells.nunique()
    # Merging spellings is slow, and cannot rescue a column with this many values.
    return distinct if distinct > 20 * MAX_CLASSES else len(spellings(cells))


def is_continuous(table: Table, column: int) -> bool:
    """Fractions that seldom repeat are measurements, even in a table too short to have many."""
    return 2 * table.cells[column].nunique() > len(table.cells) and _has_fractions(table, column)


def _has_fractions(table: Table, column: int) -> bool:
    values = parse(table.cells[column].head(200), ".")
    return column in table.numeric and bool((values[np.isfinite(values)] % 1 != 0).any())


def guess_label(table: Table, features: Sequence[int] = ()) -> int:
    columns = [column for column in range(len(table.names)) if column not in features]
    # A column that says it is the label is taken at its word, so that its faults are reported.
    for known in LABEL_NAMES[:3]:
        heading = re.compile(rf"(?i){known}(es|s| \([0-9]+\))?")
        if named := [column for column in columns if heading.fullmatch(table.names[column])]:
            return named[-1]
    counts = {column: count_classes(table, column) for column in columns if not _is_id(table, column)}
    candidates = [
        c for c, count in counts.items() if 2 <= count <= MAX_CLASSES and not is_continuous(table, c)
    ]
    words = [column for column in counts if column not in table.numeric and counts[column]]
    if not candidates and not words:
        raise DataError(
            f"No column looks like a class label: none has 2 to {MAX_CLASSES} repeating values, and a "
            "continuous column cannot be one. Add a column that names each row's class."
        )
    first, last = min(counts), max(counts)

    def merit(column: int) -> tuple[bool, ...]:
        name = table.names[column].casefold()
        return (
            counts[column] < len(table.cells),
            any(word in LABEL_NAMES for word in re.split(r"[\W_]", name)),
            column in words and (counts[column] > 1 or column in (first, last)),
            column in candidates,
            column == last and counts[column] <= 10,
            column in (first, last),
            column != last,
        )

    # Fractions, and numbers that never repeat, are more likely measurements than a text column is. If
    # that column has one value or too many, the error should say so.
    likely = [c for c in candidates if counts[c] < len(table.cells) and not _has_fractions(table, c)]
    return max(likely or words or candidates, key=merit)


def measurements(table: Table, label: int) -> list[int]:
    """The numeric columns worth plotting. Row numbers and constants only make up a pair."""
    numeric = [column for column in table.numeric if column != label]
    useful = [c for c in numeric if not _is_id(table, c) and _varies(table, c)]
    spare = sorted(set(numeric) - set(useful), key=lambda column: (_is_id(table, column), -column))
    return sorted(useful + spare[: max(0, 2 - len(useful))])


def _varies(table: Table, column: int) -> bool:
    cells = table.cells[column]
    return cells[~cells.isin(MISSING)].nunique() > 1


def _is_id(table: Table, column: int) -> bool:
    if table.has_header and _ID_NAME.fullmatch(table.names[column]):
        return True
    cells = table.cells[column]
    if column or len(cells) < 4 or not cells.str.fullmatch("[0-9]{1,15}").all():
        return False
    steps = np.diff(cells.to_numpy(dtype=np.int64))
    unnamed = table.has_header and table.names[0] == "Column 1" and cells.is_unique
    return bool(unnamed or (steps == 1).all())

"""The tables under a lesson file's [data]: commas, a header, numbers, and the class last."""

import csv
import io
import re
from collections import Counter

from mlr_core.data.dataset import DataError, Dataset, labels_of, with_notes
from mlr_core.data.labels import LABEL_NAMES, merge_spellings
from mlr_core.data.limits import MAX_CLASSES, SPARE_ROWS, check_shape
from mlr_core.data.typed import is_number
from mlr_core.lab.computing.budgets import MAX_VALUES


def write(data: Dataset) -> str:
    # Quoted, so that a name keeps its spaces and its case.
    writer = csv.writer(text := io.StringIO(), lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    counts = {} if data.counts is None else {"count": data.counts.tolist()}
    writer.writerow([*data.feature_names, "class", *counts])
    writer.writerows(zip(*data.X.T.tolist(), labels_of(data), *counts.values(), strict=True))
    return text.getvalue()


def read(text: str) -> Dataset:
    """As `write` has it, or as people type it. Files as people save them go through the app's reader."""
    check_shape(len(re.findall(r"\n(?!\n)", text)) - SPARE_ROWS, 0)
    rows = _rows(text)
    if len(rows) < 2:
        raise DataError("it has fewer than two rows")
    check_shape(len(rows) - 1, len(rows[0]))
    if len(rows) * (len(rows[0]) - 1) > MAX_VALUES:
        raise DataError(f"it has over {MAX_VALUES:,} values")
    first = rows[0]
    notes = []
    is_numeric = all(map(is_number, first[:-1]))
    if is_numeric and first[-1].casefold() in {row[-1].casefold() for row in rows[1:]}:
        header = []
    else:
        header = rows.pop(0)
        if is_numeric and first[-1].casefold() not in LABEL_NAMES:
            notes.append(f"The first line, “{', '.join(first)[:60]}”, is taken for the header, not a point.")
    if uneven := [number for number, row in enumerate(rows, start=1) if len(row) != len(first)]:
        raise DataError(f"row {uneven[0]} does not have the first line's {len(first)} cells")
    counts = None
    if [name.casefold() for name in header[-2:]] == ["class", "count"]:
        counts = [float(row.pop()) for row in rows]
        header = header[:-1]
    labels = [row[-1] for row in rows]
    if '"' not in text:
        name_of, merges = merge_spellings(Counter(labels))
        labels = [name_of[label] for label in labels]
        notes = notes + merges
    points = [[float(cell) for cell in row[:-1]] for row in rows]
    data = Dataset(points, labels, header[:-1] or None, counts=counts)
    if len(data.classes) > MAX_CLASSES:
        raise DataError(f"it has more than {MAX_CLASSES} classes")
    return with_notes(data, [*notes, *data.notes])


def _rows(text: str) -> list[list[str]]:
    """Only quotes keep the spaces around a cell."""
    first_line = text.strip().partition("\n")[0]
    separator = next((mark for mark in ",;\t" if mark in first_line), ",")
    trimmed = re.sub(f'("[^"]*")|([^"\n{separator}]+)', lambda part: part[1] or part[2].strip(), text)
    return [row for row in csv.reader(io.StringIO(trimmed), delimiter=separator) if any(row)]

"""The tables under a lesson file's [data]: commas, a header, numbers, and the class last.

The table reader splits the cells and reads the numbers. Its guessing is not used, because a stored lesson
must open with every row and name as it was written.
"""

import csv
import io
from collections import Counter

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import DataError, Dataset, labels_of, with_notes
from mlr_core.data.labels import LABEL_NAMES, merge_spellings
from mlr_core.data.limits import MAX_CLASSES, check_shape
from mlr_core.data.number_grammar import is_number
from mlr_core.lab.computing.budgets import MAX_VALUES


def write(data: Dataset) -> str:
    header = [*data.feature_names, "class"]
    columns = [*data.X.T.tolist(), labels_of(data)]
    if data.counts is not None:
        header.append("count")
        columns.append(data.counts.tolist())
    text = io.StringIO()
    # Names are quoted, so that they keep their spaces and their case.
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(header)
    writer.writerows(zip(*columns, strict=True))
    return text.getvalue()


def read(text: str) -> Dataset:
    """Read a table as `write` gives it, or as a person types it."""
    columns = _columns(text)
    first_row = [cells[0] for cells in columns]
    *first_features, first_label = first_row
    later_labels = {label.casefold() for label in columns[-1][1:]}
    begins_with_numbers = all(map(is_number, first_features))
    has_header = not (begins_with_numbers and first_label.casefold() in later_labels)
    notes = []
    if has_header and begins_with_numbers and first_label.casefold() not in LABEL_NAMES:
        notes.append(f"The first line, “{', '.join(first_row)[:60]}”, is taken for the header, not a point.")
    header = [cells.pop(0) for cells in columns] if has_header else []
    check_shape(len(columns[0]), len(columns))
    counts = None
    if [name.casefold() for name in header[-2:]] == ["class", "count"]:
        counts = _numbers(columns.pop())
    labels = columns.pop()
    if '"' not in text:
        name_of, merges = merge_spellings(Counter(labels))
        labels = [name_of[label] for label in labels]
        notes += merges
    X = np.transpose([_numbers(cells) for cells in columns])
    data = Dataset(X, labels, header[: len(columns)] or None, counts=counts)
    if len(data.classes) > MAX_CLASSES:
        raise DataError(f"it has more than {MAX_CLASSES} classes")
    return with_notes(data, [*notes, *data.notes])


def _columns(text: str) -> list[list[str]]:
    """The cells of each column, with its heading if it has one."""
    # The first screen should not wait for the table reader.
    from mlr_core.data.reading.files.delimited import read_verbatim

    first_line = text.strip().partition("\n")[0]
    separator = next((mark for mark in ",;\t" if mark in first_line), ",")
    grid = read_verbatim(text, separator)
    if len(grid) < 2:
        raise DataError("it has fewer than two rows")
    width = grid.row_widths[0]
    if len(grid) * (width - 1) > MAX_VALUES:
        raise DataError(f"it has over {MAX_VALUES:,} values")
    uneven = np.flatnonzero(grid.row_widths != width)
    if len(uneven):
        raise DataError(f"row {uneven[0]} below the first line does not have that line's {width} cells")
    return [grid.column(position) for position in range(width)]


def _numbers(cells: list[str]) -> Floats:
    from mlr_core.data.reading.numbers import parse

    values = parse(cells, ".")
    for cell, value in zip(cells, values, strict=True):
        # A lesson file has no way to choose a decimal mark, so a comma in a number is always refused.
        if np.isnan(value) or "," in cell:
            raise DataError(f"“{cell[:40]}” is not a plain number")
    return values

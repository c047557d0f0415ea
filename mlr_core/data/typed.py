"""Small matrices and lists that someone typed or pasted."""

import itertools
import re
from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import DataError

_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?")
_DASHES = str.maketrans("−–—‐‑‒", "------")
# What numpy, PyTorch and MATLAB print around the numbers.
_WRAPPING = re.compile(r"^\s*\w+\s*=|(\w+\.)?(array|matrix|tensor)\b|,\s*dtype\s*=\s*[\w.'\"]+")


def parse_matrix(text: str) -> Floats:
    """A row a line, or rows in brackets or between semicolons, as programs and lecture notes print them."""
    rows = _equal(_rows(text))
    with_comma = [cell for row in rows for cell in row if "," in cell]
    if not with_comma or any("." in cell for row in rows for cell in row):
        return _numbers(rows, decimal_comma=False)
    if all(map(_THOUSANDS.fullmatch, with_comma)):
        raise DataError(f"The comma in “{with_comma[0]}” could mark decimals or thousands. Use a point.")
    return _numbers(rows, decimal_comma=True)


class Counts(NamedTuple):
    """A confusion matrix without its totals, the names beside it if it had any, and remarks on it."""

    counts: Floats
    labels: list[str]
    remarks: list[str]


def parse_counts(text: str) -> Counts:
    rows, labels = _rows(text), []
    words = [list(itertools.takewhile(lambda cell: cell[:1].isalpha(), row)) for row in rows]
    if len(rows) > 1 and words[0] == rows[0]:
        heading, rows, words = words[0], rows[1:], words[1:]
        labels = heading if len(heading) == len(rows) else []
    if all(words):
        labels = [" ".join(label) for label in words]
        rows = [row[len(label) :] for row, label in zip(rows, words, strict=True)]
    rows = _equal(rows)
    for cell in (cell for row in rows for cell in row if re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", cell)):
        raise DataError(
            f"The point in “{cell}” could mark decimals or thousands. Write the count without it."
        )
    counts = _numbers(rows, decimal_comma=False)
    height, width = counts.shape
    row = height >= width and height > 2 and np.array_equal(counts[:-1].sum(axis=0), counts[-1])
    column = width >= height and width > 2 and np.array_equal(counts[:, :-1].sum(axis=1), counts[:, -1])
    if not (row or column) or height - row != width - column:
        return Counts(counts, labels, [])
    which = "row and column are" if row and column else "row is" if row else "column is"
    remark = f"The last {which} the totals, and not a class."
    return Counts(counts[: height - row, : width - column], labels[: height - row], [remark])


def parse_names(text: str, classes: int) -> tuple[tuple[str, ...], list[str]]:
    """At most `classes` names, and a remark if there were more or fewer."""
    names = [line.strip() for line in text.splitlines() if line.strip()]
    if len(names) != classes:
        names = [name.strip(" '\"") for name in re.split(r"[\n\t,;]", text.strip().strip("[]"))]
    names = [name.rstrip(",;").strip()[:100] for name in names if name.strip(" ,;")]
    if len(set(names)) < len(names):
        raise DataError("Two classes have the same name. Give each its own.")
    if len(names) in (0, classes):
        return tuple(names), []
    given = "There is 1 name" if len(names) == 1 else f"There are {len(names)} names"
    outcome = f"the first {classes} are used" if len(names) > classes else "the rest are numbered"
    return tuple(names[:classes]), [f"{given} for {classes} classes, so {outcome}."]


def _rows(text: str) -> list[list[str]]:
    text = re.sub(r"[\])]\s*[,;]?\s*[\[(]", "\n", _WRAPPING.sub(" ", text.translate(_DASHES)))
    stripped = (line.strip(" \t,;") for line in re.sub(r"[\[\]()]", " ", text).splitlines())
    lines = [line for line in stripped if line]
    if len(lines) == 1:
        lines = [line.strip(" \t,") for line in lines[0].split(";")]
    if not lines:
        raise DataError("There are no numbers. Type one row on each line.")
    # Where anything else parts the numbers, a comma between digits is inside one.
    return [re.split(r"\s*[;,]\s+|\s*;|\s+,?" if re.search(r"[\s;]", line) else ",", line) for line in lines]


def _equal(rows: list[list[str]]) -> list[list[str]]:
    if not rows[0]:
        raise DataError("There are no numbers. Type one row on each line.")
    for number, row in enumerate(rows, start=1):
        if any(re.fullmatch("0[0-9][0-9]", cell) for cell in row[1:]):
            raise DataError(f"The commas in row {number} could part numbers or mark thousands. Use spaces.")
        if len(row) != len(rows[0]):
            raise DataError(
                f"Row {number} has {len(row)} numbers but row 1 has {len(rows[0])}. Make them equal."
            )
    return rows


def _numbers(rows: list[list[str]], decimal_comma: bool) -> Floats:
    def value(cell: str, row: int) -> float:
        plain = cell.replace(",", "." if decimal_comma else "" if _THOUSANDS.fullmatch(cell) else ",")
        if not _NUMBER.fullmatch(plain):
            raise DataError(f"“{cell[:20]}” in row {row} is not a number. Write the numbers alone.")
        return float(plain)

    return np.array([[value(cell, number) for cell in row] for number, row in enumerate(rows, start=1)])


def format_matrix(matrix: Floats, digits: int = 13) -> str:
    return "\n".join("   ".join(f"{value:z.{digits}g}" for value in row) for row in matrix)

"""Small matrices and lists that someone typed or pasted."""

import re

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import DataError

# Four times the largest W, at full precision.
MOST_CHARACTERS = 100_000
# `*+` and `++` never give back what they have matched, which keeps a long cell from taking quadratic time.
_DECIMAL = r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]{1,2})?"
_NUMBER = re.compile(f"({_DECIMAL})(?:/({_DECIMAL}))?")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?")
_DASHES = str.maketrans("−–—‐‑‒", "------")
# What numpy, PyTorch and MATLAB print around the numbers.
_WRAPPING = re.compile(r"^\s*+\w++\s*+=|\b(\w++\.)?(array|matrix|tensor)\b|,\s*+dtype\s*+=\s*+[\w.'\"]+")

Rows = list[list[str]]


def parse_matrix(text: str) -> Floats:
    """A row a line, or rows in brackets or between semicolons, as programs and lecture notes print them."""
    return _with_either_mark(split_rows(text))


def parse_numbers(text: str, count: int) -> list[float]:
    """Where a single number is wanted, a comma in it cannot part two."""
    rows = split_rows(text)
    if count == 1 and re.fullmatch(r"[-+−]?[0-9]++,[0-9]++", text.strip()):
        rows = [[",".join(rows[0])]]
    numbers: list[float] = _with_either_mark(rows).ravel().tolist()
    return numbers


def _with_either_mark(rows: Rows) -> Floats:
    with_comma = [cell for row in rows for cell in row if "," in cell]
    if not with_comma or any("." in cell for row in rows for cell in row):
        return to_numbers(rows, decimal_comma=False)
    if all(map(_THOUSANDS.fullmatch, with_comma)):
        cell = with_comma[0]
        remedy = f"Write {cell.replace(',', '')} for thousands"
        if cell.count(",") == 1:
            remedy += f", or {cell.replace(',', '.')} for decimals"
        raise DataError(f"The comma in “{cell}” could mark decimals or thousands. {remedy}.")
    return to_numbers(rows, decimal_comma=True)


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell) or _THOUSANDS.fullmatch(cell))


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


def split_rows(text: str) -> Rows:
    if len(text) > MOST_CHARACTERS:
        raise DataError(f"That is over {MOST_CHARACTERS:,} characters. Give the numbers alone.")
    text = _WRAPPING.sub(" ", text.translate(_DASHES))
    text = re.sub(r"[\])]\s*+[,;]?\s*+[\[(]", "\n", text)
    stripped = (line.strip(" \t,;") for line in re.sub(r"[\[\]()]", " ", text).splitlines())
    lines = [re.sub(r"(?<=[0-9]) ?/ ?(?=[0-9])", "/", line) for line in stripped if line]
    if len(lines) == 1:
        lines = [line.strip(" \t,") for line in lines[0].split(";")]
    if not lines:
        raise DataError("There are no numbers. Type one row on each line.")
    # Where anything else parts the numbers, a comma between digits is inside one.
    return [re.split(r"\s*[;,]\s+|\s*;|\s+,?" if re.search(r"[\s;]", line) else ",", line) for line in lines]


def to_numbers(rows: Rows, decimal_comma: bool) -> Floats:
    if not rows[0]:
        raise DataError("There are no numbers. Type one row on each line.")
    for number, row in enumerate(rows, start=1):
        if any(re.fullmatch("0[0-9][0-9]", cell) for cell in row[1:]):
            raise DataError(
                f"The commas or spaces in row {number} could part numbers or mark thousands. Write each "
                "number in one piece, such as 60000."
            )
        if len(row) != len(rows[0]):
            raise DataError(
                f"Row {number} has {len(row)} numbers but row 1 has {len(rows[0])}. Make them equal."
            )
    return np.array([[_value(cell, n, decimal_comma) for cell in row] for n, row in enumerate(rows, start=1)])


def _value(cell: str, row: int, decimal_comma: bool) -> float:
    plain = cell
    if decimal_comma:
        plain = cell.replace(",", ".")
    elif _THOUSANDS.fullmatch(cell):
        plain = cell.replace(",", "")
    match = _NUMBER.fullmatch(plain)
    if not match or float(match[2] or 1) == 0:
        raise DataError(f"“{cell[:20]}” in row {row} is not a number. Write the numbers alone.")
    value = float(match[1]) / float(match[2] or 1)
    if not np.isfinite(value):
        raise DataError(f"“{cell[:20]}…” in row {row} is too large a number.")
    return value


def format_matrix(matrix: Floats, digits: int = 13) -> str:
    return "\n".join("   ".join(f"{value:z.{digits}g}" for value in row) for row in matrix)

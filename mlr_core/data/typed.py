"""Small matrices and lists that someone typed or pasted."""

import math
import re

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import DataError
from mlr_core.data.number_grammar import DecimalMark, typed_value

# This is enough for four times the largest W, at full precision.
MOST_CHARACTERS = 100_000
_LONGEST_NAME = 100
_DASHES_TO_MINUS = str.maketrans("−–—‐‑‒", "------")
# R Markdown and reprex begin each line of output with one of these.
OUTPUT_PREFIX = re.compile(r"(?m)^[ \t]*+(?:##|#>)")
# What programs print around the numbers.
_WRAPPINGS = (
    r"^\s*+\w++\s*+=",  # W =
    r"\b(\w++\.)?(array|matrix|tensor)\b",  # np.array
    r",\s*+dtype\s*+=\s*+[\w.'\"]+",  # , dtype=float32
    r"\[,[0-9]++\]",  # R's heading of a column, [,1]
    r"\[[0-9]++,\](?=[ \t]++[^\s\[\],])",  # R's name of a row, [1,]
)
_WRAPPING = re.compile("|".join(_WRAPPINGS))
_BRACKETS_BETWEEN_ROWS = re.compile(r"[\])]\s*+[,;]?\s*+[\[(]")
_BRACKET = re.compile(r"[\[\]()]")
_FRACTION_BAR = re.compile(r"(?<=[0-9]) ?/ ?(?=[0-9])")
# A semicolon, spaces, or a comma with a space beside it.
_SEPARATOR = re.compile(r"\s*[;,]\s+|\s*;|\s+,?")
_NO_NUMBERS = "There are no numbers. Type one row on each line."

Rows = list[list[str]]


def parse_matrix(text: str) -> Floats:
    """A row a line, or rows in brackets or between semicolons, as programs and lecture notes print them."""
    rows = split_rows(text)
    return to_numbers(rows, _decimal_mark(rows))


def _decimal_mark(rows: Rows) -> DecimalMark:
    """Commas are decimal marks if no cell has a point, and some comma cannot separate thousands."""
    cells = [cell for row in rows for cell in row]
    with_comma = [cell for cell in cells if "," in cell]
    if not with_comma or any("." in cell for cell in cells):
        return "."
    if not all(map(is_number, with_comma)):
        return ","
    cell = with_comma[0]
    remedy = f"Write {cell.replace(',', '')} for thousands"
    if cell.count(",") == 1:
        remedy += f", or {cell.replace(',', '.')} for decimals"
    raise DataError(f"The comma in “{cell}” could mark decimals or thousands. {remedy}.")


def is_number(cell: str) -> bool:
    """Whether the cell is a number or a fraction, taking a point for the decimal mark."""
    return typed_value(cell, ".") is not None


def parse_names(text: str, classes: int) -> tuple[tuple[str, ...], list[str]]:
    """At most `classes` names, and a remark if there were more or fewer."""
    names = [line.strip() for line in text.splitlines() if line.strip()]
    if len(names) != classes:
        listed = re.split(r"[\n\t,;]", text.strip().strip("[]"))
        names = [name.strip(" '\"") for name in listed]
    names = [name.rstrip(",;").strip()[:_LONGEST_NAME] for name in names if name.strip(" ,;")]
    if len(set(names)) < len(names):
        raise DataError("Two classes have the same name. Give each its own.")
    if len(names) in (0, classes):
        return tuple(names), []
    given = "There is 1 name" if len(names) == 1 else f"There are {len(names)} names"
    outcome = f"the first {classes} are used" if len(names) > classes else "the rest are numbered"
    return tuple(names[:classes]), [f"{given} for {classes} classes, so {outcome}."]


def split_rows(text: str) -> Rows:
    """The cells of a matrix. Within a single line, semicolons end the rows, as in MATLAB."""
    lines = _bare_lines(text)
    if len(lines) == 1:
        lines = [line.strip(" \t,") for line in lines[0].split(";")]
    if not lines:
        raise DataError(_NO_NUMBERS)
    return [_split_line(line) for line in lines]


def split_point(text: str, count: int) -> list[str]:
    """The cells of one point, which should have `count` of them."""
    line = " ".join(_bare_lines(text))
    if not line:
        return []
    if ";" in line or "\t" in line:
        return [cell.strip(" ,") for cell in re.split("[;\t]", line)]
    if count == 1:
        # Only one number is wanted, so a comma is a part of it.
        return [line]
    cells = _split_line(line)
    _refuse_split_thousands(cells, row_number=1)
    return cells


def _bare_lines(text: str) -> list[str]:
    """The lines that hold anything, without the brackets and words that programs print around numbers."""
    if len(text) > MOST_CHARACTERS:
        raise DataError(f"That is over {MOST_CHARACTERS:,} characters. Give the numbers alone.")
    text = text.translate(_DASHES_TO_MINUS)
    text = OUTPUT_PREFIX.sub("", text)
    text = _WRAPPING.sub(" ", text)
    text = _BRACKETS_BETWEEN_ROWS.sub("\n", text)
    text = _BRACKET.sub(" ", text)
    text = _FRACTION_BAR.sub("/", text)
    lines = [line.strip(" \t,;") for line in text.splitlines()]
    return [line for line in lines if line]


def _split_line(line: str) -> list[str]:
    """Where spaces or semicolons separate the numbers, a comma between two digits is inside a number."""
    if re.search(r"[\s;]", line):
        return _SEPARATOR.split(line)
    return line.split(",")


def _refuse_split_thousands(cells: list[str], row_number: int) -> None:
    """A cell such as 000 is most likely the end of a number such as 60,000."""
    if any(re.fullmatch("0[0-9][0-9]", cell) for cell in cells[1:]):
        raise DataError(
            f"The commas or spaces in row {row_number} could part numbers or mark thousands. Write each "
            "number in one piece, such as 60000."
        )


def to_numbers(rows: Rows, decimal: DecimalMark) -> Floats:
    width = len(rows[0])
    if not width:
        raise DataError(_NO_NUMBERS)
    for number, row in enumerate(rows, start=1):
        _refuse_split_thousands(row, number)
        if len(row) != width:
            raise DataError(f"Row {number} has {len(row)} numbers but row 1 has {width}. Make them equal.")
    values = []
    for number, row in enumerate(rows, start=1):
        values.append([_value(cell, number, decimal) for cell in row])
    return np.array(values)


def _value(cell: str, row_number: int, decimal: DecimalMark) -> float:
    value = typed_value(cell, decimal)
    if value is None:
        raise DataError(f"“{cell[:20]}” in row {row_number} is not a number. Write the numbers alone.")
    if not math.isfinite(value):
        raise DataError(f"“{cell[:20]}…” in row {row_number} is too large a number.")
    return value


def format_matrix(matrix: Floats, digits: int = 13) -> str:
    lines = ["   ".join(f"{value:z.{digits}g}" for value in row) for row in matrix]
    return "\n".join(lines)

"""Whole columns of cells as numbers, by the grammar in `data/number_grammar.py`, and the marks for gaps."""

import re
from collections.abc import Iterable, Sequence
from itertools import compress
from string import ascii_lowercase

import numpy as np

from mlr_core.arrays import Floats, Mask
from mlr_core.data.number_grammar import TO_PYTHON, TWO_READINGS, WRITTEN_WITH, DecimalMark, is_number
from mlr_core.data.reading.grid import packed, unpacked

# The ways to write a missing value. Case matters: "Na" may be sodium, and "None" is a fair name for a class.
MISSING = frozenset({"", "NA", "na", "#N/A", "NaN", "nan", "NAN", "NULL", "Null", "null", "?", "."})
MISSING |= {"N/A", "N/a", "n/A", "n/a", "<NA>", "NaT"}
# Stata and SAS write missing values as .a to .z.
MISSING |= {f".{letter}" for letter in ascii_lowercase}
# A dash is a gap too, unless it is one of a pair such as + and -.
DASHES = frozenset({"-", "--", "---", "–", "—"})

_WITH_UNIT = re.compile(r"[($€£¥]? ?[-+]?[0-9]++(?:[.,][0-9]++){0,3} ?[^0-9,;|\t]{0,8}")
_TO_SHAPE = str.maketrans("23456789", "11111111")


def gap_marks(cells: Iterable[str]) -> frozenset[str]:
    """The ways in which a column with these cells can say “no answer”."""
    others = set(cells) - MISSING - DASHES
    dash_is_a_value = "+" in others or len(others) < 2
    return MISSING if dash_is_a_value else MISSING | DASHES


def has_unit(cell: str) -> bool:
    """Whether the cell is a number with a unit, such as 42,5%, $12 or 70 kg."""
    return _WITH_UNIT.fullmatch(cell) is not None and not is_number(cell)


def matches(packed_cells: str, *patterns: str) -> Mask:
    """Which cells match each pattern, with a row for each pattern and a column for each cell.

    The patterns must treat the digits 1 to 9 alike. Then 3.25 and 7.48 have the same shape, 1.11, and only
    the few different shapes of a long column need to be tried.
    """
    shapes = unpacked(packed_cells.translate(_TO_SHAPE))
    position_of = {shape: position for position, shape in enumerate(set(shapes))}
    positions = np.fromiter(map(position_of.get, shapes), np.intp, len(shapes))
    verdicts = []
    for pattern in map(re.compile, patterns):
        verdicts.append([pattern.fullmatch(shape) is not None for shape in position_of])
    return np.array(verdicts, dtype=bool)[:, positions]


def decimal_marks(cells: Sequence[str]) -> set[DecimalMark]:
    """The decimal marks that some cell proves, by making sense with that mark only."""
    fits_point, fits_comma = matches(packed(cells), WRITTEN_WITH["."], WRITTEN_WITH[","])
    marks: set[DecimalMark] = set()
    if (fits_point & ~fits_comma).any():
        marks.add(".")
    if (fits_comma & ~fits_point).any():
        marks.add(",")
    return marks


def with_two_readings(cells: Sequence[str]) -> list[str]:
    """The cells such as 1,234 and 1.234, whose value depends on the decimal mark."""
    [has_two_readings] = matches(packed(cells), TWO_READINGS.pattern)
    return list(compress(cells, has_two_readings))


def parse(cells: Sequence[str], decimal: DecimalMark) -> Floats:
    """Each cell's value, or NaN where it is no number. `decimal` settles only the cells with two readings."""
    fits_point, fits_comma = matches(packed(cells), WRITTEN_WITH["."], WRITTEN_WITH[","])
    by_comma = fits_comma if decimal == "," else fits_comma & ~fits_point
    by_point = fits_point & ~by_comma
    values = np.full(len(cells), np.nan)
    for rows, mark in ((by_point, "."), (by_comma, ",")):
        plain = packed(compress(cells, rows.tolist())).translate(TO_PYTHON[mark])
        values[rows] = np.array(unpacked(plain), dtype=np.float64)
    return values

"""Numbers as people write them: 1.5, 1,5, .28, −3, 1e-4, 1 234,5, 1,234.5."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress, count
from string import ascii_lowercase
from typing import Literal

import numpy as np

from mlr_core.arrays import Floats, Mask
from mlr_core.data.reading.grid import packed, unpacked

Decimal = Literal[".", ","]

# Case matters: "Na" may be sodium, and "None" is a fair name for a class.
MISSING = frozenset({"", "NA", "na", "#N/A", "NaN", "nan", "NAN", "NULL", "Null", "null", "?", "."})
MISSING |= {"N/A", "N/a", "n/A", "n/a", "<NA>", "NaT"}
# Stata's and SAS's.
MISSING |= {f".{letter}" for letter in ascii_lowercase}
# A dash is a gap too, unless it is one of a pair such as + and -.
DASHES = frozenset({"-", "--", "---", "–", "—"})

_SPACERS = " \u00a0\u202f'’"


def _pattern(decimal: str, grouping: str) -> str:
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{grouping}{_SPACERS}][0-9]{{3}})+)"
    return f"[-+−]?(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+−]?[0-9]+)?"


_WRITTEN_WITH: dict[Decimal, str] = {".": _pattern(".", ","), ",": _pattern(",", ".")}
NUMBER = re.compile("|".join(_WRITTEN_WITH.values()))
_WITH_UNIT = re.compile(r"[($€£¥]? ?[-+]?[0-9]++(?:[.,][0-9]++){0,3} ?[^0-9,;|\t]{0,8}")
_TO_SHAPE = str.maketrans("23456789", "11111111")
_TO_PYTHON = {".": str.maketrans("−", "-", "," + _SPACERS), ",": str.maketrans("−,", "-.", "." + _SPACERS)}


def gap_marks(cells: Iterable[str]) -> frozenset[str]:
    """The ways in which a column with these cells can say “no answer”."""
    others = set(cells) - MISSING - DASHES
    return MISSING if "+" in others or len(others) < 2 else MISSING | DASHES


def has_unit(cell: str) -> bool:
    """Such as 42,5%, $12 or 70 kg."""
    return _WITH_UNIT.fullmatch(cell) is not None and not is_number(cell)


def is_number(cell: str) -> bool:
    return NUMBER.fullmatch(cell) is not None


def matches(packed_cells: str, *patterns: str) -> Mask:
    """A row for each pattern, which must treat the digits 1 to 9 alike: then few cells need a trial."""
    shapes = unpacked(packed_cells.translate(_TO_SHAPE))
    code_of: dict[str, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(code_of.__getitem__, shapes), np.intp, len(shapes))
    verdicts = [list(map(bool, map(re.compile(pattern).fullmatch, code_of))) for pattern in patterns]
    return np.array(verdicts, dtype=bool)[:, codes]


def decimal_marks(cells: Sequence[str]) -> set[Decimal]:
    """The marks that some cell proves, by making sense in one way only."""
    point, comma = matches(packed(cells), *_WRITTEN_WITH.values())
    proofs: dict[Decimal, Mask] = {".": point & ~comma, ",": comma & ~point}
    return {mark for mark, proof in proofs.items() if proof.any()}


def with_two_readings(cells: Sequence[str]) -> list[str]:
    """Cells such as 1,234 and 1.234, whose value depends on the decimal mark."""
    return list(compress(cells, *matches(packed(cells), r"[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}(?:[eE].*)?")))


def parse(cells: Sequence[str], decimal: Decimal) -> Floats:
    """NaN where a cell is not a number. `decimal` settles only the cells with two readings."""
    point, comma = matches(packed(cells), *_WRITTEN_WITH.values())
    by_comma = comma if decimal == "," else comma & ~point
    values = np.full(len(cells), np.nan)
    for rows, mark in ((point & ~by_comma, "."), (by_comma, ",")):
        plain = packed(compress(cells, rows.tolist())).translate(_TO_PYTHON[mark])
        values[rows] = np.array(unpacked(plain), dtype=np.float64)
    return values

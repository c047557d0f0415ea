"""Numbers as people write them: 1.5, 1,5, .28, −3, 1e-4, 1 234,5, 1,234.5."""

import re
from typing import Literal

import numpy as np
import pandas as pd

from mlr_core.arrays import Floats, Mask

Decimal = Literal[".", ","]

# Case matters: "Na" may be sodium, and "None" is a fair name for a class.
MISSING = frozenset({"", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "NULL", "null", "?", "."})

_SPACERS = " \u00a0\u202f'’"


def _pattern(decimal: str, grouping: str) -> str:
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{grouping}{_SPACERS}][0-9]{{3}})+)"
    return f"[-+−]?(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+−]?[0-9]+)?"


_WRITTEN_WITH: dict[Decimal, str] = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_NUMBER = re.compile("|".join(_WRITTEN_WITH.values()))


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def are_numbers(cells: "pd.Series[str]") -> Mask:
    return np.asarray(cells.str.fullmatch(_NUMBER.pattern), dtype=bool)


def _readable(cells: "pd.Series[str]") -> tuple[Mask, Mask]:
    """Which cells make sense with a decimal point, and which with a decimal comma."""
    point, comma = (np.asarray(cells.str.fullmatch(form), dtype=bool) for form in _WRITTEN_WITH.values())
    return point, comma


def decimal_marks(cells: "pd.Series[str]") -> set[Decimal]:
    """The marks that some cell proves, by making sense in one way only."""
    point, comma = _readable(cells)
    proofs: dict[Decimal, Mask] = {".": point & ~comma, ",": comma & ~point}
    return {mark for mark, proof in proofs.items() if proof.any()}


def two_readings(cells: "pd.Series[str]") -> Mask:
    """Cells such as 1,234 and 1.234, whose value depends on the decimal mark."""
    return np.asarray(cells.str.fullmatch(r"[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}(?:[eE].*)?"), dtype=bool)


def parse(cells: "pd.Series[str]", decimal: Decimal) -> Floats:
    """NaN where a cell is not a number. `decimal` settles only the cells with two readings."""
    point, comma = _readable(cells)
    by_comma = comma if decimal == "," else comma & ~point
    values = np.full(len(cells), np.nan)
    for rows, mark, grouping in ((point & ~by_comma, ".", ","), (by_comma, ",", ".")):
        plain = cells[rows].str.replace(f"[{grouping}{_SPACERS}]", "", regex=True)
        values[rows] = plain.str.replace(mark, ".").str.replace("−", "-").to_numpy(dtype=np.float64)
    return values

"""Numbers as people write them: 1.5, 1,5, .28, −3, 1e-4, 1 234,5 and 1,234.5. Typed ones may be fractions.

Tables, typed matrices and Practice cells share this grammar. Each of them decides for itself whether the
decimal mark is a point or a comma.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from mlr_core.data.dataset import DataError

DecimalMark = Literal[".", ","]

# Spaces and apostrophes can separate thousands, whichever the decimal mark is.
_SPACERS = " \u00a0\u202f'’"
_SIGN = "[-+−]?"


def _pattern(decimal: str, thousands: str) -> str:
    # `++` never gives back what it has matched, so a long cell that is no number fails quickly.
    digits = "[0-9]++"
    grouped_digits = f"[1-9][0-9]{{0,2}}(?:[{thousands}{_SPACERS}][0-9]{{3}})+"
    with_whole_part = f"(?:{digits}|{grouped_digits})(?:[{decimal}][0-9]*+)?"
    without_whole_part = f"[{decimal}]{digits}"
    exponent = f"[eE]{_SIGN}{digits}"
    return f"{_SIGN}(?:{with_whole_part}|{without_whole_part})(?:{exponent})?"


# The pattern of a number that is written with each decimal mark.
WRITTEN_WITH: dict[DecimalMark, str] = {
    ".": _pattern(decimal=".", thousands=","),
    ",": _pattern(decimal=",", thousands="."),
}
NUMBER = re.compile("|".join(WRITTEN_WITH.values()))
# A number such as 1,234 or 1.234 fits both patterns, and has another value under each.
TWO_READINGS = re.compile(f"({_SIGN}[1-9][0-9]{{0,2}}[.,][0-9]{{3}})([eE].*)?")
# For each decimal mark, the table for `str.translate` that makes a number fit for `float`.
TO_PYTHON = {
    ".": str.maketrans("−", "-", "," + _SPACERS),
    ",": str.maketrans("−,", "-.", "." + _SPACERS),
}


def is_number(text: str) -> bool:
    return NUMBER.fullmatch(text) is not None


def number_value(text: str, decimal: DecimalMark) -> float | None:
    """The value of a number with this decimal mark, or None if the text is no such number."""
    if not re.fullmatch(WRITTEN_WITH[decimal], text):
        return None
    return float(text.translate(TO_PYTHON[decimal]))


def typed_value(text: str, decimal: DecimalMark) -> float | None:
    """The value of a number or of a fraction such as 4/13, or None if the text is neither."""
    top, slash, bottom = text.partition("/")
    numerator = number_value(top.strip(), decimal)
    denominator = number_value(bottom.strip(), decimal) if slash else 1.0
    if numerator is None or not denominator:
        return None
    return numerator / denominator


def with_one_reading(number: str) -> str:
    """Write 2.571 as 2.5710, which nobody can take for thousands. Other numbers stay as they are."""
    match = TWO_READINGS.fullmatch(number)
    if not match:
        return number
    digits, exponent = match.groups(default="")
    return f"{digits}0{exponent}"


def readings(number: str) -> dict[DecimalMark, str]:
    """What a number such as 1,250 means under each decimal mark, in digits that leave no doubt."""
    return {mark: with_one_reading(f"{number_value(number, mark):.12g}") for mark in WRITTEN_WITH}


class AmbiguousNumber(DataError):
    """A person must choose the decimal mark, because the value of `cell` depends on it."""

    cell: str


def ambiguous(cell: str, column: str, place: str, reason: str = "") -> AmbiguousNumber:
    """The error for a cell with two readings. `reason` is a sentence on why neither was taken."""
    mark = "comma" if "," in cell else "point"
    doubt = f"“{cell}” in “{column}” ({place}) is ambiguous: its {mark} could mark decimals or thousands."
    error = AmbiguousNumber(f"{doubt} {reason}".strip() + " Choose the decimal mark.")
    error.cell = cell
    return error


@contextmanager
def naming_the_decimal_option() -> Iterator[None]:
    """Tell a caller of the library how to choose the decimal mark. The app has a menu for it instead."""
    try:
        yield
    except AmbiguousNumber as error:
        meaning = readings(error.cell)
        options = f'decimal="," reads it as {meaning[","]}, and decimal="." as {meaning["."]}.'
        raise DataError(f"{error} {options}") from None

"""Delimited text to a grid of cells."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from mlr_core.data.dataset import DataError
from mlr_core.data.labels import identity
from mlr_core.data.limits import check_shape
from mlr_core.data.number_grammar import is_number
from mlr_core.data.reading.grid import Grid, to_grid
from mlr_core.data.reading.numbers import has_unit

_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 100_000


class Separator(NamedTuple):
    """`runs` matches the stretches of padding that count as one `character`."""

    character: str
    runs: str | None = None


class Expected(NamedTuple):
    """What a training table says about a file of new rows. `names` are as `identity` gives them."""

    names: frozenset[str]
    separator: str
    encoding: str


# No text has this character, so each line is one cell.
_WHOLE_LINES = Separator("\x1f")
# The first wins a tie.
_SEPARATORS = (
    Separator("\t"),
    Separator(";"),
    Separator(","),
    Separator("|"),
    Separator("\t", runs=r"\t+"),
    Separator("\t", runs=r"[ \t]{2,}"),
    Separator(" ", runs=r"[ \t]+"),
)


def read_delimited(text: str, expected: Expected | None = None) -> Grid:
    # Blank rows do not count, but a file of millions would take long to prove empty.
    check_shape(max(text.count("\n"), text.count("\r")) // 10, 0)
    _refuse_other_formats(text[:_SAMPLE_CHARACTERS])
    try:
        separator = _separator_of(text[:_SAMPLE_CHARACTERS], expected)
        rows = _rows(text, separator)
        checked = _checked(rows, separator.character) if '"' in text else rows
        return to_grid(checked, separator.character, bool(separator.runs))
    except csv.Error as error:
        raise DataError(
            f"The text cannot be split into cells ({error}). Look for an unclosed quote."
        ) from error


def _separator_of(sample: str, expected: Expected | None) -> Separator:
    """New rows take the one that brings out the expected names, or else their training table's."""
    fits = _fits(sample)
    if not expected:
        return max(_SEPARATORS, key=fits.__getitem__)

    def merit(separator: Separator) -> tuple[int, bool, bool, float]:
        top = itertools.islice(_rows(sample, separator), _SAMPLE_ROWS)
        wordy = (row for _, row in top if not all(map(is_number, row)))
        names = max((len(expected.names.intersection(map(identity, row))) for row in wordy), default=0)
        is_one_column = names > 0 and separator is _WHOLE_LINES
        return names, is_one_column, separator.character == expected.separator, fits[separator]

    return max((*_SEPARATORS, _WHOLE_LINES), key=merit)


def _rows(text: str, separator: Separator) -> Iterator[tuple[int, list[str]]]:
    lines: Iterator[str] = io.StringIO(text, newline=None)
    if separator.runs:
        padding = re.compile(separator.runs)
        lines = (padding.sub(separator.character, line.strip()) for line in lines)
    reader = csv.reader(lines, delimiter=separator.character, skipinitialspace=True)
    first_line = 1
    for row in reader:
        yield first_line, row
        first_line = reader.line_num + 1


def _checked(rows: Iterator[tuple[int, list[str]]], separator: str) -> Iterator[tuple[int, list[str]]]:
    """A stray quote makes one cell of all the rows up to the next one. That cell has a row's separators."""
    beside_a_number = re.compile(f"[0-9]{re.escape(separator)}|{re.escape(separator)} ?[-.]?[0-9]")
    width = 2
    for line, row in rows:
        for cell in (cell for cell in row if "\n" in cell):
            if cell.count(separator) >= width - 1 and beside_a_number.search(cell):
                raise DataError(
                    f"A quote opens on line {line} and swallows the next rows. Close or remove it."
                )
        width = max(width, len(row))
        yield line, row


def _fits(sample: str) -> dict[Separator, float]:
    """The right separator gives rows of one length, and cuts out whole numbers."""
    splits = {separator: _split(sample, separator) for separator in _SEPARATORS}
    most_rows = max(len(rows) for rows in splits.values())
    fits = {_WHOLE_LINES: 0.0}
    for separator, rows in splits.items():
        cells = [cell.strip() for row in rows for cell in row if cell.strip()]
        numbers = sum(is_number(cell) or has_unit(cell) for cell in cells) / max(len(cells), 1)
        # Commas and spaces occur within numbers. A tab, a semicolon or a bar in as many rows is no accident.
        is_sure = separator.character in "\t;|" and not separator.runs and len(rows) == most_rows
        parts_cells = len(cells) > len(rows) and not any(cell.endswith(",") for cell in cells)
        fits[separator] = len(rows) * (0.01 + numbers + (is_sure and parts_cells))
    return fits


def _split(sample: str, separator: Separator) -> list[list[str]]:
    """The rows that this separator gives their commonest length, of at least two cells."""
    filled = (row for _, row in _rows(sample, separator) if any(map(str.strip, row)))
    rows = [row for row in itertools.islice(filled, _SAMPLE_ROWS) if len(row) > 1]
    widths = Counter(map(len, rows))
    usual = max(widths, key=widths.__getitem__, default=0)
    return [row for row in rows if len(row) == usual]


def _refuse_other_formats(sample: str) -> None:
    for pattern, kind in (
        (r"(?m)(^[-+]?[0-9.]+([ \t]+[0-9]+:[-+0-9.eE]+)+\s*$\s*){2}", "a LIBSVM file"),
        (r"\A\s*(\[\s*[\[{]|\{\s*\")", "a JSON file"),
        (r"(?i)\A\s*<(\?xml|!doctype|html|svg)", "an HTML or XML file"),
    ):
        if re.search(pattern, sample):
            raise DataError(f"This is {kind}, not a plain table. Save it as CSV and try again.")

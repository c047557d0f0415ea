"""Delimited text to a grid of cells."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from mlr_core.data.dataset import DataError
from mlr_core.data.limits import check_shape
from mlr_core.data.reading.grid import Grid, to_grid
from mlr_core.data.reading.numbers import is_number

_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 100_000
_SWALLOWED_ROWS = re.compile(r"\n[^\n]*[0-9][,;\t][^\n]*\n|\n[^\n]*[0-9][,;\t] ?[-.0-9]")


class Separator(NamedTuple):
    """`runs` matches the stretches of padding that count as one `character`."""

    character: str
    runs: str | None = None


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


def read_delimited(text: str) -> Grid:
    # Blank rows do not count, but a file of millions would take long to prove empty.
    check_shape(max(text.count("\n"), text.count("\r")) // 10, 0)
    _refuse_other_formats(text[:_SAMPLE_CHARACTERS])
    try:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text[:_SAMPLE_CHARACTERS], candidate))
        rows = _rows(text, separator)
        return to_grid(_checked(rows) if '"' in text else rows, separator.character, bool(separator.runs))
    except csv.Error as error:
        raise DataError(
            f"The text cannot be split into cells ({error}). Look for an unclosed quote."
        ) from error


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


def _checked(rows: Iterator[tuple[int, list[str]]]) -> Iterator[tuple[int, list[str]]]:
    """A stray quote makes one cell of all the rows up to the next one."""
    for line, row in rows:
        if len(row) > 1 and _SWALLOWED_ROWS.search(" ".join(row)):
            raise DataError(f"A quote opens on line {line} and swallows the next rows. Close or remove it.")
        yield line, row


def _fit(sample: str, separator: Separator) -> float:
    """The right separator gives rows of one length, and cuts out whole numbers."""
    filled = (row for _, row in _rows(sample, separator) if any(map(str.strip, row)))
    rows = [row for row in itertools.islice(filled, _SAMPLE_ROWS) if len(row) > 1]
    if not rows:
        return 0.0
    width, count = Counter(map(len, rows)).most_common(1)[0]
    cells = [cell.strip() for row in rows if len(row) == width for cell in row if cell.strip()]
    return count * (0.01 + sum(map(is_number, cells)) / len(cells))


def _refuse_other_formats(sample: str) -> None:
    for pattern, kind in (
        (r"(?m)(^[-+]?[0-9.]+([ \t]+[0-9]+:[-+0-9.eE]+)+\s*$\s*){2}", "a LIBSVM file"),
        (r"\A\s*(\[\s*[\[{]|\{\s*\")", "a JSON file"),
        (r"(?i)\A\s*<(\?xml|!doctype|html|svg)", "an HTML or XML file"),
    ):
        if re.search(pattern, sample):
            raise DataError(f"This is {kind}, not a plain table. Save it as CSV and try again.")

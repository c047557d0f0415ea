"""Delimited text to a grid of cells."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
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
# Among separators with equal scores, the earlier one is taken.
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
    # Blank lines are no rows, but millions of them would be slow to read. So ten lines count as a row here.
    lines = max(text.count("\n"), text.count("\r"))
    check_shape(lines // 10, 0)
    sample = text[:_SAMPLE_CHARACTERS]
    _refuse_other_formats(sample)
    with _refusing_unclosed_quotes():
        separator = _separator_of(sample, expected)
        rows = _rows(text, separator)
        if '"' in text:
            rows = _refusing_stray_quotes(rows, separator.character)
        return to_grid(rows, separator.character, padded=bool(separator.runs))


def read_verbatim(text: str, separator: str) -> Grid:
    """Read text whose separator is known, and keep each quoted cell exactly as it stands in its quotes."""

    def trimmed(part: re.Match[str]) -> str:
        quoted, unquoted = part.groups()
        return quoted or unquoted.strip()

    text = re.sub(f'("[^"]*")|([^"\n{separator}]+)', trimmed, text)
    with _refusing_unclosed_quotes():
        return to_grid(_rows(text, Separator(separator)), separator, is_verbatim=True)


@contextmanager
def _refusing_unclosed_quotes() -> Iterator[None]:
    try:
        yield
    except csv.Error as error:
        raise DataError(
            f"The text cannot be split into cells ({error}). Look for an unclosed quote."
        ) from error


def _separator_of(sample: str, expected: Expected | None) -> Separator:
    """The separator with the best score. For new rows, the expected names and separator come first."""
    scores = _scores(sample)
    if not expected:
        return max(_SEPARATORS, key=lambda separator: scores[separator])

    def rank(separator: Separator) -> tuple[int, bool, bool, float]:
        names_found = 0
        for _, row in itertools.islice(_rows(sample, separator), _SAMPLE_ROWS):
            if not all(map(is_number, row)):
                names_found = max(names_found, len(expected.names.intersection(map(identity, row))))
        is_one_column = names_found > 0 and separator is _WHOLE_LINES
        is_as_in_training = separator.character == expected.separator
        return names_found, is_one_column, is_as_in_training, scores[separator]

    return max((*_SEPARATORS, _WHOLE_LINES), key=rank)


def _rows(text: str, separator: Separator) -> Iterator[tuple[int, list[str]]]:
    """Each row's cells, with the line on which the row begins."""
    lines: Iterator[str] = io.StringIO(text, newline=None)
    if separator.runs:
        padding = re.compile(separator.runs)
        lines = (padding.sub(separator.character, line.strip()) for line in lines)
    reader = csv.reader(lines, delimiter=separator.character, skipinitialspace=True)
    first_line = 1
    for row in reader:
        yield first_line, row
        first_line = reader.line_num + 1


def _refusing_stray_quotes(
    rows: Iterator[tuple[int, list[str]]], separator: str
) -> Iterator[tuple[int, list[str]]]:
    """Pass the rows on, unless a cell spans lines and holds a row's worth of separators.

    Such a cell comes from a stray quote, which joins all the rows up to the next quote.
    """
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


def _scores(sample: str) -> dict[Separator, float]:
    """Score each separator. The right one gives many rows of one length, and leaves the numbers whole."""
    splits = {separator: _split(sample, separator) for separator in _SEPARATORS}
    most_rows = max(len(rows) for rows in splits.values())
    scores = {_WHOLE_LINES: 0.0}
    for separator, rows in splits.items():
        cells = [cell.strip() for row in rows for cell in row if cell.strip()]
        number_share = sum(is_number(cell) or has_unit(cell) for cell in cells) / max(len(cells), 1)
        # Commas and spaces occur within numbers. A tab, a semicolon or a bar in as many rows is no accident.
        is_sure = separator.character in "\t;|" and not separator.runs and len(rows) == most_rows
        separates_cells = len(cells) > len(rows) and not any(cell.endswith(",") for cell in cells)
        bonus = 1 if is_sure and separates_cells else 0
        # The small constant lets the number of rows decide in a table of words.
        scores[separator] = len(rows) * (0.01 + number_share + bonus)
    return scores


def _split(sample: str, separator: Separator) -> list[list[str]]:
    """The rows that this separator gives their commonest length, of at least two cells."""
    filled = (row for _, row in _rows(sample, separator) if any(map(str.strip, row)))
    rows = [row for row in itertools.islice(filled, _SAMPLE_ROWS) if len(row) > 1]
    widths = Counter(map(len, rows))
    usual = max(widths, key=lambda width: widths[width], default=0)
    return [row for row in rows if len(row) == usual]


def _refuse_other_formats(sample: str) -> None:
    for pattern, kind in (
        (r"(?m)(^[-+]?[0-9.]+([ \t]+[0-9]+:[-+0-9.eE]+)+\s*$\s*){2}", "a LIBSVM file"),
        (r"\A\s*(\[\s*[\[{]|\{\s*\")", "a JSON file"),
        (r"(?i)\A\s*<(\?xml|!doctype|html|svg)", "an HTML or XML file"),
    ):
        if re.search(pattern, sample):
            raise DataError(f"This is {kind}, not a plain table. Save it as CSV and try again.")

"""A confusion matrix that someone typed or pasted, with or without names and totals around it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import DataError
from mlr_core.data.limits import MAX_CLASSES
from mlr_core.data.typed import MOST_CHARACTERS, OUTPUT_PREFIX, Rows, is_number, split_rows, to_numbers

Axis = Literal["true", "predicted"]
_AXIS_WORDS: dict[Axis, re.Pattern[str]] = {
    "true": re.compile(r"true|truth|actuals?|reference|observed|obs|real|target|y[_.]?(true|test)"),
    "predicted": re.compile(r"pred|preds|predicted|predictions?|fitted|guess(ed)?|y[_.]?(pred|hat)"),
}
_OTHER_AXIS: dict[Axis, Axis] = {"true": "predicted", "predicted": "true"}
_MOST_TITLE_LINES = 3
# R's caret prints statistics below the matrix, which begin with one of these lines.
_CARET_STATISTICS = re.compile(r"(?m)^[ \t]*+(?:Overall Statistics|Accuracy :)")
# A name with a dot in it, such as glm.pred, is that of a variable in R.
_R_NAME = re.compile(r"\w++(\.\w++)++")


class Counts(NamedTuple):
    """A confusion matrix without its totals, the names beside it if it had any, and remarks on it."""

    counts: Floats
    labels: list[str]
    remarks: list[str]
    # What the rows are, if the words around the counts say so.
    rows: Axis | None = None


class _Split(NamedTuple):
    """One way to split the cells: the line above the counts, the name before each row, and the counts."""

    heading: list[str]
    labels: list[str]
    cells: Rows


def parse_counts(text: str) -> Counts:
    """Read a confusion matrix. Its columns come in the order of its rows, whatever order they were in."""
    if len(text) <= MOST_CHARACTERS:
        text = OUTPUT_PREFIX.sub("", text)
    rows = split_rows(_CARET_STATISTICS.split(text[: MOST_CHARACTERS + 1])[0])
    if len(rows) > 2 * MAX_CLASSES:
        raise DataError(f"The matrix has {len(rows):,} rows. Keep it to {MAX_CLASSES} classes.")
    row_title = rows.pop(1) if _has_row_title(rows) else []
    # Try the matrix below no title, then below one line of title, and so on.
    for title_lines in range(min(_MOST_TITLE_LINES + 1, len(rows))):
        for split in _splits(rows[title_lines:]):
            if _is_square(split):
                title = rows[title_lines - 1] if title_lines else []
                return _with_axis(_in_the_order_of_the_rows(split), split.heading, title, row_title)
        if any(map(is_number, rows[title_lines])):
            break
    # No split gives a square matrix. The plainest one is taken, so that its fault is the one reported.
    has_heading = len(rows) > 1 and not any(map(is_number, rows[0]))
    plainest = _with_words(rows[0], rows[1:]) if has_heading else _with_words([], rows)
    return _without_totals(plainest)


def _has_row_title(rows: Rows) -> bool:
    """Whether the second line is the title of the rows, which pandas prints below the heading."""
    if len(rows) <= 3:
        return False
    heading, second, *_, last = rows
    is_one_word = len(second) == 1 and not is_number(second[0])
    heading_names_the_classes = last[0] in heading and len(heading) >= len(last) - 1
    return is_one_word and len(last) > 2 and heading_names_the_classes


def _axis_of(words: Sequence[str]) -> Axis | None:
    """The first axis that any of the words names."""
    for part in re.findall(r"y[_.]\w+|[^\W_]+", " ".join(words).casefold()):
        for axis, pattern in _AXIS_WORDS.items():
            if pattern.fullmatch(part):
                return axis
    return None


def _with_axis(found: Counts, heading: list[str], title: list[str], row_title: list[str]) -> Counts:
    """Find what the rows are, from the rows' names, the corner, or the title above the columns."""
    # Every row's name may begin with the same word, as in “Predicted cat” and “Predicted dog”.
    names = [re.split(r"[ _:]+", label, maxsplit=1) for label in found.labels]
    first_words = list({words[0].casefold() for words in names})
    shares_first_word = len(first_words) == 1 and all(len(words) == 2 for words in names)
    if shares_first_word and (axis := _axis_of(first_words)):
        return found._replace(labels=[words[1] for words in names], rows=axis)
    others = [word for word in heading if word not in found.labels]
    axes = [axis for word in others if (axis := _axis_of([word]))]
    is_in_every_heading = len(axes) >= len(found.counts) and len(set(axes)) == 1
    corner_names_both = len(set(axes)) == 2 or any("\\" in word or "/" in word for word in others)
    # R's table() prints the name of the rows' variable in the corner.
    corner_is_from_r = len(others) == 1 and _R_NAME.fullmatch(others[0])
    if row_title or is_in_every_heading:
        of_rows = _axis_of(row_title)
        of_columns = _axis_of(others)
    elif title or corner_names_both or corner_is_from_r:
        of_rows = _axis_of(others)
        of_columns = _axis_of(title)
    else:
        # Any other single word in the corner could be the title of either axis.
        return found
    if of_columns and not of_rows:
        of_rows = _OTHER_AXIS[of_columns]
    return found._replace(rows=of_rows)


def _in_the_order_of_the_rows(split: _Split) -> Counts:
    counts, labels, remarks, _ = _without_totals(split)
    if not split.heading:
        return Counts(counts, labels, remarks)
    if not labels:
        return Counts(counts, _names_in(split.heading, len(split.cells[0]))[: len(counts)], remarks)
    places = _places(labels, split.heading)
    if not places:
        remark = "The headings are not the rows' names, so the columns are taken in the rows' order."
        return Counts(counts, labels, [*remarks, remark])
    if missing := [label for label in labels if label not in places]:
        raise DataError(f"The row “{missing[0][:40]}” has no column. Give rows and columns the same names.")
    # Sorting twice gives each name's rank in the heading, which is the position of its column.
    columns = np.argsort(np.argsort([places[label] for label in labels]))
    if (columns != np.arange(len(columns))).any():
        remarks = [*remarks, "The columns were put into the order of the rows."]
    return Counts(counts[:, columns], labels, remarks)


def _splits(rows: Rows) -> Iterator[_Split]:
    """The ways to split the cells, the plainest first.

    So numbers are taken for names only if the matrix is not square with them as counts.
    """
    first, *body = rows
    row_names = [row[0] for row in body]
    yield _with_words([], rows)
    if len(body) > 1:
        are_numbers_in_heading = set(filter(is_number, row_names)) <= set(first)
        are_distinct = len(set(row_names)) == len(row_names)
        if are_numbers_in_heading and are_distinct:
            yield _Split(first, row_names, [row[1:] for row in body])
        if not all(map(is_number, first)) or _is_numbering(first):
            yield _with_words(first, body)


def _is_numbering(cells: list[str]) -> bool:
    """Whether the cells count up from 0 or from 1."""
    return any(cells == [str(n) for n in range(start, start + len(cells))] for start in (0, 1))


def _with_words(heading: list[str], rows: Rows) -> _Split:
    """A row's name ends with its last word. Names that would be equal, such as “Class”, take a number too."""
    if any(is_number(row[0]) or row[0][:1].isdigit() for row in rows):
        return _Split(heading, [], rows)
    ends = [_end_of_name(row) for row in rows]
    words = [" ".join(row[:end]) for row, end in zip(rows, ends, strict=True)]
    uses = Counter(words)
    labels = []
    cells = []
    for row, end, name in zip(rows, ends, words, strict=True):
        if uses[name] > 1:
            end += 1
        labels.append(" ".join(row[:end]))
        cells.append(row[end:])
    return _Split(heading, labels, cells)


def _end_of_name(row: list[str]) -> int:
    """The position after the row's last word. The first cell always belongs to the name."""
    word_positions = [at for at, cell in enumerate(row) if cell[:1].isalpha()]
    return max(word_positions, default=0) + 1


def _is_square(split: _Split) -> bool:
    with suppress(DataError):
        height, width = _without_totals(split).counts.shape
        return bool(height == width > 1)
    return False


def _without_totals(split: _Split) -> Counts:
    for cell in (cell for row in split.cells for cell in row):
        if re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", cell):
            raise DataError(
                f"The point in “{cell}” could mark decimals or thousands. Write the count without it."
            )
    counts = to_numbers(split.cells, decimal=".")
    height, width = counts.shape
    has_total_row = _ends_in_totals(counts)
    has_total_column = _ends_in_totals(counts.T)
    rows_left = height - 1 if has_total_row else height
    columns_left = width - 1 if has_total_column else width
    if not (has_total_row or has_total_column) or rows_left != columns_left:
        return Counts(counts, split.labels, [])
    if has_total_row and has_total_column:
        which = "row and column are"
    else:
        which = "row is" if has_total_row else "column is"
    remark = f"The last {which} the totals, and not a class."
    return Counts(counts[:rows_left, :columns_left], split.labels[:rows_left], [remark])


def _ends_in_totals(counts: Floats) -> bool:
    """Whether the last row is the sum of the rows above it, and can be spared."""
    height, width = counts.shape
    return height >= width and height > 2 and np.array_equal(counts[:-1].sum(axis=0), counts[-1])


def _names_in(heading: list[str], columns: int) -> list[str]:
    """The columns' names, if the heading has a cell for each, or a word and a number for each."""
    if len(heading) == 2 * columns and all(map(is_number, heading[1::2])):
        return [f"{word} {number}" for word, number in zip(heading[::2], heading[1::2], strict=True)]
    return heading if len(heading) == columns else []


def _places(labels: list[str], heading: list[str]) -> dict[str, int]:
    """Where each name stands in the heading. A word that all names have, such as “true”, does not count."""
    words = {label: _words(label) for label in labels}
    shared = set.intersection(*map(set, words.values()))
    heading_words = _words(" ".join(heading))
    line = f" {' '.join(heading_words)} "
    places = {}
    # The longest names are found first and blanked out, so that “cat” is not found within “wild cat”.
    for label in sorted(labels, key=len, reverse=True):
        first_own_word = next((at for at, word in enumerate(words[label]) if word not in shared), 0)
        name = " ".join(words[label][first_own_word:])
        if (at := line.rfind(f" {name} ")) >= 0:
            places[label] = at
            line = line[: at + 1] + "\0" * len(name) + line[at + 1 + len(name) :]
    return places


def _words(text: str) -> list[str]:
    return text.casefold().replace("_", " ").replace(":", " ").split()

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
from mlr_core.data.typed import MOST_CHARACTERS, Rows, is_number, split_rows, to_numbers

Axis = Literal["true", "predicted"]
_AXIS_WORDS: dict[Axis, re.Pattern[str]] = {
    "true": re.compile(r"true|truth|actuals?|reference|observed|obs|real|target|y[_.]?(true|test)"),
    "predicted": re.compile(r"pred|preds|predicted|predictions?|fitted|guess(ed)?|y[_.]?(pred|hat)"),
}
_OTHER_AXIS: dict[Axis, Axis] = {"true": "predicted", "predicted": "true"}
_MOST_TITLE_LINES = 3


class Counts(NamedTuple):
    """A confusion matrix without its totals, the names beside it if it had any, and remarks on it."""

    counts: Floats
    labels: list[str]
    remarks: list[str]
    # What the rows are, if the words around the counts say so.
    rows: Axis | None = None


class _Layout(NamedTuple):
    """One way to part the cells: the line above the counts, the name before each row, and the counts."""

    heading: list[str]
    labels: list[str]
    cells: Rows


def parse_counts(text: str) -> Counts:
    """The columns come in the order of the rows, whatever the order of their headings."""
    # R's caret prints the statistics below the matrix.
    rows = split_rows(re.split(r"(?m)^\s*+(?:Overall Statistics|Accuracy :)", text[: MOST_CHARACTERS + 1])[0])
    if len(rows) > 2 * MAX_CLASSES:
        raise DataError(f"The matrix has {len(rows):,} rows. Keep it to {MAX_CLASSES} classes.")
    # pandas prints the title of the rows on a line of its own, below the heading.
    is_title = len(rows) > 3 and len(rows[-1]) > 2 and not any(map(is_number, rows[1])) and len(rows[1]) == 1
    row_title = rows.pop(1) if is_title and len(rows[0]) >= len(rows[-1]) - 1 and _has_names(rows) else []
    for titles in range(min(_MOST_TITLE_LINES + 1, len(rows))):
        if layout := next(filter(_is_square, _layouts(rows[titles:])), None):
            found = _in_the_order_of_the_rows(layout)
            return _with_axis(found, layout.heading, rows[titles - 1] if titles else [], row_title)
        if any(map(is_number, rows[titles])):
            break
    # No layout is square, and this one's fault is the one to report.
    has_heading = len(rows) > 1 and not any(map(is_number, rows[0]))
    return _without_totals(_with_words(rows[0], rows[1:]) if has_heading else _with_words([], rows))


def _has_names(rows: Rows) -> bool:
    """Whether the first line names the rows' classes, as a heading does and a title does not."""
    return rows[-1][0] in rows[0]


def _axis_of(words: Sequence[str]) -> Axis | None:
    """The first that the words name."""
    parts = re.findall(r"y[_.]\w+|[^\W_]+", " ".join(words).casefold())
    return next(
        (axis for part in parts for axis, named in _AXIS_WORDS.items() if named.fullmatch(part)), None
    )


def _with_axis(found: Counts, heading: list[str], title: list[str], row_title: list[str]) -> Counts:
    """Finds what the rows are, from the rows' names, the corner, or the title above the columns."""
    beginnings = [re.split(r"[ _:]+", label, maxsplit=1) for label in found.labels]
    shared = {words[0].casefold() for words in beginnings}
    if len(shared) == 1 and all(len(words) == 2 for words in beginnings) and (axis := _axis_of([*shared])):
        return found._replace(labels=[words[1] for words in beginnings], rows=axis)
    others = [word for word in heading if word not in found.labels]
    axes = [axis for word in others if (axis := _axis_of([word]))]
    is_in_every_heading = len(axes) >= len(found.counts) and len(set(axes)) == 1
    if row_title or is_in_every_heading:
        of_rows, of_columns = _axis_of(row_title), _axis_of(others)
    elif title or len(set(axes)) == 2 or any("\\" in word or "/" in word for word in others):
        of_rows, of_columns = _axis_of(others), _axis_of(title)
    else:
        # A single word in the corner could be the title of either axis.
        return found
    return found._replace(rows=of_rows or (of_columns and _OTHER_AXIS[of_columns]))


def _in_the_order_of_the_rows(layout: _Layout) -> Counts:
    counts, labels, remarks, _ = _without_totals(layout)
    if not layout.heading:
        return Counts(counts, labels, remarks)
    if not labels:
        return Counts(counts, _names_in(layout.heading, len(layout.cells[0]))[: len(counts)], remarks)
    places = _places(labels, layout.heading)
    if not places:
        remark = "The headings are not the rows' names, so the columns are taken in the rows' order."
        return Counts(counts, labels, [*remarks, remark])
    if missing := [label for label in labels if label not in places]:
        raise DataError(f"The row “{missing[0][:40]}” has no column. Give rows and columns the same names.")
    columns = np.argsort(np.argsort([places[label] for label in labels]))
    if (columns != np.arange(len(columns))).any():
        remarks = [*remarks, "The columns were put into the order of the rows."]
    return Counts(counts[:, columns], labels, remarks)


def _layouts(rows: Rows) -> Iterator[_Layout]:
    """The plainest first. Numbers count as names only where the matrix is not square with them."""
    first, *body = rows
    firsts = [row[0] for row in body]
    yield _with_words([], rows)
    if len(body) > 1:
        if set(filter(is_number, firsts)) <= set(first) and len(set(firsts)) == len(firsts):
            yield _Layout(first, firsts, [row[1:] for row in body])
        if not all(map(is_number, first)) or _is_numbering(first):
            yield _with_words(first, body)


def _is_numbering(cells: list[str]) -> bool:
    return any(cells == [str(n) for n in range(start, start + len(cells))] for start in (0, 1))


def _with_words(heading: list[str], rows: Rows) -> _Layout:
    """A row's name ends with its last word. Names that would be equal, such as “Class”, take a number too."""
    if any(is_number(row[0]) or row[0][:1].isdigit() for row in rows):
        return _Layout(heading, [], rows)
    ends = [1 + max(at for at, cell in enumerate(row) if at == 0 or cell[:1].isalpha()) for row in rows]
    words = [" ".join(row[:end]) for row, end in zip(rows, ends, strict=True)]
    uses, labels, cells = Counter(words), [], []
    for row, end, name in zip(rows, ends, words, strict=True):
        if uses[name] > 1:
            end += 1
        labels.append(" ".join(row[:end]))
        cells.append(row[end:])
    return _Layout(heading, labels, cells)


def _is_square(layout: _Layout) -> bool:
    with suppress(DataError):
        height, width = _without_totals(layout).counts.shape
        return bool(height == width > 1)
    return False


def _without_totals(layout: _Layout) -> Counts:
    for cell in (cell for row in layout.cells for cell in row):
        if re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", cell):
            raise DataError(
                f"The point in “{cell}” could mark decimals or thousands. Write the count without it."
            )
    counts = to_numbers(layout.cells, decimal_comma=False)
    height, width = counts.shape
    row = height >= width and height > 2 and np.array_equal(counts[:-1].sum(axis=0), counts[-1])
    column = width >= height and width > 2 and np.array_equal(counts[:, :-1].sum(axis=1), counts[:, -1])
    if not (row or column) or height - row != width - column:
        return Counts(counts, layout.labels, [])
    which = "row and column are" if row and column else "row is" if row else "column is"
    remark = f"The last {which} the totals, and not a class."
    return Counts(counts[: height - row, : width - column], layout.labels[: height - row], [remark])


def _names_in(heading: list[str], columns: int) -> list[str]:
    """One cell for each column, or a word and a number for each. Anything else is a title."""
    if len(heading) == 2 * columns and all(map(is_number, heading[1::2])):
        return [f"{word} {number}" for word, number in zip(heading[::2], heading[1::2], strict=True)]
    return heading if len(heading) == columns else []


def _places(labels: list[str], heading: list[str]) -> dict[str, int]:
    """Where each name stands in the heading. A word that all names have, such as “true”, does not count."""
    words = {label: _words(label) for label in labels}
    shared = set.intersection(*map(set, words.values()))
    line, places = f" {' '.join(_words(' '.join(heading)))} ", {}
    # The longest first, so that “cat” is not found within “wild cat”.
    for label in sorted(labels, key=len, reverse=True):
        telling = [at for at, word in enumerate(words[label]) if word not in shared]
        name = " ".join(words[label][telling[0] :] if telling else words[label])
        if (at := line.rfind(f" {name} ")) >= 0:
            places[label] = at
            line = line[: at + 1] + "\0" * len(name) + line[at + 1 + len(name) :]
    return places


def _words(text: str) -> list[str]:
    return text.casefold().replace("_", " ").replace(":", " ").split()

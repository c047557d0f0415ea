"""A file that a visitor brings. The lab's own files open as what they are, wherever they are dropped."""

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from mlr_core.data.dataset import DataError, subset
from mlr_core.lab.arriving import open_experiment
from mlr_core.lab.exports import saved
from mlr_core.lab.homework import answering
from mlr_core.lab.homework import file as answer_file
from mlr_core.lab.homework.work import Work
from mlr_core.lab.lessons import file as lesson_file
from mlr_core.lab.lessons import writing
from mlr_core.lab.lessons.lesson import Lesson
from mlr_core.lab.own_data.choosing import adopt_upload, end_review
from mlr_core.lab.own_data.new_rows import NewRows, NewRowsChoices
from mlr_core.lab.visitor import Visitor

if TYPE_CHECKING:
    from mlr_core.data.reading.files.sheets import Sheets
    from mlr_core.lab.own_data.upload import Upload

Kind = Literal["table", "experiment", "lessons", "answers"]


class Lessons(NamedTuple):
    lessons: tuple[Lesson, ...]


def bring(
    visitor: Visitor,
    name: str,
    content: bytes,
    expected: Kind = "table",
    then: Callable[[], None] | None = None,
) -> None:
    """`then` is called once the file is in use, which on a server may be later."""

    def take(file: "Upload | saved.Opened | Lessons | Work") -> None:
        receive(visitor, file)
        if then:
            then()

    if (_stated_kind(content) or expected) == "table":
        visitor.host.load_reader()
    visitor.host.read(name, len(content), partial(open_file, name, content, expected), take)


def bring_new_rows(visitor: Visitor, name: str, content: bytes) -> None:
    if _stated_kind(content):
        bring(visitor, name, content)
    else:
        read_new_rows(visitor, NewRows(name, content, NewRowsChoices()))


def read_new_rows(visitor: Visitor, rows: NewRows) -> None:
    # A reader in another process needs only the recipe, so it is sent a single row.
    data = subset(visitor.lab.data, np.arange(1))

    def take(sheets: "Sheets | DataError") -> None:
        rows.sheets(data, visitor.cache, known=sheets)
        forget_refusals(visitor)
        visitor.own.new_rows = rows

    visitor.host.load_reader()
    visitor.host.read(rows.name, len(rows.content), partial(rows.read, data), take)


def choose(visitor: Visitor, upload: "Upload", quietly: bool = False, **changes: Any) -> None:
    """Read a table in another way. `quietly` leaves a closed review closed, unless the choice is unusable."""
    was_open = visitor.own.is_reviewing

    def adopt(changed: "Upload") -> None:
        adopt_upload(visitor, changed)
        visitor.own.is_reviewing = was_open or not quietly or bool(visitor.own.pending_upload)

    # Only these changes make the reader go through the whole file again. Any other counts as a small job.
    size = len(upload.content) if changes.keys() & {"encoding", "sheet", "header"} else 0
    visitor.host.read(upload.name, size, partial(upload.changed, **changes), adopt)


def open_file(
    name: str, content: bytes, expected: Kind = "table"
) -> "Upload | saved.Opened | Lessons | Work":
    kind = _stated_kind(content) or expected
    if kind == "experiment":
        return saved.load(content)
    if kind == "lessons":
        return Lessons(lesson_file.load(content))
    if kind == "answers":
        try:
            return answer_file.load(content).work
        except DataError as error:
            raise DataError(f"“{name}” could not be opened as an answer file. {error}") from error
    # The table reader is imported late, so that the first picture does not wait for it.
    from mlr_core.lab.own_data.upload import open_upload

    return open_upload(name, content)


def _stated_kind(content: bytes) -> Kind | None:
    # Removing the zero bytes lets the same patterns recognise a file in UTF-16.
    beginning = content[:100_000].replace(b"\0", b"")
    if re.search(rb'"format"\s*+:\s*+"' + answer_file.FORMAT.encode(), beginning):
        return "answers"
    if content.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{") and saved.FORMAT.encode() in content:
        return "experiment"
    if re.search(rb"format\s*+=\s*+[\"']" + lesson_file.FORMAT.encode(), beginning):
        return "lessons"
    return None


def forget_refusals(visitor: Visitor) -> None:
    """A file has been read, so what was wrong with an earlier one no longer matters."""
    visitor.notices[:] = [notice for notice in visitor.notices if not notice.endswith("Nothing was changed.")]
    if visitor.own.pending_upload:
        end_review(visitor)
    visitor.forms.faults.clear()


def receive(visitor: Visitor, file: "Upload | saved.Opened | Lessons | Work") -> None:
    forget_refusals(visitor)
    if isinstance(file, saved.Opened):
        open_experiment(visitor, file)
    elif isinstance(file, Work):
        answering.open_answers(visitor, file)
    elif isinstance(file, Lessons):
        writing.take_in(visitor, file.lessons)
        visitor.change(tab="own")
        visitor.navigation.destination = "lessons"
    else:
        adopt_upload(visitor, file)
        visitor.change(pinned=visitor.experiment.pinned if visitor.own.pending_upload else None)

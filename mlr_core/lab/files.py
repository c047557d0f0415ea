"""A file that a visitor brings. Experiments and lessons open as what they are, wherever they are dropped."""

import re
from typing import TYPE_CHECKING, Literal, NamedTuple

from mlr_core.lab.exports import saved
from mlr_core.lab.lessons import file as lesson_file
from mlr_core.lab.lessons import writing
from mlr_core.lab.lessons.lesson import Lesson
from mlr_core.lab.visitor import Visitor

if TYPE_CHECKING:
    from mlr_core.lab.upload import Upload

Kind = Literal["table", "experiment", "lessons"]


class Lessons(NamedTuple):
    lessons: tuple[Lesson, ...]


def open_file(name: str, content: bytes, expected: Kind = "table") -> "Upload | saved.Opened | Lessons":
    kind = _stated_kind(content) or expected
    if kind == "experiment":
        return saved.load(content)
    if kind == "lessons":
        return Lessons(lesson_file.load(content))
    # The reader needs pandas, which the first picture should not wait for.
    from mlr_core.lab.upload import open_upload

    return open_upload(name, content)


def _stated_kind(content: bytes) -> Kind | None:
    if content.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{") and saved.FORMAT.encode() in content:
        return "experiment"
    # Without its zeros, a lesson file in UTF-16 is known too, and can be told what is wrong with it.
    beginning = content[:100_000].replace(b"\0", b"")
    if re.search(rb"format\s*+=\s*+[\"']" + lesson_file.FORMAT.encode(), beginning):
        return "lessons"
    return None


def receive(visitor: Visitor, file: "Upload | saved.Opened | Lessons") -> None:
    if isinstance(file, saved.Opened):
        visitor.open(file)
    elif isinstance(file, Lessons):
        writing.take_in(visitor, file.lessons)
        visitor.change(tab="own")
        visitor.destination = "lessons"
    else:
        visitor.adopt(file)
        visitor.change(pinned=visitor.experiment.pinned if visitor.attempt else None)

"""Opening and closing lessons."""

import secrets

from mlr_core.lab.homework.goal_screen import show_the_answer
from mlr_core.lab.lessons.catalog import Place
from mlr_core.lab.navigation import Bookmark
from mlr_core.lab.own_data.choosing import end_review
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.visitor import Visitor


def begin_lesson(visitor: Visitor, place: Place) -> None:
    visitor.lesson.before_editing = None
    open_beat(visitor, place)


def open_beat(visitor: Visitor, place: Place, by_clicker: bool = False) -> None:
    if not visitor.experiment.lesson:
        visitor.lesson.before_lesson = visitor.bookmark
    if not by_clicker:
        visitor.lesson.opening_id = secrets.token_hex(4)
    visitor.experiment = place.experiment.changed(present=visitor.experiment.present)
    show_the_answer(visitor)
    visitor.navigation.destination = place.beat.page
    visitor.navigation.is_confirming_forget = False
    visitor.forms.faults.clear()
    visitor.forms.discard_drafts(lambda box: box.endswith(f" {place.lesson.id}"))
    load_lesson_data(visitor, place)
    end_review(visitor)


def load_lesson_data(visitor: Visitor, place: Place) -> None:
    if place.beat.data:
        visitor.own.datasets["lesson"] = place.beat.data


def close_lesson(visitor: Visitor, stay: bool = False) -> None:
    """Go back to the settings from before the editing, or else before the lesson. `stay` keeps the page."""
    lesson = visitor.lesson
    way_back = lesson.before_editing or lesson.before_lesson or Bookmark(Experiment(), "lessons")
    visitor.experiment = way_back.experiment
    visitor.navigation.destination = None if stay else way_back.page
    lesson.before_editing = None
    if not visitor.experiment.lesson:
        lesson.before_lesson = None
    drop_what_is_missing(visitor)


def names_something_missing(visitor: Visitor) -> bool:
    """Whether the settings name data or a lesson that are not here. The browser may have kept them."""
    return visitor.lacks_data or bool(visitor.experiment.lesson and not visitor.place)


def drop_what_is_missing(visitor: Visitor) -> None:
    """Do without a lesson or data that the settings name but are not here, and say so."""
    if visitor.experiment.lesson and not visitor.place:
        visitor.notices.append(
            f"There is no lesson “{visitor.experiment.lesson}” here, or it has no such question. "
            "If it is somebody's own, open its file on the Lessons page."
        )
        visitor.change(lesson="", part=0, beat=0)
    if place := visitor.place:
        load_lesson_data(visitor, place)
    if visitor.lacks_data:
        visitor.notices.append(
            "This link was made with uploaded or drawn data, which a link does not hold. Its settings "
            "are shown on generated data: bring the data again, or open the saved experiment."
        )
        visitor.change(source="blobs")

"""Writing lessons of one's own, by capturing screens."""

import secrets
from typing import Any

from mlr_core.data.dataset import DataError
from mlr_core.lab.lessons import file
from mlr_core.lab.lessons.catalog import Place
from mlr_core.lab.lessons.lesson import Beat, Lesson
from mlr_core.lab.lessons.opening import close_lesson, open_beat
from mlr_core.lab.lessons.presenting import has_strayed
from mlr_core.lab.lessons.questions import Goal
from mlr_core.lab.settings.experiment import MAX_BEATS, Experiment
from mlr_core.lab.settings.run import OWN_SOURCES
from mlr_core.lab.sharing import shared_experiment
from mlr_core.lab.visitor import Visitor

# The most cells of own data in all lessons. A value takes 20 bytes at full precision, so more than this are
# refused without writing the file to measure it.
MOST_VALUES = 300_000


def _screen(visitor: Visitor) -> dict[str, Any]:
    e = shared_experiment(visitor)
    if not (e.solving or e.source == "exercise"):
        # On Practice, each student who opens the lesson sees their own sheet.
        e = e.changed(student="")
    data = visitor.own.datasets[e.source] if e.source in OWN_SOURCES else None
    held = {beat.data for lesson in visitor.catalog.own for beat in lesson.beats} | {data}
    if sum(points.X.size + len(points) for points in held if points) > MOST_VALUES:
        raise DataError(f"Your lessons may hold {MOST_VALUES:,} cells of your own data. Use fewer rows.")
    neutral = {name: Experiment.model_fields[name].default for name in ("lesson", "part", "beat", "present")}
    settings = e.changed(**neutral, watched=None, source="lesson" if data else e.source)
    return {"page": visitor.navigation.page, "settings": settings, "data": data}


def _usually_hidden(says: str) -> tuple[str, ...]:
    return {"question": ("future", "verdict", "numbers"), "remark": ("future", "verdict")}.get(says, ())


def _new_id() -> str:
    return f"own-{secrets.token_hex(3)}"


def _store(visitor: Visitor, old: Lesson | None, new: Lesson | None) -> None:
    """Replace `old` by `new`. With no `old` the lesson is added, and with no `new` it is removed."""
    catalog = visitor.catalog
    if not old and len(catalog.own) >= file.MAX_LESSONS:
        raise DataError(f"You have {file.MAX_LESSONS} lessons, the most in one file. Delete one first.")
    lessons = [new if lesson is old else lesson for lesson in catalog.own]
    if not old:
        lessons.append(new)
    catalog.own = tuple(filter(None, lessons))
    catalog.before_deleting = None


def _check_size(lessons: tuple[Lesson, ...]) -> None:
    """What is downloaded must open again, with room for the words that are still to be typed."""
    if len(file.dump(lessons)) > (file.MAX_MEGABYTES - 0.1) * 2**20:
        raise DataError(
            f"Your lessons would fill more than a file's {file.MAX_MEGABYTES} MB. Use fewer rows."
        )


def _own(visitor: Visitor, name: str) -> Lesson | None:
    return next((lesson for lesson in visitor.catalog.own if lesson.id == name), None)


def target_lesson(visitor: Visitor) -> Lesson | None:
    return _own(visitor, visitor.catalog.target_id)


def is_just_added(visitor: Visitor) -> bool:
    """Whether the screen is the very beat that is being edited, as at the second of two quick clicks."""
    place = visitor.place
    return bool(visitor.lesson.before_editing and place and not has_strayed(visitor, place))


def add_screen(visitor: Visitor) -> None:
    """Capture the screen as the last beat of the target lesson, or of a new one, and edit it."""
    if is_just_added(visitor):
        return
    old = target_lesson(visitor)
    earlier = old.beats if old else ()
    if len(earlier) == MAX_BEATS:
        raise DataError(f"A lesson may have {MAX_BEATS} beats. Begin another on the Lessons page.")
    says = "answer" if earlier and earlier[-1].says == "question" else "question"
    beat = Beat(**_screen(visitor)).changed(says=says, hide=_usually_hidden(says))
    blank = {"id": _new_id(), "title": f"My lesson {len(visitor.catalog.own) + 1}"}
    new = Lesson.model_validate((vars(old) if old else blank) | {"beats": (*earlier, beat)})
    _check_size((*(lesson for lesson in visitor.catalog.own if lesson is not old), new))
    _store(visitor, old, new)
    visitor.catalog.target_id = new.id
    edit(visitor, Place(new, len(earlier)))


def edit(visitor: Visitor, place: Place) -> None:
    """Open a beat for editing. Done returns to the present screen, even if that is another lesson's."""
    screen = visitor.lesson.before_editing or visitor.bookmark
    # This is set before the beat opens, so that a goal opens without the teacher's own answer to it.
    visitor.lesson.before_editing = screen
    open_beat(visitor, place)


def change_beat(visitor: Visitor, **changes: Any) -> None:
    place = visitor.place
    if not place:
        return
    if "says" in changes and place.beat.hide == _usually_hidden(place.beat.says):
        changes["hide"] = _usually_hidden(changes["says"])
    if "text" in changes:
        changes["inline_formulas"] = True
    beat = place.beat.changed(**changes)
    if isinstance(beat.asks, Goal) != isinstance(place.beat.asks, Goal):
        beat = _staged_for_its_question(beat)
    beats = list(place.lesson.beats)
    beats[place.at] = beat
    _store(visitor, place.lesson, place.lesson.changed(beats=beats))


def _staged_for_its_question(beat: Beat) -> Beat:
    """A goal shows the run and lets students change it. Any other question hides it, to keep its answer."""
    if isinstance(beat.asks, Goal):
        hidden = [name for name in beat.hide if name not in ("future", "numbers")]
        return beat.changed(hide=hidden, live=beat.live if beat.open_to_change else ("rate",))
    hidden = list(dict.fromkeys([*_usually_hidden(beat.says), *beat.hide]))
    return beat.changed(hide=hidden, live=() if beat.live == ("rate",) else beat.live)


def retake(visitor: Visitor) -> None:
    before = visitor.catalog.own
    change_beat(visitor, **_screen(visitor))
    try:
        _check_size(visitor.catalog.own)
    except DataError:
        visitor.catalog.own = before
        raise
    if place := visitor.place:
        open_beat(visitor, place)


# The functions below take a lesson's id, and not the lesson. One click can first deliver a newly typed
# title, which replaces the lesson that the button was drawn for.
def rename(visitor: Visitor, name: str, title: str) -> None:
    lesson = _own(visitor, name)
    if lesson and title.strip():
        _store(visitor, lesson, lesson.changed(title=title.strip()))


def move(visitor: Visitor, name: str, at: int, by: int) -> None:
    lesson = _own(visitor, name)
    if lesson and at < len(lesson.beats):
        beats = list(lesson.beats)
        moved = beats.pop(at)
        beats.insert(max(at + by, 0), moved)
        _rearrange(visitor, lesson, beats)


def delete(visitor: Visitor, name: str, at: int | None = None) -> None:
    """Delete the beat at `at`, or else the whole lesson."""
    if lesson := _own(visitor, name):
        before = visitor.catalog.own
        kept = [] if at is None else [beat for n, beat in enumerate(lesson.beats) if n != at]
        _rearrange(visitor, lesson, kept)
        visitor.catalog.before_deleting = before


def _rearrange(visitor: Visitor, lesson: Lesson, beats: list[Beat]) -> None:
    # The lesson is closed first, because its open beat may be moved or deleted.
    while visitor.experiment.lesson == lesson.id:
        close_lesson(visitor, stay=True)
        visitor.change(tab="own")
    _store(visitor, lesson, lesson.changed(beats=beats) if beats else None)


def undelete(visitor: Visitor) -> None:
    catalog = visitor.catalog
    catalog.own = catalog.before_deleting or catalog.own
    catalog.before_deleting = None


def take_in(visitor: Visitor, lessons: tuple[Lesson, ...]) -> None:
    """Add a file's lessons. One that differs from the lesson with its id goes beside it, not over it."""
    here = {lesson.id: file.dump([lesson]) for lesson in visitor.catalog.own}
    new = [
        lesson.changed(id=_new_id()) if lesson.id in here else lesson
        for lesson in lessons
        if here.get(lesson.id) != file.dump([lesson])
    ]
    if len(here) + len(new) > file.MAX_LESSONS:
        raise DataError(f"With these you would have over {file.MAX_LESSONS} lessons. Delete some first.")
    if here:
        _check_size((*visitor.catalog.own, *new))
    visitor.catalog.own = (*visitor.catalog.own, *new)
    visitor.catalog.before_deleting = None

"""Lessons: those that are ready, and one's own."""

from collections.abc import Iterable
from functools import partial
from itertools import chain

from mlr_core.lab import files
from mlr_core.lab.lessons import file, writing
from mlr_core.lab.lessons.catalog import Place
from mlr_core.lab.lessons.lesson import Lesson
from mlr_core.lab.lessons.opening import begin_lesson
from mlr_core.lab.lessons.presenting import offers_hand_in
from mlr_core.lab.settings.experiment import PAGES
from mlr_core.lab.storage import lasting
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import (
    Button,
    FileIn,
    FileOut,
    Fold,
    Group,
    Parts,
    Text,
    columns,
    grid,
    row,
    stack,
)
from mlr_core.screens.frame.own_work import owner_row
from mlr_core.screens.inputs import Draft, attempt, fault
from mlr_core.screens.lessons.pictures import picture_of
from mlr_core.screens.tabs import Tabs

tabs = Tabs()


@tabs.add("ready", "All lessons")
def ready(visitor: Visitor) -> Parts:
    yield Text("Open one, and go through it with its arrows. On a projector, Present makes the text large.")
    yield None if offers_hand_in(visitor) else owner_row(visitor)
    topics: dict[str, list[Lesson]] = {}
    for lesson in chain(*visitor.catalog.ready):
        topics.setdefault(lesson.topic or "For this class", []).append(lesson)
    for number, (topic, lessons) in enumerate(topics.items()):
        yield Text(topic, "heading")
        yield _cards(visitor, lessons, f"lessons_{number}")


@tabs.add("own", "Your own")
def own(visitor: Visitor) -> Parts:
    if visitor.host.writes_lessons:
        yield columns(_own_lessons(visitor), [*_download(visitor), *_opener(visitor)], shares=[7, 3])
        return
    yield Text(
        "Lessons are written in the Softmax Lab app. A lesson file that was made there opens here too."
    )
    yield _cards(visitor, visitor.catalog.own, "own_lessons")
    yield from _opener(visitor)


def _cards(visitor: Visitor, lessons: Iterable[Lesson], name: str) -> Group:
    return grid([_card(visitor, lesson) for lesson in lessons], name, least_width=280, most_columns=4)


def _card(visitor: Visitor, lesson: Lesson) -> Button:
    begin = partial(begin_lesson, visitor, Place(lesson, 0))
    key = f"lesson_{lesson.id}"
    image = picture_of(lesson)
    return Button(lesson.title, begin, key=key, weight="tertiary", image=image, note=lesson.summary)


def _own_lessons(visitor: Visitor) -> Parts:
    catalog = visitor.catalog
    if writing.target_lesson(visitor):
        yield Text("To add to the lesson that is marked, set up any page and press Add to a lesson.")
    elif catalog.own:
        yield Text(
            "To go on with a lesson, press Add to this one. Then set up any page, and press Add to a lesson."
        )
    else:
        yield Text(
            "A lesson is a row of beats: one page with a sentence each. "
            "Set up any page as the class should see it, and press Share › Add to a lesson. Type a "
            "question. Then do the same for its answer."
        )
    yield stack(
        Button("Undo the deletion", partial(writing.undelete, visitor)) if catalog.before_deleting else None
    )
    for lesson in catalog.own:
        beats = [_beat(visitor, Place(lesson, at)) for at in range(len(lesson.beats))]
        yield Group("box", [row(*_heading(visitor, lesson)), *beats], f"own_{lesson.id}")
    if writing.target_lesson(visitor):
        explained = "The next beat that you add will be the first of a new lesson."
        yield Button("Begin another lesson", partial(catalog.choose_target, ""), explained)
    elif catalog.own:
        yield Text("The next beat that you add begins a new lesson.", "remark")


def _download(visitor: Visitor) -> Parts:
    def parts() -> Parts:
        yield Text("One readable file holds your lessons and the data that they use.")
        yield FileOut("Download", "lessons.toml", lambda: file.dump(visitor.catalog.own))
        yield Text("To offer them to a whole room, start the app like this:")
        yield Text("softmax-lab --lessons lessons.toml", "code")

    if visitor.catalog.own:
        # The download is inside a menu, so that a title still being typed arrives before the file is written.
        yield Fold("Keep your lessons", parts, "menu", weight="primary")
    if warning := lasting.lessons_warning(visitor):
        yield stack(Text(warning, "warning"))
    elif visitor.catalog.own:
        yield stack(Text("This browser keeps them until its data are cleared. A file is safer.", "note"))
    else:
        yield stack()


def _opener(visitor: Visitor) -> Parts:
    def receive(name: str, content: bytes) -> None:
        attempt(
            visitor,
            "lessons",
            partial(files.bring, visitor, name, content, "lessons"),
            "Nothing was changed.",
        )

    yield FileIn(
        "lesson_file", "Open a lesson file", "Its lessons are added to yours.", receive, file.MAX_MEGABYTES
    )
    yield fault(visitor, "lessons")


def _heading(visitor: Visitor, lesson: Lesson) -> Parts:
    draft = Draft(visitor, f"title_{lesson.id}", lesson.title)

    def rename() -> None:
        writing.rename(visitor, lesson.id, draft.text)
        draft.discard()

    yield draft.box("Title", then=rename, max_length=80, is_labelled=False)
    if visitor.catalog.target_id == lesson.id:
        yield Text("New beats go here", "badge")
    else:
        yield Button(
            "Add to this one", partial(visitor.catalog.choose_target, lesson.id), key=f"grow_{lesson.id}"
        )
    yield Button(
        "Preview", partial(begin_lesson, visitor, Place(lesson, 0)), key=f"give_{lesson.id}", weight="primary"
    )
    yield Button("Delete lesson", partial(writing.delete, visitor, lesson.id), key=f"drop_{lesson.id}")


def _beat(visitor: Visitor, place: Place) -> Group:
    beat = place.beat
    lesson, at = place
    actions = {
        "Edit": (partial(writing.edit, visitor, place), True),
        "Up": (partial(writing.move, visitor, lesson.id, at, -1), at > 0),
        "Down": (partial(writing.move, visitor, lesson.id, at, 1), at < len(lesson.beats) - 1),
        "Delete": (partial(writing.delete, visitor, lesson.id, at), True),
    }
    buttons = [
        Button(label, action, key=f"{label}_{lesson.id}_{at}", weight="tertiary", is_enabled=is_possible)
        for label, (action, is_possible) in actions.items()
    ]
    text = beat.plain_text or "(no text yet)"
    if beat.asks:
        text += f" (Right answer: {beat.asks.key}. Points: {beat.asks.points:g}. "
        text += f"Column in the marks: {lesson.id} beat {at + 1}.)"
    words = Text(f"{at + 1}. {beat.says.capitalize()}, on {PAGES[beat.page]}: {text}")
    return row(words, row(*buttons), name=f"{lesson.id}_{at}", role="list_item")

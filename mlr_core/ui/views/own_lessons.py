"""One's own lessons: their order, their names and their file."""

from functools import partial

import streamlit as st

from mlr_core.lab.experiment import PAGES
from mlr_core.lab.lessons import file, writing
from mlr_core.lab.lessons.lesson import Lesson, emphasised
from mlr_core.lab.lessons.shelf import Place
from mlr_core.ui import keeper, markup, reading, session, widgets


def show() -> None:
    visitor = session.visitor()
    shelf = visitor.shelf
    left, right = st.columns([7, 3], gap="medium")
    with right:
        _file()
    with left:
        if shelf.own:
            markup.say("To add to the lesson that is marked, set up any page and press Add to a lesson.")
        else:
            markup.say(
                "Set up any page as the class should see it, and press Share › Add to a lesson. Type a "
                "question. Then do the same for its answer."
            )
        with st.container():
            if shelf.before_deleting:
                st.button("Undo the deletion", on_click=writing.undelete, args=(visitor,))
        for lesson in shelf.own:
            with st.container(border=True, key=f"own_{lesson.id}"):
                _heading(lesson)
                for at in range(len(lesson.beats)):
                    _beat(Place(lesson, at))
        if writing.growing(visitor):
            explained = "The next screen that you add will be the first of a new lesson."
            st.button("Begin another lesson", on_click=setattr, args=(shelf, "growing", ""), help=explained)
        elif shelf.own:
            markup.say("The next screen that you add begins a new lesson.", "sl-remark")


def _file() -> None:
    visitor = session.visitor()
    if own := visitor.shelf.own:
        # Behind a click of its own, so that a title still being typed arrives before the file is made.
        popover = st.popover("Keep your lessons", key="lesson_download", on_change="rerun", type="primary")
        if popover.open:
            with popover:
                markup.say("One readable file holds your lessons and the data that they use.")
                st.download_button("Download", file.dump(own), "lessons.toml", on_click="ignore")
                markup.say("To offer them to a whole room, start the app like this:")
                st.code("softmax-lab --lessons lessons.toml", language=None)
        markup.say("This tab has them only until it is closed.", "sl-note")
    with st.container():
        if warning := keeper.warning("lessons"):
            st.warning(warning)

    def receive(name: str, content: bytes) -> None:
        widgets.attempt(
            "lessons", partial(reading.open_file, name, content, "lessons"), "Nothing was changed."
        )

    widgets.uploader(
        "lesson_file", "Open a lesson file", "Its lessons are added to yours.", receive, file.MAX_MEGABYTES
    )
    widgets.fault("lessons")


def _heading(lesson: Lesson) -> None:
    visitor, box = session.visitor(), widgets.TextBox(f"title_{lesson.id}", lesson.title)

    def rename() -> None:
        writing.rename(visitor, lesson.id, box.text)
        box.keep("")

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        box.show("Title", "", rename, max_chars=80, label_visibility="collapsed")
        if visitor.shelf.growing == lesson.id:
            st.badge("New screens go here")
        else:
            st.button(
                "Add to this one", f"grow_{lesson.id}", None, setattr, (visitor.shelf, "growing", lesson.id)
            )
        st.button(
            "Preview", f"give_{lesson.id}", None, visitor.begin_lesson, (Place(lesson, 0),), type="primary"
        )
        st.button("Delete lesson", f"drop_{lesson.id}", None, writing.delete, (visitor, lesson.id))


def _beat(place: Place) -> None:
    visitor, beat, (lesson, at) = session.visitor(), place.beat, place
    actions = {
        "Edit": (partial(writing.edit, visitor, place), True),
        "Up": (partial(writing.move, visitor, lesson.id, at, -1), at > 0),
        "Down": (partial(writing.move, visitor, lesson.id, at, 1), at < len(lesson.beats) - 1),
        "Delete": (partial(writing.delete, visitor, lesson.id, at), True),
    }
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text = "".join(emphasised(beat.text)) or "(no text yet)"
        markup.say(f"{at + 1}. {beat.says.capitalize()}, on {PAGES[beat.page]}: {text}")
        for label, (action, is_possible) in actions.items():
            st.button(
                label, f"{label}_{lesson.id}_{at}", None, action, disabled=not is_possible, type="tertiary"
            )

"""The cards of the lessons that are ready to give."""

import streamlit as st

from mlr_core.lab.lessons import file, pictures
from mlr_core.lab.lessons.lesson import Lesson
from mlr_core.lab.lessons.shelf import Place
from mlr_core.ui import markup, session


def show() -> None:
    markup.say("Open one, and press Present. Page Down and Page Up, or a clicker, then move through it.")
    topics: dict[str, list[Lesson]] = {}
    for lesson in (*file.of_the_room(), *file.built_in()):
        topics.setdefault(lesson.topic or "For this class", []).append(lesson)
    for number, (topic, lessons) in enumerate(topics.items()):
        markup.say(topic, "sl-heading")
        with st.grid(4, min_column_width=280, gap="xsmall"):
            for place, lesson in enumerate(lessons):
                _card(lesson, f"{number}_{place}")


def _card(lesson: Lesson, key: str) -> None:
    with st.container(
        key=f"card_{key}",
        border=True,
        horizontal=True,
        wrap=False,
        gap="xsmall",
        height="stretch",
        vertical_alignment="center",
    ):
        st.html(f'<img alt="" width="104" src="{pictures.address(lesson)}">', width=104)
        with st.container():
            begin = session.visitor().begin_lesson
            st.button(
                markup.literal(lesson.title), f"open_{key}", None, begin, (Place(lesson, 0),), type="tertiary"
            )
            markup.say(lesson.summary, "sl-note")

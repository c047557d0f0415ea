"""Writing a beat of one's own, on the screen that it shows."""

from functools import partial
from typing import Any

import streamlit as st

from mlr_core.lab.lessons import giving, writing
from mlr_core.lab.lessons.lesson import ASPECTS, MARKABLE, MOST_CHARACTERS, PANELS, Beat
from mlr_core.ui import session, widgets

_PROMPTS = {"question": "Type the question", "answer": "Type the answer", "remark": "Type what to notice"}


def show() -> None:
    visitor = session.visitor()
    if not (place := visitor.place):
        return
    beat, box, change = (
        place.beat,
        widgets.TextBox("beat", place.beat.text),
        partial(writing.change_beat, visitor),
    )
    bare = {"label_visibility": "collapsed"}

    def take_text() -> None:
        is_open = (visitor.experiment.lesson, visitor.experiment.beat) == (place.lesson.id, place.at + 1)
        if is_open and box.text != box.standing:
            change(text=box.text.strip())
        box.keep("")

    def then(action: Any) -> None:
        take_text()
        box.discard()
        widgets.announce(action)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        widgets.control("says", beat, change, key="beat_says", style=bare)
        prompt = f"{_PROMPTS[beat.says]}. Put **two stars** around what should stand out."
        box.show("Text", "", take_text, placeholder=prompt, max_chars=MOST_CHARACTERS, **bare)
        if is_changed := giving.has_strayed(visitor, place) and visitor.page != "lessons":
            explained = "Replace its picture by the screen as it is now."
            retake = partial(writing.retake, visitor)
            st.button(
                "Retake with these changes", on_click=then, args=(retake,), help=explained, type="primary"
            )
        st.button(
            "Done, without them" if is_changed else "Done",
            "beat_done",
            "It is kept. Set up the next screen and add that; the Lessons page has them all.",
            then,
            (visitor.close_lesson,),
            type="secondary" if is_changed else "primary",
        )
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        _staging(beat, change)


def _staging(beat: Beat, change: Any) -> None:
    named = {*session.panels_here(), *beat.hide, *beat.panels, beat.highlight}
    here = {name: title for name, title in PANELS.items() if name in named}
    for name, titles in (("hide", ASPECTS | here), ("panels", here), ("highlight", MARKABLE | here)):
        value = getattr(beat, name)
        value = value if isinstance(value, str) else list(value)
        widgets.control(name, beat, change, key=f"beat_{name}", value=value, titles=titles)
    widgets.control("live", beat, change, key="beat_live", value=list(beat.live))
    if beat.step:
        widgets.control(
            "play_from",
            beat,
            lambda play_from: change(play_from=0 if play_from else None),
            key="beat_play_from",
            value=beat.play_from is not None,
        )

"""The open lesson's bar, above whichever page it uses."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mlr_core.lab.lessons import giving
from mlr_core.lab.lessons.lesson import MARKABLE, Beat
from mlr_core.ui import component, session
from mlr_core.ui.controls import sharing
from mlr_core.ui.widgets import control


def show() -> DeltaGenerator | None:
    """Returns the place for the editor, if the beat is being edited."""
    visitor = session.visitor()
    if not (place := visitor.place):
        return None
    bar, beat = giving.bar(visitor, place), giving.staged_beat(visitor)
    with st.container(key="lesson_bar", gap="xxsmall"):
        with st.container(key="lesson_row", horizontal=True, vertical_alignment="center", gap="xsmall"):
            component.lesson_text(bar, partial(giving.turn, visitor))
            _mark_page(beat)
            with st.container(key="live", horizontal=True, width="content", vertical_alignment="center"):
                if beat and visitor.experiment.present:
                    _live_controls(beat)
            with st.container(key="lesson_buttons", width="content", gap=None, horizontal_alignment="right"):
                if bar["strayed"]:
                    explained = "Bring back this screen as the lesson has it."
                    st.button("Restore", "restore", explained, visitor.open_beat, (place,), type="tertiary")
                if visitor.experiment.present:
                    sharing.leave_button("Leave")
                elif not visitor.before_editing:
                    explained = "Leave the lesson, and go back to your own settings and data."
                    st.button("Close", "lesson_close", explained, visitor.close_lesson, type="tertiary")
        is_editing = visitor.before_editing and not visitor.experiment.present
        return st.container(key="beat_editor", gap="xxsmall") if is_editing else None


def _mark_page(beat: Beat | None) -> None:
    """Classes that lesson.css looks for."""
    marks = ["sl-staging"] + ["sl-hides-verdict"] * session.hides("verdict")
    if beat and beat.highlight in MARKABLE:
        marks.append(f"sl-marks-{beat.highlight}")
    st.html(f'<span class="{" ".join(marks)}"></span>')


def _live_controls(beat: Beat) -> None:
    for name in beat.live:
        # A tooltip would stay open under a presenter's resting pointer.
        control(name, key=f"live_{name}", help="")

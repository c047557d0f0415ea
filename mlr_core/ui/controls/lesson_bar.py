"""The question of the open lesson, above whichever page it uses."""

import streamlit as st

from mlr_core.lab import lessons
from mlr_core.lab.lessons import Part
from mlr_core.ui import session
from mlr_core.ui.controls import sharing

HELP = (
    "**Answer** shows the answer, and **Question** hides it again. "
    "**Back** and **Next** load another question with its settings."
)


def open_part(part: Part) -> None:
    state = session.visitor()
    state.experiment = part.experiment.changed(present=state.experiment.present)
    state.destination = part.page
    _reveal(False)


def _reveal(shown: bool) -> None:
    st.session_state.answer_shown = shown


def show() -> None:
    """The buttons' keys tell the player's script what a clicker presses."""
    e = session.experiment()
    if not (found := lessons.around(e)):
        return
    before, part, after = found
    revealed = st.session_state.get("answer_shown", False)
    with st.container(key="lesson_bar", horizontal=True, wrap=False, vertical_alignment="center"):
        text = (
            f"**Answer.** {part.answer}"
            if revealed
            else f"**{part.number}\\. {part.title}.** {part.question}"
        )
        # One help for the buttons: a tooltip on Next would stay open under a presenter's resting pointer.
        st.markdown(text, width="stretch", help=HELP)
        with st.container(horizontal=True, gap="xxsmall", width="content", wrap=False):
            if revealed:
                st.button("Question", "lesson_hide", on_click=_reveal, args=(False,))
            else:
                st.button("Answer", "lesson_reveal", on_click=_reveal, args=(True,), type="primary")
            st.button("Back", "lesson_back", on_click=open_part, args=(before,), disabled=not before)
            st.button("Next", "lesson_next", on_click=open_part, args=(after,), disabled=not after)
            if e.present:
                sharing.leave_button("Leave")
            else:
                st.button(
                    "Close",
                    "lesson_close",
                    "Leave the lesson, and keep its settings.",
                    session.change,
                    kwargs={"lesson": "", "part": 0},
                    type="tertiary",
                )

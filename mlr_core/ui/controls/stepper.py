"""Previous and next, for the pages that look at the step where Train is paused."""

import streamlit as st

from mlr_core.ui import session
from mlr_core.ui.lab import Lab


def buttons(lab: Lab) -> None:
    """To go in a horizontal container. The keys tell the player's script what a clicker presses."""
    step, last, presenting_lesson = lab.step, lab.run.steps, lab.experiment.present and lab.experiment.lesson

    def move(by: int) -> None:
        session.change(step=max(0, min(min(session.experiment().step, last) + by, last)))

    # In a presented lesson the clicker turns the lesson's pages instead.
    key = "stepper" if presenting_lesson else "clicker"
    st.button("Previous", f"{key}_back", "One step back (Page Up).", move, (-1,), disabled=step == 0)
    st.markdown(f"**Step {step} of {last}**", width="content")
    st.button("Next step", f"{key}_forward", "One step on (Page Down).", move, (1,), disabled=step == last)

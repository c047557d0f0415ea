"""What surrounds every page: navigation, the address bar, notices, progress and lessons."""

import time
from collections.abc import Callable
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mlr_core.data.dataset import DataError
from mlr_core.lab.experiment import PAGES, Experiment
from mlr_core.training import progress
from mlr_core.ui import keeper, markup, session, widgets
from mlr_core.ui.component import preload
from mlr_core.ui.controls import beat_editor, lesson_bar, sharing
from mlr_core.ui.turns import on_one_thread, taking_turn

_HERE = Path(__file__).parent
_STYLE, _PRESENTATION = (
    (_HERE / name).read_text(encoding="utf-8") for name in ("page.css", "presentation.css")
)
# Seconds after which work counts as long, and between the updates of its progress bar.
_PATIENCE, _UPDATE = 0.4, 0.15


def run(folder: Path) -> None:
    """Show the page that the visitor asked for. `folder` holds one script for each."""
    with taking_turn(_PATIENCE) as give_way:
        on_one_thread(lambda: _show(folder, give_way))()


def _show(folder: Path, give_way: Callable[[], None]) -> None:
    st.set_page_config("Softmax Lab", "📉", layout="wide")
    with session.hearing():
        state = session.visitor()
    pages = {
        page: st.Page(
            folder / f"{page.replace('-', '_')}.py", title=title, url_path=page, default=page == "train"
        )
        for page, title in PAGES.items()
    }
    current = st.navigation(list(pages.values()), position="top")
    page = next(page for page, title in PAGES.items() if title == current.title)
    if page != state.page:
        widgets.forget()
        state.is_reviewing = bool(state.attempt)
        if page == "practice" and state.experiment.solving:
            state.leave_solution()
    state.page = page
    destination, state.destination = state.destination, None
    if destination and destination != state.page:
        st.switch_page(pages[destination])

    st.html(f"<style>{_STYLE}{_PRESENTATION if state.experiment.present else ''}</style>")
    with st.container(key="unseen"):
        preload()
        keeper.keep()
    if state.is_incomplete:
        # The browser is about to say whether it has kept them.
        return
    sharing.toolbar()
    # These containers are always there, so that the page below keeps its place and is not remounted.
    bar = st.container(key="progress").empty()
    with st.container(key="banners"):
        _notices(state.notices)
        if state.experiment.solving:
            with st.container(key="solution_bar", horizontal=True, vertical_alignment="center"):
                markup.say(f"The worked solution for “{state.experiment.student}”.")
                st.button("Back to the exercise", on_click=state.leave_solution, type="primary")
        editor = lesson_bar.show()
        if state.is_reviewing and not state.experiment.present and (upload := state.attempt or state.upload):
            # It needs pandas, which the first picture should not wait for.
            from mlr_core.ui.views import review

            review.show(upload)
    with st.container(key="page"), progress.listening(_progress_bar(bar, give_way)):
        try:
            st.session_state.afterwards = []
            session.panels_here().clear()
            current.run()
            for work in st.session_state.afterwards:
                work()
        except DataError as error:
            markup.error(error)
    if editor:
        # Last, because it offers the page's panels.
        with editor:
            beat_editor.show()
    bar.empty()
    st.session_state.last_good = state.experiment, state.page


def apologise() -> None:
    """After an unexpected error, which Streamlit has logged."""
    state = session.visitor()
    experiment, page = st.session_state.get("last_good", (Experiment(), "train"))

    def go_back() -> None:
        state.experiment, state.destination = experiment, page

    with st.container(key="trouble"):
        st.error("Softmax Lab ran into a fault of its own here. Your settings and data are kept.")
        with st.container(horizontal=True):
            st.button("Go back to what worked", on_click=go_back, type="primary")
            st.button("Try again")


def _notices(notices: list[str]) -> None:
    if notices:
        with st.container(horizontal=True, vertical_alignment="center", key="notices"):
            st.warning("  \n".join(map(markup.literal, notices[:5])))
            st.button("Dismiss", on_click=notices.clear)


def _progress_bar(slot: DeltaGenerator, give_way: Callable[[], None]) -> progress.Listener:
    due = time.monotonic() + _PATIENCE

    def update(task: str, share_done: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + _UPDATE
            give_way()
            # Streamlit raises from this call once a setting has changed, which abandons the work.
            slot.progress(min(share_done, 1.0), f"{task}…")

    return update

"""What surrounds every page: navigation, the address bar, notices, progress and lessons."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from mlr_core.data.dataset import DataError
from mlr_core.lab.experiment import PAGES, Experiment
from mlr_core.player.assets import ICON
from mlr_core.training import progress
from mlr_core.ui import keeper, markup, memory, reading, session, widgets
from mlr_core.ui.controls import beat_editor, lesson_bar, sharing
from mlr_core.ui.turns import Shift

_STYLES = {file.stem: file.read_text(encoding="utf-8") for file in Path(__file__).with_name("css").iterdir()}


def run(folder: Path) -> None:
    """Show the page that the visitor asked for. `folder` holds one script for each."""
    with Shift() as shift:
        st.set_page_config("Softmax Lab", ICON, layout="wide")
        if _has_room():
            _show(_arrive(folder), shift)


def _has_room() -> bool:
    try:
        if "visitor" not in st.session_state:
            memory.refuse_if_full("another visitor")
    except DataError as error:
        markup.error(error)
        st.button("Try again")
        return False
    return True


def _arrive(folder: Path) -> Callable[[], None]:
    """Settle which page this is, and return its script."""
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
    return current.run


def _show(page: Callable[[], None], shift: Shift) -> None:
    state = session.visitor()
    wanted = {
        "page": True,
        "narrow": True,
        "sheet": not state.experiment.present,
        "no_sidebar": state.page in ("lessons", "practice"),
        "lesson": state.place,
        "solution": state.experiment.solving,
        "presentation": state.experiment.present,
    }
    st.html(f"<style>{''.join(_STYLES[name] for name, applies in wanted.items() if applies)}</style>")
    with st.container(key="unseen"):
        keeper.keep()
    if state.is_incomplete:
        # The browser is about to say whether it has kept them.
        return
    sharing.toolbar()
    # These containers are always there, so that the page below keeps its place and is not remounted.
    bar = st.container(key="progress").empty()
    if reading.is_under_way():
        shift.close()
        with bar:
            reading.finish()

    def show_progress(task: str, share_done: float) -> None:
        # Streamlit raises from this call once a setting has changed or the tab has gone, which ends the work.
        bar.progress(min(share_done, 1.0), f"{task}…")

    with st.container(key="banners"):
        _notices(state.notices)
        if state.experiment.solving:
            _solution_bar()
        editor = lesson_bar.show()
        if state.is_reviewing and not state.experiment.present and (upload := state.attempt or state.upload):
            # It needs pandas, which the first picture should not wait for.
            from mlr_core.ui.views import review

            review.show(upload)
    with st.container(key="page"), progress.listening(shift.listener(show_progress)):
        try:
            st.session_state.afterwards = []
            session.panels_here().clear()
            page()
            for work in st.session_state.afterwards:
                work()
            st.session_state.last_good = state.experiment, state.page
        except DataError as error:
            markup.error(error)
    if editor:
        # Last, because it offers the page's panels.
        with editor:
            beat_editor.show()
    bar.empty()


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


def _solution_bar() -> None:
    state = session.visitor()
    with st.container(key="solution_bar", horizontal=True, vertical_alignment="center"):
        solution = f"worked solution for “{state.experiment.student}”"
        if state.has_changed_solution:
            markup.say(f"The step or a setting has changed, so this is not the {solution}.")
            st.button("Restore", "restore_solution", on_click=state.show_solution)
        else:
            markup.say(f"The {solution}.")
        st.button("Back to the exercise", on_click=state.leave_solution, type="primary")


def _notices(notices: list[str]) -> None:
    if notices:
        with st.container(horizontal=True, vertical_alignment="center", key="notices"):
            st.warning("  \n".join(map(markup.literal, notices[:5])))
            st.button("Dismiss", on_click=notices.clear)

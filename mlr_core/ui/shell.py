"""One rerun: settle which page this is, and draw its screen."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from mlr_core.data.dataset import DataError
from mlr_core.lab.arriving import arrive, follow_link
from mlr_core.lab.host import Host
from mlr_core.lab.lessons.opening import names_something_missing
from mlr_core.lab.settings.experiment import PAGES, Experiment, Page
from mlr_core.lab.visitor import Visitor
from mlr_core.playback.assets import ICON
from mlr_core.screens import markup
from mlr_core.screens.blocks import Text
from mlr_core.screens.screen import Screen, screen_for
from mlr_core.training import progress
from mlr_core.ui import browser_storage, component, session, widgets
from mlr_core.ui.blocks import Painter
from mlr_core.ui.server import large_files, memory
from mlr_core.ui.server.scheduler import Job

_STYLES = {
    file.stem: file.read_text(encoding="utf-8")
    for file in (markup.STYLES, *Path(__file__).with_name("css").iterdir())
}


class _App(Host):
    def link(self, page: Page, query: str) -> str:
        embedding = "&embed=true" if st.context.is_embedded else ""
        return f"{st.context.url or ''}?{query}{embedding}"

    def save(self, file_name: str, content: bytes) -> None:
        component.queue_download(file_name, content)

    def read(self, name: str, size: int, work: Callable[[], Any], then: Callable[[Any], None]) -> None:
        large_files.read(name, size, work, then)


def run(folder: Path) -> None:
    """`folder` holds a script for each page, which calls `show`."""
    st.set_page_config("Softmax Lab", ICON, layout="wide")
    pages = {
        page: st.Page(
            folder / f"{page.replace('-', '_')}.py", title=title, url_path=page, default=page == "train"
        )
        for page, title in PAGES.items()
    }
    st.session_state.pages = pages
    st.navigation(list(pages.values()), position="top").run()


def show(page: Page) -> None:
    with Job() as job:
        if visitor := _arrive(page):
            _draw(visitor, job)


def _new_visitor(page: Page) -> Visitor:
    visitor = Visitor(host=_App())
    follow_link(visitor, st.query_params.to_dict())
    visitor.navigation.go_to_stored_page(visitor.navigation.destination or page, visitor.experiment.tab)
    return visitor


def _arrive(page: Page) -> Visitor | None:
    with session.event_lock():
        if "visitor" not in st.session_state:
            try:
                memory.refuse_if_full("another visitor")
            except DataError as error:
                Painter().draw(Text(str(error), "error"))
                st.button("Try again")
                return None
            st.session_state.visitor = _new_visitor(page)
        visitor = session.visitor()
    if page != visitor.navigation.page:
        widgets.forget()
    arrive(visitor, page)
    if visitor.navigation.destination:
        widgets.close_menus()
    destination = visitor.navigation.destination
    visitor.navigation.destination = None
    if destination and destination != page:
        st.switch_page(st.session_state.pages[destination])
    return visitor


def _draw(visitor: Visitor, job: Job) -> None:
    # The browser is about to say whether it has kept the data or the lesson that are missing.
    screen = None if names_something_missing(visitor) else screen_for(visitor)
    _style(visitor, screen)
    unseen = st.container(key="unseen")
    with unseen:
        browser_storage.keep()
        if not screen:
            return
        component.download()
    painter = Painter()
    with st.container(key="toolbar", horizontal=True, gap="small"):
        painter.draw_all(screen.toolbar)
    if dialog := st.session_state.pop("dialog", None):
        painter.dialog(dialog)
    # These containers are always there, so that the page below keeps its place and is not remounted.
    bar = st.container(key="progress").empty()
    if large_files.is_under_way():
        job.close()
        with bar:
            large_files.finish()

    def show_progress(task: str, share_done: float) -> None:
        # Streamlit raises from this call once a setting has changed or the tab has gone, which ends the work.
        bar.progress(min(share_done, 1.0), f"{task}…")

    with st.container(key="banners"):
        painter.draw_all(screen.banners)
    if screen.controls:
        with st.sidebar:
            Painter(fills_width=True, slow=painter.slow, keys=painter.keys).draw_all(screen.controls)
    with st.container(key="page", height="stretch"), progress.listening(job.listener(show_progress)):
        if screen.tabs:
            widgets.tabs(screen.tabs, screen.tab)
        painter.draw_all(screen.body())
        with unseen:
            component.acknowledge()
            browser_storage.watch(painter.boxes)
        painter.finish()
    st.session_state.last_good = visitor.experiment, visitor.navigation.page
    bar.empty()


def _style(visitor: Visitor, screen: Screen | None) -> None:
    is_presenting = visitor.experiment.present
    names = ["blocks", "page", "narrow", "presentation" if is_presenting else "bottom_panel"]
    if screen and not screen.controls:
        names.append("no_sidebar")
    if visitor.place or visitor.experiment.solving:
        names.append("lesson")
    if visitor.place and is_presenting:
        names.append("presented_lesson")
    if screen:
        # Each thing that a lesson can hide or highlight has a style sheet of that name.
        names += screen.staging
    st.html(f"<style>{''.join(_STYLES[name] for name in names)}</style>")


def apologise() -> None:
    """After an unexpected error, which Streamlit has logged."""
    experiment, page = st.session_state.get("last_good", (Experiment(), "train"))

    def go_back() -> None:
        session.visitor().experiment = experiment
        session.visitor().navigation.destination = page

    with st.container(key="trouble"):
        st.error("Softmax Lab ran into a fault of its own here. Your settings and data are kept.")
        with st.container(horizontal=True):
            st.button("Go back to what worked", on_click=go_back, type="primary")
            st.button("Try again")

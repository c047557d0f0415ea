"""The toolbar on every page: share, export and present."""

import html
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mlr_core.lab import links
from mlr_core.lab.lessons import writing
from mlr_core.lab.settings import OWN_SOURCES
from mlr_core.ui import markup, reading, session, widgets
from mlr_core.ui.turns import in_turn


def leave_button(label: str) -> None:
    explained = "End the presentation (Escape)."
    st.button(
        label, "leave_presentation", explained, session.change, kwargs={"present": False}, type="tertiary"
    )


def toolbar() -> None:
    e = session.experiment()
    with st.container(key="toolbar", horizontal=True, gap="small"):
        if e.present:
            # A lesson's bar has the button, which saves a row of the screen.
            if not session.visitor().place:
                leave_button("Leave presentation")
            return
        if is_writing := bool(session.visitor().shelf.own):
            _add_button()
        popover = st.popover("Share", key="share", on_change="rerun", help="Link, save, open and export.")
        explained = "Large text and no sidebar. A clicker steps, and its third button plays."
        st.button("Present", on_click=session.change, kwargs={"present": True}, help=explained)
    if link := st.session_state.pop("qr_link", None):
        _qr_code(link)
    if popover.open:
        with popover:
            with _link():
                if not is_writing:
                    _add_button()
            _downloads()
            markup.say("For slides: point at any panel, and press the arrow in its corner.", "sl-note")
            _opener()


def _add_button() -> None:
    def add() -> None:
        st.session_state.share = False
        widgets.announce(lambda: writing.add_screen(session.visitor()))

    if session.visitor().page != "lessons":
        explained = "Make this the next screen of a lesson of your own."
        st.button("Add to a lesson", on_click=add, help=explained)


def _link() -> DeltaGenerator:
    """Returns its row of buttons."""
    st.markdown("**Link** to these settings, this page and this step")
    query = links.to_query(session.visitor().shared) + "&embed=true" * bool(st.context.is_embedded)
    st.code(link := f"{st.context.url or ''}?{query}", language=None, wrap_lines=True)
    row, explained = st.container(horizontal=True), "The link as a large picture, for phones."
    row.button(
        "QR code", on_click=st.session_state.update, kwargs={"share": False, "qr_link": link}, help=explained
    )
    if session.experiment().source in OWN_SOURCES:
        st.warning("A link does not hold uploaded or drawn data. Save the experiment to share them too.")
    return row


@st.dialog("Scan to open this screen", width="medium")
def _qr_code(link: str) -> None:
    if urlsplit(link).hostname in ("localhost", "127.0.0.1"):
        st.warning(
            "Only this computer can open this address. Start the app with `--server.address 0.0.0.0` and "
            "open it at its network address, or publish `softmax-lab site`."
        )
    if picture := links.qr_code(link):
        st.html(f'<img class="sl-qr" alt="QR code" src="{html.escape(picture)}">')
    else:
        st.warning("This link is too long for a QR code. Save the experiment, and share that.")


def _downloads() -> None:
    from mlr_core.lab.exports import offers, why_no_run

    lab, visitor = session.lab(), session.visitor()
    # A file is made after the click, when Streamlit has no way left to give a reason.
    refusal = why_no_run(lab)
    with st.grid(2, min_column_width=150, gap="small"):
        for label, name, explained, make in offers(lab, visitor.page, visitor.table_name):
            is_refused = bool(refusal) and name != "experiment.json"
            options: dict[str, Any] = {"help": explained, "width": "stretch", "disabled": is_refused}
            st.download_button(label, in_turn(make), name, on_click="ignore", **options)
    if refusal:
        markup.say(f"The other three need the run. {refusal}", "sl-remark")


def _opener() -> None:
    def open_file(name: str, content: bytes) -> None:
        reading.open_file(name, content, "experiment")
        st.session_state.share = False

    widgets.uploader(
        "experiment_file",
        "Open an experiment",
        "A file made by Save experiment. It replaces the current settings.",
        lambda *file: widgets.attempt("experiment", lambda: open_file(*file), "Nothing was changed."),
    )
    widgets.fault("experiment")

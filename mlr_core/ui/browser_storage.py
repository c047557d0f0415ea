"""The server's half of js/browser-storage.js: the address bar, and all that the browser keeps."""

import threading
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st

from mlr_core.lab.arriving import follow_link
from mlr_core.lab.lessons.opening import drop_what_is_missing, names_something_missing
from mlr_core.lab.settings import links
from mlr_core.lab.storage import lasting, tab
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import TextBox
from mlr_core.ui import session

_SCRIPT = (Path(__file__).parent / "js" / "browser-storage.js").read_text(encoding="utf-8")


def _mount(key: str, data: dict[str, Any], **callbacks: Callable[[], object]) -> Any:
    if "storage_component" not in st.session_state:
        st.session_state.storage_component = st.components.v2.component("softmax_lab_storage", js=_SCRIPT)
    return st.session_state.storage_component(key=key, data=data, **callbacks)


def keep() -> None:
    """Take what the browser has stored, and give it what it should keep."""
    visitor = session.visitor()
    state = st.session_state
    # Streamlit clears the query at any click on the menu, and runs the script only when its data change.
    # This counter changes them on every rerun, so that the script puts the query back.
    state.runs = state.get("runs", 0) + 1
    # The flag is an Event, so that setting it does not touch `session_state`. The tab repeats its message,
    # and each repeat would end this rerun at its next use of `session_state`.
    restored = state.setdefault("restored", threading.Event())
    status = {"session": session.token(), "restored": restored.is_set()}
    data = {
        "run": state.runs,
        "query": links.to_query(visitor.experiment),
        "waiting": names_something_missing(visitor),
        "heard": state.get("last_change"),
    }
    messages = _mount("browser_storage", status | data, on_stored_change=_ignore, on_changed_change=_ignore)
    stored = messages.get("stored")
    changed = messages.get("changed")
    if stored and not restored.is_set() and stored.get("from") != status["session"]:
        with session.event_lock():
            _restore(visitor, stored)
            restored.set()
        st.rerun()
    if changed and changed["id"] != state.get("last_change"):
        with session.event_lock():
            lasting.update(visitor, changed["lasting"])
        state.last_change = changed["id"]
        st.rerun()
    for store, is_lasting, flag in ((tab, False, "has_tab_storage"), (lasting, True, "has_lasting_storage")):
        on_refusal = partial(setattr, visitor.host, flag, False)
        for part, text in store.packed_parts(visitor).items():
            _send(part, text, status | {"isLasting": is_lasting}, on_refusal)


def watch(boxes: Iterable[TextBox]) -> None:
    """Have the browser store what is typed into those of these boxes that edit a student's work."""
    if entries := {box.key: box.entry for box in boxes if box.entry}:
        _mount("typed_storage", {"boxes": entries})


def _ignore() -> None:
    """A component passes on only the messages that have a callback."""


def _restore(visitor: Visitor, stored: dict[str, Any]) -> None:
    query = dict(parse_qsl(stored.get("query", "")))
    if not query and names_something_missing(visitor):
        # The link may name one of the lessons that the browser has kept.
        query = st.query_params.to_dict()
    visitor.host.has_lasting_storage = stored["isLasting"]
    lasting.restore(visitor, stored["lasting"])
    tab.restore(visitor, stored["parts"])
    if query:
        follow_link(visitor, query)
    drop_what_is_missing(visitor)


def _send(part: str, text: str, facts: dict[str, Any], on_refusal: Callable[[], object]) -> None:
    """Send a part to the browser. Its text goes only once, and again if the tab says that it lacks it."""
    sent = st.session_state.setdefault("sent_parts", {})
    digest = str(hash(text))
    data = facts | {"part": part, "digest": digest, "text": None if sent.get(part) == digest else text}
    sent[part] = digest
    _mount(f"keep_{part}", data, on_refused_change=on_refusal, on_lacks_change=partial(sent.pop, part, None))

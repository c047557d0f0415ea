"""The server's half of js/tab-storage.js: the address bar, and what the browser keeps for this tab."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st

from mlr_core.lab import storage
from mlr_core.lab.settings import links
from mlr_core.ui import session

_SCRIPT = (Path(__file__).parent / "js" / "tab-storage.js").read_text(encoding="utf-8")


def _mount(key: str, data: dict[str, Any], **callbacks: Callable[[], object]) -> Any:
    if "storage_component" not in st.session_state:
        st.session_state.storage_component = st.components.v2.component("softmax_lab_storage", js=_SCRIPT)
    return st.session_state.storage_component(key=key, data=data, **callbacks)


def keep() -> None:
    """Take back what the tab has stored for a new session, and give it what it should keep."""
    visitor, state = session.visitor(), st.session_state
    # The script runs only when its data change, and Streamlit clears the query at any click on the menu.
    state.runs = state.get("runs", 0) + 1
    data = {"session": session.token(), "run": state.runs, "query": links.to_query(visitor.experiment)}
    # Not a plain entry: the tab repeats itself, and each message ends this rerun at its next use of one.
    restored = state.setdefault("restored", threading.Event())
    data |= {"restored": restored.is_set(), "waiting": visitor.is_incomplete}
    stored = _mount("tab_storage", data, on_stored_change=lambda: None).get("stored")
    if stored and not restored.is_set() and stored.get("from") != data["session"]:
        with session.event_lock():
            # First, because the query may name a lesson among them.
            storage.restore(visitor, stored["parts"])
            if stored.get("query"):
                visitor.follow(dict(parse_qsl(stored["query"])))
            visitor.complete()
            restored.set()
        st.rerun()
    sent = state.setdefault("sent_parts", {})
    refused = partial(setattr, visitor.host, "has_storage", False)
    for part, text in storage.packed_parts(visitor).items():
        # The text goes once, and again if the tab says that it lacks it.
        digest = str(hash(text))
        data = {"part": part, "digest": digest, "text": None if sent.get(part) == digest else text}
        sent[part] = digest
        _mount(f"keep_{part}", data, on_refused_change=refused, on_lacks_change=partial(sent.pop, part, None))

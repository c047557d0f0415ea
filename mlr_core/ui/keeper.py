"""The server's half of js/keeper.js: the address bar, and what the browser keeps for this tab."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st

from mlr_core.lab import keeping, links
from mlr_core.ui import sending, session

_SCRIPT = (Path(__file__).parent / "js" / "keeper.js").read_text(encoding="utf-8")


def _mount(key: str, data: dict[str, Any], **callbacks: Callable[[], None]) -> Any:
    if "keeper_component" not in st.session_state:
        st.session_state.keeper_component = st.components.v2.component("softmax_lab_keeper", js=_SCRIPT)
    return st.session_state.keeper_component(key=key, data=data, **callbacks)


def keep() -> None:
    """Take back what the tab offers to a new session, and give it what it should keep."""
    visitor, state = session.visitor(), st.session_state
    # The script runs only when its data change, and Streamlit clears the query at any click on the menu.
    state.runs = state.get("runs", 0) + 1
    data = {"session": session.token(), "run": state.runs, "query": links.to_query(visitor.experiment)}
    # Not a plain entry. The tab repeats its offer, and each ends this rerun at its next use of the state.
    heard = state.setdefault("heard", threading.Event())
    data |= {"heard": heard.is_set(), "waiting": visitor.is_incomplete}
    offer = _mount("keeper", data, on_offer_change=lambda: None).get("offer")
    if offer and not heard.is_set() and offer.get("from") != data["session"]:
        with session.hearing():
            # First, because the query may name a lesson among them.
            keeping.restore(visitor, offer["parts"])
            if offer.get("query"):
                visitor.follow(dict(parse_qsl(offer["query"])))
            visitor.complete()
            heard.set()
        st.rerun()
    state.not_kept = []
    for part, text in keeping.packed_parts(visitor).items():
        key, digest = f"keep_{part}", str(hash(text))
        data = {"part": part, "digest": digest, "text": text if sending.is_new(key, digest) else None}
        _mount(key, data, on_refused_change=_refused, on_lacks_change=partial(sending.send_again, key))
        if part != "typing" and (not text or "storage_refused" in state):
            state.not_kept.append(part)


def _refused() -> None:
    st.session_state.storage_refused = True


def warning(part: str) -> str:
    """What to say beside a table, a drawing or lessons that a reload would lose."""
    if part not in st.session_state.get("not_kept", ()):
        return ""
    size = f"is over {keeping.MOST_BYTES[part] / 1e6:g} MB compressed, too large for this browser to keep"
    reason = "cannot be kept in this browser" if "storage_refused" in st.session_state else size
    if part == "lessons":
        return f"Your lesson file {reason}, so a reload would lose it. Download it to keep it."
    return f"This {part} {reason}, so a reload would lose it. Share › Save experiment keeps it."

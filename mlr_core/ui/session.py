"""This tab's Visitor, which outlives reruns and page changes."""

import secrets
import threading
from contextlib import AbstractContextManager

import streamlit as st

from mlr_core.lab.visitor import Visitor


def visitor() -> Visitor:
    state: Visitor = st.session_state.visitor
    return state


def event_lock() -> AbstractContextManager[object]:
    """Held while a message from the browser is acted on.

    A new rerun can start while the last is still running. It waits for this lock, because an upload that
    the last rerun is reading would otherwise change the data under a page that is half drawn.
    """
    lock: AbstractContextManager[object] = st.session_state.setdefault("event_lock", threading.RLock())
    return lock


def token() -> str:
    """Tells this session from the one that the same tab had before a restart or a sleep."""
    return str(st.session_state.setdefault("token", secrets.token_hex(6)))

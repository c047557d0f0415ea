"""This tab's Visitor, which outlives reruns and page changes."""

import secrets
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

import streamlit as st

from mlr_core.lab.experiment import Experiment, Page
from mlr_core.lab.lessons import giving
from mlr_core.lab.results import Lab
from mlr_core.lab.visitor import Visitor


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        (arriving := Visitor()).follow(st.query_params.to_dict())
        st.session_state.visitor = arriving
    state: Visitor = st.session_state.visitor
    return state


def hearing() -> AbstractContextManager[object]:
    """Held while a message from the browser is acted on.

    A new rerun starts while the last is still running. It waits for this, or an upload that the last
    one is reading would change the data under a page that is half drawn.
    """
    lock: AbstractContextManager[object] = st.session_state.setdefault("hearing", threading.RLock())
    return lock


def token() -> str:
    """Tells this session from the one that the same tab had before a restart or a sleep."""
    return str(st.session_state.setdefault("token", secrets.token_hex(6)))


def experiment() -> Experiment:
    return visitor().experiment


def lab() -> Lab:
    return visitor().lab


def change(**changes: Any) -> None:
    visitor().change(**changes)


def afterwards(work: Callable[[], None]) -> None:
    """Put slow work off until the page has its picture."""
    st.session_state.setdefault("afterwards", []).append(work)


def panels_here() -> list[str]:
    """The names of the panels that this run of the page has shown so far."""
    names: list[str] = st.session_state.setdefault("panels_here", [])
    return names


def hides(aspect: str) -> bool:
    """Whether the open lesson keeps this from the class for now."""
    beat = giving.staged_beat(visitor())
    return bool(beat and aspect in beat.hide)


def go_to(page: Page, **changes: Any) -> None:
    change(**changes)
    visitor().destination = page

"""Reading large files out of the room's way. A reader is plain Python, and would hold up every thread."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from mlr_core.data.dataset import DataError
from mlr_core.lab import files
from mlr_core.ui import markup, memory, session
from mlr_core.ui.apart import Job
from mlr_core.ui.turns import SPARE_CORES, UPDATE

Result = TypeVar("Result")
# A smaller file is read sooner than a process starts.
LARGE_BYTES = 500_000
# A table's bytes, its cells and its numbers, as a multiple of the file.
_GROWTH = 6
_readers = ThreadPoolExecutor(SPARE_CORES)


@dataclass
class _Errand:
    name: str
    work: Callable[[], Any]
    then: Callable[[Any], None]
    source: str
    began: float = field(default_factory=time.monotonic)


# Streamlit releases this when the tab closes or loses its connection.
@st.cache_resource(scope="session", on_release=Job.drop, show_spinner=False)
def _job(began: float, _work: Callable[[], Any]) -> Job[Any]:
    return Job(_work, _readers)


def read(name: str, size: int, work: Callable[[], Result], then: Callable[[Result], None]) -> None:
    """`then(work())`: now for a small file, or else when `finish` has waited for it."""
    _drop()
    if size < LARGE_BYTES:
        then(work())
    else:
        memory.refuse_if_full(f"“{name}”", _GROWTH * size)
        st.session_state.errand = _Errand(name, work, then, session.experiment().source)


def open_file(name: str, content: bytes, expected: files.Kind) -> None:
    work = partial(files.open_file, name, content, expected)
    read(name, len(content), work, partial(files.receive, session.visitor()))


def _drop() -> None:
    if errand := st.session_state.pop("errand", None):
        _job.clear(errand.began, errand.work)


def is_under_way() -> bool:
    errand = st.session_state.get("errand")
    # Whoever has chosen other data meanwhile no longer wants the file.
    if errand and errand.source != session.experiment().source:
        _drop()
    return "errand" in st.session_state


def finish() -> None:
    """Say how far the reading is until it is done. A click ends this rerun, and the next one waits on."""
    errand: _Errand = st.session_state.errand
    job = _job(errand.began, errand.work)
    with st.container(key="reading", horizontal=True, vertical_alignment="center", wrap=False):
        line = st.empty()
        st.button("Cancel", on_click=_drop)
    while not job.future.done():
        doing = "Reading" if job.future.running() else "Others' files are being read. Waiting to read"
        with line:
            markup.say(f"{doing} “{errand.name}”… {time.monotonic() - errand.began:.0f} s")
        wait([job.future], 2 * UPDATE)
    with session.hearing():
        if st.session_state.get("errand") is errand and not job.is_dropped:
            try:
                memory.refuse_if_full(f"“{errand.name}”")
                errand.then(job.future.result())
            except (DataError, ChildProcessError) as error:
                session.visitor().notices.append(f"{error} Nothing was changed.")
            finally:
                _drop()
    st.rerun()

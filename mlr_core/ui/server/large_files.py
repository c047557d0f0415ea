"""Reading large files in a process of their own. A reader is plain Python, and would hold up every thread."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from mlr_core.data.dataset import DataError
from mlr_core.screens import markup
from mlr_core.screens.blocks import Text
from mlr_core.ui import session
from mlr_core.ui.server import memory
from mlr_core.ui.server.scheduler import PROGRESS_INTERVAL, SPARE_CORES
from mlr_core.ui.server.subprocess_job import SubprocessJob

# Files of this size or more get a process. A smaller file is read in less time than a process takes to start.
LARGE_BYTES = 500_000
# Reading a table takes this many times the file's size in memory, for its bytes, cells and numbers.
_GROWTH = 6
# A compressed file counts as this many times its size.
_COMPRESSION = 5
_readers = ThreadPoolExecutor(SPARE_CORES)


@dataclass
class _Request:
    name: str
    work: Callable[[], Any]
    then: Callable[[Any], None]
    source: str
    began: float = field(default_factory=time.monotonic)


# Streamlit releases the job, which stops its process, when the tab closes or loses its connection.
@st.cache_resource(scope="session", on_release=SubprocessJob.drop, show_spinner=False)
def _job(began: float, _work: Callable[[], Any]) -> SubprocessJob[Any]:
    return SubprocessJob(_work, _readers)


def read(name: str, size: int, work: Callable[[], Any], then: Callable[[Any], None]) -> None:
    """Call `then(work())`: at once for a small file, and for a large one when `finish` has waited for it."""
    _drop()
    if name.lower().endswith((".gz", ".bz2", ".xz", ".zip", ".parquet")):
        size *= _COMPRESSION
    if size < LARGE_BYTES:
        then(work())
    else:
        memory.refuse_if_full(f"“{name}”", _GROWTH * size)
        st.session_state.large_file = _Request(name, work, then, session.visitor().experiment.source)


def _drop() -> None:
    if request := st.session_state.pop("large_file", None):
        _job.clear(request.began, request.work)


def is_under_way() -> bool:
    request = st.session_state.get("large_file")
    # Whoever has chosen other data meanwhile no longer wants the file.
    if request and request.source != session.visitor().experiment.source:
        _drop()
    return "large_file" in st.session_state


def finish() -> None:
    """Show progress until the file is read. If a click ends this rerun, the next rerun goes on waiting."""
    request: _Request = st.session_state.large_file
    job = _job(request.began, request.work)
    with st.container(key="reading", horizontal=True, vertical_alignment="center", wrap=False):
        line = st.empty()
        st.button("Cancel", on_click=_drop)
    while not job.future.done():
        doing = "Reading" if job.future.running() else "Others' files are being read. Waiting to read"
        line.html(markup.of_text(Text(f"{doing} “{request.name}”… {time.monotonic() - request.began:.0f} s")))
        wait([job.future], 2 * PROGRESS_INTERVAL)
    with session.event_lock():
        if st.session_state.get("large_file") is request and not job.is_dropped:
            try:
                memory.refuse_if_full(f"“{request.name}”")
                request.then(job.future.result())
            except (DataError, ChildProcessError) as error:
                session.visitor().notices.append(f"{error} Nothing was changed.")
            finally:
                _drop()
    st.rerun()

"""Work is queued, and none can hold up the others."""

import gc
import importlib
import operator
import os
import sys
import threading
import time
import weakref
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, nullcontext
from functools import partial
from types import SimpleNamespace

import psutil
import pytest
from streamlit import runtime
from streamlit.runtime.memory_session_storage import MemorySessionStorage
from streamlit.runtime.session_manager import SessionInfo
from streamlit.runtime.websocket_session_manager import WebsocketSessionManager

import mlr_core as mlr
from mlr_core.lab.files import open_file
from mlr_core.training import progress
from mlr_core.ui.server import internals, memory, scheduler
from mlr_core.ui.server.subprocess_job import SubprocessJob

FOR_EVER = 3600


class Left(Exception):
    pass


def leave(*_):
    raise Left


def test_a_turn_is_waited_for_and_ends_with_abandoned_work():
    queue = scheduler.JobQueue(1, FOR_EVER)
    with pytest.raises(InterruptedError), queue.slot():
        with pytest.raises(Left), queue.slot(leave):
            pass
        raise InterruptedError
    # Neither of the two has kept the place.
    with queue.slot():
        pass


def test_a_turn_lapses():
    queue, served = scheduler.JobQueue(1, 0.01), []
    with queue.slot(), queue.slot():
        served.append("second")
    assert served == ["second"]


def test_a_turn_beside_a_lapsed_one_gets_longer_so_that_a_backlog_cannot_pile_up(monkeypatch):
    allowed = []

    class Timeless(threading.Event):
        def wait(self, timeout=None):
            if timeout in (7, 70, 700):
                return allowed.append(timeout)
            return super().wait(timeout)

    monkeypatch.setattr(scheduler, "threading", SimpleNamespace(Event=Timeless))
    queue = scheduler.JobQueue(1, 7)
    with queue.slot(), queue.slot(), queue.slot():
        pass
    with queue.slot(), queue.slot():
        pass
    assert (allowed[:2], allowed[3]) == ([7, 70], 7)


@pytest.fixture
def long_queue(monkeypatch):
    """All work counts as long, and no turn lapses."""
    monkeypatch.setattr(scheduler, "TIME_SLICE", -1)
    monkeypatch.setattr(scheduler, "_quick_jobs", scheduler.JobQueue(1, FOR_EVER))
    monkeypatch.setattr(scheduler, "_long_jobs", scheduler.JobQueue(1, FOR_EVER))


def test_long_work_lets_quick_reruns_by_and_other_long_work_is_told_that_it_waits(long_queue):
    said = []

    def show(task, share):
        said.append((task, share))
        raise Left

    with scheduler.Job() as heavy:
        heavy.listener(lambda *_: None)("Training", 0.1)
        with scheduler.Job() as other, pytest.raises(Left):
            other.listener(show)("Training", 0.25)
    assert said == [("Training, in turn with other visitors' long work", 0.25)]


def test_long_work_pauses_for_the_quick_reruns_that_came_meanwhile(long_queue, monkeypatch):
    with scheduler.Job() as heavy, ExitStack() as quick_rerun:
        (hear := heavy.listener(lambda *_: None))("Training", 0.1)
        quick_rerun.enter_context(scheduler.Job())
        # Only a wait in the quick queue ends that rerun.
        monkeypatch.setattr(
            scheduler._quick_jobs, "slot", partial(scheduler._quick_jobs.slot, quick_rerun.close)
        )
        ended = []
        quick_rerun.callback(ended.append, "quick")
        hear("Training", 0.2)
        assert ended == ["quick"]


def test_long_work_is_refused_when_the_memory_is_full(long_queue, monkeypatch):
    monkeypatch.setenv(memory.LIMIT_VARIABLE, "1")
    with pytest.raises(mlr.DataError, match="no memory left for a computation"):
        scheduler.queued(lambda: mlr.fit(mlr.generate()))()


def test_quick_work_that_others_hold_up_does_not_count_as_long(monkeypatch):
    joined, an_hour_later = [], time.monotonic() + FOR_EVER
    monkeypatch.setattr(
        scheduler, "_long_jobs", SimpleNamespace(slot=lambda _: nullcontext(joined.append("long")))
    )
    with scheduler.Job() as job:
        monkeypatch.setattr(scheduler.time, "monotonic", lambda: an_hour_later)
        job.listener(lambda *_: None)("Training", 0.5)
    assert not joined


def test_a_large_newton_step_gives_way_while_it_forms_the_hessian():
    shares = []
    data = mlr.generate(points=10_000)
    with progress.listening(lambda task, share: shares.append(share)):
        mlr.fit(data, mlr.Newton(), max_steps=1)
    during = len(shares)
    mlr.fit(data, mlr.Newton(), max_steps=1)
    assert during > 4 and shares == [0] * during


def test_sessions_are_collected_only_once_the_room_is_quiet(monkeypatch):
    collections = []
    monkeypatch.setattr(gc, "collect", lambda: collections.append(True))
    monkeypatch.setattr(internals, "expire_sessions", lambda: {"here"})
    monkeypatch.setattr(memory, "_sessions", {"here", "gone"})
    scheduler.Job().close()
    monkeypatch.setattr(scheduler, "QUIET_AFTER", FOR_EVER)
    memory.tidy(scheduler.is_quiet())
    assert not collections
    monkeypatch.setattr(scheduler, "QUIET_AFTER", -1)
    memory.tidy(scheduler.is_quiet())
    assert collections


def test_cross_validation_can_be_abandoned_inside_a_fit():
    shares = []
    with progress.listening(lambda task, share: shares.append((task, share))):
        mlr.cross_validate(mlr.generate(), l2=[1], folds=2)
    assert shares.count(("Cross-validating", 0)) > 3


def test_the_blas_limit_is_set_in_the_thread_that_works():
    # scikit-learn brings OpenMP, which keeps a limit for each thread as MKL does.
    importlib.import_module("sklearn.linear_model")
    scheduler._thread_pools.cache_clear()
    with ThreadPoolExecutor(1) as other:
        pools = other.submit(
            scheduler.queued(lambda: scheduler._thread_pools().select(user_api="openmp").info())
        )
    assert {pool["num_threads"] for pool in pools.result()} == {1}


def test_a_table_read_apart_is_the_same_and_still_read_only():
    work = partial(open_file, "t.csv", b"a;b;class\n1,5;2;x\n2,5;1;y\n0,5;3;x\n")
    with ThreadPoolExecutor(1) as places:
        apart = SubprocessJob(work, places).future.result()
    assert apart.data.X.tolist() == work().data.X.tolist() == [[1.5, 2], [2.5, 1], [0.5, 3]]
    assert not apart.data.X.flags.writeable


@pytest.mark.parametrize(
    ("work", "fault"),
    [(partial(operator.truediv, 1, 0), ZeroDivisionError), (partial(os._exit, 1), ChildProcessError)],
)
def test_a_failure_apart_comes_back(work, fault):
    with ThreadPoolExecutor(1) as places, pytest.raises(fault):
        SubprocessJob(work, places).future.result()


def test_dropped_jobs_end_whether_running_or_waiting():
    with ThreadPoolExecutor(1) as places:
        running, waiting = (SubprocessJob(partial(time.sleep, FOR_EVER), places) for _ in range(2))
        while not running._process:
            threading.Event().wait(0.01)
        waiting.drop()
        running.drop()
        with pytest.raises((ChildProcessError, CancelledError)):
            running.future.result()
    assert waiting.future.cancelled() and not psutil.pid_exists(running._process.pid)


def test_tidying_frees_what_an_expired_session_held(monkeypatch):
    """With Streamlit's own classes, because it leans on how they expire."""

    class Session:
        id = "gone"

    storage, session = MemorySessionStorage(ttl_seconds=1), Session()
    manager = WebsocketSessionManager(storage, None, None, None)
    monkeypatch.setattr(runtime, "get_instance", lambda: SimpleNamespace(_session_mgr=manager))
    session.cycle, held = session, weakref.ref(session)
    storage.save(SessionInfo(None, session))
    del session
    deadline = time.monotonic() + 30
    while held() and time.monotonic() < deadline:
        memory.tidy()
    gc.unfreeze()
    assert held() is None


def test_a_name_that_streamlit_drops_costs_only_its_feature(monkeypatch, caplog):
    monkeypatch.setattr(runtime, "get_instance", object)
    monkeypatch.setitem(sys.modules, "streamlit.runtime.scriptrunner", None)
    monkeypatch.setattr(memory, "_give_back", lambda: given.append("back"))
    given = []
    memory.tidy()
    internals.free_upload(None)
    assert given == ["back"] and "expire_sessions" in caplog.text and "free_upload" in caplog.text

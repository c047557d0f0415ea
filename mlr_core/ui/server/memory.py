"""The bound on the server's memory, and giving back what departed visitors held."""

import ctypes
import gc
import os
import platform

import psutil

from mlr_core.data.dataset import DataError
from mlr_core.ui.server import internals

LIMIT_VARIABLE = "SOFTMAX_LAB_MEMORY"
USUAL_MEGABYTES = 2000
# These are the sessions that have been seen since the last collection.
_sessions: set[str] = set()


def _in_use() -> int:
    return int(psutil.Process().memory_info().rss)


def refuse_if_full(wanted: str, more_bytes: float = 0) -> None:
    limit = 1e6 * int(os.environ.get(LIMIT_VARIABLE, USUAL_MEGABYTES)) - more_bytes
    if _in_use() > limit:
        gc.collect()
        _give_back()
        if _in_use() > limit:
            raise DataError(
                f"The server has no memory left for {wanted}. Try again when others have left, or ask "
                "whoever runs it to raise --memory."
            )


def _give_back() -> None:
    """glibc keeps freed memory for the process until it is asked."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def tidy(is_quiet: bool = True) -> None:
    """To be called now and then on the server's event loop, which owns the sessions."""
    present = internals.expire_sessions() or set()
    if not is_quiet:
        # Sessions are full of cycles, and collecting them halts everyone. Python's own, rarer collections
        # must do until the room is quiet.
        _sessions.update(present)
        _give_back()
        return
    if _sessions and not present:
        # What is left in an empty room is code, which later collections can skip.
        gc.unfreeze()
        gc.collect()
        gc.freeze()
    elif _sessions - present:
        gc.collect()
    _sessions.clear()
    _sessions.update(present)
    _give_back()

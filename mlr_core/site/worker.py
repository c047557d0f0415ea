"""Starting the host inside the browser's worker. web/worker.js passes in what only JavaScript can do."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.lab.lessons import file
from mlr_core.site.host import Host
from mlr_core.training import programme, progress


class _Superseded(BaseException):
    """A newer change is waiting."""


def start(
    lessons: str, send: Callable[[str], None], is_wanted: Callable[[str, float], bool], simplex: Any
) -> Callable[[str], None]:
    def maximise(gain: Floats, constraints: Floats) -> Floats | None:
        solution = simplex(gain.tolist(), constraints.tolist())
        return np.array(list(solution)) if len(solution) else None

    def listen(task: str, share_done: float) -> None:
        if not is_wanted(task, share_done):
            raise _Superseded

    def handle(events: str) -> None:
        with progress.listening(listen), suppress(_Superseded):
            host.handle(events)

    programme.maximise = maximise
    host = Host([file.load(path.read_bytes()) for path in sorted(Path(lessons).iterdir())], send)
    return handle

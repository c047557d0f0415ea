"""Starting the site's Python in the browser. web/worker.js passes in what only JavaScript can do."""

import importlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import DataError
from mlr_core.lab.lessons import file
from mlr_core.site.host import Site
from mlr_core.training import progress
from mlr_core.training.diagnosis import linear_program


class _Superseded(BaseException):
    """A newer change is waiting."""


class _LacksSolver(BaseException):
    """The solver of linear programs is large and seldom needed, and Python cannot wait for it to load."""


def start(lessons: str, browser: Any) -> Callable[[str], bool]:
    """Return the function that handles events. It gives False if it must be called again with the solver."""

    def maximise(gain: Floats, constraints: Floats) -> Floats | None:
        if not browser.hasSolver():
            raise _LacksSolver
        solution = browser.maximise(gain.tolist(), constraints.tolist())
        return np.array(list(solution)) if len(solution) else None

    def listen(task: str, share_done: float) -> None:
        if not browser.isWanted(task, share_done):
            raise _Superseded

    def load(part: str) -> None:
        if fault := browser.load(part):
            raise DataError(fault)
        importlib.invalidate_caches()

    def handle(events: str) -> bool:
        linear_program.maximiser.set(maximise)
        try:
            with progress.listening(listen):
                site.handle(events)
        except _LacksSolver:
            return False
        except _Superseded:
            pass
        return True

    site = Site(
        [file.load(path.read_bytes()) for path in sorted(Path(lessons).iterdir())], browser.send, load
    )
    return handle

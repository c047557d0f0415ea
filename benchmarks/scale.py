"""Time and memory from settings to a finished Train board: `python -m benchmarks.scale`."""

import itertools
import multiprocessing
import resource
import time
from typing import Any

from threadpoolctl import threadpool_limits

from mlr_core import DataError
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.screens.train.board import train_board
from mlr_core.training import progress

_LIMITS = [
    {"points": 200_000, "classes": 20, "basis": "poly4", "steps": 3000},
    {"points": 200_000, "classes": 20, "steps": 500},
    {"points": 30_000, "classes": 20, "basis": "poly4", "solver": "newton", "newton_steps": 100},
]


def measure(settings: dict[str, Any]) -> str:
    """Runs in a process of its own, so that the peak memory is this case's alone."""
    lab, moments = Lab(Experiment(rate=0.001, **settings)), [time.perf_counter()]
    with threadpool_limits(1), progress.listening(lambda *_: moments.append(time.perf_counter())):
        try:
            outcome = f"sends {len(train_board(lab).json) / 1e6:.2f} MB"
        except DataError:
            outcome = "refused"
    moments.append(time.perf_counter())
    silence = max(after - before for before, after in itertools.pairwise(moments))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    took = moments[-1] - moments[0]
    return f"{took:.2f} s, peak {peak:.0f} MB, {outcome}, at most {silence:.1f} s without progress"


if __name__ == "__main__":
    grid = [
        {"points": rows, "steps": steps} for steps in (300, 3000) for rows in (300, 3000, 30_000, 200_000)
    ]
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for case in grid + _LIMITS:
            print(case, pool.apply(measure, (case,)), flush=True)

"""Below the hosts, nothing needs Streamlit, pandas, scipy or plotly's Python."""

import subprocess
import sys

import numpy as np

import mlr_core as mlr
from mlr_core.training.diagnosis import linear_program

BLOCKED = """
import importlib, pkgutil, sys
sys.modules.update(dict.fromkeys(["streamlit", "pandas", "scipy", "plotly.graph_objects"]))
import mlr_core
for module in pkgutil.walk_packages(mlr_core.__path__, "mlr_core."):
    if not module.name.startswith(("mlr_core.ui", "mlr_core.data.reading.", "mlr_core.lab.own_data.upload")):
        importlib.import_module(module.name)

from mlr_core.lab.boards import cutoff, drawing, history, race, sweep, train
from mlr_core.lab.experiment import Experiment
from mlr_core.lab.results import Lab
from mlr_core.lab.settings import BUILT_IN
from mlr_core.lab.sketch import Sketch

for source in BUILT_IN:
    lab = Lab(Experiment(steps=20).with_source(source))
    boards = [train.train_board, history.history_board, race.race_board, race.landscape_board]
    boards += [sweep.sweep_board, cutoff.cutoff_board]
    boards += [lambda lab: drawing.drawing_board(lab, Sketch.of(lab.data), {})]
    print(source, sum(len(board(lab).json) > 1000 for board in boards), lab.problem.separable)
"""


def test_every_board_builds_on_every_built_in_data_set():
    lines = subprocess.check_output([sys.executable, "-c", BLOCKED], text=True).splitlines()
    assert len(lines) >= 9 and {line.split()[1] for line in lines} == {"7"}
    assert {"iris 7 True", "worked 7 True", "blobs 7 False"} <= set(lines)


def test_a_host_can_supply_the_linear_programme(monkeypatch):
    sizes, own = [], linear_program.maximise
    monkeypatch.setattr(
        linear_program, "maximise", lambda gain, rows: sizes.append(len(gain)) or own(gain, rows)
    )
    run = mlr.fit(mlr.generate(classes=10, noise=2), basis=mlr.GaussianBumps(4))
    assert run.status == "separable" and np.min(sizes) > 0

"""Every solver goes through every page and export. So does a stranger, which nothing else knows."""

import base64
import gzip
from dataclasses import dataclass
from urllib.parse import parse_qsl

import numpy as np
import pytest

from mlr_core.lab.computing.results import Lab
from mlr_core.lab.exports import saved
from mlr_core.lab.settings import links
from mlr_core.lab.settings.declaration import declared
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.settings.run import SOLVERS, SolverSettings
from mlr_core.lab.visitor import Visitor
from mlr_core.plots.theme import decimals, loss_text
from mlr_core.screens.frame.downloads import downloads
from mlr_core.training.solvers.base import FirstOrder
from tests.screens.viewer import SCREENS_OF_A_RUN, Viewer


@dataclass(frozen=True)
class AdaGrad(FirstOrder):
    learning_rate: float
    batch_size: int
    title = "AdaGrad"
    name = "AdaGrad"

    def init(self, weights):
        return np.zeros_like(weights)

    def update(self, W, g, squares, t):
        squares = squares + g**2
        return W - self.learning_rate * g / np.sqrt(squares + 1e-8), squares

    def formula(self, taken):
        return r"-\eta\,g / \sqrt{G}"


@pytest.fixture(params=[*SOLVERS, "adagrad", "conjugate"])
def experiment(request, monkeypatch):
    if request.param == "adagrad":
        monkeypatch.setitem(SOLVERS, "adagrad", AdaGrad)
        monkeypatch.setitem(declared(Experiment, "solver").titles, "adagrad", "AdaGrad")
    kind = (
        {"solver": "newton", "conjugate": True} if request.param == "conjugate" else {"solver": request.param}
    )
    solver = SolverSettings(**kind, rate=0.2, batch=7, momentum=0.5, decay=0.1)
    return Experiment(**vars(solver), racers=[solver], points=45, l2=1, steps=12, step=2, stage="change")


def test_every_page(experiment):
    viewer = Viewer(visitor=Visitor(experiment))
    pages = {screen: viewer.visit(*screen).everything for screen in SCREENS_OF_A_RUN}
    run = Lab(experiment).run
    solver, taken = run.legs[0].solver, run.history.taken[2]
    assert solver.name.split()[0] in pages["learning-rate", "race"]
    assert solver.formula(taken) in pages["one-step", "gradient"]
    for change in (run.weights[3] - run.weights[2]).ravel():
        assert f"|{decimals(change)}|" in pages["one-step", "gradient"]


def test_every_export(experiment):
    lab = Lab(experiment)
    files = {file.file_name: file.make() for file in downloads(Visitor(experiment)) if file.is_enabled}
    assert ("reproduce_in_keras.py" in files) == hasattr(experiment.solver_class, "in_keras")
    exec(files["reproduce.py"], script := {})
    assert script["losses"] == pytest.approx(lab.run.losses, rel=1e-9)
    assert saved.load(files["experiment.json"]).experiment == experiment
    assert files["history.csv"].count(b"\n") == lab.run.steps + 2
    packed = files["player.html"].split(b'await unpack("')[1].split(b'"')[0]
    assert f"{loss_text(lab.run.losses[-1])}".encode() in gzip.decompress(base64.b64decode(packed))
    assert links.from_query(dict(parse_qsl(links.to_query(experiment)))) == (experiment, [])


def test_a_step_is_pure(experiment):
    run = Lab(experiment).run
    for step in (3, 0, 3):
        taken = run.history.taken[step]
        again = run.legs[0].solver.step(run.problem.objective, run.at(step), taken.state, taken.count)
        assert (again.arrival.weights == run.weights[step + 1]).all()

"""Below the hosts, nothing needs Streamlit, pandas, scipy, Pillow or plotly's Python."""

import subprocess
import sys

import numpy as np

import mlr_core as mlr
from mlr_core.training.diagnosis import linear_program

BLOCKED = """
import importlib, pkgutil, sys
sys.modules.update(dict.fromkeys(["streamlit", "pandas", "scipy", "plotly", "PIL"]))
import mlr_core
for module in pkgutil.walk_packages(mlr_core.__path__, "mlr_core."):
    if not module.name.startswith(("mlr_core.ui", "mlr_core.estimator")) and "animation" not in module.name:
        importlib.import_module(module.name)

from mlr_core.lab.own_data.choosing import choose_source
from mlr_core.lab.settings.run import BUILT_IN
from tests.screens.viewer import SCREENS, Viewer

for source in BUILT_IN:
    viewer = Viewer("data", "steps=20&newton_steps=3&student=1")
    choose_source(viewer.visitor, source)
    # The digits' ladder takes seconds.
    screens = [(page, tab) for page, tab in SCREENS if (source, tab) != ("digits", "penalty")]
    errors = [viewer.visit(*screen).errors for screen in screens]
    print(source, "".join(errors) or len(errors), viewer.visitor.lab.problem.separable)
"""


def test_every_screen_is_made_on_every_built_in_data_set():
    lines = subprocess.check_output([sys.executable, "-c", BLOCKED], text=True).splitlines()
    assert len(lines) >= 9 and {line.split()[1] for line in lines} == {"28", "29"}
    assert {"iris 29 True", "worked 29 True", "blobs 29 False"} <= set(lines)


def test_a_host_can_supply_the_linear_programme(monkeypatch):
    sizes, own = [], linear_program.maximise
    monkeypatch.setattr(
        linear_program, "maximise", lambda gain, rows: sizes.append(len(gain)) or own(gain, rows)
    )
    run = mlr.fit(mlr.generate(classes=10, noise=2), basis=mlr.GaussianBumps(4))
    assert run.status == "separable" and np.min(sizes) > 0

"""Below the hosts, nothing needs Streamlit, pandas, scipy, Pillow or plotly's Python."""

import json
import subprocess
import sys

import numpy as np

import mlr_core as mlr
from mlr_core.lab.settings.run import BUILT_IN
from mlr_core.training.diagnosis import linear_program

BLOCKED = """
import importlib, json, pkgutil, sys
sys.modules.update(dict.fromkeys(["streamlit", "pandas", "scipy", "plotly", "PIL"]))
import mlr_core
NEED_A_LIBRARY = ("mlr_core.ui", "mlr_core.estimator", "mlr_core.lab.exports.animation")
for module in pkgutil.walk_packages(mlr_core.__path__, "mlr_core."):
    if not module.name.startswith(NEED_A_LIBRARY):
        importlib.import_module(module.name)

from mlr_core.lab.own_data.choosing import choose_source
from mlr_core.lab.settings.run import BUILT_IN
from tests.screens.viewer import SCREENS, Viewer

errors, separable = {}, {}
for source in BUILT_IN:
    viewer = Viewer("data", "steps=3&newton_steps=2&student=1")
    choose_source(viewer.visitor, source)
    # The digits' ladder takes seconds.
    screens = [(page, tab) for page, tab in SCREENS if (source, tab) != ("digits", "penalty")]
    errors[source] = "".join(viewer.visit(*screen).errors for screen in screens)
    separable[source] = bool(viewer.visitor.lab.problem.separable)
print(json.dumps([errors, separable]))
"""


def test_every_screen_is_made_on_every_built_in_data_set():
    errors, separable = json.loads(subprocess.check_output([sys.executable, "-c", BLOCKED]))
    assert errors == dict.fromkeys(BUILT_IN, "")
    assert separable["iris"] and separable["worked"] and not separable["blobs"]


def test_a_host_can_supply_the_linear_programme(monkeypatch):
    sizes, own = [], linear_program.maximise
    monkeypatch.setattr(
        linear_program, "maximise", lambda gain, rows: sizes.append(len(gain)) or own(gain, rows)
    )
    run = mlr.fit(mlr.generate(classes=10, noise=2), basis=mlr.GaussianBumps(4))
    assert run.status == "separable" and np.min(sizes) > 0

"""The public figures, and the examples in the docs."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import mlr_core as mlr
from mlr_core import plots
from mlr_core.data.samples import sample

DATA = mlr.generate(points=60)


@pytest.mark.parametrize("features", [1, 2, 4])
def test_figures_show_the_step_for_any_number_of_features(features):
    iris = sample("iris")
    run = mlr.fit(mlr.Dataset(iris.X[:, :features], iris.y), l2=1)
    assert np.array(plots.hessian(run, 2).data[0].z) == pytest.approx(run.hessian(2))
    assert (np.array(plots.confusion(run, 2).data[0].z) == run.confusion(2)).all()
    loss = plots.loss(run, -1, log=True)
    assert (loss.data[0].y == run.losses).all() and loss.layout.shapes[-1].x0 == run.steps
    if features == 2:
        shading = plots.regions(run, 2).data[0]
        assert int(shading.z[0][-1]) == run.predict([shading.x[-1], shading.y[0]], 2)[0]


def test_the_library_page_runs_without_streamlit(tmp_path):
    text = (Path(__file__).parents[2] / "docs" / "library.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    code = "\n".join([*examples, "import sys; assert 'streamlit' not in sys.modules"])
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert printed.splitlines() == re.findall(r"(?m)^print\(.*\)  # (.*)$", code)
    for name in (*mlr.__all__, *plots.__all__):
        assert name in text


def test_the_sweep_and_the_landscape_show_the_runs():
    slow, newton = mlr.fit(DATA, mlr.GradientDescent(0.05)), mlr.fit(DATA)
    ends = plots.sweep(slow, steps=20).data[0]
    direct = mlr.fit(DATA, mlr.GradientDescent(ends.x[5]), max_steps=20)
    assert ends.y[5] == pytest.approx(direct.losses[-1] - newton.losses[-1])
    path = plots.landscape(slow, newton).data[-1]
    assert path.name == "2. Newton" and (path.x[-1], path.y[-1]) == pytest.approx((0, 0), abs=1e-5)
    with pytest.raises(mlr.DataError, match="another landscape"):
        plots.landscape(slow, mlr.fit(DATA, l2=1))

"""The notebook and the Keras script, in an environment of their own that is like Google Colab's."""

import json
import os
import re
import shutil
import subprocess
from urllib.parse import parse_qsl

import numpy as np
import pytest

from mlr_core.lab.computing.results import Lab
from mlr_core.lab.exports.keras_script import keras_script
from mlr_core.lab.settings.links import from_query
from mlr_core.site import notebook_lab
from tests.browser.conftest import require
from tests.browser.static import hosting

COLAB = ["numpy==2.0.2", "pandas==2.2.2"]
# Colab has these already, so the notebook's pip has only the lab's other dependencies to install.
TOOLS = ["ipykernel", "nbclient", "pip", "pillow", "plotly", "pyarrow", "pydantic", "scipy"]
PEERS = ["keras>=3.10,<4", "jax>=0.5,<1", "scikit-learn>=1.6,<2"]
RUNS = [
    "rate=1",
    "rate=1e-4&momentum=0.8&l2=3&reduction=sum&standardize=false&source=iris&start=zeros",
    "solver=adam&rate=0.1&beta1=0.8&l2=1&balanced=true&imbalance=4&classes=4",
    "solver=adam&in_batches=true&batch=50&loss=one_vs_rest&classes=2",
    "solver=sgd&batch=32&decay=0.1&loss=squared&l2=10&rate=0.2",
    'rate=2&earlier=[{"solver":"adam","rate":0.1,"steps":5}]',
]
EACH_SCRIPT = """
import json, pathlib, runpy
scripts = sorted(pathlib.Path().glob("run*.py"))
print(json.dumps([runpy.run_path(str(script))["losses"] for script in scripts]))
"""


@pytest.fixture(scope="module")
def colab(tmp_path_factory):
    """Runs a program of that environment in a folder, and gives what it printed."""
    require(uv := shutil.which("uv"), "uv")
    home = tmp_path_factory.mktemp("colab")
    subprocess.run([uv, "venv", "--quiet", "--no-project", home], check=True)
    variables = os.environ | {"KERAS_BACKEND": "jax", "KERAS_HOME": str(home), "PIP_COMPILE": "0"}
    variables |= {"PATH": f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": ""}
    variables["UV_PYTHON"] = str(home)
    # The models are tiny, so compiling them is nearly all of their time.
    variables["JAX_DISABLE_MOST_OPTIMIZATIONS"] = "1"

    def run(folder, *command):
        done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-3000:]
        return done.stdout

    run(home, uv, "pip", "install", *COLAB, *TOOLS)
    return run


def test_both_notebooks_run_to_their_end_from_the_sites_wheel(colab, tmp_path):
    def outputs(name):
        colab(tmp_path, "jupyter", "execute", "--inplace", name)
        cells = json.loads((tmp_path / name).read_bytes())["cells"]
        return json.dumps([cell.get("outputs") for cell in cells], ensure_ascii=False)

    (site := tmp_path / "site").mkdir()
    with hosting(site) as (address, sent):
        for name, content in notebook_lab.files(f"{address}/").items():
            (site / name).write_bytes(content)
        shutil.move(site / "notebook.ipynb", tmp_path)
        with_gaps = outputs("notebook.ipynb")
    assert sent[-1][0].endswith(".whl")
    assert with_gaps.count("still has its gap") == 3 and "Finish part 4 first" in with_gaps
    assert "is right" not in with_gaps and "log_Y" not in (tmp_path / "notebook.ipynb").read_text()
    assert set(COLAB) <= set(colab(tmp_path, "pip", "freeze").split())
    assert "mark SUBMISSIONS" in colab(tmp_path, "softmax-lab", "--help")

    colab(tmp_path, "uv", "pip", "install", *COLAB, *PEERS)
    shutil.copy(notebook_lab.SOLUTION, tmp_path / "solution.ipynb")
    solved = outputs("solution.ipynb")
    assert re.findall(r"Your (\w+) is right", solved) == ["softmax", "loss", "gradient", "loop"]
    assert solved.count("<iframe") == 3 and float(re.search(r"reads ([\d.]+)%", solved)[1]) > 93
    losses = {
        name: float(loss) for name, loss in re.findall(r"([A-Za-z' -]+):(?: loss)? (\d\.\d{4})", solved)
    }
    assert losses["Your loop"] == losses["Sparse"] == losses["One-hot"] < 0.551 < losses["Softmax twice"]
    assert [loss for name, loss in losses.items() if name.endswith("'s loss")] == [
        losses["scikit-learn's loss"]
    ] * 2


def test_keras_gives_the_losses_of_the_lab(colab, tmp_path):
    runs = []
    for number, query in enumerate(RUNS):
        experiment, notices = from_query(dict(parse_qsl(f"v=1&steps=25&{query}")))
        assert notices == []
        runs.append(Lab(experiment).run)
        (tmp_path / f"run{number}.py").write_text(keras_script(runs[-1]))
    colab(tmp_path, "uv", "pip", "install", *COLAB, *PEERS)
    printed = colab(tmp_path, "python", "-c", EACH_SCRIPT)
    for run, losses in zip(runs, json.loads(printed.splitlines()[-1]), strict=True):
        np.testing.assert_allclose(losses, run.losses, rtol=1e-4)

"""A linear run as a Keras script. Users' names appear only as literals."""

import inspect
import textwrap
from typing import Any

from mlr_core.lab.computing.results import Lab
from mlr_core.training.solvers.base import shuffled
from mlr_core.training.trajectory import Leg, Trajectory

# Keras' loss, its targets, and the factor that undoes its mean over the classes.
_LOSSES = {
    "cross_entropy": ("SparseCategoricalCrossentropy(from_logits=True, ", "y", ""),
    "one_vs_rest": ("BinaryCrossentropy(from_logits=True, ", "np.eye(K)[y]", " * K"),
    "squared": ("MeanSquaredError(", "np.eye(K)[y]", " * K / 2"),
}
_HEAD = '''"""A run of Softmax Lab in Keras, with its training rows and its starting weights.

It needs Keras 3 and a back end, such as: pip install keras jax, with KERAS_BACKEND=jax.
Keras works in single precision, so a run that settles agrees with the lab's to about four digits.
"""

import keras
import numpy as np
'''


def why_not(lab: Lab) -> str:
    e, legs = lab.experiment, [settings for settings, _ in lab.legs]
    if e.basis != "linear" or not all(hasattr(leg.solver_class, "in_keras") for leg in legs):
        return "For a linear model that is trained by gradient descent, SGD or Adam."
    if e.l2 and e.reduction == "sum" and any(leg.takes_batches for leg in legs):
        return "Keras cannot share a penalty out among batches. Use the mean over the rows."
    return ""


def keras_script(run: Trajectory) -> str:
    problem, data, objective = run.problem, run.problem.data, run.problem.objective
    loss, targets, factor = _LOSSES[objective.loss.name]
    loss += 'reduction="sum_over_batch_size")' if objective.averaged else 'reduction="sum")'
    row_weights = "np.ones(len(y))"
    if objective.row_weights is not None:
        # For a mean, Keras divides by the number of rows, and the lab by the sum of their weights.
        scale = len(data) / objective.total if objective.averaged else 1
        row_weights = f"np.array({(scale * objective.row_weights).tolist()})"
    penalty = f", kernel_regularizer=keras.regularizers.L2({objective.l2 * objective.scale / 2:.17g})"
    lines = [
        _HEAD,
        f"feature_names = {list(data.feature_names)!a}\nclasses = {list(data.classes)!a}\nK = len(classes)",
        f"X = np.array({data.X.tolist()})\ny = np.array({data.y.tolist()})",
        f"W = np.array({run.weights[0].tolist()})  # row 0 holds the biases\n",
        f"U = (X - {problem.features.centre.tolist()}) / {problem.features.spread.tolist()}",
        f"targets = {targets}\nrow_weights = {row_weights}{factor}\n",
        "# The layer gives activations. The loss turns them into probabilities, which is safer in rounding.",
        f"layer = keras.layers.Dense(K{penalty if objective.l2 else ''})",
        "model = keras.Sequential([keras.Input(U.shape[1:]), layer])\nlayer.set_weights([W[1:], W[0]])",
        f"loss = keras.losses.{loss}\nlosses = []\n\n",
        "def measure():\n    model.reset_metrics()",
        "    losses.append(float(model.test_on_batch(U, targets, row_weights)))\n\n",
        *(line for leg in run.legs for line in _steps(leg, len(data))),
        f"# The lab's own last loss is {run.losses[-1]:.7g}.",
        "measure()\naccuracy = np.mean(model.predict(U, verbose=0).argmax(axis=1) == y)",
        'print(f"{len(losses) - 1} steps, loss {losses[-1]:.7g}, accuracy {accuracy:.4f}")',
        "print(np.vstack(layer.get_weights()[::-1]))",
    ]
    return "\n".join(lines) + "\n"


def _steps(leg: Leg, points: int) -> list[str]:
    solver: Any = leg.solver
    steps, compiling = len(leg.history.taken), f"model.compile({solver.in_keras}, loss)"
    if solver.batch(0, points) is None:
        return [
            compiling,
            f"# model.fit(U, targets, batch_size=len(U), epochs={steps}) takes the same steps.",
            f"for _ in range({steps}):\n    measure()\n    model.train_on_batch(U, targets, row_weights)\n",
        ]
    return [
        "# The lab's own order of the batches.",
        "from functools import lru_cache\nfrom types import SimpleNamespace\n\nInts = np.ndarray\n\n",
        *(textwrap.dedent(inspect.getsource(method)) for method in (shuffled, solver.batch)),
        f"order = SimpleNamespace(batch_size={solver.batch_size}, seed={solver.seed})\n{compiling}",
        f"for t in range({steps}):\n    measure()\n    rows = batch(order, t, len(y))",
        "    model.train_on_batch(U[rows], targets[rows], row_weights[rows])\n",
    ]

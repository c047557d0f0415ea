"""A linear run as a Keras script. Users' names go in as quoted literals (`!a`), never as code."""

from typing import Any, NamedTuple

from mlr_core.lab.computing.results import Lab
from mlr_core.lab.exports.pasting import class_source, definitions_for
from mlr_core.model.objective import Objective
from mlr_core.training.trajectory import Leg, Trajectory


class KerasLoss(NamedTuple):
    """The pieces of code that make one of the lab's losses in Keras."""

    class_name: str
    arguments: list[str]
    targets: str
    # Where Keras takes a mean over the classes, this factor on the rows' weights turns it into our sum.
    factor: str


_LOSSES = {
    "cross_entropy": KerasLoss("SparseCategoricalCrossentropy", ["from_logits=True"], "y", ""),
    "one_vs_rest": KerasLoss("BinaryCrossentropy", ["from_logits=True"], "np.eye(K)[y]", " * K"),
    "squared": KerasLoss("MeanSquaredError", [], "np.eye(K)[y]", " * K / 2"),
}
_HEADING = '''"""A run of Softmax Lab in Keras, with its training rows and its starting weights.

It needs Keras 3 and a back end, such as: pip install keras jax, with KERAS_BACKEND=jax.
Keras works in single precision, so its numbers drift from the lab's. Gradient descent on standardised
features stays close. Adam, raw features and runs that bounce can differ in the first digits.
"""
'''


def why_no_script(lab: Lab) -> str:
    """The reason why this run has no Keras script, or "" if it has one."""
    experiment = lab.experiment
    # A run that was continued has several solvers, one after another.
    solvers = [settings for settings, _ in lab.legs]
    if experiment.basis != "linear" or not all(hasattr(each.solver_class, "in_keras") for each in solvers):
        return "Only for a linear model that is trained by gradient descent, SGD or Adam."
    if experiment.l2 and experiment.reduction == "sum" and any(each.takes_batches for each in solvers):
        return "Keras cannot share a penalty out among batches. Use the mean over the rows."
    return ""


def keras_script(run: Trajectory) -> str:
    code = "\n".join([_model(run.problem.objective), *map(_steps, run.legs), _results(run)])
    imports = definitions_for(code)
    return f"{_HEADING}\n{imports}\n\n{_data(run)}\n{code}"


def _data(run: Trajectory) -> str:
    data = run.problem.data
    features = run.problem.features
    objective = run.problem.objective
    loss = _LOSSES[objective.loss.name]
    row_weights = "np.ones(len(y))"
    if objective.row_weights is not None:
        # For a mean, Keras divides by the number of rows, and the lab by the sum of their weights.
        scale = len(data) / objective.total if objective.averaged else 1
        row_weights = f"np.array({(scale * objective.row_weights).tolist()})"
    return f"""\
feature_names = {list(data.feature_names)!a}
classes = {list(data.classes)!a}
K = len(classes)
X = np.array({data.X.tolist()})
y = np.array({data.y.tolist()})
W = np.array({run.weights[0].tolist()})  # row 0 holds the biases

# The features as the model sees them.
U = (X - {features.centre.tolist()}) / {features.spread.tolist()}
targets = {loss.targets}
row_weights = {row_weights}{loss.factor}
"""


def _model(objective: Objective) -> str:
    loss = _LOSSES[objective.loss.name]
    reduction = "sum_over_batch_size" if objective.averaged else "sum"
    arguments = ", ".join([*loss.arguments, f'reduction="{reduction}"'])
    penalty = ""
    if objective.l2:
        penalty = f", kernel_regularizer=keras.regularizers.L2({objective.l2 * objective.scale / 2:.17g})"
    return f"""\
# The layer gives activations. The loss works from those, so that no probability rounds to 0.
layer = keras.layers.Dense(K{penalty})
model = keras.Sequential([keras.Input(U.shape[1:]), layer])
layer.set_weights([W[1:], W[0]])
loss = keras.losses.{loss.class_name}({arguments})
losses = []


def measure():
    model.reset_metrics()
    losses.append(float(model.test_on_batch(U, targets, row_weights)))

"""


def _steps(leg: Leg) -> str:
    solver: Any = leg.solver
    steps = len(leg.history.taken)
    if solver.batch_size is None:
        return f"""\
model.compile({solver.in_keras}, loss)
# model.fit(U, targets, batch_size=len(U), epochs={steps}) takes the same steps.
for _ in range({steps}):
    measure()
    model.train_on_batch(U, targets, row_weights)
"""
    settings = {"batch_size": solver.batch_size, "seed": solver.seed}
    return f"""\
# This class gives the batches in the lab's own order.
{class_source("Batches", settings, [solver.batch])}

model.compile({solver.in_keras}, loss)
for t in range({steps}):
    measure()
    rows = Batches().batch(t, len(y))
    model.train_on_batch(U[rows], targets[rows], row_weights[rows])
"""


def _results(run: Trajectory) -> str:
    return f"""\
# The lab's own last loss is {run.losses[-1]:.7g}.
measure()
accuracy = np.mean(model.predict(U, verbose=0).argmax(axis=1) == y)
print(f"{{len(losses) - 1}} steps, loss {{losses[-1]:.7g}}, accuracy {{accuracy:.4f}}")
slopes, biases = layer.get_weights()
print(np.vstack([biases, slopes]))
"""

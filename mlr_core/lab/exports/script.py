"""A run as a Python script, made of this package's own source. Users' names appear only as literals.

A run that `textbook.py` can repeat is written with the textbook's functions. Any other run, such as one
with a penalty, is written with the more general functions of `plain.py`.
"""

import itertools
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from mlr_core import textbook
from mlr_core.lab.exports.pasting import class_source, definitions_for
from mlr_core.model.basis import Bumps
from mlr_core.training.problem import Problem
from mlr_core.training.solvers.base import FirstOrder, Move, Solver, Taken
from mlr_core.training.solvers.methods import GradientDescent
from mlr_core.training.trajectory import Leg, Trajectory

_HEADING = '''"""A run of Softmax Lab, with its training rows and its starting weights.

Phi   N×M   a row for each point: its basis functions φ, with φ₀ = 1
W     M×K   a column for each class, with the biases in row 0
T     N×K   a row for each point: 1 in the column of its class, and 0 elsewhere
"""
'''
_DAMPING = "# The share of each step that was taken. Damping halves it until the loss falls."


class LossFunctions(NamedTuple):
    """The names of the functions that a script uses for one kind of loss."""

    outputs: str
    point_losses: str
    jacobians: str


_LOSS_FUNCTIONS = {
    "cross_entropy": LossFunctions("softmax", "cross_entropies", "softmax_jacobians"),
    "one_vs_rest": LossFunctions("sigmoid", "binary_cross_entropies", "sigmoid_jacobians"),
    "squared": LossFunctions("identity", "squared_errors", "identity_jacobians"),
}


def numpy_script(run: Trajectory) -> str:
    writer = TextbookWriter(run.problem) if _textbook_can_repeat(run) else GeneralWriter(run.problem)
    parts = [
        writer.setup() + f"losses = [{writer.loss('W')}]\n",
        *(writer.steps(leg) for leg in run.legs),
        _results(run.problem),
        _scikit_learn_comparison(writer),
    ]
    code = "\n".join(parts)
    return f"{_HEADING}\n{definitions_for(code)}\n\n{_data(run)}\n{_basis(run.problem)}\n{code}"


class GeneralWriter:
    """Writes the training code for any loss, penalty and row weights."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.objective = problem.objective
        self.functions = _LOSS_FUNCTIONS[problem.objective.loss.name]

    def setup(self) -> str:
        row_weights = "np.ones(len(y))" if self.problem.data.counts is None else "counts"
        lines = [f"s = {row_weights}  # the weight of each row"]
        if self.problem.is_balanced:
            lines.append(
                "s = s * s.sum() / len(classes) / np.bincount(y, s)[y]  # each class counts the same"
            )
        functions = f"outputs={self.functions.outputs}, point_losses={self.functions.point_losses}"
        lines += [
            f"penalty = np.full((len(W), 1), {self.objective.l2!r})",
            "penalty[0] = 0  # the biases are not penalised",
            f"problem = TrainingProblem(Phi, T, s, penalty, is_mean={self.objective.averaged}, {functions})",
        ]
        return "\n".join(lines) + "\n"

    def loss(self, weights: str) -> str:
        return f"objective(problem, {weights})"

    def gradient(self, on_batch: bool) -> str:
        return "objective_gradient(problem, W, rows)" if on_batch else "objective_gradient(problem, W)"

    def steps(self, leg: Leg) -> str:
        if isinstance(leg.solver, FirstOrder):
            return self.first_order_steps(leg.solver, len(leg.history.taken))
        if not leg.history.taken:
            return f"# {leg.solver.title} took no step.\n"
        return self.newton_steps(leg)

    def loop(self, header: str, *statements: str) -> str:
        """A loop that records the loss after each step."""
        body = [*statements, f"losses.append({self.loss('W')})"]
        return f"for {header}:\n" + "".join(f"    {statement}\n" for statement in body)

    def first_order_steps(self, solver: Any, steps: int) -> str:
        """The solver's own `init` and `update`, copied into a small class, and a loop over them."""
        name = type(solver).__name__
        settings = asdict(solver)
        methods = [solver.init, solver.update]
        statements = []
        takes_batches = solver.batch_size is not None
        if takes_batches:
            settings["seed"] = solver.seed
            methods.append(solver.batch)
            statements.append("rows = solver.batch(t, len(y))")
        statements.append(f"W, state = solver.update(W, {self.gradient(takes_batches)}, state, t)")
        start = f"solver = {name}()\nstate = solver.init(W)\n"
        loop = self.loop(f"t in range({steps})", *statements)
        return f"\n{class_source(name, settings, methods)}\n\n{start}{loop}"

    def newton_steps(self, leg: Leg) -> str:
        """One loop for each stretch of steps that followed the same kind of direction."""
        stretches = itertools.groupby(leg.history.taken, key=lambda taken: taken.move)
        loops = [self._damped_loop(leg.solver, move, list(stretch)) for move, stretch in stretches]
        return f"S = whitening(problem)\n{_DAMPING}\n{''.join(loops)}"

    def _damped_loop(self, solver: Solver, move: Move, stretch: list[Taken]) -> str:
        loss = self.objective.loss
        header = f"length in {[taken.length for taken in stretch]}"
        arguments = f"problem, W, S, {self.functions.jacobians}, is_softmax={loss.is_softmax}"
        if move == Move.SHRINK:
            direction = "-W"
        elif move == Move.SCALED_GRADIENT:
            direction = f"scaled_gradient(problem, W, S, curvature_bound={loss.curvature_bound})"
        elif solver.forms_hessian:
            direction = f"newton_direction({arguments})"
        else:
            header = f"length, rounds in {[(taken.length, taken.products) for taken in stretch]}"
            direction = f"conjugate_gradients({arguments}, rounds=rounds)"
        return self.loop(header, f"W = W + length * {direction}")


class TextbookWriter(GeneralWriter):
    """Writes the training code for the cross-entropy with no penalty and no row weights."""

    def setup(self) -> str:
        return (
            "N = len(y)  # the textbook's loss is a sum, and this run's is the mean\n"
            if self.objective.averaged
            else ""
        )

    def _reduced(self, summed: str, count: str = "N") -> str:
        return f"{summed} / {count}" if self.objective.averaged else summed

    def loss(self, weights: str) -> str:
        return self._reduced(f"loss({weights}, Phi, T)")

    def gradient(self, on_batch: bool) -> str:
        if on_batch:
            return self._reduced("gradient(W, Phi[rows], T[rows])", "len(rows)")
        return self._reduced("gradient(W, Phi, T)")

    def first_order_steps(self, solver: Any, steps: int) -> str:
        if not isinstance(solver, GradientDescent) or solver.momentum:
            return super().first_order_steps(solver, steps)
        rate = self._reduced(str(solver.learning_rate))
        return self.loop(f"_ in range({steps})", f"W = gradient_step(W, Phi, T, rate={rate})")

    def newton_steps(self, leg: Leg) -> str:
        lengths = [taken.length for taken in leg.history.taken]
        if all(length == 1 for length in lengths):
            return self.loop(f"_ in range({len(lengths)})", "W = newton_step(W, Phi, T)")
        loop = self.loop(f"length in {lengths}", "W = W + length * (newton_step(W, Phi, T) - W)")
        return f"{_DAMPING}\n{loop}"


def _textbook_can_repeat(run: Trajectory) -> bool:
    objective = run.problem.objective
    if not objective.loss.is_softmax or objective.l2 or objective.row_weights is not None:
        return False
    newton_legs = [leg for leg in run.legs if not isinstance(leg.solver, FirstOrder)]
    return all(_textbook_takes_the_same_steps(run.problem, leg) for leg in newton_legs)


def _textbook_takes_the_same_steps(problem: Problem, leg: Leg) -> bool:
    """The textbook's Newton step loses digits on badly scaled features, so it is tried before it is used."""
    if not leg.solver.forms_hessian:
        return False
    Phi = problem.objective.phi_t.T
    T = problem.objective.targets_t.T
    W = leg.history.weights[0]
    for taken, expected in zip(leg.history.taken, leg.history.weights[1:], strict=True):
        with np.errstate(all="ignore"):
            W = W + taken.length * (textbook.newton_step(W, Phi, T) - W)
        if not np.allclose(W, expected, rtol=1e-7, atol=1e-10):
            return False
    return True


def _data(run: Trajectory) -> str:
    data = run.problem.data
    lines = [
        f"feature_names = {list(data.feature_names)!a}",
        f"classes = {list(data.classes)!a}",
        f"X = np.array({data.X.tolist()})",
        f"y = np.array({data.y.tolist()})",
    ]
    if data.counts is not None:
        lines.append(f"counts = np.array({data.counts.tolist()}, dtype=float)")
    lines.append(f"W = np.array({run.weights[0].tolist()})")
    return "\n".join(lines) + "\n"


def _basis(problem: Problem) -> str:
    """The lines that make Phi and T."""
    features = problem.features
    lines = []
    inputs = "X"
    if features.centre.any() or (features.spread != 1).any():
        inputs = "U"
        lines.append(f"U = (X - {features.centre.tolist()}) / {features.spread.tolist()}")
    if isinstance(features, Bumps):
        lines.append(f"peaks = {features.peaks.tolist()}")
        lines.append(f"bumps = [np.exp(-(({inputs} - peak) ** 2).sum(axis=1) / 2) for peak in peaks]")
        lines.append("Phi = np.column_stack([np.ones(len(X)), *bumps])")
    elif features.powers.max() > 1:
        lines.append(f"powers = {features.powers.tolist()}")
        lines.append(f"Phi = np.column_stack([({inputs}**power).prod(axis=1) for power in powers])")
    else:
        lines.append(f"Phi = np.column_stack([np.ones(len(X)), {inputs}])")
    lines.append("T = np.eye(len(classes))[y]")
    return "\n".join(lines) + "\n"


def _results(problem: Problem) -> str:
    weights = "" if problem.data.counts is None else ", weights=counts"
    return (
        f"accuracy = np.average((Phi @ W).argmax(axis=1) == y{weights})\n"
        'print(f"{len(losses) - 1} steps, loss {losses[-1]:.10g}, accuracy {accuracy:.4f}")\n'
        "print(W)\n"
    )


def _scikit_learn_comparison(writer: GeneralWriter) -> str:
    objective = writer.objective
    if writer.problem.separable:
        return "# The data are separable, so there is no optimum for scikit-learn to find.\n"
    if objective.loss.name == "squared":
        call = "scikit_learn_ridge(Phi, T"
    elif objective.loss.name == "one_vs_rest":
        call = "scikit_learn_one_vs_rest(Phi, T"
    elif objective.shape[1] == 2:
        call = "scikit_learn_two_classes(Phi, y"
    else:
        call = "scikit_learn_logistic(Phi, y"
    row_weights = "None" if objective.row_weights is None else "s"
    return (
        "try:\n"
        f"    W_best = {call}, s={row_weights}, l2={objective.l2!r})\n"
        f'    print(f"scikit-learn\'s optimum has loss {{{writer.loss("W_best")}:.10g}}")\n'
        "except ImportError:\n"
        '    print("Install scikit-learn to compare with its optimum.")\n'
    )

"""A run as a Python script, made of this package's own source. Users' names appear only as literals."""

import inspect
import itertools
import textwrap
from dataclasses import asdict
from typing import Any

from mlr_core import textbook
from mlr_core.lab.exports import plain
from mlr_core.model.basis import Bumps
from mlr_core.training.problem import Problem
from mlr_core.training.solvers.base import FirstOrder, Move, Solver, Taken, shuffled
from mlr_core.training.trajectory import Leg, Trajectory

_DIRECTIONS = {Move.OWN: "E.newton(W)", Move.SCALED_GRADIENT: "E.rescue(W)", Move.SHRINK: "-W"}


def numpy_script(run: Trajectory) -> str:
    problem, data, objective = run.problem, run.problem.data, run.problem.objective
    options = f"l2={objective.l2!r}, mean={objective.averaged}, kind={objective.loss.name!r}"
    counts = "np.ones(len(y))" if data.counts is None else f"np.array({data.counts.tolist()}, dtype=float)"
    balancing = " * counts.sum() / len(classes) / np.bincount(y, counts)[y]" * problem.is_balanced
    lines = [
        inspect.getsource(textbook),
        "\n# A run of Softmax Lab, with its training rows and its starting weights.\n",
        "from dataclasses import dataclass\nfrom functools import lru_cache",
        "from types import SimpleNamespace\nfrom typing import Any\n",
        "Floats = Ints = Matrix\n\n",
        inspect.getsource(plain.Objective),
        f"\nfeature_names = {list(data.feature_names)!a}\nclasses = {list(data.classes)!a}",
        f"X = np.array({data.X.tolist()})\ny = np.array({data.y.tolist()})",
        f"counts = {counts}\ns = counts{balancing}",
        f"W = np.array({run.weights[0].tolist()})\n",
        _basis(problem),
        f"E = Objective(Phi, np.eye(len(classes))[y], s, {options})\nlosses = [E.value(W)]\n",
        *(line for leg in run.legs for line in _steps(leg, len(data))),
        "accuracy = np.average((Phi @ W).argmax(axis=1) == y, weights=counts)",
        'print(f"{len(losses) - 1} steps, loss {losses[-1]:.10g}, accuracy {accuracy:.4f}")\nprint(W)',
        "# The data are separable, so there is no optimum for scikit-learn to find."
        if problem.separable
        else "E.compare_with_scikit_learn()",
    ]
    return "\n".join(lines) + "\n"


def _basis(problem: Problem) -> str:
    features = problem.features
    if isinstance(features, Bumps):
        terms = f"[np.exp(-((U - peak) ** 2).sum(axis=1) / 2) for peak in {features.peaks.tolist()}]"
        terms = f"[np.ones(len(X))] + {terms}"
    else:
        terms = f"[(U**power).prod(axis=1) for power in {features.powers.tolist()}]"
    return (
        f"U = (X - {features.centre.tolist()}) / {features.spread.tolist()}\nPhi = np.column_stack({terms})"
    )


def _damped_steps(solver: Solver, move: Move, stretch: list[Taken]) -> str:
    loop, direction = f"length in {[taken.length for taken in stretch]}", _DIRECTIONS[move]
    if move == Move.OWN and not solver.forms_hessian:
        loop = f"length, rounds in {[(taken.length, taken.products) for taken in stretch]}"
        direction = "E.conjugate_gradients(W, rounds)"
    return (
        "# The share of each step that was taken. Damping halves it until the loss falls.\n"
        f"for {loop}:\n    W = W + length * {direction}\n    losses.append(E.value(W))\n"
    )


def _steps(leg: Leg, points: int) -> list[str]:
    solver: Any = leg.solver
    if not isinstance(leg.solver, FirstOrder):
        stretches = itertools.groupby(leg.history.taken, key=lambda taken: taken.move)
        return [_damped_steps(leg.solver, move, list(stretch)) for move, stretch in stretches]
    picks = solver.batch(0, points) is not None
    settings = asdict(solver) | {"seed": solver.seed}
    methods = [solver.init, solver.update, *[shuffled, solver.batch] * picks]
    return [
        *(textwrap.dedent(inspect.getsource(method)) for method in methods),
        f"solver = SimpleNamespace(**{settings})  # {solver.name}\nstate = init(solver, W)",
        f"for t in range({len(leg.history.taken)}):",
        f"    W, state = update(solver, W, E.slope(W{', batch(solver, t, len(y))' * picks}), state, t)",
        "    losses.append(E.value(W))\n",
    ]

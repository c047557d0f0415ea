"""Does the unpenalised cross-entropy have a minimum?

It has none exactly when the weights can move in a direction that lowers no point's margin over any
rival class and raises at least one. That covers one class split off from the others, too.
"""

import itertools

import numpy as np

from mlr_core.arrays import Floats, Ints
from mlr_core.model.curvature import full_rank, newton_direction
from mlr_core.model.objective import Evaluation, Objective
from mlr_core.model.softmax import one_hot
from mlr_core.model.whitening import whiten
from mlr_core.training.progress import report

# Margins are measured on whitened features with weights of at most 1.
_VIOLATED = -1e-8
_RAISED = 1e-5


def is_separable(objective: Objective, best: Evaluation) -> bool:
    """`best` is where Newton's method ended. It usually settles the question at no cost."""
    labels = objective.targets.argmax(axis=0)
    margins = _margins(objective.activations(best.weights), labels)
    if (margins + objective.targets > _RAISED).all():
        return True
    if _proves_a_minimum(objective, best):
        return False
    phi = objective.whitening.phi
    groups = _tied_groups(phi, labels, overlap=objective.targets @ best.outputs.T)
    return bool(groups.any()) and _has_escape_direction(phi, groups[labels])


def _margins(activations: Floats, labels: Ints) -> Floats:
    """K×N: by how much each point's own class leads each class."""
    margins: Floats = activations[labels, np.arange(len(labels))] - activations
    return margins


def _proves_a_minimum(objective: Objective, best: Evaluation) -> bool:
    """A minimum exists if some strictly positive Y makes Φᵀ(Y − T) zero (Stiemke's lemma).

    The linear forecast of Y after a Newton step makes it zero. That forecast is y (1 + Δa − ΣyΔa),
    which is positive if the step moves no activation far.
    """
    newton = newton_direction(objective, best)
    moved = np.ptp(objective.activations(newton.change), axis=0).max()
    return newton.rank == full_rank(objective) and bool(moved < 0.1)


def _tied_groups(phi: Floats, labels: Ints, overlap: Floats) -> Ints:
    """A group number for each class, such that the groups are separable exactly if the classes are.

    If nothing splits two classes, an escape direction moves them alike on their own points, so they
    count as one. Many programmes on two classes are far quicker and steadier than one on all.
    """
    groups, overlap = np.arange(len(overlap)), overlap + overlap.T
    for pair in sorted(itertools.combinations(groups, 2), key=lambda pair: -overlap[pair]):
        first, second = groups[list(pair)]
        # Skipping a pair is always safe, and classes that the model never confuses are seldom tied.
        if first == second or overlap[pair] < 1:
            continue
        rows = np.isin(groups[labels], (first, second))
        if not _has_escape_direction(whiten(phi[:, rows], l2=0).phi, groups[labels[rows]]):
            groups[groups == second] = first
    return np.unique(groups, return_inverse=True)[1]


def _has_escape_direction(phi: Floats, groups: Ints) -> bool:
    """A linear programme: maximise the sum of all margins while none is negative.

    Of its N(K − 1) constraints few matter, so each round adds only those most violated.
    """
    # Importing scipy takes longer than most runs.
    from scipy.optimize import linprog

    names, labels = np.unique(groups, return_inverse=True)
    size, classes = len(phi), len(names)
    targets = one_hot(labels, classes)
    gain = (classes * targets - 1) @ phi.T / len(labels)
    constraints = np.zeros((0, classes * size))
    enforced = np.zeros(targets.shape, dtype=bool)
    direction = np.sign(gain)
    while True:
        margins = _margins(direction @ phi, labels)
        violations = np.where(enforced, 0.0, margins)
        if violations.min() >= _VIOLATED:
            return bool(margins.max() > _RAISED)
        report("Checking whether the classes can be separated", min(len(constraints) / (20 * gain.size), 1))
        rivals, points = _worst_of_each_pair(violations, labels, size)
        enforced[rivals, points] = True
        rows = np.zeros((len(points), classes, size))
        # A constraint means the same at any length, and the solver is steadiest when all have length 1.
        normals = (phi[:, points] / np.linalg.norm(phi[:, points], axis=0)).T
        rows[np.arange(len(points)), rivals] = normals
        rows[np.arange(len(points)), labels[points]] = -normals
        constraints = np.vstack([constraints, rows.reshape(len(points), -1)])
        result = linprog(
            -gain.ravel(),
            constraints,
            np.zeros(len(constraints)),
            bounds=(-1, 1),
            # Presolving only slows these dense programmes. Those that end take under 20 pivots a weight.
            options={"presolve": False, "maxiter": 50 * gain.size},
        )
        if result.x is None or not result.success:
            # Round-off defeated the solver. Separable is claimed only with a direction that shows it.
            return False
        direction = result.x.reshape(classes, size)


def _worst_of_each_pair(violations: Floats, labels: Ints, count: int) -> tuple[Ints, Ints]:
    """For each class and each rival, the `count` points furthest on the wrong side."""
    worst = []
    for label in range(len(violations)):
        members = np.flatnonzero(labels == label)
        worst.append(members[np.argsort(violations[:, members], axis=1)[:, :count]])
    points = np.hstack(worst)
    rivals, columns = np.nonzero(np.take_along_axis(violations, points, axis=1) < _VIOLATED)
    return rivals, points[rivals, columns]

"""Does the unpenalised cross-entropy have a minimum?

It has none exactly when the weights can move in a direction that lowers no point's margin over any
rival class and raises at least one. That covers one class split off from the others, too.
"""

import itertools
from dataclasses import replace

import numpy as np

from mlr_core.arrays import Floats, Ints, Mask
from mlr_core.model.binary import from_difference
from mlr_core.model.conjugate_gradients import conjugate_direction
from mlr_core.model.curvature import NewtonDirection, full_rank, newton_direction
from mlr_core.model.losses import CrossEntropy
from mlr_core.model.objective import Evaluation, Objective
from mlr_core.model.softmax import one_hot_t
from mlr_core.model.whitening import whiten
from mlr_core.training.diagnosis import linear_program
from mlr_core.training.progress import report

# Margins are measured on whitened features with weights of at most 1.
_VIOLATED = -1e-8
_RAISED = 1e-5


def is_separable(objective: Objective, best: Evaluation) -> bool:
    """`best` is where Newton's method ended. It usually settles the question at no cost."""
    labels = objective.targets_t.argmax(axis=0)
    margins = _margins(objective.activations_t(best.weights), labels)
    if (margins + objective.targets_t > _RAISED).all():
        return True
    if objective.is_too_large_for_hessian:
        return _runs_away(objective, best)
    newton = newton_direction(objective, best)
    if _proves_a_minimum(objective, newton):
        return False
    # Where there is no minimum, Newton's method usually ends up heading along a direction that shows it.
    phi_t = objective.whitening.phi_t
    margins = _margins(objective.activations_t(newton.change), labels) / _excess(phi_t)
    if margins.max() > 0.1 and margins.min() >= _VIOLATED:
        return True
    groups = _tied_groups(phi_t, labels, objective.targets_t @ best.outputs_t.T, objective.inliers)
    return bool(groups.any()) and _has_escape_direction(phi_t, groups[labels])


def _runs_away(objective: Objective, best: Evaluation) -> bool:
    """For a model too large for the linear program. At a minimum, another Newton step would move nothing."""
    # Images usually have a pixel that some class never inks, and that weight can fall for ever.
    lowest, totals = objective.phi_t.min(axis=1), objective.phi_t @ objective.targets_t.T
    if ((lowest == 0) & (totals.min(axis=1) == 0) & (totals.max(axis=1) > 0)).any():
        return True
    change, _ = conjugate_direction(objective, best, reduction=1e-3)
    return bool(np.ptp(objective.activations_t(change), axis=0).max() > 0.1)


def has_a_separable_class(objective: Objective, best: Evaluation) -> bool:
    """For one-vs-rest, which has no minimum as soon as one of its two-class problems has none."""
    for is_own, weights in zip(objective.targets_t, best.weights.T, strict=True):
        pair = replace(objective, targets_t=np.array([1 - is_own, is_own]), loss=CrossEntropy())
        judge = _runs_away if objective.is_too_large_for_hessian else is_separable
        if judge(pair, pair.evaluate(from_difference(weights))):
            return True
    return False


def _excess(phi_t: Floats) -> Floats:
    """What to divide each point by. That changes no margin's sign, and no wild point dwarfs the rest."""
    excess: Floats = np.maximum(np.abs(phi_t).max(axis=0) / 10, 1)
    return excess


def _margins(activations_t: Floats, labels: Ints) -> Floats:
    """K×N: by how much each point's own class leads each class."""
    margins: Floats = activations_t[labels, np.arange(len(labels))] - activations_t
    return margins


def _proves_a_minimum(objective: Objective, newton: NewtonDirection) -> bool:
    """A minimum exists if some strictly positive Y makes Φᵀ(Y − T) zero (Stiemke's lemma).

    The linear forecast of Y after a Newton step makes it zero. That forecast is y (1 + Δa − ΣyΔa),
    which is positive if the step moves no activation far.
    """
    moved = np.ptp(objective.activations_t(newton.change), axis=0).max()
    return newton.rank == full_rank(objective) and bool(moved < 0.1)


def _tied_groups(phi_t: Floats, labels: Ints, overlap: Floats, inliers: Mask | None) -> Ints:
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
        own = whiten(
            phi_t[:, rows],
            l2=0,
            inliers=None if inliers is None or not inliers[rows].any() else inliers[rows],
        )
        if not _has_escape_direction(own.phi_t, groups[labels[rows]]):
            groups[groups == second] = first
    return np.unique(groups, return_inverse=True)[1]


def _has_escape_direction(phi_t: Floats, groups: Ints) -> bool:
    """A linear program: maximise the sum of all margins while none is negative.

    Of its N(K − 1) constraints few matter, so each round adds only those most violated.
    """
    names, labels = np.unique(groups, return_inverse=True)
    size, classes, phi_t = len(phi_t), len(names), phi_t / _excess(phi_t)
    targets_t = one_hot_t(labels, classes)
    gain = (classes * targets_t - 1) @ phi_t.T / len(labels)
    constraints = np.zeros((0, classes * size))
    enforced = np.zeros(targets_t.shape, dtype=bool)
    direction = np.sign(gain)
    while True:
        margins = _margins(direction @ phi_t, labels)
        violations = np.where(enforced, 0.0, margins)
        if violations.min() >= _VIOLATED:
            return bool(margins.max() > _RAISED)
        report("Checking whether the classes can be separated", min(len(constraints) / (20 * gain.size), 1))
        rivals, points = _worst_of_each_pair(violations, labels, size)
        enforced[rivals, points] = True
        rows = np.zeros((len(points), classes, size))
        # A constraint means the same at any length, and the solver is steadiest when all have length 1.
        normals = (phi_t[:, points] / np.linalg.norm(phi_t[:, points], axis=0)).T
        rows[np.arange(len(points)), rivals] = normals
        rows[np.arange(len(points)), labels[points]] = -normals
        constraints = np.vstack([constraints, rows.reshape(len(points), -1)])
        solution = linear_program.maximise(gain.ravel(), constraints)
        if solution is None:
            # Separable is claimed only with a direction that shows it.
            return False
        direction = solution.reshape(classes, size)


def _worst_of_each_pair(violations: Floats, labels: Ints, count: int) -> tuple[Ints, Ints]:
    """For each class and each rival, the `count` points furthest on the wrong side."""
    worst = []
    for label in range(len(violations)):
        members = np.flatnonzero(labels == label)
        worst.append(members[np.argsort(violations[:, members], axis=1)[:, :count]])
    points = np.hstack(worst)
    rivals, columns = np.nonzero(np.take_along_axis(violations, points, axis=1) < _VIOLATED)
    return rivals, points[rivals, columns]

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

# Margins are measured on whitened features, with weights of at most 1. A margin below this is negative by
# more than round-off.
_NEGATIVE_MARGIN = -1e-8
# A margin above this is positive by more than the tolerance of the linear program.
_POSITIVE_MARGIN = 1e-5


def is_separable(objective: Objective, best: Evaluation) -> bool:
    """Quick tests at `best`, where Newton's method ended, usually spare the linear program."""
    labels = objective.targets_t.argmax(axis=0)
    margins = _margins(objective.activations_t(best.weights), labels)
    # A point's margin over its own class is always 0, so the targets are added to leave those margins out.
    if (margins + objective.targets_t > _POSITIVE_MARGIN).all():
        return True
    if objective.is_too_large_for_hessian:
        return _runs_away(objective, best)
    newton = newton_direction(objective, best)
    if _proves_a_minimum(objective, newton):
        return False
    # Where there is no minimum, Newton's method usually ends up heading along a direction that shows it.
    phi_t = objective.whitening.phi_t
    margins = _margins(objective.activations_t(newton.change), labels) / _outlier_divisors(phi_t)
    if margins.max() > 0.1 and margins.min() >= _NEGATIVE_MARGIN:
        return True
    overlap = objective.targets_t @ best.outputs_t.T
    groups = _tied_groups(phi_t, labels, overlap, objective.inliers)
    return bool(groups.any()) and _has_escape_direction(phi_t, groups[labels])


def _runs_away(objective: Objective, best: Evaluation) -> bool:
    """The test for a model that is too large for the linear program."""
    # Images usually have a pixel that is blank throughout some class, and that weight can fall for ever.
    is_never_negative = objective.phi_t.min(axis=1) == 0
    totals = objective.phi_t @ objective.targets_t.T
    if (is_never_negative & (totals.min(axis=1) == 0) & (totals.max(axis=1) > 0)).any():
        return True
    # At a minimum, another Newton step would move no activation.
    change, _ = conjugate_direction(objective, best, reduction=1e-3)
    return bool(np.ptp(objective.activations_t(change), axis=0).max() > 0.1)


def has_a_separable_class(objective: Objective, best: Evaluation) -> bool:
    """For one-vs-rest, which has no minimum as soon as one of its two-class problems has none."""
    for is_own, weights in zip(objective.targets_t, best.weights.T, strict=True):
        pair = replace(objective, targets_t=np.array([1 - is_own, is_own]), loss=CrossEntropy())
        has_no_minimum = _runs_away if objective.is_too_large_for_hessian else is_separable
        if has_no_minimum(pair, pair.evaluate(from_difference(weights))):
            return True
    return False


def _outlier_divisors(phi_t: Floats) -> Floats:
    """A divisor for each point, so that no outlier dwarfs the rest. Dividing changes no margin's sign."""
    divisors: Floats = np.maximum(np.abs(phi_t).max(axis=0) / 10, 1)
    return divisors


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
    count as one. Many programs on two classes are far quicker and steadier than one on all.
    `overlap[j, k]` is the total probability that the points of class j give to class k.
    """
    groups = np.arange(len(overlap))
    overlap = overlap + overlap.T
    for pair in sorted(itertools.combinations(groups, 2), key=lambda pair: -overlap[pair]):
        first, second = groups[list(pair)]
        # Skipping a pair is always safe, and classes that the model never confuses are seldom tied.
        if first == second or overlap[pair] < 1:
            continue
        rows = np.isin(groups[labels], (first, second))
        pair_inliers = inliers[rows] if inliers is not None and inliers[rows].any() else None
        whitening = whiten(phi_t[:, rows], l2=0, inliers=pair_inliers)
        if not _has_escape_direction(whitening.phi_t, groups[labels[rows]]):
            groups[groups == second] = first
    return np.unique(groups, return_inverse=True)[1]


def _has_escape_direction(phi_t: Floats, groups: Ints) -> bool:
    """A linear program: maximise the sum of all margins while none is negative.

    Of its N(K − 1) constraints few matter, so each round adds only those most violated.
    """
    names, labels = np.unique(groups, return_inverse=True)
    size = len(phi_t)
    classes = len(names)
    phi_t = phi_t / _outlier_divisors(phi_t)
    targets_t = one_hot_t(labels, classes)
    gain = (classes * targets_t - 1) @ phi_t.T / len(labels)
    constraints = np.zeros((0, classes * size))
    enforced = np.zeros(targets_t.shape, dtype=bool)
    direction = np.sign(gain)
    while True:
        margins = _margins(direction @ phi_t, labels)
        violations = np.where(enforced, 0.0, margins)
        if violations.min() >= _NEGATIVE_MARGIN:
            return bool(margins.max() > _POSITIVE_MARGIN)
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
            # The data are called separable only if a direction has been found that shows it.
            return False
        direction = solution.reshape(classes, size)


def _worst_of_each_pair(violations: Floats, labels: Ints, count: int) -> tuple[Ints, Ints]:
    """For each class and each rival, the `count` points furthest on the wrong side."""
    worst = []
    for label in range(len(violations)):
        members = np.flatnonzero(labels == label)
        worst.append(members[np.argsort(violations[:, members], axis=1)[:, :count]])
    points = np.hstack(worst)
    rivals, columns = np.nonzero(np.take_along_axis(violations, points, axis=1) < _NEGATIVE_MARGIN)
    return rivals, points[rivals, columns]

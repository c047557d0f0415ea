"""The optimum along a ladder of L2 penalties, and its scores on held-out rows."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import Dataset, class_totals
from mlr_core.data.sampling import in_folds
from mlr_core.data.wording import quoted
from mlr_core.model.objective import Objective
from mlr_core.training.problem import OPTIMUM_STEPS, Problem
from mlr_core.training.progress import as_part_of
from mlr_core.training.solvers.lbfgs import inverse_hessian, settle
from mlr_core.training.solvers.loop import descend
from mlr_core.training.solvers.methods import Newton

PATH_TOLERANCE = 1e-8
# With more weights than this, folds borrow the Hessian of all the rows.
_LARGE = 100


class Ladder(NamedTuple):
    """One entry a penalty: the optimum on all the rows, and the folds' scores on the rows held out."""

    weights: Floats
    loss: Floats
    accuracy: Floats


def on_lone_classes(data: Dataset) -> str:
    """Empty unless a class has just one point."""
    lone = [name for name, total in zip(data.classes, class_totals(data), strict=True) if total == 1]
    if not lone:
        return ""
    return f"A class with one row stays in training, and is not scored: {quoted(lone, 3)}."


def _optimum(objective: Objective, start: Floats, tol: float, inverse: Floats | None) -> Floats:
    """With a neighbour's `inverse` Hessian, it tries that first, and then its own once."""
    if inverse is not None:
        start, is_settled = settle(objective, start, inverse)
        if not is_settled:
            start, is_settled = settle(objective, start, inverse_hessian(objective, start))
        if is_settled:
            return start
    weights: Floats = descend(objective, Newton(), start, OPTIMUM_STEPS, tol).weights[-1]
    return weights


def along_ladder(
    whole: Problem,
    pose: Callable[[Dataset], Problem],
    penalties: Sequence[float],
    folds: int,
    seed: int = 0,
    tol: float = PATH_TOLERANCE,
) -> Ladder:
    """From the largest penalty down, each fit starts where the last one ended.

    `pose` sees only a fold's training rows, so nothing leaks through the scaling or the class weights.
    """
    shape, order = whole.objective.shape, np.argsort(penalties)[::-1]
    is_large = whole.objective.shape[0] * shape[1] > _LARGE
    guides: dict[int, Floats] = {}

    def path(objective: Objective, done: float, leader: Floats | None = None) -> Floats:
        found, last = np.zeros((len(penalties), *shape)), None
        for place, index in enumerate(order):
            rung = replace(objective, l2=float(penalties[index]))
            start = found[index if last is None else last]
            if leader is not None and is_large:
                # A fold's optimum moves from rung to rung much as that of all the rows does.
                start = start + leader[index] - (0 if last is None else leader[last])
            guide = guides.get(index, guides.get(-1 if last is None else last)) if rung.l2 else None
            with as_part_of("Cross-validating", (done + place / len(order)) / (folds + 1)):
                found[index], last = _optimum(rung, start, tol, guide), index
            if leader is None and is_large and rung.l2:
                guides[index] = inverse_hessian(rung, found[index])
        return found

    parts, (losses, right) = in_folds(whole.data, folds, seed), np.zeros((2, len(penalties)))
    first, total = next(parts), 0.0
    weights = path(whole.objective, 0)
    for fold, (training, held_out) in enumerate(itertools.chain([first], parts), start=1):
        problem = pose(training)
        own, scored = path(problem.objective, fold, weights), problem.objective_on(held_out)
        total += scored.total
        losses += scored.total * scored.evaluate(own).loss
        right += scored.weighted(1.0 * (scored.activations_t(own).argmax(axis=-2) == held_out.y)).sum(axis=-1)
    return Ladder(weights, losses / total, right / total)

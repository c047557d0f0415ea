"""The optimum along a ladder of L2 penalties, and its scores on held-out rows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import Dataset, class_totals
from mlr_core.data.sampling import in_folds
from mlr_core.data.wording import quoted
from mlr_core.training.problem import Problem
from mlr_core.training.progress import as_part_of
from mlr_core.training.solvers.optimum import optimum

PATH_TOLERANCE = 1e-8
_TASK = "Cross-validating"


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


def along_ladder(
    data: Dataset,
    build_problem: Callable[[Dataset], Problem],
    penalties: Sequence[float],
    folds: int,
    seed: int = 0,
    tol: float = PATH_TOLERANCE,
) -> Ladder:
    """From the largest penalty down, each fit starts where the last one ended.

    `build_problem` sees only a fold's training rows, so no test row reaches the scaling or class weights.
    """
    order = np.argsort(penalties)[::-1]

    def path(problem: Problem, done: float, leader: Floats | None = None) -> Floats:
        found, last = np.zeros((len(penalties), *problem.objective.shape)), None
        for place, index in enumerate(order):
            rung = replace(problem.objective, l2=float(penalties[index]))
            start = found[index if last is None else last]
            if leader is not None and rung.l2:
                # A fold's optimum moves from rung to rung much as that of all the rows does.
                start = start + leader[index] - (0 if last is None else leader[last])
            with as_part_of(_TASK, (done + place / len(order)) / (folds + 1)):
                found[index], last = optimum(rung, start, tol, _TASK), index
        return found

    def totals(fold: int, parts: tuple[Dataset, Dataset]) -> Floats:
        """For each penalty, the held-out rows' number, summed loss and number right."""
        problem = build_problem(parts[0])
        own, scored = path(problem, fold, weights), problem.objective_on(parts[1])
        right = scored.weighted(1.0 * (scored.activations_t(own).argmax(axis=-2) == parts[1].y)).sum(axis=-1)
        return np.array(np.broadcast_arrays(scored.total, scored.total * scored.evaluate(own).loss, right))

    parts = in_folds(data, folds, seed)
    weights = path(build_problem(data), 0)
    # Mapped, so that one fold's rows are freed before the next are copied.
    total, losses, right = np.sum(list(map(totals, range(1, folds + 1), parts)), axis=0)
    return Ladder(weights, losses / total, right / total)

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
    """For each penalty: the optimum on all the rows, and the folds' scores on the rows held out."""

    weights: Floats
    loss: Floats
    accuracy: Floats


def on_lone_classes(data: Dataset) -> str:
    """A remark on the classes that have just one point, or "" if there are none."""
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
    """Cross-validate each of the penalties.

    `build_problem` sees only a fold's training rows, so no test row reaches the scaling or class weights.
    """
    largest_first = np.argsort(penalties)[::-1]

    def optima(problem: Problem, paths_done: int, on_all_rows: Floats | None = None) -> Floats:
        """The optimum for each penalty. Each fit starts where that for the next larger penalty ended."""
        weights = np.zeros((len(penalties), *problem.objective.shape))
        previous = None
        for fits_done, index in enumerate(largest_first):
            objective = replace(problem.objective, l2=float(penalties[index]))
            start = np.zeros(objective.shape) if previous is None else weights[previous]
            if on_all_rows is not None and objective.l2:
                # A fold's optimum moves from one penalty to the next much as that of all the rows does.
                start = start + on_all_rows[index]
                if previous is not None:
                    start = start - on_all_rows[previous]
            with as_part_of(_TASK, (paths_done + fits_done / len(penalties)) / (folds + 1)):
                weights[index] = optimum(objective, start, tol, _TASK)
            previous = index
        return weights

    def totals(fold: int, parts: tuple[Dataset, Dataset]) -> Floats:
        """For each penalty: the number of points held out, their summed loss, and the number right."""
        training, held_out = parts
        problem = build_problem(training)
        weights = optima(problem, fold, on_all_rows)
        scoring = problem.objective_on(held_out)
        is_right = scoring.activations_t(weights).argmax(axis=-2) == held_out.y
        right = scoring.weighted(is_right.astype(np.float64)).sum(axis=-1)
        summed_losses = scoring.total * scoring.evaluate(weights).loss
        return np.array([np.full(len(penalties), scoring.total), summed_losses, right])

    splits = in_folds(data, folds, seed)
    on_all_rows = optima(build_problem(data), 0)
    # `map` frees one fold's rows before it copies the next fold's, whereas a loop's variable would keep them.
    points, losses, right = np.sum(list(map(totals, range(1, folds + 1), splits)), axis=0)
    return Ladder(on_all_rows, losses / points, right / points)

"""The optimum along a ladder of L2 penalties, and its scores on held-out rows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats, Ints
from mlr_core.data.dataset import Dataset, class_totals
from mlr_core.data.sampling import in_folds
from mlr_core.data.wording import quoted
from mlr_core.model.objective import Objective
from mlr_core.model.row_span import row_span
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


def _best_guess(objective: Objective, optima: Floats, on_all_rows: Floats | None, rungs: Ints) -> Floats:
    """Weights to start the last of these `rungs` from, given the `optima` of the others."""
    *earlier, rung = rungs
    last = optima[earlier[-1]] if earlier else np.zeros(objective.shape)
    if not objective.l2:
        # With no penalty there may be no optimum, and where a search ends must not depend on held-out rows.
        return last
    guesses = [last]
    if len(earlier) > 1:
        # Along an even ladder, the optimum goes on moving much as it has.
        guesses.append(2 * last - optima[earlier[-2]])
    if on_all_rows is not None:
        # A fold's optimum moves from one penalty to the next much as that of all the rows does.
        guesses.append(last + on_all_rows[rung] - (on_all_rows[earlier[-1]] if earlier else 0))
    return guesses[int(objective.evaluate(np.array(guesses)).loss.argmin())]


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
        """The optimum for each penalty. Each fit starts from those for the larger penalties."""
        weights = np.zeros((len(penalties), *problem.objective.shape))
        # All the penalties above zero share one span of the rows.
        span = row_span(replace(problem.objective, l2=1.0)) if problem.objective.is_wide else None
        for fits_done, index in enumerate(largest_first):
            objective = replace(problem.objective, l2=float(penalties[index]))
            start = _best_guess(objective, weights, on_all_rows, largest_first[: fits_done + 1])
            with as_part_of(_TASK, (paths_done + fits_done / len(penalties)) / (folds + 1)):
                if span and objective.l2:
                    reduced = replace(span.objective, l2=objective.l2)
                    weights[index] = span.lift(optimum(reduced, span.project(start), tol, _TASK))
                else:
                    weights[index] = optimum(objective, start, tol, _TASK)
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

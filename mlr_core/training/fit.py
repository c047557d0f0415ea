"""The public ways into training."""

import warnings
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Unpack

import numpy as np
from numpy.typing import ArrayLike

from mlr_core.arrays import Floats
from mlr_core.data.dataset import Dataset
from mlr_core.training.options import (
    ObjectiveOptions,
    OptionsWithoutL2,
    check_l2_and_reduction,
    takes_options,
)
from mlr_core.training.own_code.replay import trajectory_from_weights
from mlr_core.training.problem import Problem, RateLimits, build_problem
from mlr_core.training.run import Run
from mlr_core.training.solvers.base import Solver
from mlr_core.training.solvers.loop import DEFAULT_TOLERANCE
from mlr_core.training.trajectory import train, train_quickly
from mlr_core.training.tuning.cross_validation import PATH_TOLERANCE, along_ladder, on_lone_classes

if TYPE_CHECKING:
    import pandas as pd


@takes_options
def fit(
    data: Dataset,
    solver: Solver | None = None,
    *,
    init: ArrayLike | None = None,
    max_steps: int = 300,
    tol: float = DEFAULT_TOLERANCE,
    **options: Unpack[ObjectiveOptions],
) -> Run:
    """Train and keep every step. The default solver is damped Newton, in its cheapest form for the problem.

    `init` is an M×K array, or None for zeros. The run stops when the gradient of the mean loss, taken
    on whitened features, is at most `tol`; `tol=0` runs every step.
    """
    if not isinstance(solver, Solver | None):
        raise TypeError(f"solver must be one such as GradientDescent(...) or Newton(...), not {solver!r}.")
    if not isinstance(max_steps, int | np.integer) or max_steps < 0:
        raise ValueError(f"max_steps must be a whole number, 0 or more, not {max_steps!r}.")
    if not tol >= 0:
        raise ValueError(f"tol must be 0 or more, not {tol!r}.")
    problem = build_problem(data, **options)
    start = _checked_start(problem, init)
    if solver is None:
        return Run(train_quickly(problem, start, max_steps, tol))
    return Run(train(problem, solver, start, max_steps, tol))


@takes_options
def replay(
    data: Dataset,
    weights: Iterable[ArrayLike],
    *,
    tol: float = DEFAULT_TOLERANCE,
    **options: Unpack[ObjectiveOptions],
) -> Run:
    """A Run from your own sequence of M×K weights, the start first. `tol` is as in `fit`."""
    return Run(trajectory_from_weights(build_problem(data, **options), weights, tol))


@takes_options
def cross_validate(
    data: Dataset,
    l2: float | Iterable[float] = (0.1, 1.0),
    folds: int = 5,
    seed: int = 0,
    *,
    tol: float = PATH_TOLERANCE,
    **options: Unpack[OptionsWithoutL2],
) -> "pd.DataFrame":
    """For each penalty in `l2`, the mean "loss" and the "accuracy" over all held-out rows."""
    import pandas as pd

    penalties = list(l2) if isinstance(l2, Iterable) and not isinstance(l2, str) else [l2]
    if not penalties:
        raise ValueError("l2 is empty. Give the penalties to compare, such as [0.1, 1, 10].")
    reduction = options.get("reduction", "mean")
    for penalty in penalties:
        check_l2_and_reduction(penalty, reduction)
    # The mean and the sum have the same optimum, so every fold is fitted with the mean.
    options["reduction"] = "mean"
    scores = along_ladder(data, partial(build_problem, **options), penalties, folds, seed, tol)
    if remark := on_lone_classes(data):
        # Level 3 is the user's own line: level 2 is the wrapper that `takes_options` adds.
        warnings.warn(remark, stacklevel=3)
    index = pd.Index(penalties, name="l2")
    return pd.DataFrame({"loss": scores.loss, "accuracy": scores.accuracy}, index=index)


@takes_options
def rate_limits(data: Dataset, **options: Unpack[ObjectiveOptions]) -> RateLimits:
    """The safe rate and the edge for gradient descent without momentum."""
    return build_problem(data, **options).limits


def _checked_start(problem: Problem, init: ArrayLike | None) -> Floats:
    shape = problem.objective.shape
    start = np.zeros(shape) if init is None else np.array(init, dtype=np.float64)
    if start.shape != shape or not np.isfinite(start).all():
        raise ValueError(
            f"init must hold finite numbers in the shape {shape}: a row for each basis function, the "
            f"biases first, and a column for each class. It has the shape {start.shape}."
        )
    return start

"""The public ways into training."""

import warnings
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from mlr_core.arrays import Floats
from mlr_core.data.dataset import Dataset
from mlr_core.model.basis import Basis
from mlr_core.model.losses import LossName
from mlr_core.training.own_code.replay import replayed
from mlr_core.training.problem import (
    ClassWeight,
    Problem,
    RateLimits,
    Reduction,
    build_problem,
    check_options,
)
from mlr_core.training.run import Run
from mlr_core.training.solvers.base import Solver
from mlr_core.training.solvers.loop import DEFAULT_TOLERANCE
from mlr_core.training.solvers.methods import Newton, NewtonCG
from mlr_core.training.trajectory import train
from mlr_core.training.tuning.cross_validation import PATH_TOLERANCE, along_ladder, on_lone_classes

if TYPE_CHECKING:
    import pandas as pd


def fit(
    data: Dataset,
    solver: Solver | None = None,
    *,
    l2: float = 0.0,
    reduction: Reduction = "mean",
    standardize: bool = False,
    init: ArrayLike | None = None,
    max_steps: int = 300,
    tol: float = DEFAULT_TOLERANCE,
    basis: Basis | None = None,
    loss: LossName = "cross_entropy",
    class_weight: ClassWeight = None,
) -> Run:
    """Train and keep every step. The default is damped Newton, and above 2,000 weights NewtonCG.

    The objective is E + (l2/2)‖W without biases‖²; `reduction="mean"` divides all of it by N.
    `init` is an M×K array, or None for zeros. The run stops when the gradient of the mean loss, taken
    on whitened features, is at most `tol`; `tol=0` runs every step.
    """
    if not isinstance(solver, Solver | None):
        raise TypeError(f"solver must be one such as GradientDescent(...) or Newton(...), not {solver!r}.")
    if not isinstance(max_steps, int | np.integer) or max_steps < 0:
        raise ValueError(f"max_steps must be a whole number, 0 or more, not {max_steps!r}.")
    if not tol >= 0:
        raise ValueError(f"tol must be 0 or more, not {tol!r}.")
    problem = build_problem(
        data,
        l2=l2,
        reduction=reduction,
        standardize=standardize,
        basis=basis,
        loss=loss,
        class_weight=class_weight,
    )
    solver = solver or (NewtonCG() if problem.objective.is_too_large_for_hessian else Newton())
    return Run(train(problem, solver, checked_start(problem, init), max_steps, tol))


def replay(
    data: Dataset,
    weights: Iterable[ArrayLike],
    *,
    l2: float = 0.0,
    reduction: Reduction = "mean",
    standardize: bool = False,
    tol: float = DEFAULT_TOLERANCE,
    basis: Basis | None = None,
    loss: LossName = "cross_entropy",
    class_weight: ClassWeight = None,
) -> Run:
    """A Run from your own sequence of M×K weights, the start first. Options are as in `fit`."""
    problem = build_problem(
        data,
        l2=l2,
        reduction=reduction,
        standardize=standardize,
        basis=basis,
        loss=loss,
        class_weight=class_weight,
    )
    return Run(replayed(problem, weights, tol))


def cross_validate(
    data: Dataset,
    l2: float | Iterable[float] = (0.1, 1.0),
    folds: int = 5,
    seed: int = 0,
    *,
    reduction: Reduction = "mean",
    standardize: bool = False,
    tol: float = PATH_TOLERANCE,
    basis: Basis | None = None,
    loss: LossName = "cross_entropy",
    class_weight: ClassWeight = None,
) -> "pd.DataFrame":
    """By penalty, the mean "loss" and the "accuracy" over all held-out rows. Options are as in `fit`."""
    import pandas as pd

    penalties = list(l2) if isinstance(l2, Iterable) and not isinstance(l2, str) else [l2]
    if not penalties:
        raise ValueError("l2 is empty. Give the penalties to compare, such as [0.1, 1, 10].")
    for penalty in penalties:
        check_options(penalty, reduction)
    posed = partial(build_problem, standardize=standardize, basis=basis, loss=loss, class_weight=class_weight)
    scores = along_ladder(data, posed, penalties, folds, seed, tol)
    if remark := on_lone_classes(data):
        warnings.warn(remark, stacklevel=2)
    return pd.DataFrame(
        {"loss": scores.loss, "accuracy": scores.accuracy}, index=pd.Index(penalties, name="l2")
    )


def rate_limits(
    data: Dataset,
    *,
    l2: float = 0.0,
    reduction: Reduction = "mean",
    standardize: bool = False,
    basis: Basis | None = None,
    loss: LossName = "cross_entropy",
    class_weight: ClassWeight = None,
) -> RateLimits:
    """The safe rate and the edge for gradient descent without momentum. Options are as in `fit`."""
    return build_problem(
        data,
        l2=l2,
        reduction=reduction,
        standardize=standardize,
        basis=basis,
        loss=loss,
        class_weight=class_weight,
    ).limits


def checked_start(problem: Problem, init: ArrayLike | None) -> Floats:
    shape = problem.objective.shape
    start = np.zeros(shape) if init is None else np.array(init, dtype=np.float64)
    if start.shape != shape or not np.isfinite(start).all():
        raise ValueError(
            f"init must hold finite numbers in the shape {shape}: a row for each basis function, the "
            f"biases first, and a column for each class. It has the shape {start.shape}."
        )
    return start

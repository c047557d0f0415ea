"""A run made of weights that came from someone's own loop."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlr_core.arrays import Floats
from mlr_core.data.dataset import DataError
from mlr_core.model.objective import Evaluation, Objective
from mlr_core.training.problem import Problem
from mlr_core.training.solvers.base import Solver, Step, Taken
from mlr_core.training.solvers.loop import history_from_weights
from mlr_core.training.trajectory import Leg, Trajectory, check_history


@dataclass(frozen=True)
class OwnLoop(Solver):
    """Stands for a solver of which nothing is known: no rate, no edge and no cost."""

    title = "Your loop"
    is_built_in = False

    def step(self, objective: Objective, here: Evaluation, state: Any, count: int) -> Step:
        raise NotImplementedError

    @property
    def name(self) -> str:
        return self.title

    def formula(self, taken: Taken) -> str:
        return r"W_{\text{next}} - W"

    def can_blow_up(self, objective: Objective) -> bool:
        return True


def trajectory_from_weights(problem: Problem, weights: Iterable[ArrayLike], tol: float) -> Trajectory:
    history = history_from_weights(problem.objective, _stack(weights, problem.objective.shape), tol)
    return Trajectory(problem, (Leg(OwnLoop(), 0, history),), history)


def _stack(weights: Iterable[ArrayLike], shape: tuple[int, int]) -> Floats:
    advice = (
        f"Give a list of {shape[0]}×{shape[1]} arrays, one for each step: a row for the biases and for each "
        "feature, and a column for each class."
    )
    if not isinstance(weights, Iterable) or isinstance(weights, str):
        raise DataError(f"The weights are a {type(weights).__name__}. {advice}")
    entries = []
    stack = []
    for step, entry in enumerate(weights):
        try:
            # The entry is copied at once, because a generator may go on to change what it has yielded.
            W = np.array(entry, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise DataError(f"weights[{step}] is not an array of numbers: {error}. {advice}") from error
        if W.shape != shape:
            hint = ""
            if W.shape == shape[::-1]:
                hint = "It seems transposed. "
            elif W.ndim == 1:
                hint = "For one W, give [W]. "
            raise DataError(f"weights[{step}] has the shape {W.shape}. {hint}{advice}")
        if not np.isfinite(W).all():
            remedy = f" If the loop diverged, replay weights[:{step}]." if step else ""
            raise DataError(f"weights[{step}] holds NaN or infinity.{remedy}")
        check_history(step, W.size, "the list to every tenth step")
        entries.append(entry)
        stack.append(W)
    if not stack:
        raise DataError(f"The list of weights is empty. {advice}")
    if isinstance(weights, list) and _was_changed_in_place(entries, stack):
        raise DataError(
            "Earlier weights in the list are the last ones: `W -= …` changes an array that is already "
            "there. Begin the list with W.copy(), and append W.copy()."
        )
    return np.array(stack)


def _was_changed_in_place(entries: list[ArrayLike], stack: list[Floats]) -> bool:
    """Whether the list holds the loop's own W in place of a copy, at its start or at every later step."""
    if len(stack) <= 3 or not stack[-1].any():
        return False
    # A run that bounces between two points also returns to its start, but it does so by step 2.
    begins_at_its_end = np.array_equal(stack[0], stack[-1]) and not np.allclose(stack[0], stack[2])
    return begins_at_its_end or all(entry is entries[-1] for entry in entries[1:])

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
from mlr_core.training.solvers.loop import judged
from mlr_core.training.trajectory import Leg, Trajectory, check_history


@dataclass(frozen=True)
class OwnLoop(Solver):
    """Stands for a solver of which nothing is known: no rate, no edge and no cost."""

    title = "Your loop"
    is_known = False

    def step(self, objective: Objective, here: Evaluation, state: Any, count: int) -> Step:
        raise NotImplementedError

    @property
    def name(self) -> str:
        return self.title

    def formula(self, taken: Taken) -> str:
        return r"W_{\text{next}} - W"

    def can_blow_up(self, objective: Objective) -> bool:
        return True


def replayed(problem: Problem, weights: Iterable[ArrayLike], tol: float) -> Trajectory:
    history = judged(problem.objective, _stack(weights, problem.objective.shape), tol)
    return Trajectory(problem, (Leg(OwnLoop(), 0, history),), history)


def _stack(weights: Iterable[ArrayLike], shape: tuple[int, int]) -> Floats:
    wanted = (
        f"Give a list of {shape[0]}×{shape[1]} arrays, one for each step: a row for the biases and for each "
        "feature, and a column for each class."
    )
    if not isinstance(weights, Iterable) or isinstance(weights, str):
        raise DataError(f"The weights are a {type(weights).__name__}. {wanted}")
    entries, stack = [], []
    for step, entry in enumerate(weights):
        try:
            # A copy, and at once: a generator may go on to change what it has yielded.
            stack.append(W := np.array(entry, dtype=np.float64))
        except (TypeError, ValueError) as error:
            raise DataError(f"weights[{step}] is not an array of numbers: {error}. {wanted}") from error
        if W.shape != shape:
            hints = {shape[::-1]: "It seems transposed. ", (W.size,): "For one W, give [W]. "}
            hint = hints.get(W.shape, "")
            raise DataError(f"weights[{step}] has the shape {W.shape}. {hint}{wanted}")
        if not np.isfinite(W).all():
            remedy = f" If the loop diverged, replay weights[:{step}]." if step else ""
            raise DataError(f"weights[{step}] holds NaN or infinity.{remedy}")
        check_history(step, W.size, "the list to every tenth step")
        entries.append(entry)
    if not stack:
        raise DataError(f"The list of weights is empty. {wanted}")
    # The start is the array that the loop went on to change, and so perhaps are all the others.
    if isinstance(weights, list) and len(stack) > 3 and stack[-1].any():
        begins_at_its_end = np.array_equal(stack[0], stack[-1]) and not np.allclose(stack[0], stack[2])
        if begins_at_its_end or all(entry is entries[-1] for entry in entries[1:]):
            raise DataError(
                "Earlier weights in the list are the last ones: `W -= …` changes an array that is already "
                "there. Begin the list with W.copy(), and append W.copy()."
            )
    return np.array(stack)

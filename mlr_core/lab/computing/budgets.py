"""How much work settings ask for, and the refusal past the limit."""

import math
from contextvars import ContextVar

from mlr_core.data.dataset import DataError
from mlr_core.training.problem import Problem
from mlr_core.training.solvers.base import Solver

# The most weights that a model may have.
MAX_WEIGHTS = 1100
# The most weights whose Hessian is drawn. One such Hessian is a sixth of what a run may send to the browser.
MOST_DRAWN_WEIGHTS = 320
# The most rows × features. A saved experiment of this many must be small enough to open again.
MAX_VALUES = 2_000_000
# The work allowed for each series of a board, so that a large run is not held up for frames that flash by.
SERIES_WORK = 3e8
# The work allowed for one result, in the units of `work`. It takes about a minute on a laptop.
MAX_WORK = 6e10
# A Newton step by conjugate gradients costs about as much as this many gradients.
_GRADIENTS_PER_CG_STEP = 8
# The limit in force. The site lowers it, because it runs on phones.
allowed_work = ContextVar("allowed_work", default=MAX_WORK)


def work(problem: Problem, steps: int, hessians: bool = False) -> float:
    """Roughly the nanoseconds that so many steps take. An exponential costs about 20 multiplications."""
    functions, classes = problem.objective.shape
    rows = len(problem.data)
    weights = functions * classes
    step_work: float = rows * classes * (functions + 20)
    if hessians:
        # The divisors are rough. Products of large matrices do many multiplications in a nanosecond.
        forming = rows * weights**2 / 25
        solving = weights**3 / 8
        step_work += forming + solving
    return steps * step_work


def solver_work(problem: Problem, steps: int, solver: type[Solver]) -> float:
    if solver.uses_hessian and not solver.forms_hessian:
        return work(problem, _GRADIENTS_PER_CG_STEP * steps)
    return work(problem, steps, solver.forms_hessian)


def refuse_if_heavy(total_work: float, what: str, reducible: str = "the steps, the rows") -> None:
    times = total_work / allowed_work.get()
    if times > 1:
        # The excess is rounded up, so that cutting the work by this much is enough.
        excess = f"{math.ceil(100 * (times - 1))}% over" if times < 3 else f"{math.ceil(times):,} times"
        remedy = f"Reduce {reducible}, the features, the classes or the basis."
        if total_work <= MAX_WORK:
            remedy += " The app allows this much, but this site is made for phones."
        raise DataError(f"{what} would be {excess} the most work allowed. {remedy}")

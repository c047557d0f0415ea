"""How much work settings ask for, and the refusal past the limit."""

from mlr_core.data.dataset import DataError
from mlr_core.training.problem import Problem

# One Hessian of this many weights is a sixth of what a run may send to the browser.
MAX_WEIGHTS = 320
# In the units of `work`: about a minute on a laptop.
MAX_WORK = 6e10


def work(problem: Problem, steps: int, hessians: bool = False) -> float:
    """Roughly the nanoseconds that so many steps take. An exponential costs about 20 multiplications."""
    (size, classes), rows = problem.objective.shape, len(problem.data)
    weights = size * classes
    return steps * (rows * classes * (size + 20) + hessians * (rows * weights**2 / 20 + weights**3))


def refuse_if_heavy(total_work: float, what: str, reducible: str = "the steps, the rows") -> None:
    if total_work > MAX_WORK:
        raise DataError(
            f"{what} would be {total_work / MAX_WORK:.2g} times the most work allowed. "
            f"Reduce {reducible}, the classes or the basis."
        )

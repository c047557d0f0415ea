"""NewtonCG as the search for the optimum uses it. The public one cannot change, because runs are stored."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from mlr_core.arrays import Floats
from mlr_core.model.conjugate_gradients import conjugate_direction
from mlr_core.model.curvature import NewtonDirection, full_rank
from mlr_core.model.objective import Evaluation, Objective
from mlr_core.training.solvers import costs
from mlr_core.training.solvers.base import Step
from mlr_core.training.solvers.damping import damped_step, stretched
from mlr_core.training.solvers.methods import NewtonCG

# A solve shrinks its residual by a factor between these two. Single precision could not go much further.
_ROUGHEST = 0.3
_FINEST = 0.001
# With the preconditioner by class, a step takes about this many products.
_PRODUCTS_BY_CLASS = 3
# After a step of more products than this, an extra step costs less than a finer solve would.
_MANY_PRODUCTS = 14


class _Learned(NamedTuple):
    """What the steps so far have shown of the problem. Once either is True, it stays so."""

    is_hard: bool = False
    needs_blocks: bool = False


@dataclass(frozen=True)
class QuickNewtonCG(NewtonCG):
    """It takes fewer, longer and more exact steps."""

    tol: float

    def init(self, weights: Floats) -> _Learned:
        return _Learned()

    def step(self, objective: Objective, here: Evaluation, state: Any, count: int) -> Step:
        reduction = self._reduction(
            objective.steepness(here.gradient), state.is_hard and not state.needs_blocks
        )
        change, products = conjugate_direction(objective, here, reduction, by_class=state.needs_blocks)
        step = damped_step(objective, here, NewtonDirection(change, full_rank(objective)))
        price = costs.of_class_blocks(objective) / costs.of_product(objective)
        # Least squares has the same curvature at every point, so the usual preconditioner knows all of it.
        blocks_would_pay = objective.loss.gives_probabilities and products > price + _PRODUCTS_BY_CLASS
        learned = _Learned(state.is_hard or products > _MANY_PRODUCTS, state.needs_blocks or blocks_would_pay)
        return stretched(objective, here, step)._replace(state=learned, products=products)

    def _reduction(self, steepness: float, is_rough: bool) -> float:
        if steepness <= self.tol:
            # The gradient is small enough already, but the loss is tiny or not yet proved to be the lowest.
            return 0.01
        # A solve that gets finer as the gradient shrinks keeps Newton's quick convergence.
        wanted = float(steepness**0.25 if is_rough else 2 * steepness**0.5)
        # The last step need go only a little beyond the tolerance.
        enough = 0.3 * self.tol / steepness
        return min(max(wanted, enough, _FINEST), _ROUGHEST)

"""NewtonCG as the search for the optimum uses it. The public one cannot change, because runs are stored."""

from dataclasses import dataclass

from mlr_core.model.conjugate_gradients import conjugate_direction
from mlr_core.model.curvature import NewtonDirection, full_rank
from mlr_core.model.objective import Evaluation, Objective
from mlr_core.training.solvers import costs
from mlr_core.training.solvers.base import Step
from mlr_core.training.solvers.damping import damped_step, stretched
from mlr_core.training.solvers.methods import NewtonCG

# A solve shrinks its residual by a factor between these two. Single precision could not go much further.
_ROUGHEST = 0.2
_FINEST = 0.001
# With the preconditioner by class, a step takes about this many products.
_PRODUCTS_BY_CLASS = 3


@dataclass(frozen=True)
class QuickNewtonCG(NewtonCG):
    """It takes fewer, longer and more exact steps. Its state says whether to precondition by class."""

    tol: float

    def step(self, objective: Objective, here: Evaluation, state: bool | None, count: int) -> Step:
        reduction = self._reduction(objective.steepness(here.gradient))
        change, products = conjugate_direction(objective, here, reduction, by_class=bool(state))
        step = damped_step(objective, here, NewtonDirection(change, full_rank(objective)))
        price = costs.of_class_blocks(objective) / costs.of_product(objective)
        # Least squares has the same curvature at every point, so the usual preconditioner knows all of it.
        blocks_would_pay = objective.loss.gives_probabilities and products > price + _PRODUCTS_BY_CLASS
        return stretched(objective, here, step)._replace(state=state or blocks_would_pay, products=products)

    def _reduction(self, steepness: float) -> float:
        if steepness <= self.tol:
            # The gradient is small enough already, but the loss is tiny or not yet proved to be the lowest.
            return 0.01
        # A solve that gets finer as the gradient shrinks keeps Newton's quick convergence.
        wanted = 2 * float(steepness**0.5)
        # The last step need go only a little beyond the tolerance.
        enough = 0.3 * self.tol / steepness
        return min(max(wanted, enough, _FINEST), _ROUGHEST)

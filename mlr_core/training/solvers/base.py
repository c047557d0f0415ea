"""What a solver is: frozen settings, a pure step that carries state, and what can be asked about it."""

from abc import ABC, abstractmethod
from enum import StrEnum
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

import numpy as np

from mlr_core.arrays import Floats, Ints
from mlr_core.model.objective import Evaluation, Objective


class Move(StrEnum):
    """The direction that a step followed: the solver's own, or one of two that damping can fall back on."""

    OWN = "own"
    SCALED_GRADIENT = "scaled_gradient"
    SHRINK = "shrink"


class Step(NamedTuple):
    """Where a step arrived, the state for the next one, and the share of a full `move` that it took."""

    arrival: Evaluation
    state: Any = None
    move: Move = Move.OWN
    length: float = 1.0
    # This counts the products with the Hessian, for a solver that does not form the Hessian.
    products: int = 0


class Taken(NamedTuple):
    """What a run remembers of a step: its count under this solver, and the state that it began with."""

    count: int  # type: ignore[assignment]
    state: Any
    move: Move
    length: float
    products: int = 0


class Solver(ABC):
    title: ClassVar[str]
    idea: ClassVar[str] = "The gradient points uphill, so the change goes against it."
    uses_hessian: ClassVar[bool] = False
    forms_hessian: ClassVar[bool] = False
    # This is False for a user's own loop, whose batches and cost are unknown.
    is_built_in: ClassVar[bool] = True

    def init(self, weights: Floats) -> Any:
        """The state that the first step begins with."""
        return None

    @abstractmethod
    def step(self, objective: Objective, here: Evaluation, state: Any, count: int) -> Step: ...

    @property
    @abstractmethod
    def name(self) -> str:
        """The solver's name with its settings, for a legend."""

    @abstractmethod
    def formula(self, taken: Taken) -> str:
        """ΔW in LaTeX, from the gradient g and the `terms`."""

    def terms(self, weights: Floats, gradient: Floats, taken: Taken) -> dict[str, Floats]:
        """The matrices that the step computes on its way from g to ΔW, each under its name in LaTeX."""
        return {}

    def batch(self, count: int, points: int) -> Ints | None:
        """The rows that a step looks at, if it picks any."""
        return None

    def rows(self, points: int) -> int:
        """The number of rows that a full step looks at."""
        batch = self.batch(0, points)
        return points if batch is None else len(batch)

    def cost(self, points: int, weights: int, taken: Taken) -> int:
        """The leading terms of a step's multiplications. A product with the Hessian costs a gradient."""
        if self.forms_hessian:
            return points * weights**2 + weights**3
        return self.rows(points) * weights * (1 + taken.products)

    def edge(self, plain_edge: float) -> float | None:
        """The rate above which this solver cannot settle, given that rate for plain gradient descent."""
        return None

    def can_blow_up(self, objective: Objective) -> bool:
        """Whether the loss can grow without bound under this solver."""
        return False


@lru_cache(maxsize=8)
def shuffled(seed: int, epoch: int, points: int) -> Ints:
    """The order in which one pass over the data takes the rows."""
    return np.random.default_rng([seed, epoch]).permutation(points)


class FirstOrder(Solver):
    """A solver that needs only the gradient. Its `update` is exported as it stands, so it is plain numpy."""

    learning_rate: float
    batch_size: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if not np.all(np.isfinite(self.learning_rate) & (np.asarray(self.learning_rate) > 0)):
            raise ValueError(f"learning_rate must be a positive number, not {self.learning_rate!r}.")
        for name, value, least in (("batch_size", self.batch_size, 1), ("seed", self.seed, 0)):
            if value is not None and (not isinstance(value, int | np.integer) or value < least):
                raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")

    def batch(self, count: int, points: int) -> Ints | None:
        """Each pass over the data takes the rows in a new seeded order; its last batch may be smaller."""
        if self.batch_size is None:
            return None
        batches_in_a_pass = (points + self.batch_size - 1) // self.batch_size
        epoch, position = divmod(count, batches_in_a_pass)
        first = position * self.batch_size
        return shuffled(self.seed, epoch, points)[first : first + self.batch_size]

    @abstractmethod
    def update(self, W: Floats, g: Floats, state: Any, t: int) -> tuple[Floats, Any]:
        """The next weights and state, after `t` earlier steps."""

    def step(self, objective: Objective, here: Evaluation, state: Any, count: int) -> Step:
        rows = self.batch(count, objective.points)
        seen = here if rows is None else objective.on_batch(rows).evaluate(here.weights)
        weights, state = self.update(here.weights, seen.gradient, state, count)
        return Step(objective.evaluate(weights), state)

    def can_blow_up(self, objective: Objective) -> bool:
        """Cross-entropy has a bounded gradient: too large a rate bounces, unless the penalty overshoots."""
        penalty_overshoots = self.learning_rate * objective.l2 * objective.scale > 2
        return penalty_overshoots or not objective.loss.gives_probabilities

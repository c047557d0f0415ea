"""The solvers. A new one is a class here, and its settings in `lab/settings/run.py`."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.model.conjugate_gradients import conjugate_direction
from mlr_core.model.curvature import NewtonDirection, full_rank, newton_direction
from mlr_core.model.objective import Evaluation, Objective
from mlr_core.training.solvers.base import FirstOrder, Move, Solver, Step, Taken
from mlr_core.training.solvers.damping import damped_step


@dataclass(frozen=True)
class GradientDescent(FirstOrder):
    """W ← W − η∇E + β(W − W_before), where β is the momentum."""

    learning_rate: float = 0.1
    momentum: float = 0.0
    title = "Gradient descent"

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self.momentum < 1:
            raise ValueError(f"momentum must be at least 0 and below 1, not {self.momentum!r}.")

    def init(self, weights: Floats) -> Floats:
        return weights

    def update(self, W: Floats, g: Floats, before: Floats, t: int) -> tuple[Floats, Floats]:
        W_next = W - self.learning_rate * g
        if self.momentum:
            W_next += self.momentum * (W - before)
        return W_next, W

    @property
    def name(self) -> str:
        name = f"GD η={self.learning_rate:.10g}"
        return f"{name}, β={self.momentum:.10g}" if self.momentum else name

    def formula(self, taken: Taken) -> str:
        carried = rf" + {self.momentum:g}\,\Delta W_{{\text{{before}}}}" if self.momentum else ""
        return rf"-\text{{{self.learning_rate:.6g}}}\,g{carried}"

    def terms(self, weights: Floats, gradient: Floats, taken: Taken) -> dict[str, Floats]:
        return {r"\Delta W_{\text{before}}": weights - taken.state} if self.momentum else {}

    @property
    def in_keras(self) -> str:
        return f"keras.optimizers.SGD({self.learning_rate!r}, momentum={self.momentum!r})"

    def edge(self, plain_edge: float) -> float:
        return plain_edge * (1 + self.momentum)


@dataclass(frozen=True)
class SGD(FirstOrder):
    """Gradient descent on one batch a step, at the rate η / (1 + decay × step)."""

    learning_rate: float = 0.1
    batch_size: int = 1
    seed: int = 0
    decay: float = 0.0
    title = "SGD"

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self.decay < np.inf:
            raise ValueError(f"decay must be 0 or more, not {self.decay!r}.")

    def update(self, W: Floats, g: Floats, state: None, t: int) -> tuple[Floats, None]:
        return W - self.learning_rate / (1 + self.decay * t) * g, state

    @property
    def name(self) -> str:
        name = f"SGD η={self.learning_rate:.10g}, batch {self.batch_size}"
        return f"{name}, decay {self.decay:.10g}" if self.decay else name

    def formula(self, taken: Taken) -> str:
        return rf"-\text{{{self.learning_rate / (1 + self.decay * taken.count):.6g}}}\,g"

    @property
    def in_keras(self) -> str:
        schedule = f"keras.optimizers.schedules.InverseTimeDecay({self.learning_rate!r}, 1, {self.decay!r})"
        return f"keras.optimizers.SGD({schedule if self.decay else self.learning_rate})"

    def edge(self, plain_edge: float) -> float | None:
        return None if self.decay else plain_edge


@dataclass(frozen=True)
class Adam(FirstOrder):
    """Kingma and Ba's Algorithm 1: each weight moves by its mean gradient over that gradient's usual size."""

    learning_rate: float = 0.01
    beta1: float = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8
    batch_size: int | None = None
    seed: int = 0
    title = "Adam"
    idea = "m is the recent mean of g, and v that of g². Each weight moves by m over the root of v."

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("beta1", "beta2"):
            if not 0 <= getattr(self, name) < 1:
                raise ValueError(f"{name} must be at least 0 and below 1, not {getattr(self, name)!r}.")
        if not 0 < self.epsilon < np.inf:
            raise ValueError(f"epsilon must be a positive number, not {self.epsilon!r}.")

    def init(self, weights: Floats) -> tuple[Floats, Floats]:
        return np.zeros_like(weights), np.zeros_like(weights)

    def update(self, W: Floats, g: Floats, state: tuple[Floats, Floats], t: int) -> tuple[Floats, Any]:
        m, v = state
        m = self.beta1 * m + (1 - self.beta1) * g
        v = self.beta2 * v + (1 - self.beta2) * g**2
        # Both averages began at zero, which makes their early values too small.
        m_hat = m / (1 - self.beta1 ** (t + 1))
        v_hat = v / (1 - self.beta2 ** (t + 1))
        return W - self.learning_rate * m_hat / (np.sqrt(v_hat) + self.epsilon), (m, v)

    @property
    def name(self) -> str:
        name = f"Adam η={self.learning_rate:.10g}"
        if self.beta1 != Adam.beta1:
            name += f", β₁={self.beta1:.10g}"
        if self.beta2 != Adam.beta2:
            name += f", β₂={self.beta2:.10g}"
        if self.batch_size:
            name += f", batch {self.batch_size:.10g}"
        return name

    def formula(self, taken: Taken) -> str:
        t = taken.count + 1
        m_hat = f"m / (1 - {self.beta1:g}^{{{t}}})"
        v_hat = f"v / (1 - {self.beta2:g}^{{{t}}})"
        size = rf"\big(\sqrt{{{v_hat}}} + \text{{{self.epsilon:g}}}\big)"
        return rf"-\text{{{self.learning_rate:.6g}}}\,\big({m_hat}\big) \big/ {size}"

    def terms(self, weights: Floats, gradient: Floats, taken: Taken) -> dict[str, Floats]:
        m, v = self.update(weights, gradient, taken.state, taken.count)[1]
        return {
            rf"m = {self.beta1:g}\,m_{{\text{{before}}}} + {1 - self.beta1:g}\,g": m,
            rf"v = {self.beta2:g}\,v_{{\text{{before}}}} + {1 - self.beta2:g}\,g^2": v,
        }

    @property
    def in_keras(self) -> str:
        return (
            f"keras.optimizers.Adam({self.learning_rate!r}, {self.beta1!r}, {self.beta2!r}, {self.epsilon!r})"
        )

    def can_blow_up(self, objective: Objective) -> bool:
        """Adam cannot blow up, because the length of its step does not grow with the gradient."""
        return False


@dataclass(frozen=True)
class Newton(Solver):
    """W ← W − H⁺∇E, also called IRLS. If `damped`, the step is shortened until the loss falls."""

    damped: bool = True
    title = "Newton's method"
    idea = (
        "The Hessian H turns the gradient into the step to the bottom of the local parabola. H⁺ inverts H "
        "in the directions where the loss curves, and acts on g's columns laid end to end: see Curvature."
    )
    uses_hessian = True
    forms_hessian = True

    def step(self, objective: Objective, here: Evaluation, state: None, count: int) -> Step:
        direction = newton_direction(objective, here)
        if self.damped:
            return damped_step(objective, here, direction)
        return Step(objective.evaluate(here.weights + direction.change))

    @property
    def name(self) -> str:
        return "Newton" if self.damped else "Newton, undamped"

    def formula(self, taken: Taken) -> str:
        return _damped_formula("H^{+} g", taken)

    def can_blow_up(self, objective: Objective) -> bool:
        return not self.damped


@dataclass(frozen=True)
class NewtonCG(Solver):
    """Damped Newton that solves H d = ∇E roughly, by conjugate gradients, and never forms H."""

    title = "Newton-CG"
    idea = (
        "Conjugate gradients (CG) find Newton's step roughly, from a few products of the Hessian H with a "
        "vector. Each product costs about one gradient, and H is never formed."
    )
    uses_hessian = True

    def step(self, objective: Objective, here: Evaluation, state: None, count: int) -> Step:
        # Far from the optimum the parabola is only a rough guide, and a rough solution will do.
        reduction = float(np.clip(objective.steepness(here.gradient) ** 0.25, 0.01, 0.3))
        change, products = conjugate_direction(objective, here, reduction)
        step = damped_step(objective, here, NewtonDirection(change, full_rank(objective)))
        return step._replace(products=products)

    @property
    def name(self) -> str:
        return self.title

    def formula(self, taken: Taken) -> str:
        return _damped_formula(rf"\operatorname{{CG}}_{{{taken.products}}}(H, g)", taken)


def _damped_formula(newton: str, taken: Taken) -> str:
    direction = {Move.OWN: newton, Move.SCALED_GRADIENT: r"H_{\max}^{+}\, g", Move.SHRINK: "W"}
    length = "" if taken.length == 1 else rf"\text{{{taken.length:.6g}}}\,"
    return f"-{length}{direction[taken.move]}"

"""The solver, the model and the start."""

import html
from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from mlr_core.data.limits import MAX_ROWS
from mlr_core.training.problem import Problem
from mlr_core.ui import session, widgets
from mlr_core.ui.experiment import MAX_LEGS, SolverSettings
from mlr_core.ui.widgets import setting

SOLVERS = {"gd": "Gradient", "sgd": "SGD", "newton": "Newton"}
_BASES = {
    "linear": "Linear",
    "poly2": "Polynomial, degree 2",
    "poly3": "Polynomial, degree 3",
    "poly4": "Polynomial, degree 4",
    "bumps3": "Gaussian bumps, 3 × 3",
    "bumps4": "Gaussian bumps, 4 × 4",
    "bumps5": "Gaussian bumps, 5 × 5",
}
_RATES = [float(f"{digits}e{power}") for power in range(-5, 2) for digits in (1, 1.5, 2, 3, 4, 5, 7)] + [
    100.0
]
_PENALTIES = [0.0, *(float(f"{digit}e{power}") for power in range(-3, 3) for digit in (1, 3)), 1000.0]
_BATCHES = (1, 2, 3, 5, 10, 20, 32, 50, 100, 200, 500, 1000, 5000, 20_000, 100_000)

Tie = Callable[[str], dict[str, Any]]


def solver_choice(tie: Tie = setting) -> None:
    explained = (
        "Gradient descent steps downhill on all the rows, and SGD on a few at a time. Newton (IRLS) also "
        "uses the curvature, and needs no learning rate."
    )
    widgets.segments("Solver", SOLVERS, tie("solver"), explained, width="stretch")


def rate_slider() -> list[float]:
    explained = (
        "η, on a log scale. Below the safe rate every full gradient step lowers the loss; above the edge a "
        "run cannot settle. Solver options has a box for an exact value."
    )
    return widgets.ladder("Learning rate", _RATES, setting("rate"), explained)


def rate_marks(problem: Problem, settings: SolverSettings, rungs: list[float]) -> None:
    """A ruler to go under the rate slider."""
    momentum = settings.momentum if settings.solver == "gd" else 0.0
    safe, edge = problem.limits.safe, problem.edge_with(momentum)

    def share(rate: float) -> float:
        return float(np.interp(np.log(rate), np.log(rungs), np.linspace(0, 100, len(rungs))))

    marks = {"safe": safe} if edge is None else {"safe": safe, "edge": edge}
    ticks = "".join(
        f'<i class="sl-{name}" style="left:{share(rate):.1f}%"></i>' for name, rate in marks.items()
    )
    legend = "".join(f'<span class="sl-{name}">{name} {rate:.3g}</span>' for name, rate in marks.items())
    remarks = [
        "No edge: separable data have no optimum to settle on." if edge is None else "",
        "The edge allows for momentum; the safe rate does not." if momentum else "",
        "Both are for full batches." if settings.solver == "sgd" and edge else "",
    ]
    st.html(f'<div class="sl-ruler"><div>{ticks}</div>{legend} {html.escape(" ".join(remarks))}</div>')


def exact_rate(tie: dict[str, Any], label: str = "Exact learning rate") -> None:
    st.number_input(label, 1e-12, 1e6, step=0.01, format="%g", help="Type any rate η.", **tie)


def batch_slider(rows: int, tie: Tie = setting) -> None:
    sizes = [size for size in _BATCHES if size < rows] + [min(rows, MAX_ROWS)]
    widgets.ladder(
        "Batch size", sizes, tie("batch"), "The rows that each step looks at. They are shown in gold."
    )


def damping(tie: Tie = setting) -> None:
    st.toggle("Damped", help="Shorten a Newton step until the loss really falls.", **tie("damped"))


def momentum(tie: Tie = setting) -> None:
    explained = "β: the share of the previous step that is added to this one. It cures zigzag."
    st.slider("Momentum", 0.0, 0.99, step=0.01, help=explained, **tie("momentum"))


def decay(tie: Tie = setting) -> None:
    explained = "The rate at step t is η / (1 + decay × t). It lowers the noise floor."
    widgets.ladder("Decay", (0.0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0), tie("decay"), explained)


def steps(newton: bool) -> None:
    explained = "The most steps to take. A run that converges stops sooner."
    if newton:
        widgets.ladder("Steps", (1, 2, 3, 5, 10, 20, 30, 50, 100), setting("newton_steps"), explained)
    else:
        widgets.ladder(
            "Steps", (10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 3000), setting("steps"), explained
        )


def start() -> None:
    e = session.experiment()
    starts = {"random": "Random", "zeros": "Zeros"} | (
        {"given": "Given"} if e.weights or e.start == "given" else {}
    )
    widgets.segments("Start", starts, setting("start"), "The first weights. One step lets you type your own.")
    st.number_input(
        "Seed", 0, 9999, help="Decides the random start and the order of SGD's batches.", **setting("seed")
    )


def standardise() -> None:
    explained = "Train on z = (x − mean) / standard deviation. The axes stay in the data's units."
    st.toggle("Standardise features", help=explained, **setting("standardize"))


def model() -> None:
    widgets.menu(
        "Basis functions", _BASES, setting("basis"), "More functions can bend the boundaries, and over-fit."
    )
    widgets.ladder(
        "L2 penalty", _PENALTIES, setting("l2"), "Adds (L2/2)‖W‖² to the summed loss. Biases go free."
    )
    losses = {"cross_entropy": "Cross-entropy", "squared": "Squared"}
    widgets.segments(
        "Loss", losses, setting("loss"), "Least squares fits the one-hot targets without a softmax."
    )
    explained = "The sum has N times the gradient of the mean, so it needs an N times smaller rate."
    widgets.segments("Over the rows", {"mean": "Mean", "sum": "Sum"}, setting("reduction"), explained)


def continuing() -> None:
    """Freeze the run so far, so that a new rate or solver takes over from the paused step."""
    e = session.experiment()

    def freeze() -> None:
        session.visitor().experiment = session.experiment().continued_from(session.lab().step)

    explained = (
        "Keep the run up to the paused step. Then change the rate or the solver: only what follows changes."
    )
    full = len(e.earlier) == MAX_LEGS
    st.button(
        "Continue from this step",
        on_click=freeze,
        disabled=full or not e.step,
        help=explained,
        width="stretch",
    )
    if e.earlier:
        st.caption(f"The solver settings apply from step {sum(leg.steps for leg in e.earlier)} on.")
        st.button("Use them from the start", on_click=session.change, kwargs={"earlier": ()}, width="stretch")

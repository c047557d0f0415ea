"""The solver, the model and the start."""

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mlr_core.lab.declaration import declared
from mlr_core.lab.results import Lab
from mlr_core.lab.settings import MAX_LEGS, RunSettings, SolverSettings
from mlr_core.training.problem import Problem
from mlr_core.ui import markup, session, widgets
from mlr_core.ui.widgets import control


def rate_marks(place: DeltaGenerator, problem: Problem, settings: SolverSettings, rungs: list[float]) -> None:
    """A ruler to go under the rate slider."""
    solver, (safe, plain_edge) = settings.build_solver(), problem.limits
    if not declared(RunSettings, "decay").applies(settings) and not solver.edge(1.0):
        place.html('<div class="sl-ruler"><div></div>About the most that a weight moves in a step.</div>')
        return
    edge, is_plain = problem.edge_for(solver), solver.edge(1.0) == 1 and not settings.takes_batches
    marks = {"safe": (safe, "below it, every step helps" if is_plain else "for plain gradient steps")}
    if edge:
        marks["edge"] = edge, "above it, no run settles"
    ticks = lines = ""
    for name, (rate, meaning) in marks.items():
        share = np.interp(np.log(rate), np.log(rungs), np.linspace(0, 100, len(rungs)))
        ticks += f'<i class="sl-{name}" style="left:{share:.1f}%"></i>'
        lines += f'<span class="sl-{name}">{name} {rate:.3g}</span>: {meaning}<br>'
    if plain_edge is None:
        lines += "Some classes are separable, so the edge moves with the run: see Hessian › Edge on Train."
    place.html(f'<div class="sl-ruler"><div>{ticks}</div>{lines}</div>')


def start() -> None:
    control("start")
    control("seed")


def pin_button() -> None:
    def pin() -> None:
        widgets.announce(lambda: session.change(**session.lab().pinning()))

    explained = "Keep its boundaries and test scores on the screen, to compare with whatever you try next."
    st.button("Pin this run", on_click=pin, help=explained, width="stretch")


def model(pinning: bool = False) -> None:
    if pinning:
        pin_button()
    for name in ("basis", "l2", "loss", "balanced", "reduction"):
        control(name)
        if name == "l2":
            control(name, key="exact_l2", kind="box", label="Exact L2 penalty")


def continuing(lab: Lab, offered: bool) -> None:
    """Freeze the run so far, so that a new rate or solver takes over from the paused step."""
    e = lab.experiment
    if offered:
        st.button(
            "Continue from this step",
            on_click=lambda: widgets.announce(lambda: session.change(**session.lab().continuation())),
            disabled=len(e.earlier) == MAX_LEGS or not e.step,
            help="Keep the run up to the paused step, and use another rate or solver from there. Change "
            "them before or after you press this.",
            width="stretch",
        )
    if offered and e.watched:
        before, after = (settings.build_solver(e.seed).name for settings in (e.watched, e))
        markup.say(
            f"Continuing would keep the steps you watched with {before}, and go on with {after}.", "sl-remark"
        )
    if e.earlier:
        legs = ", then ".join(f"{leg.steps:,} steps of {leg.build_solver().name}" for leg in e.earlier)
        markup.say(f"The run begins with {legs}. The settings above apply after that.", "sl-remark")
        st.button("Use them from the start", on_click=session.change, kwargs={"earlier": ()}, width="stretch")
    if offered and e.pinned:
        st.button("Unpin", on_click=session.change, kwargs={"pinned": None}, width="stretch")

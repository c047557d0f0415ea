"""The solver, the model and the start."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mlr_core.lab.settings.declaration import declared
from mlr_core.lab.settings.run import MAX_LEGS, RunSettings, SolverSettings
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Button, Fold, Group, Parts, Setting, Text, stack
from mlr_core.screens.sidebar.choices import control
from mlr_core.screens.sidebar.data import data_controls


def run_controls(visitor: Visitor, on_train: bool = False) -> Parts:
    """For the pages that show one run."""
    yield data_controls(visitor)
    # The first screen has no marks for help. Its sentences explain their own terms.
    rate = control(visitor, "rate", help="")
    yield stack(
        control(visitor, "solver", help=""),
        control(visitor, "damped"),
        control(visitor, "conjugate"),
        rate,
        stack(partial(_rate_marks, visitor, rate), name="ruler") if rate else None,
        control(visitor, "in_batches"),
        control(visitor, "batch"),
        role="main_controls",
        title="Training",
    )
    yield model_fold(visitor, on_train)
    yield Fold("Solver options", partial(_solver_options, visitor))
    yield stack(*_continuing(visitor, on_train), name="continuing")
    yield partial(_on_given_weights, visitor)


def run_controls_in_present(visitor: Visitor) -> Parts:
    yield rate_in_present(visitor, control(visitor, "rate", key="present_rate", help=""), visitor.experiment)
    # The row is aligned to the right. So the menu comes last, and stays in its place when Newton has no rate.
    yield control(visitor, "solver", key="present_solver", help="", is_labelled=False)


def rate_in_present(visitor: Visitor, slider: Setting | None, settings: SolverSettings) -> Group | None:
    def edge_mark() -> Iterator[Text]:
        visitor.lab.refuse_heavy_run()
        if slider and (edge := visitor.lab.problem.edge_for(settings.build_solver())):
            yield Text(f"edge {edge:.3g} ", "mark", at=_place_on(slider, edge))

    if not slider:
        return None
    return stack(slider, stack(edge_mark, name="present_ruler"), name="present_rate")


def _place_on(slider: Setting, rate: float) -> float:
    """As a share of the slider's length."""
    stops = slider.stops
    return float(np.interp(np.log(rate), np.log(stops), np.linspace(0, 1, len(stops))))


def problem_controls(visitor: Visitor, with_momentum: bool = False) -> Parts:
    """For the pages that choose their own solvers."""
    as_gradient_descent = visitor.experiment.changed(solver="gd")

    def options() -> Parts:
        if with_momentum:
            yield control(visitor, "momentum", as_gradient_descent)
        yield control(visitor, "steps", as_gradient_descent)
        yield control(visitor, "start")
        yield control(visitor, "seed")

    yield data_controls(visitor)
    yield model_fold(visitor)
    yield Fold("Solver options", options)
    yield partial(_on_given_weights, visitor)


def model_fold(visitor: Visitor, with_pin: bool = False) -> Fold:
    def parts() -> Parts:
        if with_pin:
            explained = (
                "Keep its boundaries and test scores on the screen, to compare with whatever you try next."
            )
            yield Button("Pin this run", lambda: visitor.change(**visitor.lab.changes_to_pin()), explained)
        yield control(visitor, "standardize")
        yield control(visitor, "basis")
        yield control(visitor, "l2")
        yield control(visitor, "l2", key="exact_l2", kind="box", label="Exact L2 penalty")
        for name in ("loss", "balanced", "reduction"):
            yield control(visitor, name)

    return Fold("Model", parts)


def _solver_options(visitor: Visitor) -> Parts:
    yield Text(declared(RunSettings, "solver").help, "note")
    yield control(visitor, "rate", key="exact_rate", kind="box", label="Exact learning rate")
    for name in ("decay", "beta1", "beta2", "momentum", "steps", "newton_steps", "start", "seed"):
        yield control(visitor, name)


def _on_given_weights(visitor: Visitor) -> Iterator[Text]:
    if visitor.experiment.start == "given" and not visitor.lab.given_weights_fit:
        yield Text(
            "The given weights have another shape than this model's, so it starts from zeros.", "warning"
        )


def _rate_marks(visitor: Visitor, slider: Setting) -> Iterator[Text]:
    lab = visitor.lab
    e = visitor.experiment
    lab.refuse_heavy_run()
    solver = e.build_solver()
    (safe, plain_edge) = lab.problem.limits
    if not declared(RunSettings, "decay").applies(e) and not solver.edge(1.0):
        yield Text("About the most that a weight moves in a step.", "note")
        return
    is_plain = solver.edge(1.0) == 1 and not e.takes_batches
    meaning = ", every step lowers the loss" if is_plain else ", plain gradient steps are safe"
    yield Text(meaning, "safe", f"Below {safe:.3g}", _place_on(slider, safe))
    if edge := lab.problem.edge_for(solver):
        yield Text(", training cannot converge", "edge", f"Above {edge:.3g}", _place_on(slider, edge))
    if plain_edge is None:
        yield Text(
            "Some classes are separable, so the edge moves with the run: see Hessian › Edge on Train.", "note"
        )


def _continuing(visitor: Visitor, on_train: bool) -> Parts:
    """Freeze the run so far, so that a new rate or solver takes over from the paused step."""
    e = visitor.experiment
    if on_train and e.step:
        yield Button(
            "Continue from this step",
            lambda: visitor.change(**visitor.lab.changes_to_continue()),
            "Keep the run up to the paused step, and use another rate or solver from there. Change them "
            "before or after you press this.",
            is_enabled=len(e.earlier) < MAX_LEGS,
        )
    if on_train and e.watched:
        before, after = (settings.build_solver(e.seed).name for settings in (e.watched, e))
        yield Text(
            f"Continuing would keep the steps you watched with {before}, and go on with {after}.", "remark"
        )
    if e.earlier:
        legs = ", then ".join(f"{leg.steps:,} steps of {leg.build_solver().name}" for leg in e.earlier)
        yield Text(f"The run begins with {legs}. The settings above apply after that.", "remark")
        yield Button("Use them from the start", partial(visitor.change, earlier=()))
    if on_train and e.pinned:
        yield Button("Unpin", partial(visitor.change, pinned=None))

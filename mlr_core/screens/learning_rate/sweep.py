"""A ladder of learning rates on the player's timeline: one position a rate."""

import numpy as np
from numpy.typing import NDArray

from mlr_core.arrays import Floats
from mlr_core.lab import panels
from mlr_core.lab.computing.budgets import refuse_if_heavy, work
from mlr_core.lab.computing.results import Lab, cached
from mlr_core.lab.explanations.verdicts import what_it_did
from mlr_core.lab.settings.run import StartSettings, within_range
from mlr_core.playback.board import Board, board, timeline
from mlr_core.playback.spec import (
    Choice,
    Mark,
    Mover,
)
from mlr_core.plots import curves, theme
from mlr_core.screens.panels import digits
from mlr_core.screens.panels.regions import points_for, regions_choice, title_for
from mlr_core.training.diagnosis.pace import Convergence
from mlr_core.training.tuning.sweep import RUNGS, Sweep, ladder, sweep


@cached(StartSettings, "momentum")
def sweep_of(lab: Lab) -> Sweep:
    e = lab.experiment
    refuse_if_heavy(RUNGS * work(lab.problem, e.steps), f"{RUNGS} runs")
    return sweep(lab.problem, lab.start, ladder(lab.problem, e.momentum), e.steps, e.momentum)


@cached(StartSettings, "momentum")
def sweep_board(lab: Lab) -> Board:
    problem = lab.problem
    result = sweep_of(lab)
    edge = problem.edge_for(lab.experiment.changed(solver="gd").build_solver())
    limits = {"safe": problem.limits.safe} | ({"edge": edge} if edge else {})
    steps = np.arange(result.losses.shape[1])
    chosen: Mover = {"kind": "choice", "x": steps, "colour": theme.BLUE, "name": "this rate", "width": 2.5}
    linear = curves.sweep_losses(result, float(problem.best.loss), curves.loss_title(problem.objective))
    losses: list[Choice] = [
        {"label": "Linear", "value": False, "figure": linear, "movers": [chosen | {"series": "losses"}]},
        {
            "label": "Log",
            "value": True,
            "figure": curves.sweep_convergence(result),
            "movers": [chosen | {"series": "distances"}],
        },
    ]
    distances: Choice = {
        "figure": curves.sweep_distances(result, {"best": result.rates[result.best], **limits}),
        "movers": [{"kind": "cursor", "trace": 0, "colour": theme.INK}],
        "note": "above the edge, training cannot converge"
        if edge
        else "below safe, every step lowers the loss",
    }
    if lab.has_images:
        title = "Weights"
        regions = digits.weight_images(problem, "weights", across=3)
    else:
        # The rates that bounce would stretch the axes far beyond the ones that matter.
        steady = result.final_weights[: result.best + 1]
        title = title_for(problem)
        regions = regions_choice(problem, points_for(problem, lab.test), "weights", steady)
    shown_panels = [
        panels.REGIONS.showing(regions, title=f"{title} after {steps[-1]} steps"),
        panels.LOSS.showing(*losses, title="Loss at this rate", setting="log"),
        panels.DISTANCE.showing(distances),
    ]
    marks: list[Mark] = [
        {"at": np.interp(np.log(rate), np.log(result.rates), np.arange(RUNGS)), "label": f"{name} {rate:.3g}"}
        for name, rate in limits.items()
    ]
    every_rung = np.arange(RUNGS)
    readouts = [f"η = {rate:.3g}" for rate in result.rates]
    return board(
        shown_panels,
        frames={
            "weights": {"steps": every_rung, "values": result.final_weights},
            "losses": {"steps": every_rung, "values": _in_single_precision(result.losses)},
            "distances": {"steps": every_rung, "values": _in_single_precision(result.distances)},
        },
        timeline=timeline(RUNGS - 1, "Learning rate", marks) | {"readouts": readouts},
        message=[
            f"{_account(lab, float(rate), found)}. {hint}"
            for rate, found, hint in zip(result.rates, result.convergences, _hints(result), strict=True)
        ],
    )


def _in_single_precision(values: Floats) -> NDArray[np.float32]:
    return np.minimum(values, 1e30).astype(np.float32)


def _account(lab: Lab, rate: float, found: Convergence) -> str:
    """What Train says of this rate. A sweep takes every step, but Train's run stops once it converges."""
    if found.arrived:
        found = lab.trying(solver="gd", rate=within_range("rate", rate), earlier=()).run.convergence
    return what_it_did(lab.problem, found)


def _hints(result: Sweep) -> list[str]:
    best_rung = result.best
    best = result.rates[best_rung]
    to_beat = 0.99 * result.convergences[best_rung].last_gap
    hints = []
    for rung, found in enumerate(result.convergences):
        if rung == best_rung:
            hints.append("This is the best rate to rely on: it does well, and so do the rates next to it.")
        elif found.last_gap < to_beat and not found.arrived:
            hints.append(f"It ends nearer than {best:.3g}, but it or a rate next to it is less reliable.")
        else:
            side = "right" if rung < best_rung else "left"
            hints.append(f"Drag to the {side}: {best:.3g} is the best to rely on.")
    return hints


def watching(lab: Lab) -> dict[str, object]:
    """The changes that make Train show the sweep's chosen run."""
    result = sweep_of(lab)
    rung = lab.experiment.rung
    rate = within_range("rate", result.rates[result.best if rung is None else rung])
    return {"solver": "gd", "rate": rate, "earlier": (), "step": 0}

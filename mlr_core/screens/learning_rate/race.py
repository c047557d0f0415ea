"""Up to four runs from one start: side by side, and as paths on the loss landscape."""

from functools import partial
from typing import cast

import numpy as np

from mlr_core.arrays import Floats, Ints
from mlr_core.data.dataset import Dataset
from mlr_core.lab import panels
from mlr_core.lab.computing.budgets import refuse_if_heavy, solver_work, work
from mlr_core.lab.computing.results import Lab, cached
from mlr_core.lab.explanations.verdicts import race_verdict
from mlr_core.lab.settings.run import SolverSettings, StartSettings
from mlr_core.metrics import accuracy
from mlr_core.model.curvature import condition
from mlr_core.playback.board import Board, Series, board, frames_of, timeline
from mlr_core.playback.spec import (
    ChangeName,
    Choice,
    Mover,
    PanelSpec,
    Preview,
)
from mlr_core.plots import curves, theme
from mlr_core.plots.points import marker_size
from mlr_core.plots.theme import loss_text
from mlr_core.screens.panels import digits
from mlr_core.screens.panels.preview import preview_of
from mlr_core.screens.panels.regions import points_for, regions_choice, weights_series
from mlr_core.training.analysis.landscape import GRID, landscape
from mlr_core.training.analysis.measures import TOLERANCE, finish, passes, work_done
from mlr_core.training.trajectory import Trajectory

_WEIGHTS_BYTES = 300_000
_MOST_CAPTIONS = 3001


def racers(lab: Lab) -> tuple[SolverSettings, ...]:
    """The chosen ones, or else too small, about right, too large and Newton."""
    if lab.experiment.racers:
        return lab.experiment.racers
    safe, edge = lab.problem.limits
    rates = (safe / 50, min(safe, 0.7 * edge) if edge else safe, 1.5 * edge if edge else 30 * safe)
    rounded = (float(f"{np.clip(rate, 1e-12, 1e6):.2g}") for rate in rates)
    return (*(SolverSettings(rate=rate) for rate in rounded), SolverSettings(solver="newton"))


@cached(StartSettings, "racers")
def runs_of(lab: Lab) -> list[Trajectory]:
    entries = racers(lab)
    refuse_if_heavy(
        sum(solver_work(lab.problem, lab.max_steps_for(e), e.solver_class) for e in entries), "The race"
    )
    return [lab.run_with(entry) for entry in entries]


def _names(runs: list[Trajectory]) -> list[str]:
    return [f"{number}. {run.legs[0].solver.name}" for number, run in enumerate(runs, start=1)]


def _gradient_cost(run: Trajectory) -> int:
    return int(len(run.problem.data) * run.weights[0].size)


def _trail(index: int, name: str) -> Mover:
    """The curve of the run with this index, up to the step."""
    return cast(Mover, theme.run_style(index)) | {"kind": "trail", "name": name}


def _distance_panel(runs: list[Trajectory]) -> PanelSpec:
    distances = [finish(run).distances for run in runs]
    trails = [_trail(index, name) | {"trace": index} for index, name in enumerate(_names(runs))]

    previewed = [f"run{index} distance" for index in range(len(runs))]

    def against(label: str, value: str | bool, axis_title: str, x: list[Floats]) -> Choice:
        figure = curves.race(x, distances, axis_title)
        return {
            "label": label,
            "value": value,
            "figure": figure,
            "movers": trails,
            "previewCurves": previewed,
        }

    choices = [against("Steps", False, "Step", [np.arange(run.steps + 1.0) for run in runs])]
    # The cost of a student's own solver is not known.
    if all(run.legs[0].solver.is_built_in for run in runs):
        gradients = [work_done(run) / _gradient_cost(run) for run in runs]
        choices.append(against("Passes", True, "Passes over the data", [passes(run) for run in runs]))
        choices.append(against("Work", "work", "Work, in full gradients", gradients))
    return panels.RACE.showing(*choices, setting="passes")


def _results(runs: list[Trajectory], test: Dataset | None) -> PanelSpec:
    accuracies = ["Accuracy", "Test"] if test else ["Accuracy"]
    rows = [["Run", "Pace", f"Steps to {TOLERANCE:g}", "Loss", *accuracies, "Cost"]]
    for name, run in zip(_names(runs), runs, strict=True):
        arrival = finish(run).steps_to_tolerance
        cost = round(work_done(run)[-1] / max(run.steps, 1))
        reached = "–" if arrival is None else str(arrival)
        rows.append(
            [
                name,
                run.convergence.pace,
                reached,
                f"{run.losses[-1]:.5g}",
                *(f"{accuracy(run.confusion(-1, part)):.1%}" for part in (run.problem.data, test) if part),
                f"{cost:,}" if run.legs[0].solver.is_built_in else "–",
            ]
        )
    return panels.RESULTS.showing(
        {
            "rows": rows,
            "waitsForRelease": True,
            "note": "cost counts the multiplications in one step",
        }
    )


def _losses(name: str, run: Trajectory, steps: Ints) -> dict[str, list[str]]:
    return {name: [f"loss {loss_text(loss)}" for loss in run.losses[steps].tolist()]}


@cached(StartSettings, "racers")
def race_board(lab: Lab) -> Board:
    return side_by_side(runs_of(lab), preview=_preview(lab, ["rate", "momentum"]))


def _preview(lab: Lab, accepts: list[ChangeName]) -> Preview:
    runs = {f"run{index}": run for index, run in enumerate(runs_of(lab))}
    return preview_of(lab, runs, accepts) | {"least": float(lab.problem.best.loss)}


def side_by_side(
    runs: list[Trajectory], test: Dataset | None = None, allowance: float = 1, preview: Preview | None = None
) -> Board:
    """The runs share their data, but need not share a model."""
    pictures = []
    all_series = []
    for index, (name, run) in enumerate(zip(_names(runs), runs, strict=True)):
        problem = run.problem
        has_images = digits.are_images(run.problem)
        points = points_for(problem, test, max(len(runs), round(1 / allowance)))
        if has_images:
            choice = digits.weight_images(problem, f"run{index}", named=False)
        else:
            size = max(3, 0.55 * marker_size(points))
            choice = regions_choice(problem, points, f"run{index}", run.weights, size=size)
        choice["figure"]["layout"]["showlegend"] = False
        choice |= {"caption": f"run{index} loss", "note": "" if has_images else points.note}
        all_series.append(Series(partial(_losses, f"run{index} loss", run), run.steps, _MOST_CAPTIONS))
        pictures.append(
            panels.RUNS[index].showing(choice, title=name, colour=theme.run_style(index)["colour"])
        )
        all_series.append(weights_series(f"run{index}", run.weights, allowance * _WEIGHTS_BYTES))
    return board(
        [*pictures, _distance_panel(runs), _results(runs, test)],
        all_series=all_series,
        timeline=timeline(max(run.steps for run in runs)),
        message=race_verdict(runs),
        preview=preview,
    )


@cached(StartSettings, "racers", "plane")
def landscape_board(lab: Lab) -> Board:
    problem = lab.problem
    runs = runs_of(lab)
    e = lab.experiment
    refuse_if_heavy(work(problem, GRID**2), "The landscape")
    surface = landscape(problem, [run.weights for run in runs], e.plane)
    trails = [
        _trail(index, name) | {"x": path[:, 0], "y": path[:, 1], "series": f"run{index}", "showsAhead": True}
        for index, (name, path) in enumerate(zip(_names(runs), surface.paths, strict=True))
    ]
    choice: Choice = {
        "figure": curves.landscape(surface, e.plane, problem.separable),
        "movers": trails,
        "note": f"a projection of {problem.best.weights.size} weights onto a plane",
        "hint": "drag the start",
        "start": True,
        "plane": {"origin": problem.best.weights.ravel(), "directions": surface.directions},
    }
    # During a drag, the browser projects these onto the plane that it has drawn.
    weights = [weights_series(f"run{index}", run.weights, _WEIGHTS_BYTES) for index, run in enumerate(runs)]
    return board(
        [panels.LANDSCAPE.showing(choice), _distance_panel(runs)],
        timeline=timeline(max(run.steps for run in runs)),
        frames=frames_of(weights),
        message=_on_roundness(lab),
        preview=_preview(lab, ["rate", "momentum", "start"]),
    )


def _on_roundness(lab: Lab) -> str:
    if lab.problem.separable:
        return "Some classes are separable, so the valley has no bottom: add an L2 penalty to give it one."
    e = lab.experiment
    other = lab.trying(standardize=not e.standardize).problem
    here, there = (
        theme.three_digits(condition(problem.best_spectrum.values)) for problem in (lab.problem, other)
    )
    return (
        f"The narrower the valley, the more gradient descent zigzags or crawls. Its condition number is "
        f"{here}, and would be {there} {'without' if e.standardize else 'with'} standardising."
    )

"""The four linked views of one run."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlr_core.arrays import Floats, Ints
from mlr_core.data.dataset import Dataset, class_totals
from mlr_core.data.wording import counted
from mlr_core.lab import panels
from mlr_core.lab.computing.budgets import SERIES_WORK, work
from mlr_core.lab.computing.results import Lab, cached
from mlr_core.lab.explanations.verdicts import train_verdict
from mlr_core.lab.settings.run import RunSettings
from mlr_core.metrics import accuracy
from mlr_core.model.objective import Objective
from mlr_core.playback.board import Board, Series, board, frames_of, timeline
from mlr_core.playback.spec import (
    ChangeName,
    Choice,
    Mover,
    PanelOptions,
    PanelSpec,
)
from mlr_core.plots import curves, matrices, theme
from mlr_core.plots.points import Shown
from mlr_core.screens.panels import along_step, digits
from mlr_core.screens.panels.preview import preview_of
from mlr_core.screens.panels.regions import movable, points_for, regions_choice, title_for, weights_series
from mlr_core.screens.train import arrows, hessian, pinned
from mlr_core.screens.train.pinned import PinnedFit
from mlr_core.training.analysis.along_step import ROUND_OFF
from mlr_core.training.analysis.measures import confusions_at, losses_at
from mlr_core.training.diagnosis.status import diverged
from mlr_core.training.problem import Problem
from mlr_core.training.trajectory import Trajectory

# Bytes for each series. With base64, the points and the loss curves, a run stays under 3 MB.
_WEIGHTS = 600_000
_IMAGES = 800_000
_CONFUSIONS = 150_000
_BATCHES = 100_000
_MOST_CAPTIONS = 3001
_DRAGGED: list[ChangeName] = ["rate", "momentum", "decay", "l2", "start", "point"]
_INVITATION = "Press Play, and watch the model learn to tell three classes of points apart."
_MEANWHILE = "Each step changes the weights a little, so that the loss falls and fewer points are wrong."


@dataclass(frozen=True)
class Extras:
    """What the lab adds to the four views that a notebook has too."""

    pinned: PinnedFit | None = None
    # The lab's own settings. With them, the board can be dragged, and has the switch for the arrows.
    lab: Lab | None = None
    # True if the data are a drawing whose last change was a moved point.
    has_moved_point: bool = False
    # True while a drag waits for this board, which then has only a few of the Hessians.
    is_hurried: bool = False
    # The loss to get below, while a lesson sets that goal.
    goal: float | None = None


def train_board(
    lab: Lab, has_moved_point: bool = False, is_hurried: bool = False, goal: float | None = None
) -> Board:
    """Unless the lab is quick, it has no message yet: that is `verdict`."""
    e = lab.experiment
    is_slow_detail = e.detail == "along" or (e.detail == "edge" and hessian.is_large(lab.run))
    slow_details = (e.detail,) if is_slow_detail else ()

    def build() -> Board:
        message: str | list[str] = "…"
        if is_hurried:
            message = (
                f"The loss is {theme.loss_text(lab.run.losses[-1])} after {counted(lab.run.steps, 'step')}."
            )
        elif is_opening(lab):
            message = _opening_messages(lab)
        elif lab.is_quick:
            message = verdict(lab)
        extras = Extras(pinned.comparison(lab), lab, has_moved_point, is_hurried, goal)
        return four_views(lab.run, lab.test, message, slow_details, extras=extras)

    point = e.arrows and arrows.chosen_point(lab)
    return lab.cached(
        "train board",
        RunSettings,
        build,
        slow_details,
        e.pinned,
        e.arrows,
        point,
        has_moved_point,
        is_hurried,
        goal,
    )


def is_opening(lab: Lab) -> bool:
    """Nothing that the run depends on has been changed yet."""
    return lab.experiment.values_of(RunSettings) == vars(RunSettings())


def _opening_messages(lab: Lab) -> list[str]:
    first, last = (float(accuracy(lab.run.confusion(step))) for step in (0, -1))
    learned = (
        f"It has learned: {last:.0%} of the points are now right, up from {first:.0%}. "
        "Drag the learning rate up, to get there in fewer steps."
    )
    return [_INVITATION, *[_MEANWHILE] * (lab.run.steps - 1), learned]


verdict = cached(RunSettings)(train_verdict)


def four_views(
    run: Trajectory,
    test: Dataset | None,
    message: str | list[str],
    slow_details: Collection[str] = ("edge", "along"),
    allowance: float = 1,
    extras: Extras | None = None,
) -> Board:
    """`slow_details` are those choices of the Hessian's panel that are worked out although they take long.

    `allowance` multiplies the budgets, for a page that cannot fetch exact frames later.
    """
    extras = extras or Extras()
    problem = run.problem
    has_images = digits.are_images(problem)
    rows = {"Train": problem.data}
    objectives = {"Train": problem.scoring}
    test_losses = None
    if test:
        rows["Test"] = test
        objectives["Test"] = problem.objective_on(test)
        test_losses = losses_at(objectives["Test"], run.weights) * problem.objective.unit
    all_series = [
        weights_series("weights", run.weights, allowance * (_IMAGES if has_images else _WEIGHTS), has_images),
        hessian.hessian_series(run, 0 if extras.is_hurried else allowance),
        _confusion_series(run, objectives, allowance),
        _loss_captions(run, test_losses),
    ]
    confusions = [_confusion_choice(name, own) for name, own in rows.items()]
    if has_images:
        pictures = _image_panels(problem, rows, extras.lab)
        confusions = [choice | {"cellListener": panels.PAD.name} for choice in confusions]
    else:
        # Projected points take many bytes each, so a smaller allowance shows fewer of them.
        thinning = max(1, round(1 / allowance)) if problem.data.X.shape[1] > 2 else 1
        points = points_for(problem, test, thinning)
        has_batches = any(run.batch(leg.first_step) is not None for leg in run.legs)
        if has_batches:
            all_series.append(_batch_series(run, points, allowance))
        pictures = [_regions_panel(run, points, has_batches, extras)]

    preview = preview_of(extras.lab, {"weights": run}, _DRAGGED, test) if extras.lab else None
    along = None
    if "along" in slow_details and run.steps:
        lengths = along_step.lengths_for(run)
        all_series.append(along_step.series(run, lengths, allowance))
        along = along_step.choice(run, lengths)
        if preview:
            preview["along"] = {"lengths": lengths, "roundOff": ROUND_OFF}
            along = along_step.with_handle(run, along)
    if extras.pinned:
        all_series.append(extras.pinned.series)

    frames = frames_of(all_series)
    shown_panels = [
        *pictures,
        _loss_panel(run, test_losses, extras),
        panels.HESSIAN.showing(
            *hessian.details(run, frames, "edge" in slow_details, along), setting="detail"
        ),
        panels.CONFUSION.showing(*confusions, setting="rows"),
    ]
    if extras.pinned:
        shown_panels.append(extras.pinned.panel)
    return board(
        shown_panels,
        all_series=all_series,
        frames=frames,
        timeline=timeline(run.steps),
        message=message,
        preview=preview,
    )


def _image_panels(problem: Problem, rows: dict[str, Dataset], lab: Lab | None) -> list[PanelSpec]:
    images = digits.weight_images(problem, "weights")
    if lab and lab.experiment.arrows:
        images |= arrows.choice(lab)
    pad = digits.pad(problem, {name.lower(): own for name, own in rows.items()})
    return [panels.WEIGHT_IMAGES.showing(images, title=digits.TITLE), panels.PAD.showing(pad)]


def _regions_panel(run: Trajectory, points: Shown, has_batches: bool, extras: Extras) -> PanelSpec:
    regions = regions_choice(
        run.problem, points, "weights", run.weights, batch="batch" if has_batches else None
    )
    options: PanelOptions = {"title": title_for(run.problem, "Decision regions")}
    if extras.pinned:
        theme.put_beneath(regions["figure"], pinned.dashes(extras.pinned.lab, points))
    if lab := extras.lab:
        options |= {"toggle": "arrows", "toggleLabel": "Arrows"}
        regions |= movable(lab, points, extras.has_moved_point)
        if extras.has_moved_point:
            options["action"] = "Undo"
        if lab.experiment.arrows:
            regions |= arrows.choice(lab)
        if "arrows" in regions:
            arrows.square_up(regions["figure"], regions["arrows"]["spread"])
    return panels.REGIONS.showing(regions, **options)


def _loss_panel(run: Trajectory, test_losses: Floats | None, extras: Extras) -> PanelSpec:
    lab = extras.lab
    solver, first_step, history = run.legs[-1]
    has_diverged = diverged(run.problem, solver, history)
    # Runs that converge sooner or later share one axis, so that it stays as it is when the rate changes.
    has_budget = lab and not solver.uses_hessian and history.stop == "flat"
    last = first_step + lab.experiment.steps if lab and has_budget else run.steps
    choices = [_loss_choice(run, test_losses, log, last) for log in (False, True)]
    if extras.goal is not None:
        for choice in choices:
            curves.mark_goal(choice["figure"], extras.goal)
    return panels.LOSS.showing(*choices, setting="log", unset=has_diverged)


def _loss_choice(run: Trajectory, test_losses: Floats | None, log: bool, last: int) -> Choice:
    figure = curves.loss(run, test_losses, log, last)
    movers: list[Mover] = [{"kind": "cursor", "trace": 0, "colour": theme.INK}]
    for index, trace in enumerate(figure["data"]):
        movers.append({"kind": "dot", "trace": index, "colour": trace["line"]["color"]})
    return {
        "label": "Log" if log else "Linear",
        "value": log,
        "figure": figure,
        "movers": movers,
        "previewCurves": ["weights Train", "weights Test"],
        "caption": "losses",
    }


def _loss_captions(run: Trajectory, test_losses: Floats | None) -> Series:
    objective = run.problem.objective

    def compute(steps: Ints) -> dict[str, Any]:
        totals = run.losses[steps].tolist()
        captions = [f"train {theme.loss_text(total)}" for total in totals]
        if objective.l2:
            penalties = objective.scale * objective.summed_penalty(run.weights[steps])
            captions = [
                _with_penalty(total, penalty)
                for total, penalty in zip(totals, penalties.tolist(), strict=True)
            ]
        if test_losses is not None:
            captions = [
                f"{a} · test\N{NO-BREAK SPACE}{theme.loss_text(b)}"
                for a, b in zip(captions, test_losses[steps].tolist(), strict=True)
            ]
        return {"losses": captions}

    return Series(compute, run.steps, _MOST_CAPTIONS)


def _with_penalty(total: float, penalty: float) -> str:
    """Both terms have the decimals of their sum, so that it can be checked."""
    whole = theme.loss_text(total)
    form = "#.4g" if "e" in whole else f".{len(whole.partition('.')[2])}f"
    return f"train {total - penalty:{form}} + L2 {penalty:{form}} = {whole}"


def _confusion_choice(name: str, rows: Dataset) -> Choice:
    empty = np.zeros((len(rows.classes),) * 2, dtype=np.intp)
    figure = matrices.confusion(empty, rows.classes, largest=int(class_totals(rows).max()))
    return {
        "label": name,
        "value": name.lower(),
        "figure": figure,
        "series": name,
        "isResult": True,
        "scene": f"{name.lower()} rows",
        "caption": f"{name} accuracy",
        # plotly's buttons for zooming would cover one of the counts.
        "tools": False,
    }


def _confusion_series(run: Trajectory, parts: dict[str, Objective], allowance: float) -> Series:
    def compute(steps: Ints) -> dict[str, Any]:
        frames: dict[str, Any] = {}
        for name, objective in parts.items():
            frames[name] = confusions_at(objective, run.weights[steps])
            frames[f"{name} accuracy"] = matrices.describe_accuracies(frames[name])
        return frames

    count_bytes = 2 if run.problem.objective.total < 2**16 else 8
    frame_bytes = len(parts) * (count_bytes * len(run.problem.data.classes) ** 2 + 30)
    return Series(
        compute,
        run.steps,
        allowance * int(min(_CONFUSIONS / frame_bytes, SERIES_WORK / work(run.problem, 1))),
    )


def _batch_series(run: Trajectory, points: Shown, allowance: float) -> Series:
    """One bit for each point drawn."""
    training_rows = points.rows[~points.is_test]

    def members(step: int) -> Any:
        chosen = np.zeros(len(run.problem.data), dtype=bool)
        if (batch := run.batch(step)) is not None:
            chosen[batch] = True
        return np.packbits(chosen[training_rows])

    most = allowance * _BATCHES // (len(training_rows) // 8 + 1)
    return Series(
        lambda steps: {"batch": np.array([members(step) for step in steps.tolist()])}, run.steps, most
    )

"""The four linked views of one run."""

from typing import Any, NamedTuple

import numpy as np

from mlr_core.arrays import Floats, Ints
from mlr_core.data.dataset import Dataset, class_totals
from mlr_core.lab import panels
from mlr_core.lab.computing.budgets import SERIES_WORK, work
from mlr_core.lab.computing.results import Lab, cached
from mlr_core.lab.explanations.verdicts import on_the_run
from mlr_core.lab.settings.run import RunSettings
from mlr_core.metrics import accuracy
from mlr_core.model.objective import Objective
from mlr_core.playback.board import Board, Series, board, frames_of, timeline
from mlr_core.playback.spec import (
    Choice,
    Mover,
    PanelOptions,
    PanelSpec,
)
from mlr_core.plots import curves, matrices, theme
from mlr_core.plots.points import Shown
from mlr_core.screens.panels import digits
from mlr_core.screens.panels.regions import points_for, regions_choice, title_for, weights_series
from mlr_core.screens.train import arrows, hessian, pinned
from mlr_core.training.analysis.measures import confusions_at, losses_at
from mlr_core.training.diagnosis.status import diverged
from mlr_core.training.trajectory import Trajectory

# Bytes for each series. With base64, the points and the loss curves, a run stays under 3 MB.
_WEIGHTS = 600_000
_IMAGES = 800_000
_CONFUSIONS = 150_000
_BATCHES = 100_000
_MOST_CAPTIONS = 3001
_INVITATION = "Press Play, and watch the model learn to tell three classes of points apart."
_MEANWHILE = "Each step changes the weights a little, so that the loss falls and fewer points are wrong."


class _Beside(NamedTuple):
    """What a pinned fit adds."""

    traces: list[theme.Trace]
    panel: PanelSpec
    series: Series


def train_board(lab: Lab) -> Board:
    """Unless the lab is quick, it has no message yet: that is `verdict`."""
    wants_edge = lab.experiment.detail == "edge" and hessian.is_large(lab.run)

    def build() -> Board:
        message = verdict(lab) if lab.is_quick else "…"
        layer: Choice = arrows.choice(lab) if e.arrows else {}
        return board_of(lab, _opening_messages(lab) if is_opening(lab) else message, wants_edge, layer=layer)

    e = lab.experiment
    point = e.arrows and arrows.chosen_point(lab)
    return lab.cached("train board", RunSettings, build, wants_edge, e.pinned, e.arrows, point)


def is_opening(lab: Lab) -> bool:
    """Nothing that the run depends on has been changed yet."""
    return lab.experiment.values_of(RunSettings) == vars(RunSettings())


def _opening_messages(lab: Lab) -> list[str]:
    first, last = (float(accuracy(lab.run.confusion(step))) for step in (0, -1))
    learned = (
        f"It has learned: {last:.0%} of the points are now right, up from {first:.0%}. "
        "Try a larger learning rate, to get there in fewer steps."
    )
    return [_INVITATION, *[_MEANWHILE] * (lab.run.steps - 1), learned]


def board_of(
    lab: Lab, message: str | list[str], wants_edge: bool, allowance: float = 1, layer: Choice | None = None
) -> Board:
    pin = lab.pinned
    beside = None
    if pin:
        beside = _Beside(pinned.dashes(pin, points_for(lab.problem, lab.test)), *pinned.comparison(lab, pin))
    return four_views(lab.run, lab.test, message, wants_edge, allowance, beside, layer)


verdict = cached(RunSettings)(on_the_run)


def four_views(
    run: Trajectory,
    test: Dataset | None,
    message: str | list[str],
    wants_edge: bool,
    allowance: float = 1,
    beside: _Beside | None = None,
    layer: Choice | None = None,
) -> Board:
    """`allowance` multiplies the budgets, for a page that cannot fetch exact frames later.

    Given a `layer`, even an empty one, the regions have it, and the switch for the arrows.
    """
    problem = run.problem
    has_images = digits.are_images(run.problem)
    rows = {"Train": problem.data} | ({"Test": test} if test else {})
    parts = {"Train": problem.scoring} | ({"Test": problem.objective_on(test)} if test else {})
    test_losses = None
    if test:
        test_losses = losses_at(parts["Test"], run.weights) * problem.objective.unit
    all_series = [
        weights_series("weights", run.weights, allowance * (_IMAGES if has_images else _WEIGHTS), has_images),
        hessian.hessian_series(run, allowance),
        _confusion_series(run, parts, allowance),
        _loss_captions(run, test_losses),
    ]
    confusions = [_confusion_choice(name, own) for name, own in rows.items()]
    if has_images:
        pad = digits.pad(problem, {name.lower(): own for name, own in rows.items()})
        images = digits.weight_images(problem, "weights") | (layer or {})
        pictures = [panels.WEIGHT_IMAGES.showing(images, title=digits.TITLE), panels.PAD.showing(pad)]
        confusions = [choice | {"cellListener": panels.PAD.name} for choice in confusions]
    else:
        points = points_for(problem, test, max(1, round(1 / allowance)) if problem.data.X.shape[1] > 2 else 1)
        batch = "batch" if any(run.batch(leg.first_step) is not None for leg in run.legs) else None
        all_series += [_batch_series(run, points, allowance)] if batch else []
        regions = regions_choice(problem, points, "weights", run.weights, batch=batch)
        regions["figure"]["data"][:0] = beside.traces if beside else []
        if layer and "arrows" in layer:
            arrows.square_up(regions["figure"], layer["arrows"]["spread"])
        toggle: PanelOptions = {} if layer is None else {"toggle": "arrows", "toggleLabel": "Arrows"}
        title = title_for(problem, "Decision regions")
        pictures = [panels.REGIONS.showing(regions | (layer or {}), **toggle | {"title": title})]
    all_series += [beside.series] if beside else []
    frames = frames_of(all_series)
    losses = [_loss_choice(run, test_losses, log) for log in (False, True)]
    details = hessian.details(run, frames, wants_edge)
    solver, _, history = run.legs[-1]
    shown_panels = [
        *pictures,
        panels.LOSS.showing(*losses, setting="log", unset=diverged(problem, solver, history)),
        panels.HESSIAN.showing(*details, setting="detail"),
        panels.CONFUSION.showing(*confusions, setting="rows"),
    ]
    if beside:
        shown_panels.append(beside.panel)
    return board(
        shown_panels, all_series=all_series, frames=frames, timeline=timeline(run.steps), message=message
    )


def _loss_choice(run: Trajectory, test_losses: Floats | None, log: bool) -> Choice:
    figure = curves.loss(run, test_losses, log)
    movers: list[Mover] = [{"kind": "cursor", "trace": 0, "colour": theme.INK}]
    movers += [
        {"kind": "dot", "trace": n, "colour": t["line"]["color"]} for n, t in enumerate(figure["data"])
    ]
    return {
        "label": "Log" if log else "Linear",
        "value": log,
        "figure": figure,
        "movers": movers,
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

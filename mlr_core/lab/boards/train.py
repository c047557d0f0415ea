"""The four linked views of one run."""

from typing import Any

import numpy as np

from mlr_core.arrays import Floats, Ints
from mlr_core.data.dataset import Dataset, class_counts
from mlr_core.lab.boards.regions import regions_choice, weights_reel
from mlr_core.lab.budgets import work
from mlr_core.lab.results import Lab, kept
from mlr_core.lab.settings import RunSettings
from mlr_core.lab.verdicts import on_the_run
from mlr_core.model.curvature import spectra
from mlr_core.model.objective import Objective
from mlr_core.player.board import Board, Reel, Spec, board, panel, timeline
from mlr_core.plots import curves, matrices, theme
from mlr_core.plots.points import Shown, shown
from mlr_core.training.diagnosis import Status
from mlr_core.training.measures import confusions_at, in_stacks, losses_at
from mlr_core.training.trajectory import Trajectory

_GRID = '"regions loss loss" 4fr "regions hessian confusion" 5fr / 1.9fr 1.1fr 1fr'
# Bytes for each reel. With base64, the points and the loss curves, a run stays under 3 MB.
_WEIGHTS, _HESSIANS, _CONFUSIONS, _BATCHES = 600_000, 500_000, 150_000, 100_000
# Work for each reel, so that a large run is not held up for frames that flash by.
_REEL_WORK = 3e8
_MOST_CAPTIONS = 3001


@kept(RunSettings)
def train_board(lab: Lab) -> Board:
    return four_views(lab)


def four_views(lab: Lab, allowance: int = 1) -> Board:
    """`allowance` multiplies the budgets, for an export that cannot fetch exact frames later."""
    run, test, problem = lab.run, lab.test, lab.problem
    points = shown(problem.data, test)
    parts = {"Train": problem.objective} | ({"Test": problem.objective_on(test)} if test else {})
    test_losses = None
    if test:
        test_losses = losses_at(parts["Test"], run.weights) * problem.objective.scale * len(problem.data)
    uses_batches = any(run.batch(leg.first_step) is not None for leg in run.legs)
    reels = [
        weights_reel("weights", run.weights, allowance * _WEIGHTS),
        _hessian_reel(run, allowance),
        _confusion_reel(run, parts, allowance),
        _loss_captions(run, test_losses),
        *([_batch_reel(run, points, allowance)] if uses_batches else []),
    ]
    frames = {name: value for reel in reels for name, value in reel.frames().items()}

    regions = regions_choice(problem, points, "weights", batch="batch" if uses_batches else None)
    losses = [_loss_choice(run, test_losses, log) for log in (False, True)]
    panels = [
        panel("regions", "regions", "Decision regions", regions),
        panel("loss", "lines", "Loss", *losses, setting="log", unset=run.status == Status.DIVERGED),
        panel("hessian", "matrix", "Hessian", *_details(run, frames), setting="detail"),
        panel(
            "confusion",
            "matrix",
            "Confusion",
            *(
                _confusion_choice(name, rows)
                for name, rows in (("Train", problem.data), ("Test", test))
                if rows
            ),
            setting="rows",
        ),
    ]
    return board(
        panels, grid=_GRID, reels=reels, frames=frames, timeline=timeline(run.steps), message=on_the_run(lab)
    )


def _details(run: Trajectory, frames: Spec) -> list[Spec]:
    figure = matrices.hessian(np.zeros((1, 1)), run.problem.data.classes, run.problem.features.names)
    # The player scales the colours to each step, and fades them as the Hessian falls from its peak.
    figure["data"][0]["colorbar"] |= {"ticktext": ["−", "0", "+"]}
    peak = float(np.abs(frames["hessian"]["values"]).max())
    choices = [
        {
            "label": "Matrix",
            "value": "hessian",
            "figure": figure,
            "reel": "hessian",
            "caption": "spectrum",
            "peak": peak,
        }
    ]
    if any(run.leg(step).solver.edge(1.0) for step in frames["edge"]["steps"].tolist()):
        edge = curves.local_edge(run, frames["edge"]["steps"], frames["edge"]["values"])
        cursor = {"kind": "cursor", "x": np.arange(run.steps + 1.0), "colour": theme.INK}
        note = "the largest rate that is stable there, 2 / λmax"
        choices.append(
            {
                "label": "Edge",
                "value": "edge",
                "kind": "lines",
                "figure": edge,
                "movers": [cursor],
                "note": note,
            }
        )
    return choices


def _loss_choice(run: Trajectory, test_losses: Floats | None, log: bool) -> Spec:
    figure = curves.loss(run, test_losses, log)
    movers: list[Spec] = [{"kind": "cursor", "trace": 0, "colour": theme.INK}]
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


def _loss_captions(run: Trajectory, test_losses: Floats | None) -> Reel:
    objective = run.problem.objective

    def compute(steps: Ints) -> dict[str, Any]:
        totals = run.losses[steps].tolist()
        captions = [f"train {total:#.7g}" for total in totals]
        if objective.l2:
            penalties = objective.scale * objective.summed_penalty(run.weights[steps])
            captions = [
                f"train {total - penalty:#.6g} + L2 {penalty:.3g} = {total:#.7g}"
                for total, penalty in zip(totals, penalties.tolist(), strict=True)
            ]
        if test_losses is not None:
            captions = [
                f"{a} · test {b:#.7g}" for a, b in zip(captions, test_losses[steps].tolist(), strict=True)
            ]
        return {"losses": captions}

    return Reel(compute, run.steps, _MOST_CAPTIONS)


def _confusion_choice(name: str, rows: Dataset) -> Spec:
    empty = np.zeros((len(rows.classes),) * 2, dtype=np.intp)
    figure = matrices.confusion(empty, rows.classes, largest=int(class_counts(rows).max()))
    return {
        "label": name,
        "value": name.lower(),
        "figure": figure,
        "reel": name,
        "caption": f"{name} accuracy",
    }


def _confusion_reel(run: Trajectory, parts: dict[str, Objective], allowance: int) -> Reel:
    def compute(steps: Ints) -> dict[str, Any]:
        frames: dict[str, Any] = {}
        for name, objective in parts.items():
            frames[name] = confusions_at(objective, run.weights[steps])
            frames[f"{name} accuracy"] = matrices.describe_accuracies(frames[name])
        return frames

    count_bytes = 2 if len(run.problem.data) < 2**16 else 8
    frame_bytes = len(parts) * (count_bytes * len(run.problem.data.classes) ** 2 + 30)
    return Reel(
        compute,
        run.steps,
        allowance * int(min(_CONFUSIONS / frame_bytes, _REEL_WORK / work(run.problem, 1))),
    )


def _hessian_reel(run: Trajectory, allowance: int) -> Reel:
    objective, size = run.problem.objective, run.weights[0].size

    def compute(steps: Ints) -> dict[str, Any]:
        hessians, found = np.empty((len(steps), size, size)), []
        for stack in in_stacks(objective, len(steps), "Computing the Hessians"):
            outputs_t = objective.evaluate(run.weights[steps[stack]]).outputs_t
            hessians[stack] = objective.hessian(outputs_t)
            found += spectra(objective, outputs_t)
        largest = np.abs(hessians).max(axis=(1, 2))
        fits_single_precision = largest.max() < 1e30 and (largest[largest > 0] > 1e-30).all()
        return {
            "hessian": hessians.astype(np.float32) if fits_single_precision else hessians,
            "spectrum": [
                f"max {top:.2g} · {matrices.describe_spectrum(spectrum, size)}"
                for top, spectrum in zip(largest, found, strict=True)
            ],
            "edge": 2 / np.array([spectrum.values.max(initial=1e-150) for spectrum in found]),
        }

    # Each frame takes two Hessians and two decompositions.
    frame_work = 3 * work(run.problem, 1, hessians=True) + 5e4
    return Reel(
        compute, run.steps, allowance * int(min(_HESSIANS / (4 * size**2 + 40), _REEL_WORK / frame_work))
    )


def _batch_reel(run: Trajectory, points: Shown, allowance: int) -> Reel:
    """One bit for each point drawn."""
    training_rows = points.rows[~points.is_test]

    def members(step: int) -> Any:
        chosen = np.zeros(len(run.problem.data), dtype=bool)
        if (batch := run.batch(step)) is not None:
            chosen[batch] = True
        return np.packbits(chosen[training_rows])

    most = allowance * _BATCHES // (len(training_rows) // 8 + 1)
    return Reel(
        lambda steps: {"batch": np.array([members(step) for step in steps.tolist()])}, run.steps, most
    )

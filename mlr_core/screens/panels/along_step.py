"""The panel of the loss along a step: the true curve, its tangent, its parabola, and where the step lands."""

from typing import Any

import numpy as np

from mlr_core.arrays import Floats, Ints
from mlr_core.lab.computing.budgets import SERIES_WORK, work
from mlr_core.playback.board import Series
from mlr_core.playback.spec import Choice, Mover
from mlr_core.plots import along_step, theme
from mlr_core.plots.theme import loss_text
from mlr_core.training.analysis.along_step import AlongStep, rate_of
from mlr_core.training.trajectory import Trajectory

_POINTS = 49
_MOST_FRAMES = 400
# The axis goes this far beyond the curves' return to their first height, or beyond the step.
_MARGIN = 1.15
# Heights are cut off here, far outside the picture, so that they fit single precision.
_FARTHEST = 1e6


def lengths_for(run: Trajectory, step: int = 0) -> Floats:
    """The lengths s at which the curves are drawn. They are closer together near 0, where damping lands."""
    reach = 2.0
    if rate := rate_of(run):
        # Where the loss hardly curves, the parabola's bottom is too far away to be of interest.
        farthest = min(1000 * rate, 30 * run.problem.safe_rate)
        reach = max(rate, min(_back_up_at(AlongStep(run, step), rate), farthest))
    lengths: Floats = _MARGIN * reach * np.linspace(0, 1, _POINTS) ** 1.5
    return lengths


@np.errstate(all="ignore")
def _back_up_at(along: AlongStep, rate: float) -> float:
    """The rate at which the parabola is back at its first height, and the loss too if that is not far."""
    rates = (along.best_length or rate) * np.geomspace(2, 8, 13)
    raising = rates[along.change(rates) > 0]
    return float(raising[0] if len(raising) else rates[0])


def series(run: Trajectory, lengths: Floats, allowance: float = 1) -> Series:
    """No step leaves the last weights, so the series ends one step before the run."""
    most = allowance * min(_MOST_FRAMES, SERIES_WORK / work(run.problem, _POINTS))
    return Series(lambda steps: _frames(run, steps, lengths), run.steps - 1, most)


@np.errstate(all="ignore")
def _frames(run: Trajectory, steps: Ints, lengths: Floats) -> dict[str, Any]:
    curves: dict[str, list[Floats]] = {"loss": [], "tangent": [], "parabola": []}
    landings = []
    captions = []
    for step in steps.tolist():
        along = AlongStep(run, step)
        curves["loss"].append(_heights(along, along.change(lengths)))
        curves["tangent"].append(_heights(along, along.tangent(lengths)))
        curves["parabola"].append(_heights(along, along.parabola(lengths)))
        landings.append(_landing(along))
        captions.append(_caption(along))
    frames = {f"along {name}": np.array(heights, dtype=np.float32) for name, heights in curves.items()}
    return {**frames, "along landing": np.array(landings), "along caption": captions}


def _heights(along: AlongStep, changes: Floats) -> Floats:
    return np.nan_to_num(changes / along.depth, nan=_FARTHEST).clip(-_FARTHEST, _FARTHEST)


def _landing(along: AlongStep) -> list[float]:
    """A step in another direction is not on the curve. It is drawn at s = 0, at the loss that it reached."""
    if along.length is None:
        return [0.0, float(_heights(along, along.run.losses[along.step + 1] - along.loss))]
    return [along.length, float(_heights(along, along.change(np.array([along.length])))[0])]


def _caption(along: AlongStep) -> str:
    losses = f"{loss_text(along.loss)} → {loss_text(along.run.losses[along.step + 1])}"
    if rate_of(along.run):
        if not (best := along.best_length):
            return f"{losses} · the parabola has no bottom ahead"
        return f"{losses} · parabola: lowest at {best:.3g}, back up at {2 * best:.3g}"
    if along.length == 1:
        return f"{losses} · the full step was taken"
    full = along.loss + along.change(np.ones(1))[0]
    outcome = f"give {loss_text(full)}" if np.isfinite(full) else "overflow"
    damping = "went another way" if along.length is None else f"took {along.length:.3g} of it"
    return f"{losses} · the full step would {outcome}, so damping {damping}"


def choice(run: Trajectory, lengths: Floats, single_step: int | None = None) -> Choice:
    """For a `single_step`, the axis has the losses themselves."""
    losses = None
    if single_step is not None:
        along = AlongStep(run, single_step)
        losses = (along.loss - along.depth, along.loss, along.loss + along.depth)

    movers: list[Mover] = [
        {
            "kind": "choice",
            "series": f"along {name}",
            "x": lengths,
            "name": name,
            "colour": style.colour,
            "width": style.width,
            "dashes": style.dashes,
            "isOutcome": name == "loss",
        }
        for name, style in along_step.STYLES.items()
    ]
    movers.append({"kind": "spot", "series": "along landing", "colour": theme.INK, "isOutcome": True})
    return {
        "kind": "lines",
        "figure": along_step.frame(float(lengths[-1]), bool(rate_of(run)), losses),
        "movers": movers,
        "series": "along loss",
        "caption": "along caption",
        "tools": False,
    }


def with_handle(run: Trajectory, shown: Choice) -> Choice:
    """Where the axis is the rate, the landing point can be dragged. The page must listen for "rate"."""
    if not rate_of(run):
        return shown
    return shown | {"landing": {"series": "along landing"}, "hint": "drag the dot"}

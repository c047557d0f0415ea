"""Train's third panel: the Hessian, the parabola and the local edge that follow from it, or the weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mlr_core.arrays import Floats, Ints
from mlr_core.lab.computing.budgets import MOST_DRAWN_WEIGHTS, SERIES_WORK, work
from mlr_core.model.curvature import block_traces, eigenvalues, local_edges
from mlr_core.playback.board import Series
from mlr_core.playback.spec import (
    Choice,
    Frames,
    Mover,
)
from mlr_core.plots import curves, matrices, theme
from mlr_core.training.analysis.measures import in_stacks
from mlr_core.training.trajectory import Trajectory

_BYTES = 500_000
_LARGE_MODELS_EDGES = 40
_EDGES_WORK = 4e9
_PENDING: Choice = {
    "kind": "lines",
    "figure": theme.figure([], theme.axis("", visible=False), theme.axis("", visible=False)),
    "note": "working it out…",
}


def is_large(run: Trajectory) -> bool:
    return bool(run.weights[0].size > MOST_DRAWN_WEIGHTS)


def hessian_series(run: Trajectory, allowance: float) -> Series:
    objective = run.problem.objective
    size = run.weights[0].size

    def outputs_t(steps: Ints) -> list[Floats]:
        stacks = in_stacks(objective, len(steps), "Computing the Hessians")
        return [objective.loss.outputs_t(objective.activations_t(run.weights[steps[at]])) for at in stacks]

    def whole(steps: Ints) -> dict[str, Any]:
        hessians = []
        found = []
        for stack in outputs_t(steps):
            hessians.append(objective.hessian(stack))
            found += eigenvalues(objective, stack, hessians[-1])
        edges = 2 / np.array([values[0] if len(values) else 0 for values in found]).clip(1e-150)
        facts = [matrices.describe_spectrum(values, size) for values in found]
        return _frames(hessians, facts) | {"edge": edges}

    def blocks(steps: Ints) -> dict[str, Any]:
        facts = ["block traces"] * len(steps)
        return _frames([block_traces(objective, stack) for stack in outputs_t(steps)], facts)

    if is_large(run):
        return Series(blocks, run.steps, allowance * int(SERIES_WORK / 4 / work(run.problem, 1)))
    # A frame takes up to two Hessians and three decompositions.
    frame_work = 3 * (work(run.problem, 1, hessians=True) + size**3) + 5e4
    return Series(
        whole, run.steps, allowance * int(min(_BYTES / (4 * size**2 + 40), SERIES_WORK / frame_work))
    )


def _frames(stacks: list[Floats], facts: list[str]) -> dict[str, Any]:
    values = np.concatenate(stacks)
    largest = np.abs(values).max(axis=(1, 2))
    fits_single_precision = largest.max() < 1e30 and (largest[largest > 0] > 1e-30).all()
    return {
        "hessian": values.astype(np.float32) if fits_single_precision else values,
        "spectrum": [f"max {top:.2g} · {fact}" for top, fact in zip(largest, facts, strict=True)],
    }


def details(
    run: Trajectory, frames: Mapping[str, Frames], wants_edge: bool, along: Choice | None
) -> list[Choice]:
    """A large model's local edge, and the loss `along` the step, are only worked out once they are wanted."""
    classes = run.problem.data.classes
    terms = run.problem.features.names
    matrix = matrices.hessian(np.zeros((1, 1)), classes, [] if is_large(run) else terms)
    titles = run.problem.features.titles(run.problem.data.feature_names)
    weights = matrices.weights(classes, terms, titles)
    for figure in (matrix, weights):
        # The player scales the colours to each step, and fades them as the Hessian falls from its peak.
        figure["data"][0]["colorbar"] |= {"ticktext": ["−", "0", "+"]}
    peak = float(np.abs(frames["hessian"]["values"]).max())
    choices: list[Choice] = [
        {
            "label": "H",
            "value": "hessian",
            "figure": matrix,
            "series": "hessian",
            "caption": "spectrum",
            "peak": peak,
            "waitsForRelease": True,
        }
    ]
    if run.steps:
        choices.append((along or _PENDING) | {"label": "Along", "value": "along", "title": "Along the step"})
    choices += [_edge(run, frames, wants_edge)] if any(leg.solver.edge(1.0) for leg in run.legs) else []
    choices += [
        {
            "label": "W",
            "value": "weights",
            "title": "Weights",
            "figure": weights,
            "series": "weights",
            "peak": 0,
        }
    ]
    return choices


def _edge(run: Trajectory, frames: Mapping[str, Frames], is_wanted: bool) -> Choice:
    choice: Choice = {
        "label": "Edge",
        "value": "edge",
        "title": "Local edge",
        "kind": "lines",
        "waitsForRelease": True,
    }
    if is_large(run) and not is_wanted:
        return choice | _PENDING
    if is_large(run):
        count = int(np.clip(_EDGES_WORK / work(run.problem, 20), 2, _LARGE_MODELS_EDGES))
        steps = np.unique(np.linspace(0, run.steps, count).astype(np.intp))
        stacks = in_stacks(run.problem.objective, len(steps), "Finding the local edge")
        edges = np.concatenate([local_edges(run.problem.objective, run.weights[steps[at]]) for at in stacks])
    else:
        steps = np.asarray(frames["edge"]["steps"])
        edges = frames["edge"]["values"]
    cursor: Mover = {"kind": "cursor", "x": np.arange(run.steps + 1.0), "colour": theme.INK}
    note = "the largest rate that is stable there, 2 / λmax"
    return choice | {"figure": curves.local_edge(run, steps, edges), "movers": [cursor], "note": note}

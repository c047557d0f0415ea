"""Decision regions. The player paints the shading itself; a still figure gets it as traces."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.plots import theme
from mlr_core.plots.names import literal, shortened
from mlr_core.plots.points import Shown, in_lanes, legend_entry, marker_size, scatter
from mlr_core.plots.theme import Figure, Trace
from mlr_core.training.problem import Problem

# A class's colour has this opacity where its output leads the runner-up's by 1, and less for a smaller lead.
SHADE = 0.42
_OUTPUTS = {
    "softmax": "Probability",
    "sigmoid": "σ(a), which need not sum to 1",
    "identity": "Output (not a probability)",
}


def outputs_template(classes: Sequence[str], link: str) -> str:
    """Hover lines for `customdata` that holds the model's K outputs."""
    lines = [f"{literal(name)}: %{{customdata[{k}]:.4f}}" for k, name in enumerate(classes)]
    return "<br>".join([_OUTPUTS[link], *lines])


def regions_frame(points: Shown, link: str, size: float | None = None) -> Figure:
    """The points, with hover text ready for the model's outputs."""
    figure = with_outputs(scatter(points, size), points.classes, link)
    figure["data"].append(legend_entry("misclassified", **theme.ring(12, theme.FAINT)))
    if link == "sigmoid":
        patch = {"symbol": "hexagon", "size": 15, "line": {"color": theme.MUTED, "width": 1}}
        claims = {"claimed by two": "rgba(128,128,128,0.6)", "claimed by none": theme.PAPER}
        figure["data"] += [legend_entry(name, color=fill, **patch) for name, fill in claims.items()]
    return figure


def with_outputs(figure: Figure, classes: Sequence[str], link: str) -> Figure:
    """Adds the outputs to the hover text of the data points, whose traces are those that have a `meta`."""
    lines = "<br>" + outputs_template(classes, link) + "<extra>"
    for trace in figure["data"]:
        if "meta" in trace:
            trace["hovertemplate"] = trace["hovertemplate"].replace("<extra>", lines)
    return figure


def hover_layer(classes: Sequence[str], link: str) -> Trace:
    """An invisible heatmap, which gives the outputs wherever the pointer is."""
    template = "At %{x:.4~g}, %{y:.4~g}<br>" + outputs_template(classes, link) + "<extra></extra>"
    return {"type": "heatmap", "opacity": 0, "showscale": False, "hovertemplate": template}


def boundaries(
    problem: Problem, weights: Floats, ranges: list[list[float]], size: int = 120, **style: object
) -> list[Trace]:
    """For each class, the contour on which it ties with its best rival."""
    x, y, activations_t = _on_grid(problem, weights, ranges, size)
    runner_up, best = np.sort(activations_t, axis=0)[-2:]
    contour = {
        "type": "contour",
        "x": x,
        "y": y,
        "contours": {"start": 0, "end": 0, "size": 1, "coloring": "none"},
        "line": {"color": theme.INK, "width": 1.5, **style},
        "showlegend": False,
        "hoverinfo": "skip",
    }
    # A class's lead is positive where it wins, negative where it loses, and zero on its boundary.
    leads = np.where(activations_t == best, best - runner_up, activations_t - best)
    return [
        contour | {"z": (lead / np.abs(lead).max()).astype(np.float32)} for lead in leads if lead.max() > 0
    ]


def claimed(problem: Problem, weights: Floats, points: Shown, label: int, cutoff: float) -> Figure:
    """Where one class's output reaches the cutoff, with the points that this gets wrong ringed."""
    outputs = problem.objective.loss.outputs_t(weights.T @ problem.features(points.X))[label]
    if points.X.shape[1] == 2:
        figure = scatter(points, 0.8 * marker_size(points))
        area = _claimed_area(problem, weights, points, label, cutoff)
    else:
        figure, points = in_lanes(points, outputs, f"y for {shortened(points.classes, 20)[label]}")
        figure["layout"]["xaxis"]["range"] = theme.padded_range(np.append(outputs, [0, 1]))
        area = theme.line([cutoff, cutoff], points.ranges[1], "δ", theme.INK, width=1.5)
        area["showlegend"] = False
    wrong = points.X[(outputs >= cutoff) != (points.y == label)]
    rings = theme.dots(wrong[:, 0], wrong[:, 1], "wrong", **theme.ring(marker_size(points) + 4))
    theme.put_beneath(figure, [area, rings | {"hoverinfo": "skip", "legend": "legend2"}])
    return figure


def _claimed_area(problem: Problem, weights: Floats, points: Shown, label: int, cutoff: float) -> Trace:
    outputs_t = problem.objective.loss.outputs_t
    x, y, activations_t = _on_grid(problem, weights, points.ranges, 120)
    on_grid = outputs_t(activations_t.swapaxes(0, 1))[:, label]
    return {
        "type": "contour",
        "x": x,
        "y": y,
        "z": on_grid.clip(-1e6, 1e6).astype(np.float32),
        # plotly shades where the constraint is broken.
        "contours": {"type": "constraint", "operation": "<", "value": cutoff},
        "fillcolor": theme.tint(label, SHADE / 1.5),
        "line": {"color": theme.INK, "width": 1.5},
        "showlegend": False,
        "hovertemplate": "y = %{z:.4f}<extra></extra>",
    }


def still_regions(problem: Problem, points: Shown, weights: Floats) -> Figure:
    loss = problem.objective.loss
    outputs_t = loss.outputs_t(weights.T @ problem.features(points.X))
    figure = regions_frame(points, loss.link)
    for trace in figure["data"]:
        if "meta" in trace:
            trace["customdata"] = outputs_t.T[trace["meta"]["members"]]
    wrong = points.X[outputs_t.argmax(axis=0) != points.y]
    rings = theme.dots(wrong[:, 0], wrong[:, 1], "", **theme.ring(marker_size(points) + 6))
    x, y, activations_t = _on_grid(problem, weights, points.ranges, 50)
    on_grid = np.moveaxis(loss.outputs_t(activations_t.swapaxes(0, 1)), 1, 2)
    hover = hover_layer(problem.data.classes, loss.link)
    background = [
        _shading(problem, weights, points.ranges),
        hover | {"x": x, "y": y, "z": activations_t.argmax(axis=0), "customdata": on_grid},
        *boundaries(problem, weights, points.ranges),
        rings | {"showlegend": False, "hoverinfo": "skip"},
    ]
    theme.put_beneath(figure, background)
    return figure


def _on_grid(
    problem: Problem, weights: Floats, ranges: list[list[float]], size: int
) -> tuple[Floats, Floats, Floats]:
    """The x and y of a square grid, and the activations on it, indexed by class, then y, then x."""
    x = np.linspace(ranges[0][0], ranges[0][1], size)
    y = np.linspace(ranges[1][0], ranges[1][1], size)
    grid_points = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    activations_t = weights.T @ problem.features(grid_points)
    return x, y, activations_t.reshape(-1, size, size)


def _shading(problem: Problem, weights: Floats, ranges: list[list[float]]) -> Trace:
    """One heatmap for all classes: class k owns the stretch from k to k + 1 of the colour scale."""
    x, y, activations_t = _on_grid(problem, weights, ranges, 200)
    classes = len(activations_t)
    outputs_t = problem.objective.loss.outputs_t(activations_t.reshape(classes, -1))
    runner_up, best = np.sort(outputs_t, axis=0)[-2:]
    lead = np.minimum(best - runner_up, 1).reshape(len(y), len(x))
    winners = activations_t.argmax(axis=0)
    # Under one-vs-rest, the places that several classes claim get one more stretch, in grey.
    is_one_vs_rest = problem.objective.loss.link == "sigmoid"
    stretches = classes + 1 if is_one_vs_rest else classes
    scale: list[list[Any]] = []
    for k in range(classes):
        scale.append([k / stretches, theme.tint(k, 0.0)])
        scale.append([(k + 1) / stretches, theme.tint(k, SHADE)])
    if is_one_vs_rest:
        scale.append([1, "rgba(128,128,128,0.6)"])
        claims = (activations_t > 0).sum(axis=0)
        winners = np.where(claims > 1, classes, winners)
        lead = np.where(claims > 0, 1.0, 0.0)
    # Each value stays just inside its stretch, so that it cannot take the next class's colour.
    z = (winners + 0.001 + 0.998 * lead).astype(np.float32)
    extent = {"x": x, "y": y, "z": z, "zmin": 0, "zmax": stretches}
    return {"type": "heatmap", "colorscale": scale, "showscale": False, "hoverinfo": "skip", **extent}

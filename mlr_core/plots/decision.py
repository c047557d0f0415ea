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

# The opacity of a class's colour where it leads the runner-up by the whole of 1.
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
    lines = "<br>" + outputs_template(classes, link) + "<extra>"
    for trace in figure["data"]:
        if "meta" in trace:
            trace["hovertemplate"] = trace["hovertemplate"].replace("<extra>", lines)
    return figure


def hover_layer(classes: Sequence[str], link: str) -> Trace:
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
    leads = np.where(activations_t == best, best - runner_up, activations_t - best)
    return [
        contour | {"z": (lead / np.abs(lead).max()).astype(np.float32)} for lead in leads if lead.max() > 0
    ]


def claimed(problem: Problem, weights: Floats, points: Shown, label: int, cutoff: float) -> Figure:
    """Where one class's output reaches the cutoff, with the points that this gets wrong ringed."""
    own = problem.objective.loss.outputs_t(weights.T @ problem.features(points.X))[label]
    if points.X.shape[1] == 2:
        figure = scatter(points, 0.8 * marker_size(points))
        area = _claimed_area(problem, weights, points, label, cutoff)
    else:
        figure, points = in_lanes(points, own, f"y for {shortened(points.classes, 20)[label]}")
        figure["layout"]["xaxis"]["range"] = theme.padded_range(np.append(own, [0, 1]))
        area = theme.line([cutoff, cutoff], points.ranges[1], "δ", theme.INK, width=1.5) | {
            "showlegend": False
        }
    wrong = points.X[(own >= cutoff) != (points.y == label)]
    rings = theme.dots(wrong[:, 0], wrong[:, 1], "wrong", **theme.ring(marker_size(points) + 4))
    figure["data"][:0] = [area, rings | {"hoverinfo": "skip", "legend": "legend2"}]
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
    data, loss = problem.data, problem.objective.loss
    outputs_t = loss.outputs_t(weights.T @ problem.features(points.X))
    figure = regions_frame(points, loss.link)
    for trace in figure["data"]:
        if "meta" in trace:
            trace["customdata"] = outputs_t.T[trace["meta"]["members"]]
    wrong = points.X[outputs_t.argmax(axis=0) != points.y]
    rings = theme.dots(wrong[:, 0], wrong[:, 1], "", **theme.ring(marker_size(points) + 6))
    x, y, activations_t = _on_grid(problem, weights, points.ranges, 50)
    on_grid = np.moveaxis(loss.outputs_t(activations_t.swapaxes(0, 1)), 1, 2)
    hover = hover_layer(data.classes, loss.link)
    figure["data"][:0] = [
        _shading(problem, weights, points.ranges),
        hover | {"x": x, "y": y, "z": activations_t.argmax(axis=0), "customdata": on_grid},
        *boundaries(problem, weights, points.ranges),
        rings | {"showlegend": False, "hoverinfo": "skip"},
    ]
    return figure


def _on_grid(
    problem: Problem, weights: Floats, ranges: list[list[float]], size: int
) -> tuple[Floats, Floats, Floats]:
    x, y = (np.linspace(low, high, size) for low, high in ranges)
    return (
        x,
        y,
        (weights.T @ problem.features(np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2))).reshape(
            -1, size, size
        ),
    )


def _shading(problem: Problem, weights: Floats, ranges: list[list[float]]) -> Trace:
    """One heatmap for all classes: class k owns the stretch from k to k + 1 of the colour scale."""
    x, y, activations_t = _on_grid(problem, weights, ranges, 200)
    classes = len(activations_t)
    runner_up, best = np.sort(problem.objective.loss.outputs_t(activations_t.reshape(classes, -1)), axis=0)[
        -2:
    ]
    lead = np.minimum(best - runner_up, 1).reshape(len(y), len(x))
    scale: list[list[Any]] = [
        [(k + end) / classes, theme.tint(k, SHADE * end)] for k in range(classes) for end in (0, 1)
    ]
    winners = activations_t.argmax(axis=0)
    if problem.objective.loss.link == "sigmoid":
        # Places that two classes claim take one more stretch, in grey.
        claims, classes = (activations_t > 0).sum(axis=0), classes + 1
        winners, lead = np.where(claims > 1, classes - 1, winners), 1.0 * (claims > 0)
        scale = [[at * (classes - 1) / classes, tint] for at, tint in scale] + [[1, "rgba(128,128,128,0.6)"]]
    z = (winners + 0.001 + 0.998 * lead).astype(np.float32)
    extent = {"x": x, "y": y, "z": z, "zmin": 0, "zmax": classes}
    return {"type": "heatmap", "colorscale": scale, "showscale": False, "hoverinfo": "skip", **extent}

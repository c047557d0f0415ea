"""Losses against steps and against learning rates."""

from collections.abc import Mapping, Sequence

import numpy as np

from mlr_core.arrays import Floats, Ints
from mlr_core.model.objective import Objective
from mlr_core.plots import theme
from mlr_core.plots.theme import Figure
from mlr_core.training.analysis.landscape import Landscape, Plane
from mlr_core.training.diagnosis.pace import Pace, rose
from mlr_core.training.solvers.base import FirstOrder
from mlr_core.training.trajectory import Trajectory
from mlr_core.training.tuning.sweep import Sweep

DISTANCE = "Loss − lowest"
_AXES = {
    "curvature": ("Flattest direction", "Steepest direction"),
    "paths": ("Paths' main direction", "Paths' second direction"),
}
_PACE_STYLES = {
    Pace.SLOW: (theme.MUTED, "triangle-down"),
    Pace.GOOD: ("#009e73", "circle"),
    Pace.OVERSHOOTS: ("#e69f00", "diamond"),
    Pace.BOUNCES: ("#d55e00", "x"),
    Pace.DIVERGED: (theme.INK, "triangle-up"),
}


def loss_title(objective: Objective) -> str:
    reduction = "Mean" if objective.averaged else "Summed"
    quantity = "loss" if objective.loss.gives_probabilities else "sq. error"
    return f"{reduction} {quantity}"


def step_axis(last: float, title: str = "Step") -> dict[str, object]:
    whole_steps = {"dtick": 1} if last <= 8 and title == "Step" else {}
    return theme.axis(title, range=theme.padded_range([0, max(last, 1)], 0.015), **whole_steps)


def loss(run: Trajectory, test_losses: Floats | None = None, log: bool = False, last: int = 0) -> Figure:
    """The axis goes on to the step `last`, if the run ends sooner."""
    objective = run.problem.objective
    steps = np.arange(run.steps + 1)
    traces = [theme.line(steps, run.losses, "train + penalty" if objective.l2 else "train", theme.BLUE)]
    if test_losses is not None:
        name = "test" if objective.averaged else "test, scaled to the training size"
        traces.append(theme.line(steps, test_losses, name, theme.RED, dash="dash"))
    values = np.concatenate([trace["y"] for trace in traces])
    title = loss_title(objective)
    y_axis = theme.log_axis(title, values) if log else theme.axis(title, range=[0, 1.06 * values.max() or 1])
    changes = []
    for index, leg in enumerate(run.legs[1:]):
        # Labels take turns on three lines, and each goes on the side with more room, so that none overlap.
        label = {
            "text": "<br>" * (index % 3) + f" → {leg.solver.name} ",
            "xanchor": "left" if 2 * leg.first_step < run.steps else "right",
        }
        place = {"textposition": "end", "textangle": 0, "yanchor": "top"}
        changes.append(theme.vertical_mark(leg.first_step) | {"label": label | place})
    figure = theme.figure(traces, step_axis(max(last, run.steps)), y_axis, shapes=changes, showlegend=True)
    figure["layout"]["legend"] |= {"x": 1, "xanchor": "right"}
    return figure


def mark_goal(figure: Figure, goal: float) -> None:
    """Adds a line to a figure of the loss, at the loss that a lesson's goal asks for."""
    line = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": goal, "y1": goal}
    style = {"color": _PACE_STYLES[Pace.GOOD][0], "width": 2, "dash": "dot"}
    entry = {"name": f"goal {goal:g}", "showlegend": True}
    figure["layout"]["shapes"].append(line | entry | {"line": style})
    # At the right, the buttons for zooming would cover the value of the goal.
    figure["layout"]["legend"] |= {"x": 0, "xanchor": "left"}


def local_edge(run: Trajectory, steps: Ints, plain_edges: Floats) -> Figure:
    """The largest stable rate at some of the steps, against the rate in use."""
    edges = np.full(len(steps), np.nan)
    rates = np.full(len(steps), np.nan)
    for solver, first_step, _ in run.legs:
        # Each leg overwrites the steps from its first on. A solver with no edge leaves a gap of NaN.
        later = steps >= first_step
        factor = solver.edge(1.0)
        edges[later] = plain_edges[later] * (factor or np.nan)
        rates[later] = solver.learning_rate if factor and isinstance(solver, FirstOrder) else np.nan
    if np.isnan(edges).all():
        return theme.figure([], step_axis(run.steps), theme.log_axis("Learning rate", [1.0]))
    # Where probabilities saturate the edge soars, and would flatten the part that matters.
    edges = np.minimum(edges, 1000 * max(np.nanmax(rates), np.nanmin(edges)))
    shown = ~np.isnan(edges)
    rising = shown & np.append(rose(run.problem, run.losses), False)[steps]
    traces = [
        # The edge is drawn as dots. In a bouncing run it alternates, and a line would fill the whole band.
        theme.dots(
            steps[shown], edges[shown], "local edge", color=theme.RED, size=3 if len(steps) > 60 else 6
        ),
        theme.line(steps[shown], rates[shown], "rate", theme.BLUE, dash="dash", shape="hv", width=2),
        theme.dots(
            steps[rising],
            np.full(rising.sum(), 0.77 * np.nanmin([edges, rates])),
            "loss rises",
            color=theme.INK,
            size=7,
            symbol="line-ns-open",
        ),
    ]
    y_axis = theme.log_axis("Learning rate", np.outer([0.7, 1.4], [*edges[shown], *rates[shown]]))
    # The edge and the rate are named at their right ends, and not in the legend.
    traces[0]["showlegend"] = False
    traces[1]["showlegend"] = False
    last = np.flatnonzero(shown)[-1]
    labels = [
        _end_label("local edge", steps[last], edges[last], theme.RED, is_above=edges[last] >= rates[last]),
        _end_label("rate", steps[last], rates[last], theme.BLUE, is_above=edges[last] < rates[last]),
    ]
    return theme.figure(traces, step_axis(run.steps), y_axis, annotations=labels, showlegend=True)


def _end_label(text: str, x: float, y: float, colour: str, is_above: bool) -> dict[str, object]:
    """A curve's name at its right end, on a log axis, where plotly places annotations by their logarithm."""
    return {
        "text": text,
        "x": x,
        "y": np.log10(y),
        "font": {"color": colour},
        "showarrow": False,
        "bgcolor": theme.PAPER,
        "yshift": 8 if is_above else -8,
        "xanchor": "right",
        "yanchor": "bottom" if is_above else "top",
    }


def race(x: Sequence[Floats], distances: Sequence[Floats], x_title: str) -> Figure:
    """The whole of each run, faintly; the player draws the part already run on top."""
    traces = [
        theme.line(across, distance, f"Run {index + 1}", theme.RUN_COLOURS[index], width=1)
        | {"opacity": 0.5, "showlegend": False}
        for index, (across, distance) in enumerate(zip(x, distances, strict=True))
    ]
    last = max(float(across[-1]) for across in x)
    y_axis = theme.log_axis(DISTANCE, np.concatenate(distances))
    # The runs' numbered dots need room at both ends.
    x_axis = step_axis(last, x_title) | {"range": theme.padded_range([0, max(last, 1)], 0.05)}
    return theme.figure(traces, x_axis, y_axis, showlegend=False)


def sweep_losses(sweep: Sweep, least: float, title: str) -> Figure:
    """Axes for any rung's loss, with the optimal loss as a floor."""
    steps = sweep.losses.shape[1] - 1
    floor = theme.line([0, steps], [least, least], "lowest possible", theme.MUTED, dash="dot", width=1.5)
    top = min(float(sweep.losses.max()), 2 * float(sweep.losses[0, 0]))
    figure = theme.figure(
        [floor], step_axis(steps), theme.axis(title, range=[0, 1.05 * top or 1]), showlegend=True
    )
    figure["layout"]["legend"] |= {"x": 1, "xanchor": "right"}
    return figure


def sweep_convergence(sweep: Sweep) -> Figure:
    """Axes for any rung's distance from the optimum."""
    steps = sweep.losses.shape[1] - 1
    return theme.figure([], step_axis(steps), theme.log_axis(DISTANCE, sweep.distances), showlegend=False)


def sweep_distances(sweep: Sweep, marks: Mapping[str, float]) -> Figure:
    """How far above the lowest loss each rate ends. `marks` are the rates that get a named line."""
    ends = np.maximum([convergence.gap for convergence in sweep.convergences], sweep.distances.min())
    traces = [theme.line(sweep.rates, ends, "", theme.GRID) | {"showlegend": False, "hoverinfo": "skip"}]
    for pace, (color, symbol) in _PACE_STYLES.items():
        rungs = [rung for rung, convergence in enumerate(sweep.convergences) if convergence.pace == pace]
        trace = theme.dots(sweep.rates[rungs], ends[rungs], pace, color=color, symbol=symbol, size=8)
        # A loss that still rises is drawn at its late mean, not at its last value.
        verb = "ends" if pace in (Pace.SLOW, Pace.GOOD) else "ends around"
        traces.append(trace | {"hovertemplate": f"Rate %{{x:.3g}} {verb} %{{y:.3g}} above the lowest"})
    labels = [
        {
            "text": f"{name} →",
            "x": float(np.log10(rate)),
            "y": 0.25 + 0.17 * index,
            "yref": "paper",
            "xanchor": "right",
            "showarrow": False,
            "bgcolor": theme.PAPER,
        }
        for index, (name, rate) in enumerate(marks.items())
    ]
    return theme.figure(
        traces,
        theme.log_axis("Learning rate", sweep.rates, dtick=1),
        theme.log_axis(DISTANCE, ends),
        shapes=[theme.vertical_mark(rate) for rate in marks.values()],
        annotations=labels,
    )


def landscape(surface: Landscape, plane: Plane, is_separable: bool) -> Figure:
    centre = "far along the valley" if is_separable else "optimum"
    levels = np.log10(surface.heights)
    top = float(levels.max())
    contours = {
        "type": "contour",
        "x": surface.across,
        "y": surface.up,
        "z": levels,
        "customdata": surface.heights,
        "contours": {"start": top - 3, "end": top, "size": 0.25},
        "colorscale": [[0, "rgba(128,128,128,0)"], [1, "rgba(128,128,128,0)"]],
        "line": {"color": "rgba(128,128,128,0.9)", "width": 1},
        "showscale": False,
        "hovertemplate": "%{customdata:.4~g} above the optimum<extra></extra>",
    }
    optimum = theme.dots(
        [0], [0], centre, symbol="star", size=15, color=theme.GOLD, line={"color": theme.INK, "width": 1}
    )

    def axis(title: str, values: Floats) -> dict[str, object]:
        ends = [float(values[0]), float(values[-1])]
        return theme.axis(title, range=ends, showgrid=False, constrain="domain", mirror=True)

    x_title, y_title = _AXES[plane]
    x_axis = axis(x_title, surface.across)
    y_axis = axis(y_title, surface.up) | {"scaleanchor": "x"}
    figure = theme.figure([contours, optimum], x_axis, y_axis, showlegend=True)
    figure["layout"]["legend"] |= {"orientation": "v", "x": 1, "y": 0, "yanchor": "bottom"}
    return figure

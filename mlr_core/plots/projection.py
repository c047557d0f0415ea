"""A flat picture of a model with one feature, or with more than two.

A slice through the data's own space would mislead, so each point is placed by what the whole model says
of it. Its place is `matrix` times its activations or outputs, plus an offset that does not move.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlr_core.arrays import Floats, Ints
from mlr_core.plots import theme
from mlr_core.plots.names import labels, literal
from mlr_core.plots.points import Shown, lanes, legend_entry, marker_size, scatter
from mlr_core.plots.theme import Figure, Trace
from mlr_core.training.problem import Problem

# Under probability curves, the classes' lanes share the band from here up to zero.
_RUG = -0.36
_TINT = 0.16


@dataclass(frozen=True, eq=False)
class Projection:
    problem: Problem
    matrix: Floats
    of_outputs: bool
    titles: tuple[str, str]
    title: str
    note: str

    @property
    def has_curves(self) -> bool:
        return len(self.problem.data.feature_names) == 1

    def offsets(self, X: Floats, y: Ints) -> Floats:
        classes = self.matrix.shape[1]
        if self.has_curves:
            return np.column_stack([X, _RUG * (lanes(X, y) + 0.5) / classes - 0.02])
        return np.column_stack([np.zeros(len(y)), lanes(X, y) * (classes == 2)])

    def places(self, X: Floats, y: Ints, weights: Floats) -> Floats:
        """N×2, or a stack of them for a stack of weights."""
        values_t = weights.mT @ self.problem.features(X)
        if self.of_outputs:
            values_t = self.problem.objective.loss.outputs_t(values_t)
        return (self.matrix @ values_t).mT + self.offsets(X, y)

    def placed(self, points: Shown, weights: Floats, reach: Floats | None = None) -> Shown:
        """The axes have room for the weights in `reach`, so that they can hold still over a run."""
        every = self.places(points.X, points.y, weights[None] if reach is None else reach)
        ranges = [theme.padded_range(np.append(every[..., axis], 0)) for axis in (0, 1)]
        if self.has_curves:
            ranges = [points.ranges[0], [_RUG - 0.04, 1.04]]
        elif self.of_outputs:
            ranges = [[-1.3, 1.3], [-1.22, 1.22]]
        places = self.places(points.X, points.y, weights)
        return points._replace(X=places, feature_names=self.titles, ranges=ranges)

    def frame(self, placed: Shown, size: float | None = None) -> Figure:
        """The points, over whatever does not change with the weights."""
        figure, classes = scatter(placed, size), placed.classes
        layout = figure["layout"]
        figure["data"].append(legend_entry("misclassified", **theme.ring(12)))
        if self.has_curves:
            layout["yaxis"] |= {"tickvals": [0, 0.25, 0.5, 0.75, 1], "showgrid": True}
        elif self.of_outputs:
            for axis in ("xaxis", "yaxis"):
                layout[axis] |= {"showticklabels": False, "ticks": ""}
            x, y = np.append(self.matrix, self.matrix[:, :1], axis=1)
            figure["data"].insert(0, theme.line(x, y, "", theme.GRID, width=1) | _SILENT)
            figure["data"][:0] = _corners(classes, 1.13 * self.matrix)
        else:
            figure["data"][:0] = _wedges(len(classes), 3 * float(np.abs(placed.ranges).max()))
            if len(classes) == 2:
                layout["yaxis"] |= {"tickvals": [0, 1], "ticktext": labels(classes, 11)}
        return figure

    def grid(self, points: Shown) -> Floats:
        """Where probability curves are evaluated."""
        return np.linspace(points.ranges[0][0], points.ranges[0][1], 160 * self.has_curves)

    def still(self, points: Shown, weights: Floats) -> Figure:
        placed, features = self.placed(points, weights), self.problem.features
        figure = self.frame(placed)
        wrong = placed.X[(weights.T @ features(points.X)).argmax(axis=0) != points.y]
        moving = [
            theme.dots(wrong[:, 0], wrong[:, 1], "", **theme.ring(1.5 * marker_size(points) + 3)) | _SILENT
        ]
        if self.has_curves:
            x = self.grid(points)
            curves_t = self.problem.objective.loss.outputs_t(weights.T @ features(x[:, None]))
            moving += [
                theme.line(x, curve, literal(name), theme.colour(k)) | {"showlegend": False}
                for k, (name, curve) in enumerate(zip(points.classes, curves_t, strict=True))
            ]
        figure["data"] += moving
        return figure


_SILENT: dict[str, Any] = {"showlegend": False, "hoverinfo": "skip", "hovertemplate": None}


def _corners(classes: Sequence[str], places: Floats) -> list[Trace]:
    """Long names would run into each other, so their classes' markers stand there instead."""
    if max(map(len, classes)) <= 3:
        names = {"mode": "text", "text": [literal(name) for name in classes]}
        return [theme.dots(places[0], places[1], "") | names | _SILENT]
    return [
        theme.dots([x], [y], "", symbol=theme.symbol(k), color=theme.colour(k), size=15)
        | {"showlegend": False, "hovertemplate": f"The corner of {literal(classes[k])}<extra></extra>"}
        for k, (x, y) in enumerate(places.T)
    ]


def _wedges(classes: int, far: float) -> list[Trace]:
    """Where each class has the largest activation. In differences from the first class, that never moves."""
    outlines = {
        2: [[(0, -1), (-1, -1), (-1, 1), (0, 1)], [(0, -1), (1, -1), (1, 1), (0, 1)]],
        3: [
            [(0, 0), (-1, 0), (-1, -1), (0, -1), (0, 0)],
            [(0, 0), (0, -1), (1, -1), (1, 1), (0, 0)],
            [(0, 0), (1, 1), (-1, 1), (-1, 0), (0, 0)],
        ],
    }[classes]
    return [
        theme.line(x, y, "", theme.INK, width=1.5)
        | {"fill": "toself", "fillcolor": theme.tint(k, _TINT)}
        | _SILENT
        for k, (x, y) in enumerate(far * np.transpose(outline) for outline in outlines)
    ]


def projection_for(problem: Problem) -> Projection | None:
    """None for two features, whose own plane shows everything."""
    names, features = problem.data.classes, problem.data.feature_names
    gaps = [f"Activation of {name} − {names[0]}" for name in names[1:3]]
    output = "Probability" if problem.objective.loss.gives_probabilities else "Output"
    if len(features) == 2:
        return None
    if len(features) == 1:
        matrix, note = np.zeros((2, len(names))), "the highest curve wins; points lie below"
        return Projection(problem, matrix, False, (features[0], output), f"{output} curves", note)
    exact = f"exact, from all {len(features)} features"
    if len(names) <= 3:
        matrix = np.array([[-1.0, 1], [0, 0]] if len(names) == 2 else [[-1.0, 1, 0], [-1, 0, 1]])
        titles = gaps[0], gaps[1] if len(names) == 3 else "True class"
        return Projection(problem, matrix, False, titles, "Activations", exact)
    angles = np.pi / 2 - 2 * np.pi * np.arange(len(names)) / len(names)
    titles = f"Corners pull by {output.lower()}", "A projection"
    corners = np.array([np.cos(angles), np.sin(angles)])
    return Projection(problem, corners, True, titles, "Predictions", f"from all {len(features)} features")

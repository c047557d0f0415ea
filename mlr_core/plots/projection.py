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
_RUG_BOTTOM = -0.36
_REGION_OPACITY = 0.16
# These settings keep a trace out of the legend, and give it no hover text.
_DECORATION: dict[str, Any] = {"showlegend": False, "hoverinfo": "skip", "hovertemplate": None}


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
        """N×2: the part of each point's place that does not depend on the weights."""
        classes = self.matrix.shape[1]
        if self.has_curves:
            return np.column_stack([X, _RUG_BOTTOM * (lanes(X, y) + 0.5) / classes - 0.02])
        if classes == 2:
            # Two classes have only one difference of activations, so the height shows the true class.
            return np.column_stack([np.zeros(len(y)), lanes(X, y)])
        return np.zeros((len(y), 2))

    def places(self, X: Floats, y: Ints, weights: Floats) -> Floats:
        """N×2, or a stack of them for a stack of weights."""
        values_t = weights.mT @ self.problem.features(X)
        if self.of_outputs:
            values_t = self.problem.objective.loss.outputs_t(values_t)
        return (self.matrix @ values_t).mT + self.offsets(X, y)

    def placed(self, points: Shown, weights: Floats, reach: Floats | None = None) -> Shown:
        """The points at their places, on axes that have room for all the weights in `reach`."""
        every = self.places(points.X, points.y, weights[None] if reach is None else reach)
        ranges = [theme.padded_range(np.append(every[..., axis], 0)) for axis in (0, 1)]
        if self.has_curves:
            ranges = [points.ranges[0], [_RUG_BOTTOM - 0.04, 1.04]]
        elif self.of_outputs:
            ranges = [[-1.3, 1.3], [-1.22, 1.22]]
        places = self.places(points.X, points.y, weights)
        return points._replace(X=places, feature_names=self.titles, ranges=ranges)

    def frame(self, placed: Shown, size: float | None = None) -> Figure:
        """The points, over whatever does not change with the weights."""
        figure = scatter(placed, size)
        classes = placed.classes
        layout = figure["layout"]
        figure["data"].append(legend_entry("misclassified", **theme.ring(12)))
        if self.has_curves:
            layout["yaxis"] |= {"tickvals": [0, 0.25, 0.5, 0.75, 1], "showgrid": True}
        elif self.of_outputs:
            for axis in ("xaxis", "yaxis"):
                layout[axis] |= {"showticklabels": False, "ticks": ""}
            # The outline joins the classes' corners, and ends back at the first.
            x, y = np.append(self.matrix, self.matrix[:, :1], axis=1)
            outline = theme.line(x, y, "", theme.GRID, width=1) | _DECORATION
            theme.put_beneath(figure, [*_corners(classes, 1.13 * self.matrix), outline])
        else:
            theme.put_beneath(figure, _wedges(len(classes), 3 * float(np.abs(placed.ranges).max())))
            if len(classes) == 2:
                layout["yaxis"] |= {"tickvals": [0, 1], "ticktext": labels(classes, 11)}
        return figure

    def grid(self, points: Shown) -> Floats:
        """The values of the feature at which any probability curves are evaluated."""
        low, high = points.ranges[0]
        return np.linspace(low, high, 160 if self.has_curves else 0)

    def still(self, points: Shown, weights: Floats) -> Figure:
        """The whole figure for one W, for use outside the player."""
        features = self.problem.features
        placed = self.placed(points, weights)
        figure = self.frame(placed)
        wrong = placed.X[(weights.T @ features(points.X)).argmax(axis=0) != points.y]
        moving = [
            theme.dots(wrong[:, 0], wrong[:, 1], "", **theme.ring(1.5 * marker_size(points) + 3))
            | _DECORATION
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


def _corners(classes: Sequence[str], places: Floats) -> list[Trace]:
    """A label at each class's corner: its name if all are short, and otherwise its marker."""
    if max(map(len, classes)) <= 3:
        names = {"mode": "text", "text": [literal(name) for name in classes]}
        return [theme.dots(places[0], places[1], "") | names | _DECORATION]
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
    traces = []
    for k, outline in enumerate(outlines):
        x, y = far * np.transpose(outline)
        fill = {"fill": "toself", "fillcolor": theme.tint(k, _REGION_OPACITY)}
        traces.append(theme.line(x, y, "", theme.INK, width=1.5) | fill | _DECORATION)
    return traces


def projection_for(problem: Problem) -> Projection | None:
    """None for two features, whose own plane shows everything."""
    names = problem.data.classes
    features = problem.data.feature_names
    output = "Probability" if problem.objective.loss.gives_probabilities else "Output"
    if len(features) == 2:
        return None
    if len(features) == 1:
        return Projection(
            problem,
            matrix=np.zeros((2, len(names))),
            of_outputs=False,
            titles=(features[0], output),
            title=f"{output} curves",
            note="the highest curve wins; points lie below",
        )
    if len(names) <= 3:
        # At most two differences of activations decide the class, so a plane shows them exactly.
        x_title = f"Activation of {names[1]} − {names[0]}"
        if len(names) == 2:
            differences = [[-1.0, 1], [0, 0]]
            y_title = "True class"
        else:
            differences = [[-1.0, 1, 0], [-1, 0, 1]]
            y_title = f"Activation of {names[2]} − {names[0]}"
        return Projection(
            problem,
            matrix=np.array(differences),
            of_outputs=False,
            titles=(x_title, y_title),
            title="Activations",
            note=f"exact, from all {len(features)} features",
        )
    # Each class gets a corner of a regular polygon, clockwise from the top.
    angles = np.pi / 2 - 2 * np.pi * np.arange(len(names)) / len(names)
    return Projection(
        problem,
        matrix=np.array([np.cos(angles), np.sin(angles)]),
        of_outputs=True,
        titles=(f"Corners pull by {output.lower()}", "A projection"),
        title="Predictions",
        note=f"from all {len(features)} features",
    )

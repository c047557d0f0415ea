"""Labelled points on a plane: the frame that regions are painted into."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats, Ints, Mask
from mlr_core.data.dataset import Dataset
from mlr_core.data.sampling import stratified_rows
from mlr_core.plots import theme
from mlr_core.plots.names import labels, legend_forms, literal
from mlr_core.plots.theme import Figure, Trace

MOST_POINTS = 5000


class Shown(NamedTuple):
    """The points that a plot draws: training rows first. `rows` are positions in their own data set."""

    X: Floats
    y: Ints
    rows: Ints
    is_test: Mask
    classes: Sequence[str]
    feature_names: Sequence[str]
    ranges: list[list[float]]
    total: int
    # Counts are shown only with two features, where points of several classes can lie on top of each other.
    counts: Ints | None = None

    @property
    def note(self) -> str:
        notes = []
        if len(self.y) < self.total:
            notes.append(f"a stratified {len(self.y):,} of {self.total:,} points")
        if self.counts is not None:
            notes.append("size shows the count")
        return " · ".join(notes)


def shown(train: Dataset, test: Dataset | None = None, most: int = MOST_POINTS) -> Shown:
    parts = [train] if test is None else [train, test]
    total = sum(map(len, parts))
    rows = [stratified_rows(part, most * len(part) // total) for part in parts]
    chosen = list(zip(parts, rows, strict=True))
    counts = [part.counts[part_rows] for part, part_rows in chosen if part.counts is not None]
    return Shown(
        X=np.vstack([part.X[part_rows] for part, part_rows in chosen]),
        y=np.concatenate([part.y[part_rows] for part, part_rows in chosen]),
        rows=np.concatenate(rows),
        is_test=np.arange(sum(map(len, rows))) >= len(rows[0]),
        classes=train.classes,
        feature_names=train.feature_names,
        ranges=[theme.padded_range(column) for column in np.vstack([part.X for part in parts]).T],
        total=total,
        counts=np.concatenate(counts) if len(counts) == len(parts) and train.X.shape[1] == 2 else None,
    )


def marker_size(points: Shown) -> float:
    return float(np.clip(150 / np.sqrt(max(len(points.y), 1)), 4, 10))


def scatter(points: Shown, size: float | None = None) -> Figure:
    """Training points are filled and test points hollow."""
    size = size or marker_size(points)
    forms = legend_forms(points.classes)
    names = list(enumerate(forms[0]))
    traces = [_class_trace(points, label, size, test=False) | {"name": name} for label, name in names]
    if points.is_test.any():
        traces += [_class_trace(points, label, size, test=True) | {"name": name} for label, name in names]
        traces.append(legend_entry("kept for testing", symbol="square-open", color=theme.INK, size=8))
    x_title, y_title = labels(points.feature_names, 48)
    x_axis = theme.axis(x_title, range=points.ranges[0], showgrid=False, mirror=True)
    y_axis = theme.axis(y_title, range=points.ranges[1], showgrid=False, mirror=True)
    figure = theme.figure(traces, x_axis, y_axis, meta=forms)
    legend = figure["layout"]["legend"]
    legend["itemsizing"] = "constant"
    # plotly makes every entry as wide as the widest, so the marks' long names get a legend of their own.
    figure["layout"]["legend2"] = legend | {"yref": "container", "y": 0, "xref": "container"}
    return figure


def lanes(X: Floats, y: Ints) -> Floats:
    """Each point's class, plus a jitter that follows from the point, so that it is the same in every plot."""
    # The fractional part of a large multiple of a sine looks random, and lies between 0 and 1.
    scrambled = np.abs(np.sin(X @ np.arange(1, X.shape[1] + 1)) * 9973) % 1
    heights: Floats = y + 0.7 * (scrambled - 0.5)
    return heights


def in_lanes(points: Shown, values: Floats, title: str) -> tuple[Figure, Shown]:
    """One number for each point, with a lane for each class."""
    ranges = [theme.padded_range(values), [-0.6, len(points.classes) - 0.4]]
    placed = points._replace(
        X=np.column_stack([values, lanes(points.X, points.y)]),
        feature_names=(title, "True class"),
        ranges=ranges,
    )
    figure = scatter(placed)
    names = labels(points.classes, 11)
    figure["layout"]["yaxis"] |= {"tickvals": list(range(len(names))), "ticktext": names}
    figure["layout"]["showlegend"] = False
    return figure, placed


def legend_entry(name: str, **marker: object) -> Trace:
    """A trace with no points, which only explains a kind of mark in the second legend."""
    return theme.dots([], [], name, **marker) | {"x": [None], "y": [None], "legend": "legend2"}


def _class_trace(points: Shown, label: int, size: float, *, test: bool) -> Trace:
    members = np.flatnonzero((points.y == label) & (points.is_test == test))
    name = points.classes[label]
    trace = theme.dots(
        points.X[members, 0],
        points.X[members, 1],
        "",
        symbol=theme.symbol(label) + ("-open" if test else ""),
        color=theme.colour(label),
        size=size,
        line={"color": theme.PAPER, "width": 1.8 if test else 0.6},
    )
    if points.counts is not None:
        sizes = 3 + 4 * size * np.sqrt(points.counts[members] / points.counts.max())
        trace["marker"] |= {"size": sizes, "opacity": 0.65}
    title = f"<b>{literal(name)}</b>{' (test)' if test else ''}"
    return trace | {
        "showlegend": not test,
        "hovertemplate": title + " at %{x:.5~g}, %{y:.5~g}<extra></extra>",
        "meta": {"label": label, "members": members},
    }


def highlight(X: Floats, name: str, size: float = 17) -> Trace:
    """Gold discs, to go under chosen points."""
    marker = {"size": size, "color": theme.GOLD, "line": {"color": theme.INK, "width": 1}}
    return theme.dots(X[:, 0], X[:, 1], name, **marker) | {"hoverinfo": "skip", "legend": "legend2"}


def pointer(point: Floats, text: str, ranges: list[list[float]]) -> dict[str, object]:
    """A labelled arrow, which finds a point even in a crowd. The label lies towards the middle."""
    right, above = point > np.mean(ranges, axis=1)
    style = {"arrowcolor": theme.INK, "bgcolor": theme.PAPER, "bordercolor": theme.INK, "arrowwidth": 2}
    tail = {"ax": -44 if right else 44, "ay": 34 if above else -34}
    return {"x": point[0], "y": point[1], "text": text, "standoff": 6, **tail, **style}


def scatter_matrix(data: Dataset, chosen: tuple[int, int] | None) -> tuple[Figure, str]:
    """A scatter plot of every pair of features, and a note on the sampling.

    The plots are unit cells on a single pair of axes, because plotly's own scatter matrix needs WebGL.
    """
    count = data.X.shape[1]
    points = shown(data, most=MOST_POINTS // (count * (count - 1)))
    low, high = np.transpose(points.ranges)
    inside = (points.X - low) / (high - low) - 0.5
    across, up = np.nonzero(~np.eye(count, dtype=bool))
    forms = legend_forms(data.classes)
    traces = []
    for label, name in enumerate(forms[0]):
        members = inside[points.y == label]
        style = {"color": theme.colour(label), "symbol": theme.symbol(label), "size": 4}
        dots = theme.dots((across + members[:, across]).ravel(), (up - members[:, up]).ravel(), name, **style)
        traces.append(dots | {"hoverinfo": "skip"})
    hover = "Click for %{x} across and %{y} up<extra></extra>"
    cells = {
        "type": "heatmap",
        "z": np.zeros((count, count)),
        "opacity": 0,
        "showscale": False,
        "hovertemplate": hover,
    }
    names = labels(data.feature_names, 16)
    ticks = {
        "tickvals": list(range(count)),
        "ticktext": names,
        "showgrid": False,
        "fixedrange": True,
        "ticklabeloverflow": "allow",
    }
    outlines = [theme.box(int(x), int(y), theme.GRID, 1) for x, y in zip(across, up, strict=True)]
    if chosen:
        outlines.append(theme.box(*chosen, theme.INK, 3))
    ends = [-0.52, count - 0.48]
    x_axis = theme.axis("Across", range=ends, **ticks)
    y_axis = theme.axis("Up", range=ends[::-1], **ticks)
    figure = theme.figure([cells, *traces], x_axis, y_axis, shapes=outlines, meta=forms)
    figure["layout"]["legend"]["itemsizing"] = "constant"
    return figure, points.note

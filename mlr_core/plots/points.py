"""Labelled points on a plane: the frame that regions are painted into."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats, Ints, Mask
from mlr_core.data.dataset import Dataset
from mlr_core.data.sampling import stratified_rows
from mlr_core.plots import theme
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

    @property
    def note(self) -> str:
        return f"a stratified {len(self.y):,} of {self.total:,} points" if len(self.y) < self.total else ""


def shown(train: Dataset, test: Dataset | None = None, most: int = MOST_POINTS) -> Shown:
    parts = [train] if test is None else [train, test]
    total = sum(map(len, parts))
    rows = [stratified_rows(part, most * len(part) // total) for part in parts]
    return Shown(
        X=np.vstack([part.X[chosen] for part, chosen in zip(parts, rows, strict=True)]),
        y=np.concatenate([part.y[chosen] for part, chosen in zip(parts, rows, strict=True)]),
        rows=np.concatenate(rows),
        is_test=np.arange(sum(map(len, rows))) >= len(rows[0]),
        classes=train.classes,
        feature_names=train.feature_names,
        ranges=[theme.padded_range(column) for column in np.vstack([part.X for part in parts]).T],
        total=total,
    )


def marker_size(points: Shown) -> float:
    return float(np.clip(150 / np.sqrt(max(len(points.y), 1)), 4, 10))


def scatter(points: Shown, size: float | None = None) -> Figure:
    """Training points are filled and test points hollow."""
    size = size or marker_size(points)
    traces = [
        _class_trace(points, label, test, size)
        for test in (False, True)[: 1 + bool(points.is_test.any())]
        for label in range(len(points.classes))
    ]
    if points.is_test.any():
        traces.append(legend_entry("test", symbol="square-open", color=theme.INK, size=8))
    x, y = (
        theme.axis(theme.literal(name, 48), range=extent, showgrid=False, mirror=True)
        for name, extent in zip(points.feature_names, points.ranges, strict=True)
    )
    figure = theme.figure(traces, x, y)
    figure["layout"]["legend"]["itemsizing"] = "constant"
    return figure


def legend_entry(name: str, **marker: object) -> Trace:
    return theme.dots([None], [None], name, **marker)


def _class_trace(points: Shown, label: int, test: bool, size: float) -> Trace:
    members = np.flatnonzero((points.y == label) & (points.is_test == test))
    name = points.classes[label]
    trace = theme.dots(
        points.X[members, 0],
        points.X[members, 1],
        theme.literal(name, 22),
        symbol=theme.symbol(label) + ("-open" if test else ""),
        color=theme.colour(label),
        size=size,
        line={"color": theme.PAPER, "width": 1.8 if test else 0.6},
    )
    title = f"<b>{theme.literal(name)}</b>{' (test)' if test else ''}"
    return trace | {
        "showlegend": not test,
        "hovertemplate": title + " at %{x:.5~g}, %{y:.5~g}<extra></extra>",
        "meta": {"label": label, "members": members},
    }


def highlight(X: Floats, name: str, size: float = 17) -> Trace:
    """Gold discs, to go under chosen points."""
    marker = {"size": size, "color": theme.GOLD, "line": {"color": theme.INK, "width": 1}}
    return theme.dots(X[:, 0], X[:, 1], name, **marker) | {"hoverinfo": "skip"}


def scatter_matrix(data: Dataset, columns: Sequence[int], chosen: tuple[int, int] | None) -> Figure:
    """Every pair of `columns` in unit cells on one pair of axes, which needs no WebGL."""
    rows = stratified_rows(data, 6000 // len(columns) ** 2)
    values = data.X[np.ix_(rows, columns)]
    inside = 0.84 * (
        (values - values.min(axis=0)) / np.where(np.ptp(values, axis=0), np.ptp(values, axis=0), 1) - 0.5
    )
    across, up = np.nonzero(~np.eye(len(columns), dtype=bool))
    traces = [
        theme.dots(
            (inside[data.y[rows] == label][:, across] + across).ravel(),
            (-inside[data.y[rows] == label][:, up] + up).ravel(),
            theme.literal(name, 22),
            color=theme.colour(label),
            symbol=theme.symbol(label),
            size=4,
        )
        | {"hoverinfo": "skip"}
        for label, name in enumerate(data.classes)
    ]
    cells = {"type": "heatmap", "z": np.zeros((len(columns),) * 2), "opacity": 0, "showscale": False}
    ticks = {
        "tickvals": list(range(len(columns))),
        "ticktext": [theme.literal(data.feature_names[column], 14) for column in columns],
        "showgrid": False,
        "fixedrange": True,
    }
    ends = [-0.5, len(columns) - 0.5]
    outlines = [theme.box(x, y, theme.GRID, 1) for x, y in zip(across, up, strict=True)]
    if chosen and set(chosen) <= set(columns):
        outlines.append(theme.box(columns.index(chosen[0]), columns.index(chosen[1]), theme.INK, 3))
    figure = theme.figure(
        [cells | {"hovertemplate": "Click for %{x} across, %{y} up<extra></extra>"}, *traces],
        theme.axis("Across", range=ends, **ticks),
        theme.axis("Up", range=ends[::-1], **ticks),
        shapes=outlines,
    )
    figure["layout"]["legend"]["itemsizing"] = "constant"
    return figure

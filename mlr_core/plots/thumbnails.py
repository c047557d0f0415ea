"""Small pictures, as SVG."""

from collections.abc import Callable, Sequence

import numpy as np

from mlr_core.arrays import Floats, Ints
from mlr_core.data.dataset import Dataset
from mlr_core.plots import theme

_WIDTH = 180
_HEIGHT = 110
_MARGIN = 8
# This is the width and the height of the area within the margins.
_INNER = np.array([_WIDTH, _HEIGHT]) - 2 * _MARGIN
_MOST_DOTS = 300
# The decision regions are shaded in squares of this side.
_CELL = 5


def _svg(shapes: list[str]) -> str:
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}">{"".join(shapes)}</svg>'


def _box(x: float, y: float, width: float, height: float, fill: str, opacity: float = 1) -> str:
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{fill}" '
        f'opacity="{opacity:.2f}" shape-rendering="crispEdges"/>'
    )


def _pixels(points: Floats, among: Floats) -> Floats:
    """The places of `points`, in a picture that just holds all the points `among`."""
    shares = (points - among.min(axis=0)) / np.maximum(np.ptp(among, axis=0), 1e-300)
    # In SVG, y runs downwards.
    shares[:, 1] = 1 - shares[:, 1]
    return np.asarray(_MARGIN + shares * _INNER)


def thumbnail(data: Dataset, predict: Callable[[Floats], Ints] | None = None) -> str:
    """The points, by their last two features. If the data have just two, `predict` shades the regions."""
    rows = np.unique(np.linspace(0, len(data) - 1, _MOST_DOTS).astype(np.intp))
    features = data.X.shape[1]
    columns = [-2, -1] if features > 1 else [0, 0]
    points = data.X[rows][:, columns]
    shapes = _regions(points, predict) if predict and features == 2 else []
    for (x, y), label in zip(_pixels(points, points), data.y[rows], strict=True):
        shapes.append(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="2.2" fill="{theme.colour(label)}"/>')
    return _svg(shapes)


def _regions(points: Floats, predict: Callable[[Floats], Ints]) -> list[str]:
    """Squares over the whole picture, each in the colour of the class that is predicted at its centre."""
    corners = np.mgrid[:_WIDTH:_CELL, :_HEIGHT:_CELL].reshape(2, -1).T
    shares = (corners + _CELL / 2 - _MARGIN) / _INNER
    shares[:, 1] = 1 - shares[:, 1]
    winners = predict(points.min(axis=0) + shares * np.ptp(points, axis=0))
    return [
        _box(x, y, _CELL, _CELL, theme.colour(k), 0.2) for (x, y), k in zip(corners, winners, strict=True)
    ]


def of_curves(heights: Sequence[Floats]) -> str:
    """The first 100 values of up to four curves."""
    curves = [np.column_stack([np.arange(len(height[:100])), height[:100]]) for height in heights]
    colours = (*theme.RUN_COLOURS[:3], theme.MUTED)
    shapes = []
    for curve, colour in zip(curves, colours, strict=False):
        path = " ".join(f"{x:.0f},{y:.0f}" for x, y in _pixels(curve, np.concatenate(curves)))
        shapes.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="3.5"/>')
    return _svg(shapes)


def of_bars(shares: Floats) -> str:
    width = _INNER[0] / len(shares)
    heights = _INNER[1] * shares / (shares.max() or 1)
    shapes = []
    for k, height in enumerate(heights):
        left = _MARGIN + (k + 0.1) * width
        top = _HEIGHT - _MARGIN - height
        shapes.append(_box(left, top, 0.8 * width, height, theme.colour(k)))
    return _svg(shapes)


def of_cells(matrix: Floats) -> str:
    """The top left corner of a square matrix, as a heatmap."""
    matrix = matrix[:30, :30]
    side = _INNER[1] / len(matrix)
    largest = np.abs(matrix).max() or 1
    left = (_WIDTH - _INNER[1]) / 2
    shapes = []
    for (row, column), value in np.ndenumerate(matrix):
        colour = theme.RED if value > 0 else theme.BLUE
        opacity = (abs(value) / largest) ** 0.5
        shapes.append(_box(left + column * side, _MARGIN + row * side, side, side, colour, opacity))
    return _svg(shapes)


def of_digits(data: Dataset) -> str:
    """The first six images, in two rows of three."""
    side = 5.5
    shapes = []
    for n in range(6):
        left = 16 + 52 * (n % 3)
        top = 8 + 50 * (n // 3)
        for (row, column), ink in np.ndenumerate(data.X[n].reshape(8, 8)):
            if ink:
                shapes.append(
                    _box(left + side * column, top + side * row, side, side, theme.colour(data.y[n]), ink)
                )
    return _svg(shapes)

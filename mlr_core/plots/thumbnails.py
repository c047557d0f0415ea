"""Small pictures, as SVG."""

from collections.abc import Callable, Sequence

import numpy as np

from mlr_core.arrays import Floats, Ints
from mlr_core.data.dataset import Dataset
from mlr_core.plots import theme

_WIDTH, _HEIGHT, _MARGIN = 180, 110, 8
_INNER = np.array([_WIDTH, _HEIGHT]) - 2 * _MARGIN
_MOST_DOTS, _CELL = 300, 5


def _svg(shapes: str) -> str:
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}">{shapes}</svg>'


def _box(x: float, y: float, width: float, height: float, fill: str, opacity: float = 1) -> str:
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{fill}" '
        f'opacity="{opacity:.2f}" shape-rendering="crispEdges"/>'
    )


def _pixels(points: Floats, among: Floats) -> Floats:
    shares = (points - among.min(axis=0)) / np.maximum(np.ptp(among, axis=0), 1e-300)
    return np.asarray(_MARGIN + np.abs([0, 1] - shares) * _INNER)


def thumbnail(data: Dataset, predict: Callable[[Floats], Ints] | None = None) -> str:
    """The last two features. If they are the only ones, `predict` shades the ground."""
    rows = np.unique(np.linspace(0, len(data) - 1, _MOST_DOTS).astype(np.intp))
    points, ground = data.X[rows][:, [-2 % data.X.shape[1], -1]], ""
    if predict and data.X.shape[1] == 2:
        corners = np.mgrid[:_WIDTH:_CELL, :_HEIGHT:_CELL].reshape(2, -1).T
        shares = (corners + _CELL / 2 - _MARGIN) / _INNER * [1, -1] + [0, 1]
        winners = predict(points.min(axis=0) + shares * np.ptp(points, axis=0))
        ground = "".join(
            _box(x, y, _CELL, _CELL, theme.colour(k), 0.2) for (x, y), k in zip(corners, winners, strict=True)
        )
    dots = "".join(
        f'<circle cx="{x:.0f}" cy="{y:.0f}" r="2.2" fill="{theme.colour(label)}"/>'
        for (x, y), label in zip(_pixels(points, points), data.y[rows], strict=True)
    )
    return _svg(ground + dots)


def of_curves(heights: Sequence[Floats]) -> str:
    curves = [np.column_stack([np.arange(len(height[:100])), height[:100]]) for height in heights]
    paths = (" ".join(f"{x:.0f},{y:.0f}" for x, y in _pixels(c, np.concatenate(curves))) for c in curves)
    return _svg(
        "".join(
            f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="3.5"/>'
            for path, colour in zip(paths, (*theme.RUN_COLOURS[:3], theme.MUTED), strict=False)
        )
    )


def of_bars(shares: Floats) -> str:
    width, heights = _INNER[0] / len(shares), _INNER[1] * shares / (shares.max() or 1)
    return _svg(
        "".join(
            _box(
                _MARGIN + (k + 0.1) * width, _HEIGHT - _MARGIN - height, 0.8 * width, height, theme.colour(k)
            )
            for k, height in enumerate(heights)
        )
    )


def of_cells(matrix: Floats) -> str:
    matrix = matrix[:30, :30]
    side, largest = _INNER[1] / len(matrix), np.abs(matrix).max() or 1
    left = (_WIDTH - _INNER[1]) / 2
    return _svg(
        "".join(
            _box(
                left + x * side,
                _MARGIN + y * side,
                side,
                side,
                theme.RED if value > 0 else theme.BLUE,
                (abs(value) / largest) ** 0.5,
            )
            for (y, x), value in np.ndenumerate(matrix)
        )
    )


def of_digits(data: Dataset) -> str:
    """The first image of each of six digits."""
    return _svg(
        "".join(
            _box(
                16 + 52 * (n % 3) + 5.5 * x,
                8 + 50 * (n // 3) + 5.5 * y,
                5.5,
                5.5,
                theme.colour(data.y[n]),
                ink,
            )
            for n in range(6)
            for (y, x), ink in np.ndenumerate(data.X[n].reshape(8, 8))
            if ink
        )
    )

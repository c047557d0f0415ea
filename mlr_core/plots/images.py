"""Rows of numbers as small pictures, side by side in one heatmap."""

import math
from collections.abc import Sequence

import numpy as np

from mlr_core.arrays import Floats, Ints
from mlr_core.plots import theme
from mlr_core.plots.names import literal
from mlr_core.plots.theme import Figure

# An image of the digits data is this many pixels wide and high.
SIDE = 8
Shape = tuple[int, int]


def tiles(count: int, across: int, gap_above: int = 1, shape: Shape = (SIDE, SIDE)) -> Ints:
    """For each cell of the mosaic, its place in the `count` pictures' values, or −1 in a gap."""
    height, width = shape
    down = math.ceil(count / across)
    # Each tile is a picture with a gap above it, and a gap of one cell on its right.
    places = np.full((down * across, gap_above + height, width + 1), -1)
    places[:count, gap_above:, :width] = np.arange(count * height * width).reshape(count, height, width)
    rows = places.reshape(down, across, gap_above + height, width + 1).swapaxes(1, 2)
    # The last tile of a row needs no gap on its right.
    return rows.reshape(down * (gap_above + height), -1)[:, :-1]


def mosaic(
    places: Ints,
    values: Floats,
    scale: list[list[object]],
    labels: Sequence[str] = (),
    shape: Shape = (SIDE, SIDE),
) -> Figure:
    """`places` comes from `tiles`, and says which of the `values` each cell shows."""
    height, width = places.shape
    down, across = shape
    # The appended 0 is shown by any place that is one past the last value.
    z = np.where(places < 0, None, np.append(values, 0)[places]).tolist()  # type: ignore[call-overload]
    trace = {"type": "heatmap", "z": z, "colorscale": scale, "showscale": False, "hoverongaps": False}
    trace |= {"zmin": 0, "zmax": 1, "hovertemplate": "%{z:.3g}<extra></extra>"}
    hidden = {"visible": False, "fixedrange": True, "constrain": "domain"}
    is_first_pixel = (places >= 0) & (places % (down * across) == 0)
    corners = np.argwhere(is_first_pixel).tolist()
    names = [
        {
            "text": f"<b>{literal(label)}</b>",
            "x": x + (across - 1) / 2,
            "y": y - 0.5,
            "yanchor": "bottom",
            "showarrow": False,
        }
        for label, (y, x) in zip(labels, corners, strict=False)
    ]
    frames = [
        theme.box(0, 0, theme.GRID, 1)
        | {"x0": x - 0.5, "x1": x + across - 0.5, "y0": y - 0.5, "y1": y + down - 0.5}
        for y, x in corners
    ]
    return theme.figure(
        [trace],
        theme.axis("", range=[-0.6, width - 0.4], **hidden),
        theme.axis("", range=[height - 0.4, -0.6], scaleanchor="x", **hidden),
        annotations=names,
        shapes=frames,
    )


def gallery(X: Floats, across: int = 10) -> Figure:
    """A picture of each row of X. With no rows, there is one blank picture."""
    places = tiles(max(len(X), 1), across).clip(max=X.size)
    return mosaic(places, X, [[0, theme.PAPER], [1, theme.INK]])


def templates(slopes: Floats, classes: Sequence[str], shape: Shape) -> Figure:
    """A picture of each column of weights, all on one scale."""
    across = min(len(classes), 5)
    gap = math.ceil(shape[0] / 5)
    figure = mosaic(tiles(len(classes), across, gap, shape), slopes.T, theme.DIVERGING, classes, shape)
    peak = float(np.abs(slopes).max()) or 1.0
    figure["data"][0] |= {
        "zmin": -peak,
        "zmax": peak,
        "showscale": True,
        "colorbar": {"title": {"text": "Weight"}},
    }
    return figure

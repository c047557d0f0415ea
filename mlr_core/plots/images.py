"""Rows of 64 numbers as 8×8 pictures, side by side in one heatmap."""

from collections.abc import Sequence

import numpy as np

from mlr_core.arrays import Floats, Ints
from mlr_core.plots import theme
from mlr_core.plots.names import literal
from mlr_core.plots.theme import Figure

SIDE = 8


def tiles(count: int, across: int, gap_above: int = 1) -> Ints:
    """For each cell of the mosaic, its place in the `count` × 64 values, or −1 in a gap."""
    down = -(-count // across)
    places = np.full((down * across, gap_above + SIDE, SIDE + 1), -1)
    places[:count, gap_above:, :SIDE] = np.arange(count * SIDE**2).reshape(count, SIDE, SIDE)
    rows = places.reshape(down, across, gap_above + SIDE, SIDE + 1).swapaxes(1, 2)
    return rows.reshape(down * (gap_above + SIDE), -1)[:, :-1]


def mosaic(places: Ints, values: Floats, scale: list[list[object]], labels: Sequence[str] = ()) -> Figure:
    height, width = places.shape
    z = np.where(places < 0, None, np.append(values, 0)[places].round(4)).tolist()  # type: ignore[call-overload]
    trace = {"type": "heatmap", "z": z, "colorscale": scale, "showscale": False, "hoverongaps": False}
    trace |= {"zmin": 0, "zmax": 1, "hovertemplate": "%{z:.3f}<extra></extra>"}
    hidden = {"visible": False, "fixedrange": True, "constrain": "domain"}
    corners = np.argwhere((places >= 0) & (places % SIDE**2 == 0)).tolist()
    names = [
        {
            "text": f"<b>{literal(label)}</b>",
            "x": x + 3.5,
            "y": y - 0.5,
            "yanchor": "bottom",
            "showarrow": False,
        }
        for label, (y, x) in zip(labels, corners, strict=False)
    ]
    frames = [
        theme.box(0, 0, theme.GRID, 1) | {"x0": x - 0.5, "x1": x + 7.5, "y0": y - 0.5, "y1": y + 7.5}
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
    return mosaic(tiles(max(len(X), 1), across).clip(max=X.size), X, [[0, theme.PAPER], [1, theme.INK]])

"""One look for every figure.

Figures are built as plain dictionaries in plotly's schema, because validating `graph_objects`
takes longer than training does.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Figure = dict[str, Any]
Trace = dict[str, Any]

# The player swaps these two for the page's text and background colours.
INK = "#20242c"
PAPER = "#fffffe"
GRID = "rgba(128,128,128,0.22)"
MUTED = "#858b96"
# For marks that may be on most of the points at once, and must not hide them.
FAINT = "rgba(120,126,136,0.6)"
BLUE, RED, GOLD = "#3f83c9", "#e0663c", "#f2c200"
SEQUENTIAL = [[0, PAPER], [1, "#11539b"]]
DIVERGING = [[0, BLUE], [0.5, PAPER], [1, RED]]

# Okabe and Ito's colour-blind-safe set, then Paul Tol's. Past a dozen, the shapes tell classes apart.
_COLOURS = (  # noqa: SIM905
    "#0f7fc4 #e69f00 #009e73 #cc79a7 #d55e00 #56b4e9 #b5a800 #7a5fd0 #a6405f #44bb99 "
    "#8c8c8c #aa4499 #3d8a2e #ee8866 #5566cc #a3733b #99aa33 #ee3377 #2f8f9d #b79cd9"
).split()
_SYMBOLS = (  # noqa: SIM905
    "circle square triangle-up diamond triangle-down cross x star pentagon hourglass "
    "bowtie triangle-left triangle-right hexagram diamond-tall diamond-wide star-square "
    "star-triangle-up hexagon star-triangle-down"
).split()
# Runs are not classes, so they get colours of their own.
RUN_COLOURS = ("#7a5fd0", "#2f9e9d", "#ee3377", INK)


def colour(label: int) -> str:
    return _COLOURS[label % len(_COLOURS)]


def tint(label: int, opacity: float) -> str:
    return "rgba({},{},{},{})".format(*bytes.fromhex(colour(label)[1:]), opacity)


def symbol(label: int) -> str:
    return _SYMBOLS[label % len(_SYMBOLS)]


def run_style(index: int) -> dict[str, Any]:
    """Each run is thinner and more broken than the one before, so that it shows on top of that one."""
    dashes = ([], [12, 6], [4, 6], [])[index]
    return {
        "colour": RUN_COLOURS[index],
        "tag": str(index + 1),
        "dashes": dashes,
        "width": (5, 3.5, 2.5, 1.5)[index],
    }


def axis(title: str, **settings: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 6, "font": {"size": 14}},
        "automargin": True,
        "zeroline": False,
        "gridcolor": GRID,
        "linecolor": GRID,
        "showline": True,
        "exponentformat": "e",
        "minexponent": 5,
        **settings,
    }


def padded_range(values: ArrayLike, share: float = 0.06) -> list[float]:
    low, high = float(np.min(values)), float(np.max(values))
    margin = share * (high - low) if high - low > 1e-12 * abs(high) else 0.1 * abs(high) or 1.0
    return [low - margin, high + margin]


def log_axis(title: str, values: ArrayLike, **settings: Any) -> dict[str, Any]:
    positive = np.asarray(values)[np.asarray(values) > 0]
    extent = padded_range(np.log10(positive) if positive.size else 0)
    # With a format of its own, plotly does not shrink the labels between the powers of ten.
    # Left to itself it labels all nine digits of a short axis, and 7, 8 and 9 collide. D2 is 1, 2 and 5.
    decades = extent[1] - extent[0]
    ticks = {"dtick": "D2" if decades <= 2.2 else 1} if 1 <= decades < 5 else {"nticks": 6}
    return axis(title, type="log", range=extent, tickformat="~g", **ticks | settings)


def line(x: ArrayLike, y: ArrayLike, name: str, color: str, **style: Any) -> Trace:
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "name": name,
        "line": {"color": color, "width": 2.5, **style},
        "hovertemplate": "%{x:.4~g}, %{y:.6~g}<extra>%{fullData.name}</extra>",
    }


def dots(x: ArrayLike, y: ArrayLike, name: str, **marker: Any) -> Trace:
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "name": name, "marker": marker}


def ring(size: float, color: str = INK, width: float = 1.3) -> dict[str, Any]:
    return {"symbol": "circle-open", "size": size, "color": color, "line": {"width": width}}


def vertical_mark(x: float, color: str = MUTED, dash: str = "dot") -> dict[str, Any]:
    style = {"color": color, "width": 1.5, "dash": dash}
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": style}


def figure(traces: list[Trace], x: dict[str, Any], y: dict[str, Any], **layout: Any) -> Figure:
    legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemclick": False}
    return {
        "data": traces,
        "layout": {
            "xaxis": x,
            "yaxis": y,
            "font": {"size": 13, "color": INK},
            "margin": {"l": 10, "r": 12, "t": 8, "b": 10},
            "paper_bgcolor": PAPER,
            "plot_bgcolor": PAPER,
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": PAPER, "font": {"color": INK}, "namelength": -1},
            "legend": legend | {"itemdoubleclick": False, "bgcolor": "rgba(0,0,0,0)"},
            **layout,
        },
    }


def box(x: int, y: int, color: str, width: float) -> dict[str, Any]:
    """An outline around the unit cell centred on (x, y)."""
    corners = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
    return {"type": "rect", "line": {"color": color, "width": width}, **corners}


def inner_box(x: int, y: int, dash: str) -> dict[str, Any]:
    """An outline just inside one cell, so that neighbours do not draw over each other."""
    corners = {"x0": x - 0.45, "x1": x + 0.45, "y0": y - 0.44, "y1": y + 0.44}
    return {"type": "rect", "line": {"color": RED, "width": 2.5, "dash": dash}, **corners}


def decimals(value: float) -> str:
    """Four decimals, as homework has them, unless that would hide the value or run on."""
    # Or round-off would decide a tie, and two equal scores could differ in their last decimal.
    value = float(f"{value:.13g}")
    if value == 0 or 0.001 <= abs(value) < 1e7 or not np.isfinite(value):
        return f"{value:z.4f}".replace("-", "−")
    digits, power = f"{value:.{2 if abs(value) < 1 else 4}e}".split("e")
    return f"{digits}e{int(power)}".replace("-", "−")


def loss_text(loss: float) -> str:
    """Four decimals, or for a small loss, four digits."""
    return f"{loss:.4f}" if 0.01 <= loss < 1e9 else f"{loss:#.4g}"

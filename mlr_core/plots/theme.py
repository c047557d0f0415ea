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
# This colour is for marks that may be on most of the points at once, and must not hide them.
FAINT = "rgba(120,126,136,0.6)"
BLUE = "#3f83c9"
RED = "#e0663c"
GOLD = "#f2c200"
SEQUENTIAL = [[0, PAPER], [1, "#11539b"]]
DIVERGING = [[0, BLUE], [0.5, PAPER], [1, RED]]

# These are Okabe and Ito's colour-blind-safe colours, then Paul Tol's. Past a dozen classes, it is the
# markers' shapes that tell them apart.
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
    red, green, blue = bytes.fromhex(colour(label).removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity})"


def symbol(label: int) -> str:
    return _SYMBOLS[label % len(_SYMBOLS)]


def run_style(index: int) -> dict[str, Any]:
    """Each run is thinner and more broken than the one before, so that it shows on top of that one."""
    dashes: tuple[list[int], ...] = ([], [12, 6], [4, 6], [])
    widths = (5, 3.5, 2.5, 1.5)
    return {
        "colour": RUN_COLOURS[index],
        "tag": str(index + 1),
        "dashes": dashes[index],
        "width": widths[index],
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
    low = float(np.min(values))
    high = float(np.max(values))
    # Values that are equal but for round-off have no range to take a share of, so their size is used.
    are_equal = not high - low > 1e-12 * abs(high)
    margin = (0.1 * abs(high) or 1.0) if are_equal else share * (high - low)
    return [low - margin, high + margin]


def log_axis(title: str, values: ArrayLike, **settings: Any) -> dict[str, Any]:
    positive = np.asarray(values)[np.asarray(values) > 0]
    extent = padded_range(np.log10(positive) if positive.size else 0)
    decades = extent[1] - extent[0]
    ticks: dict[str, Any] = {"nticks": 6}
    if 1 <= decades <= 2.2:
        # plotly would label all nine digits of a short axis, where 7, 8 and 9 collide. "D2" is 1, 2 and 5.
        ticks = {"dtick": "D2"}
    elif 2.2 < decades < 5:
        ticks = {"dtick": 1}
    # Given a `tickformat`, plotly does not shrink the labels between the powers of ten.
    return axis(title, type="log", range=extent, tickformat="~g", **(ticks | settings))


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


def three_digits(value: float) -> str:
    """Such as 18.6 and 55,400. Only a million or more has an exponent."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,g}"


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


def put_beneath(figure: Figure, traces: list[Trace]) -> None:
    """Adds traces under those that the figure has. plotly draws the first trace lowest."""
    figure["data"] = [*traces, *figure["data"]]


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
    # Rounding to 13 digits first keeps round-off from deciding a tie, so that equal scores print alike.
    value = float(f"{value:.13g}")
    if value == 0 or 0.001 <= abs(value) < 1e7 or not np.isfinite(value):
        return f"{value:z.4f}".replace("-", "−")
    places = 2 if abs(value) < 1 else 4
    digits, power = f"{value:.{places}e}".split("e")
    return f"{digits}e{int(power)}".replace("-", "−")


def loss_text(loss: float) -> str:
    """Four decimals, or for a small loss, four digits."""
    return f"{loss:.4f}" if 0.01 <= loss < 1e9 else f"{loss:#.4g}"

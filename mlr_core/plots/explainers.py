"""Small charts for the pages that explain: bars, comparisons and ranking curves."""

from collections.abc import Mapping, Sequence

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.plots import theme
from mlr_core.plots.names import labels
from mlr_core.plots.theme import Figure

_LINE_STYLES = ((theme.BLUE, "solid"), (theme.RED, "dash"), ("#009e73", "dot"), (theme.MUTED, "dashdot"))
_MOST_VERTICES = 3000


# With more bars than this, their numbers would run into each other.
_MOST_LABELLED_BARS = 3


def class_bars(
    values: Floats, title: str, extent: list[float] | None = None, names: Sequence[str] = ()
) -> Figure:
    bars: dict[str, object] = {
        "type": "bar",
        "x": np.arange(1, len(values) + 1),
        "y": values,
        "marker": {"color": [theme.colour(label) for label in range(len(values))]},
        "hovertemplate": "Class %{x}: %{y:.6~g}<extra></extra>",
    }
    scale = {"range": extent} if extent else {}
    value_axis = theme.axis(title, zeroline=True, zerolinecolor=theme.MUTED, **scale)
    if not names:
        if len(values) <= _MOST_LABELLED_BARS:
            bars |= {
                "text": [theme.decimals(value) for value in values],
                "constraintext": "none",
                "textangle": 0,
                "textfont": {"color": theme.INK},
                "textposition": "outside",
                "cliponaxis": False,
            }
        return theme.figure([bars], theme.axis("Class k", dtick=1, showgrid=False), value_axis)
    # Named bars are drawn horizontally, so that each has room for its name, however many there are.
    bars |= {"x": values, "y": bars["x"], "orientation": "h", "hovertemplate": "%{x:.6~g}<extra></extra>"}
    ticks = {
        "tickvals": list(range(1, len(names) + 1)),
        "ticktext": labels(names, 20),
    }
    return theme.figure(
        [bars], value_axis, theme.axis("Class", range=[len(names) + 0.5, 0.5], showgrid=False, **ticks)
    )


def eigenvalues(non_zero: Floats, size: int) -> Figure:
    """The eigenvalues on a log axis, with the zeros as crosses along its floor."""
    floor = non_zero.min() / 10 if len(non_zero) else 1.0
    values = theme.dots(np.arange(1, len(non_zero) + 1), non_zero, "non-zero", color=theme.BLUE, size=9)
    zeros = theme.dots(
        np.arange(len(non_zero), size) + 1,
        np.full(size - len(non_zero), floor),
        "zero",
        color=theme.RED,
        symbol="x",
        size=9,
    )
    traces = [
        values | {"hovertemplate": "%{y:.7~g}<extra></extra>"},
        zeros | {"hovertemplate": "0<extra></extra>"},
    ]
    position = theme.axis("Position, largest first", range=[0.5, size + 0.5], dtick=max(1, size // 10))
    return theme.figure(
        traces,
        position,
        theme.log_axis("Eigenvalue", np.append(non_zero, [floor / 2, floor * 20]), nticks=4),
        showlegend=True,
    )


def comparison(
    x: Floats, series: Mapping[str, Floats], titles: tuple[str, str], at: float | None = None
) -> Figure:
    """Lines that differ in dash as well as colour, with a mark at `at`."""
    traces = [
        theme.line(x, y, name, color, dash=dash)
        for (name, y), (color, dash) in zip(series.items(), _LINE_STYLES, strict=False)
    ]
    across = theme.axis(titles[0], range=theme.padded_range(x, 0.015))
    value_axis = theme.axis(titles[1], range=theme.padded_range(list(series.values())))
    marks = [] if at is None else [theme.vertical_mark(at, theme.INK)]
    return theme.figure(traces, across, value_axis, shapes=marks, showlegend=True)


def ranking_curves(
    curves: Mapping[int, tuple[str, Floats, Floats]],
    titles: tuple[str, str],
    focus: int,
    *,
    at: int | None = None,
    staircase: bool = False,
) -> Figure:
    """A named curve for each class. The focused one is bold, and has a dot on its vertex `at`."""
    traces = [] if staircase else [theme.line([0, 1], [0, 1], "chance", theme.MUTED, dash="dot", width=1)]
    names = dict(zip(curves, labels([name for name, _, _ in curves.values()], 22), strict=True))
    # The focused curve comes last, so that it is drawn on top.
    for label, (_, x, y) in sorted(curves.items(), key=lambda item: item[0] == focus):
        kept = np.linspace(0, len(x) - 1, min(len(x), _MOST_VERTICES)).round().astype(np.intp)
        style = {"width": 3.5 if label == focus else 1.2, "shape": "vh" if staircase else "linear"}
        curve = theme.line(x[kept], y[kept], names[label], theme.colour(label), **style)
        marker = {"symbol": theme.symbol(label), "size": 9, "maxdisplayed": 5}
        shaped = {"mode": "lines+markers", "marker": marker, "legendrank": label}
        # With many classes the legend would leave the curves no room, so it names only the focused one.
        shaped["showlegend"] = label == focus or len(curves) <= 6
        traces.append(curve | shaped if len(curves) > 1 else curve)
        if label == focus and at is not None:
            dot = theme.dots(
                [x[at]], [y[at]], "cutoff", size=13, color=theme.GOLD, line={"color": theme.INK, "width": 1.5}
            )
            traces.append(dot | {"showlegend": False})
    x_axis = theme.axis(titles[0], range=[-0.03, 1.04])
    y_axis = theme.axis(titles[1], range=[-0.03, 1.04])
    return theme.figure(traces, x_axis, y_axis, showlegend=len(curves) > 1)

"""Estimates with their intervals, one below another."""

from collections.abc import Sequence

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.plots import theme
from mlr_core.plots.names import labels
from mlr_core.plots.theme import Figure

# Separable classes give huge log odds. Any that are beyond this are drawn as if they were at it.
_LARGEST_LOG_ODDS = 30


def forest(
    names: Sequence[str], classes: Sequence[int], estimates: Floats, limits: Floats | None, as_odds: bool
) -> Figure:
    """`limits` is 2×N. With `as_odds` all of them are log odds, and are drawn as ratios on a log axis."""
    values = np.vstack([estimates, estimates, estimates] if limits is None else [estimates, *limits])
    if as_odds:
        values = np.exp(values.clip(-_LARGEST_LOG_ODDS, _LARGEST_LOG_ODDS))
    traces = []
    for label in dict.fromkeys(classes):
        rows = np.flatnonzero(np.equal(classes, label))
        middle, low, high = values[:, rows]
        colour = theme.colour(label)
        dots = theme.dots(middle, rows, "", color=colour, symbol=theme.symbol(label), size=11)
        bars = {
            "array": high - middle,
            "arrayminus": middle - low,
            "color": colour,
            "visible": limits is not None,
        }
        traces.append(dots | {"error_x": bars, "hovertemplate": "%{x:.5~g}<extra></extra>"})
    no_effect = 1.0 if as_odds else 0.0
    extent = np.append(values, no_effect)
    across = (
        theme.log_axis("Odds ratio", extent)
        if as_odds
        else theme.axis("Coefficient", range=theme.padded_range(extent))
    )
    ticks = {"tickvals": list(range(len(names))), "ticktext": labels(names, 30)}
    down = theme.axis("Class and term", range=[len(names) - 0.5, -0.5], **ticks)
    return theme.figure(traces, across, down, shapes=[theme.vertical_mark(no_effect)], showlegend=False)

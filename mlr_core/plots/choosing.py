"""Figures for choosing a penalty and a temperature."""

from collections.abc import Sequence

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.metrics import Reliability
from mlr_core.plots import theme
from mlr_core.plots.names import literal
from mlr_core.plots.theme import Figure

_MOST_PATHS = 40


def _penalty_axis(penalties: Floats) -> dict[str, object]:
    return theme.log_axis("L2 penalty", penalties, dtick=2)


def validation(penalties: Floats, training: Floats, held_out: Floats, best: int) -> Figure:
    traces = [
        theme.line(penalties, training, "training", theme.BLUE),
        theme.line(penalties, held_out, "cross-validated", theme.RED, dash="dash"),
    ]
    # The over-fitted end can be a hundred times as high as the rest, so the axis cuts it off.
    top = min(float(max(held_out.max(), training.max())), 2 * float(held_out[-1]))
    y_axis = theme.axis("Mean loss", range=[0, 1.06 * top or 1])
    marks = [theme.vertical_mark(float(penalties[best]))]
    return theme.figure(traces, _penalty_axis(penalties), y_axis, shapes=marks, showlegend=True)


def paths(
    penalties: Floats, weights: Floats, classes: Sequence[str], terms: Sequence[str]
) -> tuple[Figure, str]:
    """The weights against the penalty, and a note on what is drawn. The unpenalised biases are left out."""
    sizes = np.abs(weights[:, 1:]).max(axis=0)
    largest = np.argsort(-sizes, axis=None, kind="stable")[:_MOST_PATHS]
    traces = []
    for m, k in zip(*np.unravel_index(largest, sizes.shape), strict=True):
        name = f"{terms[m + 1]} → {literal(classes[k])}"
        traces.append(theme.line(penalties, weights[:, m + 1, k], name, theme.colour(k), width=1.5))
    y_axis = theme.axis("Weight", range=theme.padded_range([trace["y"] for trace in traces]))
    note = "in their classes' colours"
    if sizes.size > _MOST_PATHS:
        note += f" · the largest {_MOST_PATHS}"
    return theme.figure(traces, _penalty_axis(penalties), y_axis, showlegend=False), note


def diagram(bins: Reliability) -> Figure:
    """A reliability diagram: how often each bin's probabilities came true."""
    curve = theme.line(bins.promised, bins.observed, "the model", theme.BLUE) | {
        "mode": "lines+markers+text",
        "marker": {"size": 7 + 16 * np.sqrt(bins.sizes / bins.sizes.max())},
        "text": [f"{size:,}" for size in bins.sizes],
        "textposition": ["bottom center" if share > 0.5 else "top center" for share in bins.observed],
        "hovertemplate": "%{text} points: said %{x:.3f}, true %{y:.3f}<extra></extra>",
    }
    ideal = theme.line([0, 1], [0, 1], "trustworthy", theme.MUTED, dash="dot", width=1.5)
    x_axis = theme.axis("Probability given", range=[-0.05, 1.06])
    y_axis = theme.axis("Share that came true", range=[-0.05, 1.06])
    return theme.figure([ideal, curve], x_axis, y_axis, showlegend=True)


def tempering(temperatures: Floats, losses: Floats, temperature: float, loss: float) -> Figure:
    """The log loss against the temperature, with a dot at the temperature in use."""
    here = theme.dots(
        [temperature], [loss], "now", size=13, color=theme.GOLD, line={"color": theme.INK, "width": 1.5}
    )
    traces = [theme.line(temperatures, losses, "log loss", theme.BLUE), here]
    top = max(loss, min(losses.max(), 2 * losses[-1]))
    y_axis = theme.axis("Log loss", range=[0, 1.1 * top or 1])
    return theme.figure(
        traces, theme.log_axis("Temperature", temperatures, dtick=1), y_axis, showlegend=False
    )

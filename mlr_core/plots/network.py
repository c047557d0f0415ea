"""The model as a one-layer network, with one point's numbers on it."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.plots import theme
from mlr_core.plots.names import labels
from mlr_core.plots.theme import Figure, Trace

# These are the positions of the three columns of nodes, from left to right.
_INPUTS_X = 0.0
_ACTIVATIONS_X = 0.95
_OUTPUTS_X = 2.0
# More nodes than this in a column leave no room for their numbers, which hover still gives.
_MOST_LABELLED_NODES = 12
_OUTPUT_FORMULAS = {"softmax": "y = softmax(a)", "sigmoid": "y = σ(a)", "identity": "y = a"}


def network(
    phi: Floats,
    weights: Floats,
    activations: Floats,
    outputs: Floats,
    terms: Sequence[str],
    classes: Sequence[str],
    link: str,
) -> Figure:
    left = _node_heights(len(terms))
    right = _node_heights(len(classes))
    # With few classes there is room for each name under its number, where it cannot push the number aside.
    is_stacked = len(classes) <= 5
    names = labels(classes, 12 if is_stacked else 9)
    separator = "<br>" if is_stacked else " "
    input_texts = [
        term if term == "1" else f"{term} = {theme.decimals(value)}"
        for term, value in zip(terms, phi, strict=True)
    ]
    activation_texts = [theme.decimals(a) for a in activations]
    output_texts = [f"{theme.decimals(y)}{separator}{name}" for name, y in zip(names, outputs, strict=True)]
    class_markers = {
        "color": [theme.colour(k) for k in range(len(names))],
        "symbol": [theme.symbol(k) for k in range(len(names))],
    }
    traces = [
        *_weight_edges(weights, left, right),
        _output_edges(right, link),
        _weight_labels(weights, left, right, terms, names),
        _nodes(_INPUTS_X, left, input_texts, "middle left", color=theme.MUTED),
        _nodes(_ACTIVATIONS_X, right, activation_texts, "middle right", **class_markers),
        _nodes(_OUTPUTS_X, right, output_texts, "middle right", **class_markers),
    ]
    headings = [
        _heading(-0.2, "inputs φ"),
        _heading(0.5, "W"),
        _heading(_ACTIVATIONS_X + 0.2, "a = Wᵀφ"),
        _heading(_OUTPUTS_X + 0.45, _OUTPUT_FORMULAS[link]),
    ]
    # The picture widens for the letters that stick out beyond the outputs' numbers.
    longest = max(map(len, names))
    extra_letters = max(longest - 5, 0) if is_stacked else longest
    hidden = {"visible": False, "fixedrange": True}
    x_axis = theme.axis("", range=[-1.1, 3.05 + 0.07 * extra_letters], **hidden)
    y_axis = theme.axis("", range=[-0.02, 1.15], **hidden)
    return theme.figure(traces, x_axis, y_axis, showlegend=False, annotations=headings)


def _node_heights(count: int) -> Floats:
    """Evenly spaced heights between 1 and 0, from the top down."""
    return 1 - (np.arange(count) + 0.5) / count


def _heading(x: float, text: str) -> dict[str, object]:
    return {"text": text, "x": x, "y": 1.09, "showarrow": False}


def _segments(
    start_x: float, end_x: float, heights: list[tuple[float, float]], style: dict[str, object]
) -> Trace:
    """One line for each pair of heights. plotly breaks a trace's line at each None."""
    y: list[float | None] = []
    for start_y, end_y in heights:
        y += [start_y, end_y, None]
    x = [start_x, end_x, None] * len(heights)
    return {"type": "scatter", "mode": "lines", "line": style, "hoverinfo": "skip", "x": x, "y": y}


def _weight_edges(weights: Floats, left: Floats, right: Floats) -> list[Trace]:
    """One trace for each sign and thickness. Negative weights are dotted."""
    thicknesses = np.ceil(4 * np.abs(weights) / (np.abs(weights).max() or 1))
    groups = defaultdict(list)
    for m, k in np.ndindex(weights.shape):
        group = float(thicknesses[m, k]), bool(weights[m, k] < 0)
        groups[group].append((float(left[m]), float(right[k])))
    traces = []
    for (thickness, is_negative), heights in sorted(groups.items()):
        colour = theme.BLUE if is_negative else theme.RED
        style = {
            "color": colour if thickness else theme.GRID,
            "width": max(thickness, 1),
            "dash": "dot" if is_negative else "solid",
        }
        traces.append(_segments(_INPUTS_X, _ACTIVATIONS_X, heights, style) | {"opacity": 0.7})
    return traces


def _output_edges(right: Floats, link: str) -> Trace:
    """Under softmax, every output depends on every activation, through the shared denominator."""
    heights = [(start, end) for start in right for end in right if start == end or link == "softmax"]
    return _segments(_ACTIVATIONS_X, _OUTPUTS_X, heights, {"color": theme.GRID, "width": 1})


def _weight_labels(
    weights: Floats, left: Floats, right: Floats, terms: Sequence[str], names: Sequence[str]
) -> Trace:
    """An invisible spot three quarters of the way along each edge, whose hover text gives the weight."""
    heights = (0.25 * left[:, None] + 0.75 * right).ravel()
    texts = [
        f"{term} → {name}: {theme.decimals(weights[m, k])}"
        for m, term in enumerate(terms)
        for k, name in enumerate(names)
    ]
    spots = theme.dots(np.full(weights.size, 0.75 * _ACTIVATIONS_X), heights, "", opacity=0)
    return spots | {"hovertext": texts, "hoverinfo": "text"}


def _nodes(x: float, heights: Floats, texts: list[str], position: str, **marker: object) -> Trace:
    nodes = theme.dots(np.full(len(heights), x), heights, "", size=min(18, 170 / len(heights)), **marker)
    mode = "markers+text" if len(heights) <= _MOST_LABELLED_NODES else "markers"
    # A halo keeps the edges from striking through the digits.
    labels = {"text": texts, "textposition": position, "textfont": {"shadow": "auto"}}
    return nodes | labels | {"mode": mode, "hoverinfo": "text"}

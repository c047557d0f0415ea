"""The model as a one-layer network, with one point's numbers on it."""

from collections.abc import Sequence

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.plots import theme
from mlr_core.plots.names import labels
from mlr_core.plots.theme import Figure, Trace

_INPUTS, _ACTIVATIONS, _OUTPUTS = 0.0, 0.95, 2.0
# More nodes than this in a column leave no room for their numbers, which hover still gives.
_LABELLED = 12


def network(
    phi: Floats,
    weights: Floats,
    activations: Floats,
    outputs: Floats,
    terms: Sequence[str],
    classes: Sequence[str],
    link: str,
) -> Figure:
    left, right = (1 - (np.arange(count) + 0.5) / count for count in weights.shape)
    names = labels(classes, 12 if len(classes) <= 5 else 9)
    styles = {
        "color": [theme.colour(k) for k in range(len(names))],
        "symbol": [theme.symbol(k) for k in range(len(names))],
    }
    thread = {
        "type": "scatter",
        "mode": "lines",
        "line": {"color": theme.GRID, "width": 1},
        "hoverinfo": "skip",
    }
    # Every probability depends on every activation, through the shared denominator.
    pairs = [(a, y) for a in right for y in right if a == y or link == "softmax"]
    traces = [
        *_edges(weights, left, right),
        thread
        | {
            "x": [_ACTIVATIONS, _OUTPUTS, None] * len(pairs),
            "y": [y for pair in pairs for y in (*pair, None)],
        },
        _weight_labels(weights, left, right, terms, names),
        _nodes(
            _INPUTS,
            left,
            [f"{t} = {theme.decimals(v)}" if t != "1" else t for t, v in zip(terms, phi, strict=True)],
            "middle left",
            color=theme.MUTED,
        ),
        _nodes(
            _ACTIVATIONS,
            right,
            [theme.decimals(a) for a in activations],
            "middle right",
            **styles,
        ),
        _nodes(
            _OUTPUTS,
            right,
            # Stacked, a long name cannot push its number out of the picture.
            [
                f"{theme.decimals(y)}{'<br>' if len(names) <= 5 else ' '}{n}"
                for n, y in zip(names, outputs, strict=True)
            ],
            "middle right",
            **styles,
        ),
    ]
    last = {"softmax": "y = softmax(a)", "sigmoid": "y = σ(a)", "identity": "y = a"}[link]
    headings = [
        {"text": text, "x": x, "y": 1.09, "showarrow": False}
        for x, text in (
            (-0.2, "inputs φ"),
            (0.5, "W"),
            (_ACTIVATIONS + 0.2, "a = Wᵀφ"),
            (_OUTPUTS + 0.45, last),
        )
    ]
    hidden = {"visible": False, "fixedrange": True}
    x, y = (
        theme.axis(
            "", range=[-1.1, 3.05 + 0.07 * max(max(map(len, names)) - 5 * (len(names) <= 5), 0)], **hidden
        ),
        theme.axis("", range=[-0.02, 1.15], **hidden),
    )
    return theme.figure(traces, x, y, showlegend=False, annotations=headings)


def _edges(weights: Floats, left: Floats, right: Floats) -> list[Trace]:
    """One trace for each sign and thickness. Negative weights are dotted."""
    thickness = np.ceil(4 * np.abs(weights) / (np.abs(weights).max() or 1))
    traces = []
    for level, negative in {*zip(thickness.ravel().tolist(), (weights < 0).ravel().tolist(), strict=True)}:
        starts, ends = np.nonzero((thickness == level) & ((weights < 0) == negative))
        color = theme.GRID if not level else theme.BLUE if negative else theme.RED
        y = [height for m, k in zip(starts, ends, strict=True) for height in (left[m], right[k], None)]
        style = {"color": color, "width": max(level, 1), "dash": "dot" if negative else "solid"}
        edge = {"type": "scatter", "mode": "lines", "line": style, "opacity": 0.7, "hoverinfo": "skip"}
        traces.append(edge | {"x": [_INPUTS, _ACTIVATIONS, None] * len(starts), "y": y})
    return traces


def _weight_labels(
    weights: Floats, left: Floats, right: Floats, terms: Sequence[str], names: Sequence[str]
) -> Trace:
    heights = (0.25 * left[:, None] + 0.75 * right).ravel()
    texts = [
        f"{t} → {n}: {theme.decimals(weights[m, k])}"
        for m, t in enumerate(terms)
        for k, n in enumerate(names)
    ]
    spots = theme.dots(np.full(weights.size, 0.75 * _ACTIVATIONS), heights, "", opacity=0)
    return spots | {"hovertext": texts, "hoverinfo": "text"}


def _nodes(x: float, heights: Floats, texts: list[str], position: str, **marker: object) -> Trace:
    nodes = theme.dots(np.full(len(heights), x), heights, "", size=min(18, 170 / len(heights)), **marker)
    mode = "markers+text" if len(heights) <= _LABELLED else "markers"
    # A halo keeps the edges from striking through the digits.
    labels = {"text": texts, "textposition": position, "textfont": {"shadow": "auto"}}
    return nodes | labels | {"mode": mode, "hoverinfo": "text"}

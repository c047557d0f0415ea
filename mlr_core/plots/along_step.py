"""Axes for the loss along one step. Its curves are in units of the parabola's depth, so every step fits."""

from typing import NamedTuple

from mlr_core.plots import theme
from mlr_core.plots.theme import Figure

_HEIGHT = 2.0


class Style(NamedTuple):
    colour: str
    width: float
    dashes: tuple[int, ...]
    # A character that looks like the line.
    sign: str


STYLES = {
    "loss": Style(theme.BLUE, 3, (), "<b>—</b>"),
    "parabola": Style(theme.RED, 2, (7, 5), "<b>- -</b>"),
    "tangent": Style(theme.MUTED, 1.5, (2, 4), "<b>···</b>"),
}


def frame(reach: float, is_rate: bool, losses: tuple[float, float, float] | None = None) -> Figure:
    """`losses` are those at the heights −1, 0 and 1, for a picture of a single step."""
    # Without the losses themselves, only the loss before the step is marked.
    ticks = _distinct_texts(losses) if losses else {}
    ticks = ticks or {0: "now"}
    x_axis = theme.axis(
        "Learning rate" if is_rate else "Share of the full step", range=[-0.03 * reach, reach], showgrid=False
    )
    y_axis = theme.axis(
        "Loss",
        range=[-_HEIGHT, _HEIGHT],
        tickvals=list(ticks),
        ticktext=list(ticks.values()),
        showgrid=False,
        zeroline=True,
        zerolinecolor=theme.MUTED,
    )
    # plotly's legend is too wide for this panel, so one line of text names the curves.
    names = [
        f'<span style="color:{style.colour}">{style.sign}</span> {name}' for name, style in STYLES.items()
    ]
    place = {"xref": "paper", "x": 1, "xanchor": "right", "yref": "paper", "y": 1, "yanchor": "bottom"}
    key = {"text": "  ".join(names), "showarrow": False, **place}
    figure = theme.figure([], x_axis, y_axis, showlegend=False, dragmode=False, annotations=[key])
    figure["layout"]["margin"]["t"] = 26
    return figure


def _distinct_texts(losses: tuple[float, ...]) -> dict[int, str]:
    """With as few digits as tell the losses apart. Empty if they are too close for that."""
    for digits in range(3, 11):
        texts = [f"{loss:#.{digits}g}" for loss in losses]
        if len(set(texts)) == len(texts):
            return dict(zip((-1, 0, 1), texts, strict=True))
    return {}

"""Axes for the loss along one step. Its curves are in units of the parabola's depth, so every step fits."""

from mlr_core.plots import theme
from mlr_core.plots.theme import Figure

_HEIGHT = 2.0


def frame(reach: float, is_rate: bool, losses: tuple[float, float, float] | None = None) -> Figure:
    """`losses` are those at the heights −1, 0 and 1, for a picture of a single step."""
    ticks = ["lower", "now", "higher"] if losses is None else _distinct_texts(losses)
    x_axis = theme.axis(
        "Learning rate" if is_rate else "Share of the full step", range=[-0.03 * reach, reach], showgrid=False
    )
    y_axis = theme.axis(
        "Loss",
        range=[-_HEIGHT, _HEIGHT],
        tickvals=[-1, 0, 1],
        labelalias=dict(zip(["−1", "0", "1"], ticks, strict=True)),
        showgrid=False,
        zeroline=True,
        zerolinecolor=theme.MUTED,
    )
    figure = theme.figure([], x_axis, y_axis, showlegend=True, dragmode=False)
    figure["layout"]["legend"] |= {"xref": "container"}
    return figure


def _distinct_texts(losses: tuple[float, ...]) -> list[str]:
    """With as few digits as tell the losses apart."""
    for digits in range(3, 11):
        texts = [f"{loss:#.{digits}g}" for loss in losses]
        if len(set(texts)) == len(texts):
            return texts
    return ["lower", "now", "higher"]

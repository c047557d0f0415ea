"""Heatmaps: the Hessian, the confusion matrix and the softmax Jacobian."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlr_core.arrays import Floats, Ints
from mlr_core.model.curvature import condition
from mlr_core.plots import theme
from mlr_core.plots.names import literal, tick_forms
from mlr_core.plots.theme import Figure, Trace


def _categories(cells: Sequence[str]) -> list[str]:
    """plotly reads "2.5" on a category axis as a position; a zero-width space keeps it a name."""
    return [cell + "\u200b" if "." in cell else cell for cell in cells]


def _axis(title: str, cells: int, ticks: list[str], downwards: bool = False) -> dict[str, Any]:
    """The cells fall into equal groups, with one tick for each."""
    size = cells // len(ticks)
    ends = [-0.5, cells - 0.5]
    # Each tick is just off its cell's centre. On the centre, hover would show the shortened tick in place
    # of the full name.
    centres = np.arange(len(ticks)) * size + (size - 1) / 2 + 0.001 * cells
    return theme.axis(
        title,
        range=ends[::-1] if downwards else ends,
        type="category",
        tickvals=centres.tolist(),
        ticktext=ticks,
        showgrid=False,
        showline=False,
        ticks="",
    )


def _heatmap(
    trace: Trace, cells: Sequence[str], groups: Sequence[str], titles: tuple[str, str], **layout: Any
) -> Figure:
    """A square matrix whose `cells` fall into equal `groups`."""
    cells = _categories(cells)
    forms = tick_forms(groups)
    return theme.figure(
        [{"type": "heatmap", "x": cells, "y": cells, **trace}],
        _axis(titles[0], len(cells), forms[-1]),
        _axis(titles[1], len(cells), forms[-1], downwards=True),
        meta=forms,
        **layout,
    )


def _signed(values: Floats, largest: float | None) -> Trace:
    """The settings of a heatmap whose colours run from −largest to +largest."""
    largest = largest or float(np.abs(values).max()) or 1.0
    bar = {"thickness": 9, "outlinewidth": 0, "xpad": 4, "ypad": 0, "tickformat": ".2~g", "nticks": 5}
    return {"z": values, "colorscale": theme.DIVERGING, "zmin": -largest, "zmax": largest, "colorbar": bar}


def hessian(values: Floats, classes: Sequence[str], terms: Sequence[str]) -> Figure:
    """With no `terms`, each block is one cell."""
    cells = [f"{literal(name)}: {term}" for name in classes for term in terms or ["block"]]
    hover = "Row %{y}<br>Column %{x}<br><b>%{z:.7~g}</b><extra></extra>"
    figure = _heatmap(
        _signed(values, None) | {"hovertemplate": hover},
        cells,
        classes,
        (f"Class, {len(terms)} weights each" if terms else "Class", "Class"),
    )
    figure["layout"]["shapes"] = _block_lines(len(classes), len(terms) or 1)
    return figure


def weights(classes: Sequence[str], symbols: Sequence[str], titles: Sequence[str]) -> Figure:
    """Axes for an M×K matrix, which the player fills in."""
    # The symbol says whether a term is standardised, and keeps two columns of one name apart.
    terms = [f"{symbol} {title}" for symbol, title in zip(symbols, titles, strict=True)]
    across = tick_forms(classes)
    down = [
        [f"{literal(symbol)} {title}" for symbol, title in zip(symbols, form, strict=True)]
        for form in tick_forms(titles)
    ]
    trace = _signed(np.zeros((1, 1)), 1) | {"hovertemplate": "%{y} → %{x}<br><b>%{z:.5~g}</b><extra></extra>"}
    x = _categories([literal(name) for name in classes])
    y = _categories([literal(term) for term in terms])
    return theme.figure(
        [{"type": "heatmap", "x": x, "y": y, "texttemplate": "%{text}", **trace}],
        _axis("Class", len(classes), across[-1]),
        _axis("Basis function", len(terms), down[-1], downwards=True),
        meta=[columns + rows for columns, rows in zip(across, down, strict=True)],
    )


def _block_lines(blocks: int, size: int, color: str = theme.MUTED) -> list[dict[str, Any]]:
    first = -0.5
    last = blocks * size - 0.5
    style = {"type": "line", "line": {"color": color, "width": 1}}
    lines = []
    for block in range(blocks + 1):
        cut = block * size - 0.5
        lines.append(style | {"x0": cut, "x1": cut, "y0": first, "y1": last})
        lines.append(style | {"x0": first, "x1": last, "y0": cut, "y1": cut})
    return lines


def describe_spectrum(values: Floats, size: int) -> str:
    """`values` are the non-zero eigenvalues, the largest first."""
    rank = f"rank {len(values)} of {size}"
    return f"{rank} · condition {theme.three_digits(condition(values))}" if len(values) else rank


def confusion(
    counts: Ints,
    classes: Sequence[str],
    *,
    true_rows: bool = True,
    largest: float | None = None,
    shares: tuple[Floats, Sequence[Sequence[str]]] | None = None,
) -> Figure:
    """Every argument has true classes as rows. `shares` are values and texts to show in place of counts."""
    values, texts = shares or (counts, counts.astype(str))
    row, column = ("True", "Predicted") if true_rows else ("Predicted", "True")

    def oriented(matrix: Any) -> Any:
        return np.asarray(matrix) if true_rows else np.asarray(matrix).T

    trace = {
        "z": oriented(values),
        "text": oriented(texts).tolist(),
        "texttemplate": "%{text}",
        "textfont": {"size": 15},
        "colorscale": theme.SEQUENTIAL,
        "zmin": 0,
        "zmax": largest or float(np.max(values)) or 1,
        "showscale": False,
        "hovertemplate": f"{row}: %{{y}}<br>{column}: %{{x}}<br><b>%{{text}}</b><extra></extra>",
    }
    cells = [literal(name) for name in classes]
    return _heatmap(trace, cells, classes, (column, row), shapes=_block_lines(len(classes), 1, theme.GRID))


def describe_accuracy(counts: Ints) -> str:
    return describe_accuracies(counts[None])[0]


def describe_accuracies(stack: Ints) -> list[str]:
    total = int(stack[0].sum())
    right = stack.trace(axis1=1, axis2=2).tolist()
    texts = {n: f"accuracy {n / total:.1%} ({n:,} of {total:,})" for n in set(right)}
    return [texts[n] for n in right]


def with_values(figure: Figure) -> Figure:
    """Print each cell's value in it, to four decimals."""
    trace = figure["data"][0]
    trace["text"] = [[theme.decimals(value) for value in row] for row in trace["z"]]
    trace |= {"texttemplate": "%{text}", "textfont": {"size": 13}, "showscale": False}
    return figure


def jacobian(values: Floats) -> Figure:
    names = [str(k + 1) for k in range(len(values))]
    trace = _signed(values, 0.25) | {"hovertemplate": "∂y%{y} / ∂a%{x} = %{z:.4f}<extra></extra>"}
    shapes = _block_lines(len(values), 1, theme.GRID)
    return with_values(_heatmap(trace, names, names, ("Activation j", "Probability k"), shapes=shapes))

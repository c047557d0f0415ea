"""A data set as a small picture."""

import numpy as np

from mlr_core.data.dataset import Dataset
from mlr_core.plots import theme

_WIDTH, _HEIGHT, _MARGIN = 180, 110, 8


def thumbnail(data: Dataset) -> str:
    """SVG."""
    shares = (data.X - data.X.min(axis=0)) / np.ptp(data.X, axis=0)
    pixels = _MARGIN + np.abs([0, 1] - shares) * [_WIDTH - 2 * _MARGIN, _HEIGHT - 2 * _MARGIN]
    dots = "".join(
        f'<circle cx="{x:.0f}" cy="{y:.0f}" r="2.2" fill="{theme.colour(label)}"/>'
        for (x, y), label in zip(pixels, data.y, strict=True)
    )
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}">{dots}</svg>'


def of_digits(data: Dataset) -> str:
    """SVG of the first image of each of six digits."""
    squares = "".join(
        f'<rect x="{16 + 52 * (n % 3) + 5.5 * x}" y="{8 + 50 * (n // 3) + 5.5 * y}" width="5.5" height="5.5" '
        f'fill="{theme.colour(data.y[n])}" opacity="{ink:.2f}"/>'
        for n in range(6)
        for (y, x), ink in np.ndenumerate(data.X[n].reshape(8, 8))
        if ink
    )
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}">{squares}</svg>'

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

"""Seeded 2-D data. A shape maps each point's class to a position; `generate` does the rest."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from mlr_core.arrays import Floats, Ints
from mlr_core.data.dataset import DataError, Dataset
from mlr_core.data.limits import MAX_CLASSES, MAX_GENERATED_POINTS


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _jitter(y: Ints, size: float, rng: Generator) -> Floats:
    return size * rng.standard_normal((len(y), 2))


def _blobs(y: Ints, classes: int, noise: float, rng: Generator) -> Floats:
    # The circle grows with K so that neighbouring centres stay 4 apart.
    radius = 2 / np.sin(np.pi / classes)
    return _polar(radius, 2 * np.pi * y / classes + np.pi / 6) + _jitter(y, noise, rng)


def _stretched(y: Ints, classes: int, noise: float, rng: Generator) -> Floats:
    shear: Floats = np.array([[4.0, 0.5], [0.0, 0.6]])
    return _blobs(y, classes, noise, rng) @ shear


def _line(y: Ints, classes: int, noise: float, rng: Generator) -> Floats:
    return np.outer(y - (classes - 1) / 2, [3.0, 3.0]) + _jitter(y, 0.7 * noise, rng)


def _rings(y: Ints, classes: int, noise: float, rng: Generator) -> Floats:
    radius = 0.5 + 2.0 * y
    angle = rng.uniform(0, 2 * np.pi, len(y))
    return _polar(radius, angle) + _jitter(y, 0.35 * noise, rng)


def _spirals(y: Ints, classes: int, noise: float, rng: Generator) -> Floats:
    along = np.sqrt(rng.uniform(0.01, 1, len(y)))
    angle = 2 * np.pi * y / classes + 6.5 * along
    return _polar(6 * along, angle) + _jitter(y, 0.25 * noise, rng)


def _checkerboard(y: Ints, classes: int, noise: float, rng: Generator) -> Floats:
    # The board is just large enough for each class to own two squares.
    side = int(np.ceil(np.sqrt(2 * classes)))
    row, column = np.divmod(np.arange(side * side), side)
    # The classes take turns along the rows. Where that would make stripes, each row starts one class later.
    row_step = side + 1 if side % classes == 0 else side
    owner = (row * row_step + column) % classes
    square = np.empty(len(y), dtype=np.intp)
    for label in range(classes):
        square[y == label] = rng.choice(np.flatnonzero(owner == label), np.count_nonzero(y == label))
    inside: Floats = np.column_stack([column[square], row[square]]) + rng.random((len(y), 2))
    return 4 * (inside - side / 2) + _jitter(y, 0.25 * noise, rng)


SHAPES: dict[str, Callable[[Ints, int, float, Generator], Floats]] = {
    "blobs": _blobs,
    "stretched": _stretched,
    "line": _line,
    "rings": _rings,
    "spirals": _spirals,
    "checkerboard": _checkerboard,
}


def _class_sizes(classes: int, points: int, imbalance: float) -> Ints:
    """Each class gets one point, and shares of the rest that fall evenly from `imbalance` to 1."""
    shares = np.geomspace(imbalance, 1, classes)
    ends = np.rint(np.cumsum(shares) / shares.sum() * (points - classes)).astype(np.intp)
    sizes: Ints = 1 + np.diff(ends, prepend=0)
    return sizes


def generate(
    shape: str = "blobs",
    *,
    classes: int = 3,
    points: int = 300,
    noise: float = 1.5,
    imbalance: float = 1.0,
    seed: int = 0,
) -> Dataset:
    """Make 2-D data: "blobs", "stretched", "line", "rings", "spirals" or "checkerboard".

    The first class is about `imbalance` times as large as the last.
    """
    if shape not in SHAPES:
        raise DataError(f"There is no shape {shape!r}. Choose one of: {', '.join(SHAPES)}.")
    if not 2 <= classes <= MAX_CLASSES:
        raise DataError(f"classes is {classes}. Choose from 2 to {MAX_CLASSES}.")
    if points > MAX_GENERATED_POINTS:
        raise DataError(f"points is {points:,}. Ask for at most {MAX_GENERATED_POINTS:,}.")
    if points < classes:
        raise DataError(f"{points} points cannot fill {classes} classes. Ask for at least one a class.")
    if not (0 <= noise < np.inf and 1 <= imbalance < np.inf):
        raise DataError(f"noise is {noise} and imbalance {imbalance}. They must be at least 0 and 1.")
    y = np.repeat(np.arange(classes), _class_sizes(classes, points, imbalance))
    X = SHAPES[shape](y, classes, noise, np.random.default_rng(seed))
    return Dataset(X, [chr(ord("A") + label) for label in y.tolist()])

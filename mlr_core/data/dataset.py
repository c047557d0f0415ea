"""Labelled points, checked once and then immutable."""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mlr_core.arrays import Floats, Ints, frozen
from mlr_core.data.outliers import wild_notes

# The Hessian of a quartic basis holds eighth powers, which must stay finite.
LARGEST_VALUE = 1e30
# numpy splits counts only below a billion.
LARGEST_TOTAL = 999_999_999


class DataError(ValueError):
    """The data cannot be used. The message names the cause and the remedy."""


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Dataset:
    """N points with D features, each in one of K classes.

    `X` is N×D and `y` holds positions 0..K−1 in `classes`, which sort numbers by value and text
    naturally. `notes` says what a reader skipped, dropped or merged on the way, and points out a wild value.
    `label_name` is the column that the labels were read from, if any. With `counts`, each row stands for
    that many equal ones.
    """

    X: Floats
    y: Ints
    classes: tuple[str, ...]
    feature_names: tuple[str, ...]
    notes: tuple[str, ...]
    label_name: str | None
    counts: Ints | None

    def __init__(
        self,
        X: ArrayLike,
        labels: ArrayLike,
        feature_names: Sequence[str] | None = None,
        *,
        notes: Sequence[str] = (),
        counts: ArrayLike | None = None,
    ) -> None:
        points = _checked_points(X)
        y, classes = _encoded(labels, len(points))
        if feature_names is None:
            feature_names = getattr(X, "columns", [f"x{d + 1}" for d in range(points.shape[1])])
        names = tuple(str(name) for name in feature_names)
        if len(names) != points.shape[1]:
            raise DataError(f"There are {len(names)} names for {points.shape[1]} features. Give one each.")
        notes = notes or wild_notes(points, names, "Row", range(len(points)))
        vars(self)["counts"] = None if counts is None else _checked_counts(counts, len(points))
        vars(self).update(
            X=points, y=y, classes=classes, feature_names=names, notes=tuple(notes), label_name=None
        )

    def __len__(self) -> int:
        return len(self.y)

    def __repr__(self) -> str:
        return f"Dataset({len(self)} rows, features={self.feature_names}, classes={self.classes})"


def subset(data: Dataset, rows: Ints, counts: Ints | None = None) -> Dataset:
    """Some rows, under the same classes even if one has no row left. `counts` replace those of all rows."""
    part, counts = copy.copy(data), data.counts if counts is None else counts
    vars(part).update(X=frozen(data.X[rows]), y=frozen(data.y[rows]))
    vars(part)["counts"] = None if counts is None else frozen(counts[rows])
    return part


def are_same(one: Dataset, other: Dataset) -> bool:
    return all(
        np.array_equal(getattr(one, part), getattr(other, part)) for part in ("classes", "X", "y", "counts")
    )


def under_classes(rows: Dataset, trained_on: Dataset) -> Dataset:
    """Other rows, with their labels as positions in the training data's classes."""
    if not isinstance(rows, Dataset):
        raise TypeError(
            f"The rows must be a Dataset, such as Dataset(X, labels), not a {type(rows).__name__}."
        )
    if unknown := set(rows.classes) - set(trained_on.classes):
        raise DataError(f"The run was not trained on class “{min(unknown)}”. Remove its rows.")
    if (features := rows.X.shape[1]) != trained_on.X.shape[1]:
        raise DataError(f"These rows have {features} features, and the run has {trained_on.X.shape[1]}.")
    positions, renamed = np.array([trained_on.classes.index(name) for name in rows.classes]), copy.copy(rows)
    vars(renamed).update(y=frozen(positions[rows.y]), classes=trained_on.classes)
    return renamed


def with_notes(data: Dataset, notes: Sequence[str], label_name: str | None = None) -> Dataset:
    noted = copy.copy(data)
    vars(noted).update(notes=tuple(notes), label_name=label_name or data.label_name)
    return noted


def labels_of(data: Dataset) -> list[str]:
    return [data.classes[index] for index in data.y.tolist()]


def class_counts(data: Dataset) -> Ints:
    return np.bincount(data.y, minlength=len(data.classes))


def class_totals(data: Dataset) -> Ints:
    """Like `class_counts`, but with each row as often as it counts."""
    return np.bincount(data.y, data.counts, len(data.classes)).astype(np.intp)


def in_class_order(names: Sequence[str]) -> list[str]:
    """Numbers by value, then text naturally: −1, 2, 10, a2, a10, B."""
    numbers = sorted((name for name in names if _is_number(name)), key=float)
    words = sorted(name for name in names if not _is_number(name))
    if words:
        from natsort import natsorted, ns

        words = natsorted(words, alg=ns.IGNORECASE)
    return numbers + words


def _is_number(name: str) -> bool:
    try:
        return math.isfinite(float(name))
    except ValueError:
        return False


def _checked_points(X: ArrayLike) -> Floats:
    try:
        points = np.array(X, dtype=np.float64, order="F")
    except (TypeError, ValueError) as error:
        raise DataError(f"X must be a table of numbers, with rows of equal length: {error}.") from error
    if points.ndim != 2 or not points.size:
        raise DataError(f"X has shape {points.shape}. Give N rows by D features; one feature is N×1.")
    unusable = np.flatnonzero(~(np.abs(points) <= LARGEST_VALUE).all(axis=1))
    if len(unusable):
        raise DataError(
            f"Row {unusable[0]} of X holds a value that is missing, not finite or beyond "
            f"±{LARGEST_VALUE:g}. Remove the row or rescale the feature."
        )
    return frozen(points)


def _checked_counts(counts: ArrayLike, rows: int) -> Ints:
    values = np.asarray(counts)
    if (
        values.shape != (rows,)
        or values.dtype.kind not in "iuf"
        or not ((values >= 1) & (values == values.round())).all()
    ):
        raise DataError(f"counts must be {rows} whole numbers of at least 1, one for each row.")
    if values.sum(dtype=np.float64) > LARGEST_TOTAL:
        raise DataError(f"The counts add up to over {LARGEST_TOTAL:,}. Give them in thousands.")
    return frozen(values.astype(np.intp))


def _encoded(labels: ArrayLike, rows: int) -> tuple[Ints, tuple[str, ...]]:
    values = np.asarray(labels, dtype=object)
    if values.shape != (rows,):
        raise DataError(f"X has {rows} rows but the labels have shape {values.shape}. Give one label a row.")
    name_of = {value: _class_name(value) for value in set(values)}
    classes = in_class_order(list(set(name_of.values())))
    if len(classes) < 2:
        raise DataError(f"There is only one class, “{classes[0]}”. Give rows of at least two classes.")
    position = {name: index for index, name in enumerate(classes)}
    return frozen(np.array([position[name_of[value]] for value in values])), tuple(classes)


def _class_name(label: object) -> str:
    name = str(label)
    if not name or (not isinstance(label, str) and name in ("None", "nan", "<NA>", "NaT")):
        raise DataError("A label is missing. Remove that row or give it a class.")
    return name.removesuffix(".0") if isinstance(label, float | np.floating) else name

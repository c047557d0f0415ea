"""Labelled points, checked once and then immutable."""

import copy
import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlr_core.arrays import Floats, Ints, frozen
from mlr_core.data.outliers import wild_notes
from mlr_core.data.recipe import Recipe
from mlr_core.data.wording import quoted

# The Hessian of a quartic basis holds eighth powers, which must stay finite.
LARGEST_VALUE = 1e30
# numpy can draw a test split from counts only if their total is below a billion.
LARGEST_TOTAL = 999_999_999


class DataError(ValueError):
    """The data cannot be used. The message names the cause and the remedy."""


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Dataset:
    """N points with D features, each in one of K classes.

    `X` is N×D and `y` holds positions 0..K−1 in `classes`, which sort numbers by value and text
    naturally, unless their order is given. `notes` says what a reader skipped, dropped or merged on the
    way, and points out an outlier. `label_name` is the column that the labels were read from, if any. With
    `counts`, each row stands for that many equal ones. Counts with fractions are weights: they count in the
    loss, and not in the scores.
    """

    X: Floats
    y: Ints
    classes: tuple[str, ...]
    feature_names: tuple[str, ...]
    notes: tuple[str, ...]
    label_name: str | None
    counts: Ints | Floats | None

    def __init__(
        self,
        X: ArrayLike,
        labels: ArrayLike,
        feature_names: Sequence[str] | None = None,
        *,
        notes: Sequence[str] = (),
        counts: ArrayLike | None = None,
        classes: Sequence[object] | None = None,
    ) -> None:
        points = _checked_points(X)
        y, class_names, given_classes = _encoded(labels, len(points), classes)
        given = getattr(X, "columns", None) if feature_names is None else feature_names
        default_names = [f"x{d + 1}" for d in range(points.shape[1])]
        names = tuple(map(str, default_names if given is None else given))
        if len(names) != points.shape[1]:
            raise DataError(f"There are {len(names)} names for {points.shape[1]} features. Give one each.")
        # A DataFrame that was made from an array has the columns 0, 1, 2, which are no real names.
        numbering = tuple(map(str, range(len(names))))
        notes = notes or wild_notes(points, names, "Row", range(len(points)), remedy="remove the row")
        vars(self).update(
            X=points,
            y=y,
            classes=class_names,
            feature_names=names,
            notes=(*notes, *_on_order(X, labels, class_names if classes is None else None)),
            label_name=None,
            counts=None if counts is None else _checked_counts(counts, len(points)),
            _recipe=Recipe.of_numbers(names, is_named=given is not None and names != numbering),
            _class_values=given_classes,
            _lines=None,
            _held_out=None,
        )

    def __len__(self) -> int:
        return len(self.y)

    def __repr__(self) -> str:
        return f"Dataset({len(self)} rows, features={self.feature_names}, classes={self.classes})"


def subset(data: Dataset, rows: Ints, counts: Ints | None = None) -> Dataset:
    """Some rows, under the same classes even if one has no row left. `counts` replace those of all rows."""
    all_counts = data.counts if counts is None else counts
    lines = lines_of(data)
    return _changed(
        data,
        # Taking from the transpose keeps each feature's values together in memory, as `Dataset` has them.
        X=frozen(data.X.T.take(rows, axis=1).T),
        y=frozen(data.y[rows]),
        counts=None if all_counts is None else frozen(all_counts[rows]),
        _lines=None if lines is None else lines[rows],
        _held_out=None,
    )


def _changed(data: Dataset, **attributes: Any) -> Dataset:
    """A copy with other attributes. They are set through `vars`, because the class is frozen."""
    changed = copy.copy(data)
    vars(changed).update(attributes)
    return changed


def are_same(one: Dataset, other: Dataset) -> bool:
    return all(
        np.array_equal(getattr(one, part), getattr(other, part)) for part in ("classes", "X", "y", "counts")
    )


def recipe_of(data: Dataset) -> Recipe:
    recipe: Recipe = vars(data)["_recipe"]
    return recipe


def class_values(data: Dataset) -> NDArray[Any]:
    """The classes as they were given: numbers stay numbers."""
    values: NDArray[Any] = vars(data)["_class_values"]
    return values


def with_class_values(data: Dataset, values: Sequence[object]) -> Dataset:
    return _changed(data, _class_values=frozen(np.array(values)))


def lines_of(data: Dataset) -> Ints | None:
    """Each row's line in the file that it was read from, or None if the data did not come from a file."""
    lines: Ints | None = vars(data)["_lines"]
    return lines


def with_lines(data: Dataset, lines: Ints | None) -> Dataset:
    return _changed(data, _lines=lines)


class HeldOut(NamedTuple):
    """The test rows for one test share. A drawing fixes them, so that an edit moves no other row."""

    share: float
    rows: tuple[int, ...]


def held_out_of(data: Dataset) -> HeldOut | None:
    held_out: HeldOut | None = vars(data)["_held_out"]
    return held_out


def with_held_out(data: Dataset, held_out: HeldOut) -> Dataset:
    is_training = ~np.isin(np.arange(len(data)), held_out.rows)
    are_rows = len(held_out.rows) == np.count_nonzero(~is_training)
    if not are_rows or set(data.y[is_training].tolist()) != set(data.y.tolist()):
        raise DataError(
            "The test rows must be distinct rows of the data, and leave each class a training row."
        )
    return _changed(data, _held_out=held_out)


def with_recipe(data: Dataset, recipe: Recipe) -> Dataset:
    if tuple(recipe.features) != data.feature_names:
        raise DataError("The columns and their levels do not match the features.")
    return _changed(data, _recipe=recipe)


def check_classes(labels: Sequence[str], trained_on: Dataset) -> None:
    if unknown := set(labels) - set(trained_on.classes):
        raise DataError(f"The run was not trained on class “{min(unknown)}”. Remove its rows.")


def like(trained_on: Dataset, X: Floats, labels: Sequence[str], counts: Ints | Floats | None) -> Dataset:
    """Other rows under the training data's features and classes. They may all be of one class."""
    check_classes(labels, trained_on)
    position = {name: at for at, name in enumerate(trained_on.classes)}
    y = np.array([position[name] for name in labels])
    return _changed(trained_on, X=frozen(X), y=frozen(y), counts=counts, _lines=None)


def with_notes(data: Dataset, notes: Sequence[str], label_name: str | None = None) -> Dataset:
    return _changed(data, notes=tuple(notes), label_name=label_name or data.label_name)


def labels_of(data: Dataset) -> list[str]:
    return [data.classes[index] for index in data.y.tolist()]


def class_counts(data: Dataset) -> Ints:
    return np.bincount(data.y, minlength=len(data.classes))


def has_weights(data: Dataset) -> bool:
    """Whether the counts have fractions, which makes them weights."""
    return data.counts is not None and data.counts.dtype.kind == "f"


def copies(data: Dataset) -> Ints | None:
    """How many equal points each row stands for, or None if every row is one point."""
    return None if data.counts is None or has_weights(data) else data.counts.astype(np.intp)


def class_totals(data: Dataset) -> Ints:
    """Like `class_counts`, but with each row as often as it counts."""
    return np.bincount(data.y, copies(data), len(data.classes)).astype(np.intp)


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
    # numpy turns a missing date into the lowest integer, so that value counts as missing.
    is_usable = (np.abs(points) <= LARGEST_VALUE) & (points != np.iinfo(np.int64).min)
    unusable = np.flatnonzero(~is_usable.all(axis=1))
    if len(unusable):
        raise DataError(
            f"Row {unusable[0]} of X holds a value that is missing, not finite or beyond "
            f"±{LARGEST_VALUE:g}. Remove the row or rescale the feature."
        )
    return frozen(points)


def _checked_counts(counts: ArrayLike, rows: int) -> Ints | Floats:
    values = np.asarray(counts)
    if values.shape != (rows,) or values.dtype.kind not in "iuf" or not (values > 0).all():
        raise DataError(f"counts must be {rows} numbers above 0, one for each row.")
    if values.sum(dtype=np.float64) > LARGEST_TOTAL:
        raise DataError(f"The counts add up to over {LARGEST_TOTAL:,}. Give them in thousands.")
    if (values == values.round()).all():
        return frozen(values.astype(np.intp))
    return frozen(values.astype(np.float64))


def _encoded(
    labels: ArrayLike, rows: int, order: Sequence[object] | None
) -> tuple[Ints, tuple[str, ...], NDArray[Any]]:
    """Each row's position in the classes, their names, and the classes as they were given."""
    values = np.asarray(labels, dtype=object)
    if values.shape != (rows,):
        raise DataError(f"X has {rows} rows but the labels have shape {values.shape}. Give one label a row.")
    name_of = {value: _class_name(value) for value in set(values)}
    classes = in_class_order(list(set(name_of.values())))
    if len(classes) < 2:
        raise DataError(f"There is only one class, “{classes[0]}”. Give rows of at least two classes.")
    if order is not None:
        listed = [order] if isinstance(order, str) else order
        wanted = [_class_name(name) for name in listed]
        if sorted(wanted) != sorted(classes):
            raise DataError(f"classes must name each class that has rows once: {quoted(classes, 30)}.")
        classes = wanted
    position = {name: index for index, name in enumerate(classes)}
    y = np.array([position[name_of[value]] for value in values])
    value_of = {name: value for value, name in name_of.items()}
    are_numbers = all(isinstance(value, int | float | np.number | np.bool_) for value in name_of)
    given = [value_of[name] for name in classes] if are_numbers else classes
    return frozen(y), tuple(classes), frozen(np.array(given))


def on_declared_order(declared: Sequence[str], classes: Sequence[str]) -> list[str]:
    """A note, if the source declares another order of the classes than the sorted one in use."""
    order = [name for name in declared if name in classes]
    if len(order) < len(classes) or order == list(classes):
        return []
    return [f"The source declares the order {quoted(order)}. Here the classes are sorted: {quoted(classes)}."]


def _on_order(X: Any, labels: Any, sorted_classes: Sequence[str] | None) -> list[str]:
    """Notes on an order of the rows or of the classes that pandas knows, and that is not followed here."""
    notes = []
    are_indexed = hasattr(X, "iloc") and hasattr(labels, "iloc")
    if are_indexed and not X.index.equals(labels.index) and set(X.index) == set(labels.index):
        notes.append("X and the labels have their index in different orders, and are matched by position.")
        warnings.warn(f"{notes[0]} If they belong together by index, give labels.loc[X.index].", stacklevel=3)
    declared = getattr(getattr(labels, "dtype", None), "categories", ())
    return notes + on_declared_order([str(name) for name in declared], sorted_classes or ())


def _class_name(label: object) -> str:
    name = str(label)
    is_missing_value = not isinstance(label, str) and name in ("None", "nan", "<NA>", "NaT")
    if not name or is_missing_value:
        raise DataError("A label is missing. Remove that row or give it a class.")
    return name.removesuffix(".0") if isinstance(label, float | np.floating) else name

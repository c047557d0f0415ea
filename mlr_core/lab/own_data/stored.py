"""A Dataset as JSON, in a saved experiment or in the browser's storage. docs/data.md describes it."""

import base64
from collections.abc import Collection
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

from mlr_core.data.dataset import (
    DataError,
    Dataset,
    HeldOut,
    held_out_of,
    labels_of,
    recipe_of,
    with_held_out,
    with_notes,
    with_recipe,
)
from mlr_core.data.limits import MAX_ROWS
from mlr_core.data.recipe import Column, Layout, Recipe

# Data of up to this many bytes are written out for people to read. Larger ones are packed.
_MOST_READABLE = 40_000_000
# In JSON, a number, a letter and a row's punctuation take at most this many bytes.
_BYTES_A_NUMBER = 26
_BYTES_A_LETTER = 6
_BYTES_A_ROW = 20


class StoredRecipe(BaseModel):
    """The fields of a Recipe, and a drawing's test rows.

    Without `columns`, every feature is a column of numbers.
    """

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)
    columns: list[Column] | None = None
    is_named: bool = True
    missing: tuple[str, ...] = ()
    missing_in: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    count_columns: tuple[str, ...] = ()
    encoding: str = ""
    separator: str = Field(default="", max_length=1)
    decimals: dict[str, Literal[".", ","]] = Field(default_factory=dict)
    layout: Layout | None = None
    held_out: HeldOut | None = None

    def applied(self, data: Dataset) -> Dataset:
        fields = {name: getattr(self, name) for name in StoredRecipe.model_fields if name != "held_out"}
        fields["columns"] = tuple(self.columns or recipe_of(data).columns)
        data = with_recipe(data, Recipe(**fields))
        return with_held_out(data, self.held_out) if self.held_out else data


class StoredData(StoredRecipe):
    name: str = ""
    label_name: str | None = None
    feature_names: list[str]
    counts: list[float] | None = Field(default=None, max_length=MAX_ROWS)
    # Packed points are text, and their labels are positions in `classes`.
    points: list[list[float]] | str
    labels: list[str] | list[NonNegativeInt] = Field(min_length=1, max_length=MAX_ROWS)
    classes: list[str] = []

    def dataset(self) -> Dataset:
        points: Any = self.points
        try:
            if isinstance(points, str):
                points = np.frombuffer(base64.b64decode(points), "<f8").reshape(len(self.labels), -1)
            labels = [label if isinstance(label, str) else self.classes[label] for label in self.labels]
        except (ValueError, IndexError) as error:
            raise DataError("The data are damaged: their points and labels do not match.") from error
        data = Dataset(points, labels, self.feature_names, counts=self.counts)
        return self.applied(with_notes(data, data.notes, self.label_name))


def stored_recipe(data: Dataset) -> dict[str, Any]:
    """The fields of the data's recipe that differ from the defaults, and any fixed test rows."""
    recipe = recipe_of(data)
    if not recipe.layout:
        # These data were not read from a table, and the names on their axes serve as names.
        recipe = recipe._replace(is_named=True)
    # Columns of numbers follow from the features' names, so the columns are stored only if one is a category.
    implied_columns = () if recipe.categories else recipe.columns
    defaults = Recipe(implied_columns)._asdict()
    stored = {name: value for name, value in recipe._asdict().items() if value != defaults[name]}
    if held_out := held_out_of(data):
        stored["held_out"] = held_out._asdict()
    return stored


def version_needed(stored: Collection[str]) -> int:
    """The lowest version of an experiment or a lesson file that can hold these fields."""
    fields_of_version_1 = {"feature_names", "points", "labels", "counts"}
    new_in_version_3 = StoredRecipe.model_fields.keys() - {"columns", "missing"}
    if set(stored) & new_in_version_3:
        return 3
    return 1 if set(stored) <= fields_of_version_1 else 2


def stored_data(data: Dataset, name: str = "") -> dict[str, Any]:
    labels = labels_of(data)
    counts = None if data.counts is None else data.counts.tolist()
    facts = {
        "name": name,
        "label_name": data.label_name,
        "feature_names": data.feature_names,
        "counts": counts,
    }
    stored = {key: value for key, value in facts.items() if value} | stored_recipe(data)
    letters = sum(map(len, labels))
    size = _BYTES_A_NUMBER * data.X.size + _BYTES_A_LETTER * letters + _BYTES_A_ROW * len(data)
    if size <= _MOST_READABLE:
        return stored | {"points": data.X.tolist(), "labels": labels}
    points = base64.b64encode(data.X.astype("<f8").tobytes()).decode()
    return stored | {"points": points, "classes": data.classes, "labels": data.y.tolist()}

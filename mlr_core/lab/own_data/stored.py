"""A Dataset as JSON, in a saved experiment or in the browser's storage. docs/data.md describes it."""

import base64
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

from mlr_core.data.coding import Coding, Column
from mlr_core.data.dataset import DataError, Dataset, coding_of, labels_of, with_coding, with_notes
from mlr_core.data.limits import MAX_ROWS

# Data of up to this many bytes are written out for people to read. Larger ones are packed.
_MOST_READABLE = 40_000_000


class StoredCoding(BaseModel):
    """Where it is absent, every feature is a column of numbers."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)
    columns: list[Column] | None = None
    missing: tuple[str, ...] = ()

    def applied(self, data: Dataset) -> Dataset:
        return with_coding(data, Coding(tuple(self.columns or coding_of(data).columns), self.missing))


class StoredData(StoredCoding):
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


def stored_coding(data: Dataset) -> dict[str, Any]:
    coding = coding_of(data)
    stored = {"columns": coding.columns if coding.categories else (), "missing": coding.missing}
    return {key: value for key, value in stored.items() if value}


def stored_data(data: Dataset, name: str = "") -> dict[str, Any]:
    labels, counts = labels_of(data), None if data.counts is None else data.counts.tolist()
    facts = {
        "name": name,
        "label_name": data.label_name,
        "feature_names": data.feature_names,
        "counts": counts,
    }
    stored = {key: value for key, value in facts.items() if value} | stored_coding(data)
    # A number takes up to 26 bytes, and a letter up to 6.
    if 26 * data.X.size + 6 * sum(map(len, labels)) + 20 * len(data) <= _MOST_READABLE:
        return stored | {"points": data.X.tolist(), "labels": labels}
    points = base64.b64encode(data.X.astype("<f8").tobytes()).decode()
    return stored | {"points": points, "classes": data.classes, "labels": data.y.tolist()}

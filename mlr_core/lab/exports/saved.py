"""An experiment and its data as one JSON file. docs/data.md describes the format."""

import base64
import json
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError

from mlr_core.data.dataset import DataError, Dataset, labels_of
from mlr_core.data.limits import MAX_CLASSES, MAX_MEGABYTES, MAX_ROWS
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings.experiment import Experiment, Page
from mlr_core.lab.settings.run import OWN_SOURCES

FORMAT, VERSION = "softmax-lab experiment", 2
# Data of up to this many bytes are written out for people to read, as version 1. Larger ones are packed.
_MOST_READABLE = 40_000_000


class _Described(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, val_json_bytes="base64")
    name: str = ""
    feature_names: list[str]
    counts: list[int] | None = Field(default=None, max_length=MAX_ROWS)


class _Readable(_Described):
    points: list[list[float]] = Field(max_length=MAX_ROWS)
    labels: list[str] = Field(max_length=MAX_ROWS)

    def dataset(self) -> Dataset:
        return Dataset(self.points, self.labels, self.feature_names, counts=self.counts)


class _Packed(_Described):
    points: bytes
    classes: list[str]
    labels: list[NonNegativeInt] = Field(min_length=1, max_length=MAX_ROWS)

    def dataset(self) -> Dataset:
        shape = len(self.labels), len(self.feature_names)
        if len(self.points) != 8 * shape[0] * shape[1] or max(self.labels) >= len(self.classes):
            raise DataError("The experiment is damaged: its points and labels do not match. Save it again.")
        points = np.frombuffer(self.points, "<f8").reshape(shape)
        labels = [self.classes[label] for label in self.labels]
        return Dataset(points, labels, self.feature_names, counts=self.counts)


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")
    format: str
    version: Literal[1, 2]
    page: Page
    experiment: Experiment


class _ReadableFile(_File):
    data: _Readable


class _PackedFile(_File):
    data: _Packed


class _Heading(BaseModel):
    format: str
    version: int


class Opened(NamedTuple):
    experiment: Experiment
    own: dict[str, Dataset]
    page: Page
    table_name: str = ""


def save(lab: Lab, page: Page, table_name: str = "") -> bytes:
    data, labels = lab.data, labels_of(lab.data)
    stored: dict[str, Any] = {"feature_names": data.feature_names}
    if table_name and lab.experiment.source == "upload":
        stored["name"] = table_name
    if data.counts is not None:
        stored["counts"] = data.counts.tolist()
    # A number takes up to 26 bytes, and a letter up to 6.
    is_readable = 26 * data.X.size + 6 * sum(map(len, labels)) + 20 * len(data) <= _MOST_READABLE
    if is_readable:
        stored |= {"points": data.X.tolist(), "labels": labels}
    else:
        points = base64.b64encode(data.X.astype("<f8").tobytes()).decode()
        stored |= {"points": points, "classes": data.classes, "labels": data.y.tolist()}
    content = {
        "format": FORMAT,
        "version": 1 if is_readable else 2,
        "page": page,
        "experiment": lab.experiment.model_dump(mode="json"),
        "data": stored,
    }
    return json.dumps(content, ensure_ascii=False).encode()


def load(content: bytes) -> Opened:
    file = _validated(content.removeprefix(b"\xef\xbb\xbf"))
    experiment, data = file.experiment, file.data.dataset()
    if "at_start" not in experiment.model_fields_set and file.page == "evaluate":
        # A file without this setting was saved while Evaluate showed its step, even step 0.
        experiment = experiment.changed(at_start=experiment.step == 0)
    if len(data.classes) > MAX_CLASSES:
        raise DataError(f"The experiment has {len(data.classes)} classes. Keep it to {MAX_CLASSES}.")
    if experiment.source not in OWN_SOURCES:
        if _same(data, Lab(experiment).data):
            return Opened(experiment, {}, file.page)
        # Another numpy may draw other random numbers. The saved points are the ones that count.
        experiment = experiment.changed(source="upload")
    return Opened(experiment, {experiment.source: data}, file.page, file.data.name)


def _same(saved: Dataset, made: Dataset) -> bool:
    return (
        labels_of(saved) == labels_of(made)
        and saved.X.shape == made.X.shape
        and np.allclose(saved.X, made.X, rtol=1e-12, atol=1e-12)
    )


def _validated(content: bytes) -> _ReadableFile | _PackedFile:
    if len(content) > MAX_MEGABYTES * 2**20:
        raise DataError(f"The file is larger than {MAX_MEGABYTES} MB. Choose one made by Save experiment.")
    try:
        heading = _Heading.model_validate_json(content)
    except ValidationError:
        heading = None
    if heading is None or heading.format != FORMAT:
        raise DataError("This is not a whole Softmax Lab experiment. Choose a file made by Save experiment.")
    if heading.version > VERSION:
        raise DataError(
            f"This file is version {heading.version}, from a newer Softmax Lab. Upgrade to open it."
        )
    try:
        return (_PackedFile if heading.version == 2 else _ReadableFile).model_validate_json(content)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))[:80]
        raise DataError(
            f"The experiment is damaged at {place}: {fault['msg']}. Correct it, or save it again."
        ) from error

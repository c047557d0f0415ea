"""An experiment and its data as one JSON file. docs/data.md describes the format."""

import codecs
import json
from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from mlr_core.data.dataset import DataError, Dataset, has_weights, labels_of
from mlr_core.data.limits import MAX_CLASSES, MAX_MEGABYTES
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.own_data.stored import StoredData, stored_data, version_needed
from mlr_core.lab.settings.experiment import Experiment, Page
from mlr_core.lab.settings.run import OWN_SOURCES

FORMAT = "softmax-lab experiment"
VERSION = 3


class _ExperimentFile(BaseModel):
    model_config = ConfigDict(extra="forbid")
    format: str
    version: Literal[1, 2, 3]
    page: Page
    experiment: Experiment
    data: StoredData


class _Heading(BaseModel):
    """The fields that every version has. They are read first, so that a newer file can be named as such."""

    format: str
    version: int


class Opened(NamedTuple):
    experiment: Experiment
    own: dict[str, Dataset]
    page: Page
    table_name: str = ""


def save(lab: Lab, page: Page, table_name: str = "") -> bytes:
    data = stored_data(lab.data, table_name if lab.experiment.source == "upload" else "")
    content = {
        "format": FORMAT,
        "version": max(version_needed(data), 2 if has_weights(lab.data) else 1),
        "page": page,
        "experiment": lab.experiment.model_dump(mode="json"),
        "data": data,
    }
    return json.dumps(content, ensure_ascii=False).encode()


def load(content: bytes) -> Opened:
    file = _validated(content.removeprefix(codecs.BOM_UTF8))
    experiment = file.experiment
    data = file.data.dataset()
    if "at_start" not in experiment.model_fields_set and file.page == "evaluate":
        # In a file that lacks `at_start`, Evaluate shows the saved step, even if that is step 0.
        experiment = experiment.changed(at_start=experiment.step == 0)
    if len(data.classes) > MAX_CLASSES:
        raise DataError(f"The experiment has {len(data.classes)} classes. Keep it to {MAX_CLASSES}.")
    if experiment.source not in OWN_SOURCES:
        if _same(data, Lab(experiment).data):
            return Opened(experiment, {}, file.page)
        # Another version of numpy may draw other random numbers, so the saved points are opened as a table.
        experiment = experiment.changed(source="upload")
    return Opened(experiment, {experiment.source: data}, file.page, file.data.name)


def _same(saved: Dataset, generated: Dataset) -> bool:
    return (
        labels_of(saved) == labels_of(generated)
        and saved.X.shape == generated.X.shape
        and np.allclose(saved.X, generated.X, rtol=1e-12, atol=1e-12)
    )


def _validated(content: bytes) -> _ExperimentFile:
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
        return _ExperimentFile.model_validate_json(content)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))[:80]
        raise DataError(
            f"The experiment is damaged at {place}: {fault['msg']}. Correct it, or save it again."
        ) from error

"""Rows with what the model says of them, as CSV."""

from collections.abc import Sequence

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import Dataset, copies, labels_of, lines_of
from mlr_core.data.new_rows import sources
from mlr_core.data.new_rows.features import Coded, as_read
from mlr_core.data.sampling import test_rows
from mlr_core.data.writing import columns_csv, own_columns
from mlr_core.lab.computing.results import Lab
from mlr_core.model.softmax import softmax

Columns = list[tuple[str, Sequence[object]]]


def predictions_csv(lab: Lab) -> bytes:
    data = lab.data
    if copies(data) is None:
        is_test = np.isin(np.arange(len(data)), test_rows(data, lab.experiment.test_share))
        return columns_csv(_of_data(lab, data, np.where(is_test, "test", "training").tolist()))
    # A row with a count can have some of its points in training and some in test. It then appears twice.
    training = _of_data(lab, lab.training, ["training"] * len(lab.training))
    if not lab.test:
        return columns_csv(training)
    test = _of_data(lab, lab.test, ["test"] * len(lab.test))
    joined: Columns = []
    for (name, training_cells), (_, test_cells) in zip(training, test, strict=True):
        joined.append((name, [*training_cells, *test_cells]))
    return columns_csv(joined)


def new_rows_csv(lab: Lab, rows: sources.Columns, coded: Coded) -> bytes:
    """Every column of the file is kept, so that the rows can be told apart."""
    columns = as_read(rows, lab.data)
    for name, predicted in _predicted(lab, coded.X):
        columns.append((name, ["" if row in coded.faults else cell for row, cell in enumerate(predicted)]))
    if coded.faults:
        columns.append(("why not predicted", [coded.faults.get(row, "") for row in range(len(coded.X))]))
    return columns_csv(columns)


def _of_data(lab: Lab, rows: Dataset, part: list[str]) -> Columns:
    columns = own_columns(rows)
    lines = lines_of(rows)
    if lines is not None:
        # The line joins a row back to its file, even where other rows were dropped.
        columns.insert(0, ("line in file", lines.tolist()))
    if rows.counts is not None:
        columns.append(("count", rows.counts.tolist()))
    return [*columns, (rows.label_name or "class", labels_of(rows)), ("part", part), *_predicted(lab, rows.X)]


def _predicted(lab: Lab, X: Floats) -> Columns:
    activations_t = lab.run.activations_t(X, lab.step)
    temperature = lab.experiment.temperature
    loss = lab.problem.objective.loss
    classes = lab.data.classes
    outputs = {"output for": activations_t}
    if loss.gives_probabilities:
        logits_t = loss.logits_t(activations_t)
        outputs = {"probability of": softmax(logits_t, axis=0)}
        if temperature != 1:
            tempered_t = softmax(logits_t / temperature, axis=0)
            outputs[f"at temperature {temperature:g}, probability of"] = tempered_t
    columns: Columns = [("predicted", [classes[label] for label in activations_t.argmax(axis=0)])]
    for kind, values_t in outputs.items():
        columns += [
            (f"{kind} {name}", values.tolist()) for name, values in zip(classes, values_t, strict=True)
        ]
    return columns

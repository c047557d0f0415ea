"""Rows with what the model says of them, as CSV."""

from collections.abc import Sequence

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import Dataset, copies, labels_of
from mlr_core.data.new_rows import sources
from mlr_core.data.new_rows.features import Coded
from mlr_core.data.new_rows.matching import matched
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
    # A row's points may be parted between the two, and it then appears twice.
    training = _of_data(lab, lab.training, ["training"] * len(lab.training))
    if not lab.test:
        return columns_csv(training)
    test = _of_data(lab, lab.test, ["test"] * len(lab.test))
    return columns_csv(
        [(name, [*one, *other]) for (name, one), (_, other) in zip(training, test, strict=True)]
    )


def new_rows_csv(lab: Lab, rows: sources.Columns, coded: Coded) -> bytes:
    """Every column of the file is kept, so that the rows can be told apart."""
    columns: Columns = [(name, _with_decimal_points(rows.texts(at))) for at, name in enumerate(rows.names)]
    recipe, places = matched(rows, lab.data)
    for (column, span), at in zip(recipe.spans, places, strict=True):
        if not column.levels:
            # These are the very numbers that were predicted from.
            numbers = coded.X[:, span.start].tolist()
            cells = [cell if row in coded.faults else numbers[row] for row, cell in enumerate(columns[at][1])]
            columns[at] = rows.names[at], cells
    for name, predicted in _predicted(lab, coded.X):
        columns.append((name, ["" if row in coded.faults else cell for row, cell in enumerate(predicted)]))
    if coded.faults:
        columns.append(("why not predicted", [coded.faults.get(row, "") for row in range(len(coded.X))]))
    return columns_csv(columns)


def _with_decimal_points(cells: Sequence[str]) -> Sequence[object]:
    """The probabilities have them, and no program reads a file with two decimal marks."""
    from mlr_core.data.reading.numbers import decimal_marks, parse

    if "," not in decimal_marks(cells):
        return cells
    numbers = parse(cells, ",").tolist()
    return [cell if np.isnan(number) else number for cell, number in zip(cells, numbers, strict=True)]


def _of_data(lab: Lab, rows: Dataset, part: list[str]) -> Columns:
    columns = own_columns(rows)
    if rows.counts is not None:
        columns.append(("count", rows.counts.tolist()))
    return [*columns, (rows.label_name or "class", labels_of(rows)), ("part", part), *_predicted(lab, rows.X)]


def _predicted(lab: Lab, X: Floats) -> Columns:
    activations_t, temperature = lab.run.activations_t(X, lab.step), lab.experiment.temperature
    loss, classes = lab.problem.objective.loss, lab.data.classes
    outputs = {"output for": activations_t}
    if loss.gives_probabilities:
        logits_t = loss.logits_t(activations_t)
        outputs = {"probability of": softmax(logits_t, axis=0)}
        if temperature != 1:
            outputs[f"at temperature {temperature:g}, probability of"] = softmax(
                logits_t / temperature, axis=0
            )
    columns: Columns = [("predicted", [classes[label] for label in activations_t.argmax(axis=0)])]
    for kind, values_t in outputs.items():
        columns += [(f"{kind} {name}", own.tolist()) for name, own in zip(classes, values_t, strict=True)]
    return columns

"""Every row with what the model says of it, as CSV."""

import numpy as np

from mlr_core.data.dataset import Dataset, labels_of
from mlr_core.data.sampling import test_rows
from mlr_core.data.writing import to_csv
from mlr_core.lab.computing.results import Lab
from mlr_core.training.analysis.calibration import Forecast


def predictions_csv(lab: Lab) -> bytes:
    data = lab.data
    if data.counts is None:
        is_test = np.isin(np.arange(len(data)), test_rows(data, lab.experiment.test_share))
        parts = [_columns(lab, data, np.where(is_test, "test", "training").tolist())]
    else:
        # A row's points may be parted between the two, and it then appears twice.
        named = {"training": lab.training, "test": lab.test}
        parts = [_columns(lab, rows, [name] * len(rows)) for name, rows in named.items() if rows]
    rows = (row for part in parts for row in zip(*(values for _, values in part), strict=True))
    return to_csv([name for name, _ in parts[0]], rows)


def _columns(lab: Lab, rows: Dataset, part: list[str]) -> list[tuple[str, list[object]]]:
    activations_t, temperature = lab.run.activations_t(rows.X, lab.step), lab.experiment.temperature
    outputs = {"output for": activations_t}
    if lab.problem.objective.loss.gives_probabilities:
        forecast = Forecast.of(lab.problem, lab.run.weights[lab.step], rows)
        outputs = {"probability of": forecast.probabilities_t()}
        if temperature != 1:
            outputs[f"at temperature {temperature:g}, probability of"] = forecast.probabilities_t(temperature)
    return [
        *zip(rows.feature_names, rows.X.T.tolist(), strict=True),
        *([] if rows.counts is None else [("count", rows.counts.tolist())]),
        (rows.label_name or "class", [*labels_of(rows)]),
        ("part", [*part]),
        ("predicted", [rows.classes[label] for label in activations_t.argmax(axis=0)]),
        *(
            (f"{kind} {name}", own.tolist())
            for kind, all_t in outputs.items()
            for name, own in zip(rows.classes, all_t, strict=True)
        ),
    ]

"""Every row with what the model says of it, as CSV."""

import numpy as np

from mlr_core.data.dataset import labels_of
from mlr_core.data.sampling import test_rows
from mlr_core.data.writing import to_csv
from mlr_core.lab.results import Lab


def predictions_csv(lab: Lab) -> bytes:
    data, loss = lab.data, lab.problem.objective.loss
    activations_t = lab.run.activations_t(data.X, lab.step)
    is_test = np.isin(np.arange(len(data)), test_rows(data, lab.experiment.test_share))
    symbol = "probability of" if loss.gives_probabilities else "output for"
    rows = (
        [*point, true, "test" if held_out else "training", data.classes[predicted], *outputs]
        for point, true, held_out, predicted, outputs in zip(
            data.X.tolist(),
            labels_of(data),
            is_test,
            activations_t.argmax(axis=0),
            loss.outputs_t(activations_t).T.tolist(),
            strict=True,
        )
    )
    outputs = (f"{symbol} {name}" for name in data.classes)
    return to_csv([*data.feature_names, data.label_name or "class", "part", "predicted", *outputs], rows)

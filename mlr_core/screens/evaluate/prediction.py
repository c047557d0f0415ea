"""A prediction for one typed point, with its arithmetic."""

import zlib
from functools import partial

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import DataError
from mlr_core.data.typed import parse_matrix
from mlr_core.data.wording import counted
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.exports.predictions import predictions_csv
from mlr_core.lab.visitor import Visitor
from mlr_core.model.demonstrations import as_shifted
from mlr_core.plots import explainers
from mlr_core.plots.names import shortened
from mlr_core.screens.blocks import FileOut, Formula, Group, Part, Text, columns
from mlr_core.screens.inputs import Draft
from mlr_core.screens.numbers import table
from mlr_core.screens.players import chart

_MOST_NAMED = 12


def describe(visitor: Visitor, lab: Lab) -> Group:
    names = lab.data.feature_names
    medians = ", ".join(f"{value:.6g}" for value in np.median(lab.data.X, axis=0))
    # A point typed for other features means nothing here.
    draft = Draft(visitor, f"typed_point_{zlib.crc32(repr(names).encode())}", medians)
    order = ", ".join(names if len(names) <= _MOST_NAMED else [*names[:_MOST_NAMED], "…"])
    left: list[Part] = [
        draft.box("A point", "One number for each feature. Press Enter to use them."),
        Text(f"In this order: {order}.", "note"),
    ]
    explained = "Each row with its predicted class and its probabilities, at this step."
    right: list[Part] = [
        FileOut("Predictions for all rows", "predictions.csv", partial(predictions_csv, lab), explained)
    ]
    try:
        arithmetic, bars = _prediction(visitor, lab, _point(draft.text, len(names)))
    except DataError as error:
        return columns([*left, Text(str(error), "error")], right, shares=[3, 2])
    return columns([*left, *arithmetic], [*right, bars], shares=[3, 2])


def _point(text: str, features: int) -> Floats:
    point = parse_matrix(text).ravel()
    if len(point) != features or np.abs(point).max() > 1e15:
        raise DataError(f"Give {counted(features, 'number')}, one for each feature, and none beyond ±1e15.")
    return point


def _prediction(visitor: Visitor, lab: Lab, point: Floats) -> tuple[list[Part], Part]:
    classes, features, loss = lab.data.classes, lab.problem.features, lab.problem.objective.loss
    phi, weights = features(point[None])[:, 0], lab.run.weights[lab.step]
    activations, products = phi @ weights, np.column_stack([phi, phi[:, None] * weights])
    titles = features.titles(lab.data.feature_names)
    terms = [f"{term} ({title})" for term, title in zip(features.names, titles, strict=True)]
    rows = {"a, their sum": activations}
    if loss.link == "sigmoid":
        shares = as_shifted(loss.logits_t(activations)).probabilities
        rows |= {"y = σ(a)": loss.outputs_t(activations), "y, divided by their sum": shares}
    if loss.is_softmax:
        stages = as_shifted(activations)
        rows |= {"exp(a − max a)": stages.exponentials, "y, divided by their sum": stages.probabilities}
    values, winner = list(rows.values()), int(activations.argmax())
    arithmetic: list[Part] = [
        Formula(r"Each basis function times its weights, $\phi_m W_{mk}$"),
        table(visitor, "Products", products, terms, ["φ", *classes], visible=9),
        table(visitor, "Prediction", values, list(rows), classes, marked=[(len(rows) - 1, winner)]),
    ]
    axis, extent = ("Probability", [0.0, 1.0]) if loss.gives_probabilities else ("Output", None)
    title, bars = (
        f"Predicted: {shortened(classes, 28)[winner]}",
        explainers.class_bars(values[-1], axis, extent, classes),
    )
    return arithmetic, chart(visitor, "prediction", title, bars, scene=f"step {lab.step}")

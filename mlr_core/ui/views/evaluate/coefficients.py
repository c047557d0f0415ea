"""Coefficients that a person can use, and a prediction for one typed point."""

import zlib

import numpy as np
import streamlit as st

from mlr_core.data.dataset import DataError
from mlr_core.data.typed import parse_matrix
from mlr_core.lab import interpreting
from mlr_core.lab.exports.predictions import predictions_csv
from mlr_core.lab.results import Lab
from mlr_core.model.demonstrations import as_shifted
from mlr_core.plots import explainers
from mlr_core.plots.names import shortened
from mlr_core.ui import markup, session, widgets
from mlr_core.ui.component import chart
from mlr_core.ui.turns import in_turn
from mlr_core.ui.widgets import control


def show(lab: Lab) -> None:
    e, table = lab.experiment, interpreting.coefficient_table(lab)
    chosen = min(e.coefficient, len(table.names) - 1)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        control(
            "baseline", value=table.baseline, titles=dict(enumerate(lab.data.classes)), style={"width": 200}
        )
        control("coefficient", value=chosen, titles=dict(enumerate(table.names)), style={"width": 460})
        st.button(
            "Fit all rows to the optimum",
            on_click=session.change,
            kwargs=interpreting.TEXTBOOK_FIT,
            type="primary" if table.caveats else "secondary",
            help="As a statistics package would: no test rows, no penalty, and Newton's method to the end. "
            "These settings then hold on every page, and for other data.",
        )
    markup.say(interpreting.sentence(lab, table, chosen))
    with st.container():
        for caveat in table.caveats:
            markup.say(caveat, "sl-remark")
    with st.container(width=820):
        markup.table(
            list(zip(*table.columns.values(), strict=True)),
            table.names,
            list(table.columns),
            corner="In the data's own units",
            marked=[(chosen, column) for column in range(len(table.columns))],
            name="Coefficients",
            forms={"Odds ratio": interpreting.ratio_text},
        )


def predict(lab: Lab) -> None:
    data, features = lab.data, lab.problem.features
    # A point typed for other features means nothing here.
    name = f"typed_point_{zlib.crc32(repr(data.feature_names).encode())}"
    box = widgets.TextBox(name, ", ".join(f"{value:.6g}" for value in np.median(data.X, axis=0)))
    left, right = st.columns([3, 2], gap="medium")
    with right:
        st.download_button(
            "Predictions for all rows",
            in_turn(lambda: predictions_csv(lab)),
            "predictions.csv",
            "text/csv",
            on_click="ignore",
            help="Each row with its predicted class and its probabilities, at this step.",
        )
    with left:
        box.show("A point", "One number for each feature. Press Enter to use them.", on_enter=lambda: None)
        order = ", ".join(data.feature_names[:12]) + ", …" * (len(data.feature_names) > 12)
        markup.say(f"In this order: {order}.", "sl-note")
        point = parse_matrix(box.text).ravel()
        if len(point) != data.X.shape[1] or np.abs(point).max() > 1e15:
            raise DataError(f"Give {data.X.shape[1]} numbers, one for each feature, and none beyond ±1e15.")
        phi, weights = features(point[None])[:, 0], lab.run.weights[lab.step]
        activations, loss = phi @ weights, lab.problem.objective.loss
        st.markdown(r"Each basis function times its weights, $\phi_m W_{mk}$")
        products = np.column_stack([phi, phi[:, None] * weights])
        titles = features.titles(data.feature_names)
        terms = [f"{term} ({title})" for term, title in zip(features.names, titles, strict=True)]
        markup.table(products, terms, ["φ", *data.classes], name="Products", visible=9)
        rows = {"a, their sum": activations}
        if loss.link == "sigmoid":
            shares = as_shifted(loss.logits_t(activations)).probabilities
            rows |= {"y = σ(a)": loss.outputs_t(activations), "y, divided by their sum": shares}
        if loss.is_softmax:
            stages = as_shifted(activations)
            rows |= {"exp(a − max a)": stages.exponentials, "y, divided by their sum": stages.probabilities}
        winner = int(activations.argmax())
        markup.table(
            list(rows.values()), list(rows), data.classes, marked=[(len(rows) - 1, winner)], name="Prediction"
        )
    with right:
        title, extent = ("Probability", [0.0, 1.0]) if loss.gives_probabilities else ("Output", None)
        bars = explainers.class_bars(list(rows.values())[-1], title, extent, data.classes)
        chart(
            bars,
            "prediction",
            f"Predicted: {shortened(data.classes, 28)[winner]}",
            f"{max(20, 7 + 1.1 * len(data.classes)):.0f}rem",
        )

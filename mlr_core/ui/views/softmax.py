"""The tabs of the Softmax page."""

from functools import partial

import numpy as np
import streamlit as st

from mlr_core.arrays import Floats
from mlr_core.model import demonstrations
from mlr_core.model.basis import subscripted
from mlr_core.plots import explainers, matrices
from mlr_core.ui import session, widgets
from mlr_core.ui.experiment import Experiment
from mlr_core.ui.player.component import chart
from mlr_core.ui.widgets import setting, tex

_SPAN = np.linspace(-10, 10, 201)


def controls(e: Experiment) -> None:
    def resize(count: int) -> None:
        session.change(activations=(*session.experiment().activations, *[0.0] * count)[:count])

    def move(index: int, value: float) -> None:
        values = list(session.experiment().activations)
        values[index : index + 1] = [value]
        session.change(activations=values)

    count = len(e.activations)
    st.slider("Classes", 2, 6, help="The number of activations, K.", **widgets.tied("count", count, resize))
    widgets.segments(
        "True class",
        {k: str(k + 1) for k in range(count)},
        setting("target", _label(e)),
        "The class that the point really has.",
    )
    for index, value in enumerate(e.activations):
        tie = widgets.tied(f"activation_{index}", value, partial(move, index))
        st.slider(
            f"Activation {subscripted('a', index + 1)}",
            -10.0,
            10.0,
            step=0.1,
            help="The class's score before softmax.",
            **tie,
        )


def _label(e: Experiment) -> int:
    return min(e.target, len(e.activations) - 1)


def _class_names(activations: Floats) -> list[str]:
    return [f"k = {k + 1}" for k in range(len(activations))]


def explore(e: Experiment) -> None:
    activations = np.array(e.activations) + e.offset
    stages, point = demonstrations.as_printed(activations), demonstrations.one_point(activations, _label(e))
    bars = (
        ("Activations", "a", activations, [min(-10, activations.min()), max(10, activations.max())]),
        ("Exponentials", "exp(a)", stages.exponentials, None),
        ("Probabilities", "y", stages.probabilities, [0.0, 1.0]),
    )
    for column, (title, symbol, values, extent) in zip(st.columns(3), bars, strict=True):
        with column:
            chart(
                explainers.class_bars(values, symbol, extent),
                title.lower(),
                title,
                "calc(var(--sl-room) - 26rem)",
            )
    left, right = st.columns([4, 3], gap="medium")
    with left:
        st.latex(r"y_k = \frac{e^{a_k}}{\sum_j e^{a_j}} \qquad \ln y_k = a_k - \ln \sum_j e^{a_j}")
        rows = [activations, stages.exponentials, stages.probabilities, point.log_probabilities, point.target]
        names = ["a", "exp(a)", "y (softmax)", "ln y (log-softmax)", "t (one-hot target)"]
        widgets.table(rows, names, _class_names(activations), marked=[(3, _label(e))], name="Softmax")
        st.markdown(
            rf"Cross-entropy from the one-hot label: $-\sum_k t_k \ln y_k = {tex(point.loss_from_one_hot)}$  "
            + "\n"
            rf"From the integer label: $-\ln y_{_label(e) + 1} = {tex(point.loss_from_integer)}$"
        )
        explained = "The exponentials all grow by one factor, which cancels: no probability changes."
        st.slider("Add to all activations", -20.0, 20.0, step=0.5, help=explained, **setting("offset"))
    with right:
        st.latex(r"\partial y_k / \partial a_j = y_k (I_{kj} - y_j)")
        chart(
            matrices.jacobian(point.jacobian),
            "jacobian",
            "Jacobian",
            "16.2rem",
            "each row sums to zero",
            "matrix",
        )
        widgets.say("Raise one activation: the others lose probability.", "sl-note")


def overflow(e: Experiment) -> None:
    explained = "A double-precision exponential overflows above 709.8, and rounds to zero below −745."
    st.slider(
        "Add to all activations",
        -1200.0,
        1200.0,
        step=10.0,
        format="%d",
        help=explained,
        **setting("overflow_offset"),
    )
    activations = np.array(e.activations) + e.overflow_offset
    forms = (
        ("As printed", r"y_k = \frac{e^{a_k}}{\sum_j e^{a_j}}", "a", demonstrations.as_printed),
        (
            "Shifted",
            r"y_k = \frac{e^{a_k - \max a}}{\sum_j e^{a_j - \max a}}",
            "a − max a",
            demonstrations.as_shifted,
        ),
    )
    for column, (title, formula, exponent, form) in zip(st.columns(2, border=True), forms, strict=True):
        with column:
            stages = form(activations)
            st.markdown(f"**{title}**")
            st.latex(formula)
            values = np.column_stack([stages.exponents, stages.exponentials, stages.probabilities])
            widgets.table(values, _class_names(activations), [exponent, "exponential", "y"], name=title)
            if np.isfinite(stages.probabilities).all():
                st.success(f"The exponentials sum to {stages.total:.5g}, so the division works.", icon="✔️")
            else:
                st.warning(
                    f"The exponentials sum to {stages.total:g}, so the division gives “not a number”.",
                    icon="⚠️",
                )
    widgets.say("Both are really evaluated here. They are equal on paper, because the common factor cancels.")


def likelihood(e: Experiment) -> None:
    activations, label = np.array(e.activations), _label(e)
    names, title = (
        ("cross-entropy", "squared error on y"),
        f"Activation of the true class, {subscripted('a', label + 1)}",
    )
    curves = dict(zip(names, demonstrations.pulls(activations, label, _SPAN), strict=True))
    entropy, squared = (
        pull.slopes[0] for pull in demonstrations.pulls(activations, label, activations[[label]])
    )
    left, right = st.columns(2)
    height = "calc(var(--sl-room) - 11rem)"
    with left:
        st.latex(r"E = -\ln y_{\text{true}} \qquad \text{or} \qquad E = \tfrac12 \|y - t\|^2")
        losses = {name: pull.losses for name, pull in curves.items()}
        chart(
            explainers.comparison(_SPAN, losses, (title, "Loss"), activations[label]),
            "losses",
            "Loss",
            height,
        )
    with right:
        st.latex(rf"y - t = {tex(entropy)} \qquad \text{{or}} \qquad J\,(y - t) = {tex(squared)}")
        slopes = {name: pull.slopes for name, pull in curves.items()}
        chart(
            explainers.comparison(_SPAN, slopes, (title, "∂E / ∂a"), activations[label]),
            "slopes",
            "Gradient",
            height,
        )
    widgets.say(
        "On the left the model is confidently wrong. There cross-entropy still pulls at full strength, while "
        "the gradient of squared error passes through the Jacobian J and dies."
    )


def two_classes(e: Experiment) -> None:
    first, second = e.activations[:2]
    by_softmax, by_sigmoid = (form[0] for form in demonstrations.two_class_forms(first, np.array([second])))
    st.latex(
        rf"y_2 = \frac{{e^{{a_2}}}}{{e^{{a_1}} + e^{{a_2}}}} = {tex(by_softmax)} \qquad\qquad "
        rf"\sigma(a_2 - a_1) = \frac{{1}}{{1 + e^{{-({second - first:.4g})}}}} = {tex(by_sigmoid)}"
    )
    differences = 2 * _SPAN
    forms = dict(
        zip(("softmax", "sigmoid"), demonstrations.two_class_forms(first, first + differences), strict=True)
    )
    figure = explainers.comparison(differences, forms, ("a₂ − a₁", "Probability of class 2"), second - first)
    chart(figure, "sigmoid", "The first two activations alone", "calc(var(--sl-room) - 11rem)")
    widgets.say(
        "The two curves are one: with two classes, only the difference between the activations matters."
    )

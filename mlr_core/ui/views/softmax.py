"""The tabs of the Softmax page."""

from functools import partial

import numpy as np
import streamlit as st

from mlr_core.arrays import Floats
from mlr_core.data.dataset import DataError
from mlr_core.data.typed import parse_matrix
from mlr_core.lab.experiment import LARGEST_ACTIVATION, MAX_ACTIVATIONS, Experiment
from mlr_core.model import demonstrations
from mlr_core.model.basis import subscripted
from mlr_core.plots import explainers, matrices
from mlr_core.ui import markup, session, widgets
from mlr_core.ui.component import chart
from mlr_core.ui.markup import tex
from mlr_core.ui.widgets import control

# The printed formula works if no probability is further off than this.
_FAITHFUL = 1e-12


def controls(e: Experiment) -> None:
    box = widgets.TextBox("activations", ", ".join(f"{value:.10g}" for value in e.activations))

    def use(values: list[float]) -> None:
        session.change(activations=values)
        box.discard()

    def read() -> None:
        values = parse_matrix(box.text).ravel()
        if not 2 <= len(values) <= MAX_ACTIVATIONS or np.abs(values).max() > LARGEST_ACTIVATION:
            raise DataError(f"Give 2 to {MAX_ACTIVATIONS} numbers, each within ±{LARGEST_ACTIVATION:,}.")
        use(values.tolist())
        if np.abs(values).max() > 100:
            # These were typed to overflow by themselves.
            session.change(overflow_offset=0)

    def resize(classes: int) -> None:
        use([*session.experiment().activations, *[0.0] * classes][:classes])

    def move(index: int, activations: float) -> None:
        values = session.experiment().activations
        use([*values[:index], activations, *values[index + 1 :]])

    count = len(e.activations)
    explained = "One number for each class. Press Enter to use them."
    box.show("Activations", explained, on_enter=lambda: widgets.attempt("activations", read))
    widgets.fault("activations")
    control("classes", change=resize, value=count, key="count", most=MAX_ACTIVATIONS, applies=lambda _: True)
    control("target", value=_label(e), titles={k: str(k + 1) for k in range(count)})
    for index, value in enumerate(e.activations):
        label = f"Activation {subscripted('a', index + 1)}"
        control(
            "activations", change=partial(move, index), value=value, key=f"activation_{index}", label=label
        )


def _label(e: Experiment) -> int:
    return min(e.target, len(e.activations) - 1)


def _class_names(activations: Floats) -> list[str]:
    return [f"k = {k + 1}" for k in range(len(activations))]


def explore(e: Experiment) -> None:
    activations = np.array(e.activations) + e.offset
    stages, exponential = demonstrations.as_printed(activations), "exp(a)"
    if not demonstrations.printed_error(activations) < _FAITHFUL:
        stages, exponential = demonstrations.as_shifted(activations), "exp(a − max a)"
    point = demonstrations.one_point(activations, _label(e))
    bars = (
        ("Activations", "a", activations, [min(-10, activations.min()), max(10, activations.max())]),
        ("Exponentials", exponential, stages.exponentials, None),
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
        names = ["a", exponential, "y (softmax)", "ln y (log-softmax)", "t (one-hot target)"]
        marked, given = [(3, _label(e))], [names[0], names[-1]]
        markup.table(rows, names, _class_names(activations), marked=marked, name="Softmax", given=given)
        st.markdown(
            rf"Cross-entropy from the one-hot label: $-\sum_k t_k \ln y_k = {tex(point.loss_from_one_hot)}$  "
            + "\n"
            rf"From the integer label: $-\ln y_{_label(e) + 1} = {tex(point.loss_from_integer)}$"
        )
        control("offset")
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
        markup.say("Raise one activation: the others lose probability.", "sl-note")


def overflow(e: Experiment) -> None:
    control("overflow_offset")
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
            columns = [exponent, "exponential", "y"]
            markup.table(values, _class_names(activations), columns, name=title, given=[exponent])
            _judge(stages, demonstrations.printed_error(stages.exponents))
    markup.say("Both are really evaluated here. They are equal on paper, because the common factor cancels.")


def _judge(stages: demonstrations.Stages, error: float) -> None:
    total = f"The exponentials sum to {stages.total:.5g}"
    if error < _FAITHFUL:
        st.success(f"{total}, and the probabilities are right.", icon="✔️")
    elif np.isnan(error):
        st.warning(f"{total}, so the division gives “not a number”.", icon="⚠️")
    elif np.isinf(stages.total):
        st.warning(f"{total}, though each one fits. Dividing by that makes every y zero.", icon="⚠️")
    else:
        st.warning(
            f"{total}, too small to keep their digits: y is off by up to {error:.2g} of the largest.",
            icon="⚠️",
        )


def likelihood(e: Experiment) -> None:
    activations, label = np.array(e.activations), _label(e)
    names, title = (
        ("cross-entropy", "squared error on y"),
        f"Activation of the true class, {subscripted('a', label + 1)}",
    )
    span = np.linspace(min(activations.min(), activations.max() - 12), activations.max() + 8, 201)
    curves = dict(zip(names, demonstrations.pulls(activations, label, span), strict=True))
    entropy, squared = (
        pull.slopes[0] for pull in demonstrations.pulls(activations, label, activations[[label]])
    )
    left, right = st.columns(2)
    height = "calc(var(--sl-room) - 11rem)"
    with left:
        st.latex(r"E = -\ln y_{\text{true}} \qquad \text{or} \qquad E = \tfrac12 \|y - t\|^2")
        losses = {name: pull.losses for name, pull in curves.items()}
        chart(
            explainers.comparison(span, losses, (title, "Loss"), activations[label]),
            "losses",
            "Loss",
            height,
        )
    with right:
        st.latex(rf"y - t = {tex(entropy)} \qquad \text{{or}} \qquad J\,(y - t) = {tex(squared)}")
        slopes = {name: pull.slopes for name, pull in curves.items()}
        chart(
            explainers.comparison(span, slopes, (title, "∂E / ∂a"), activations[label]),
            "slopes",
            "Gradient",
            height,
        )
    markup.say(
        "On the left the model is confidently wrong. There cross-entropy still pulls at full strength, while "
        "the gradient of squared error passes through the Jacobian J and dies."
    )


def two_classes(e: Experiment) -> None:
    first, second = e.activations[:2]
    by_softmax, by_sigmoid = (form[0] for form in demonstrations.two_class_forms(first, np.array([second])))
    left, right = st.columns(2)
    left.latex(rf"y_2 = \frac{{e^{{a_2}}}}{{e^{{a_1}} + e^{{a_2}}}} = {tex(by_softmax)}")
    right.latex(rf"\sigma(a_2 - a_1) = \frac{{1}}{{1 + e^{{-({second - first:.4g})}}}} = {tex(by_sigmoid)}")
    differences = max(20, 1.1 * abs(second - first)) * np.linspace(-1, 1, 401)
    forms = dict(
        zip(("softmax", "sigmoid"), demonstrations.two_class_forms(first, first + differences), strict=True)
    )
    figure = explainers.comparison(differences, forms, ("a₂ − a₁", "Probability of class 2"), second - first)
    chart(figure, "sigmoid", "The first two activations alone", "calc(var(--sl-room) - 11rem)")
    markup.say(
        "The two curves are one: with two classes, only the difference between the activations matters."
    )

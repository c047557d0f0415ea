"""Softmax: from activations to probabilities, for one point."""

from functools import partial

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import DataError
from mlr_core.data.typed import parse_matrix
from mlr_core.lab import panels
from mlr_core.lab.settings.experiment import LARGEST_ACTIVATION, MAX_ACTIVATIONS, Experiment
from mlr_core.lab.visitor import Visitor
from mlr_core.model import demonstrations
from mlr_core.model.basis import subscripted
from mlr_core.plots import explainers, matrices
from mlr_core.screens.blocks import Formula, Group, Parts, Text, columns, stack
from mlr_core.screens.inputs import Draft, attempt, fault, setting
from mlr_core.screens.numbers import table, tex
from mlr_core.screens.players import chart
from mlr_core.screens.tabs import Tabs

# The formula as printed counts as accurate if no probability is further off than this.
_TOLERANCE = 1e-12


def _controls(visitor: Visitor) -> Parts:
    e = visitor.experiment
    draft = Draft(visitor, "activations", ", ".join(f"{value:.10g}" for value in e.activations))

    def use(values: list[float]) -> None:
        visitor.change(activations=values)
        draft.discard()

    def read() -> None:
        values = parse_matrix(draft.text).ravel()
        if not 2 <= len(values) <= MAX_ACTIVATIONS or np.abs(values).max() > LARGEST_ACTIVATION:
            raise DataError(f"Give 2 to {MAX_ACTIVATIONS} numbers, each within ±{LARGEST_ACTIVATION:,}.")
        use(values.tolist())
        if np.abs(values).max() > 100:
            # Such large activations were typed to overflow by themselves, so no offset is added.
            visitor.change(overflow_offset=0)

    def resize(classes: int) -> None:
        padded = [*visitor.experiment.activations, *[0.0] * classes]
        use(padded[:classes])

    def move(index: int, activations: float) -> None:
        values = visitor.experiment.activations
        use([*values[:index], activations, *values[index + 1 :]])

    count = len(e.activations)
    explained = "One number for each class. Press Enter to use them."
    yield stack(
        draft.box("Activations", explained, partial(attempt, visitor, "activations", read)),
        fault(visitor, "activations"),
        setting(
            visitor,
            "classes",
            change=resize,
            value=count,
            key="count",
            most=MAX_ACTIVATIONS,
            applies=lambda _: True,
        ),
        setting(visitor, "target", value=_label(e), titles={k: str(k + 1) for k in range(count)}),
        title="The point",
    )
    sliders = [
        setting(
            visitor,
            "activations",
            change=partial(move, index),
            value=value,
            key=f"activation_{index}",
            label=f"Activation {subscripted('a', index + 1)}",
        )
        for index, value in enumerate(e.activations)
    ]
    yield stack(*sliders, role="main_controls", title="Activations")


tabs = Tabs(_controls)


@tabs.add("explore", "Probabilities")
def probabilities(visitor: Visitor) -> Parts:
    e = visitor.experiment
    activations = np.array(e.activations) + e.offset
    label = _label(e)
    stages = demonstrations.as_printed(activations)
    exponential = "exp(a)"
    # The test is written with `not`, so that an error of NaN also counts as inaccurate.
    if not demonstrations.printed_error(activations) < _TOLERANCE:
        stages = demonstrations.as_shifted(activations)
        exponential = "exp(a − max a)"
    point = demonstrations.one_point(activations, label)
    extent = [min(-10, activations.min()), max(10, activations.max())]
    bars = {
        panels.ACTIVATIONS: explainers.class_bars(activations, "a", extent),
        panels.EXPONENTIALS: explainers.class_bars(stages.exponentials, exponential, None),
        panels.PROBABILITIES: explainers.class_bars(stages.probabilities, "y", [0.0, 1.0]),
    }
    yield columns(*([chart(visitor, panel, figure)] for panel, figure in bars.items()), role="result_first")
    rows = [activations, stages.exponentials, stages.probabilities, point.log_probabilities, point.target]
    names = ["a", exponential, "y (softmax)", "ln y (log-softmax)", "t (one-hot target)"]
    one_hot = tex(visitor, point.loss_from_one_hot)
    integer = tex(visitor, point.loss_from_integer)
    given = [names[0], names[-1]]
    jacobian = matrices.jacobian(point.jacobian)
    yield columns(
        [
            Formula(r"y_k = \frac{e^{a_k}}{\sum_j e^{a_j}} \qquad \ln y_k = a_k - \ln \sum_j e^{a_j}", True),
            table(
                visitor, "Softmax", rows, names, _class_names(activations), marked=[(3, label)], given=given
            ),
            Formula(
                rf"Cross-entropy from the one-hot label: $-\sum_k t_k \ln y_k = {one_hot}$"
                "\n"
                rf"From the true class's number alone: $-\ln y_{{{label + 1}}} = {integer}$"
            ),
            Text(
                f"The prediction is class {activations.argmax() + 1}: the arg max of a, and also of y.",
                "note",
            ),
            setting(visitor, "offset"),
        ],
        [
            Formula(r"\partial y_k / \partial a_j = y_k (I_{kj} - y_j)", True),
            chart(visitor, panels.JACOBIAN, jacobian, "each row sums to zero"),
            Text(
                "I is 1 where k = j, and 0 elsewhere. Raise one activation: the others lose probability.",
                "note",
            ),
        ],
        shares=[4, 3],
    )


@tabs.add("overflow", "Overflow")
def overflow(visitor: Visitor) -> Parts:
    activations = np.array(visitor.experiment.activations) + visitor.experiment.overflow_offset

    def worked_out(title: str, exponent: str, stages: demonstrations.Stages, formula: str) -> list[Group]:
        values = np.column_stack([stages.exponents, stages.exponentials, stages.probabilities])
        names = [exponent, "exponential", "y"]
        numbers = table(visitor, title, values, _class_names(activations), names, given=[exponent])
        return [
            Group("box", [Text(title, "heading"), Formula(formula, True), numbers, _overflow_verdict(stages)])
        ]

    printed = r"y_k = \frac{e^{a_k}}{\sum_j e^{a_j}}"
    shifted = r"y_k = \frac{e^{a_k - \max a}}{\sum_j e^{a_j - \max a}}"
    yield setting(visitor, "overflow_offset")
    yield columns(
        worked_out("As printed", "a", demonstrations.as_printed(activations), printed),
        worked_out("Shifted", "a − max a", demonstrations.as_shifted(activations), shifted),
    )
    yield Text("Both are really evaluated here. They are equal on paper, because the common factor cancels.")


@tabs.add("likelihood", "Why log-likelihood")
def likelihood(visitor: Visitor) -> Parts:
    activations = np.array(visitor.experiment.activations)
    label = _label(visitor.experiment)
    span = np.linspace(min(activations.min(), activations.max() - 12), activations.max() + 8, 201)
    names = ("cross-entropy", "squared error on y")
    curves = dict(zip(names, demonstrations.pulls(activations, label, span), strict=True))
    here = demonstrations.pulls(activations, label, activations[[label]])
    entropy = tex(visitor, here[0].slopes[0])
    squared = tex(visitor, here[1].slopes[0])
    axis = f"Activation of the true class, {subscripted('a', label + 1)}"
    losses = {name: pull.losses for name, pull in curves.items()}
    slopes = {name: pull.slopes for name, pull in curves.items()}
    loss_figure = explainers.comparison(span, losses, (axis, "Loss"), activations[label])
    slope_figure = explainers.comparison(span, slopes, (axis, "∂E / ∂a"), activations[label])
    yield columns(
        [
            Formula(
                r"E = -\ln y_{\text{true}} \qquad \text{or} \qquad E = \tfrac12 \sum_k (y_k - t_k)^2", True
            ),
            chart(visitor, panels.LOSSES, loss_figure),
        ],
        [
            Formula(rf"y - t = {entropy} \;\text{{ or }}\; J\,(y - t) = {squared}", True),
            chart(visitor, panels.SLOPES, slope_figure),
        ],
    )
    yield Text(
        "On the left the model is confidently wrong. There cross-entropy still pulls at full strength, while "
        "the gradient of squared error is multiplied by the Jacobian J, and is nearly 0."
    )


def _label(e: Experiment) -> int:
    return min(e.target, len(e.activations) - 1)


def _class_names(activations: Floats) -> list[str]:
    return [f"k = {k + 1}" for k in range(len(activations))]


def _overflow_verdict(stages: demonstrations.Stages) -> Text:
    total = f"The exponentials sum to {stages.total:.5g}"
    error = demonstrations.printed_error(stages.exponents)
    if error < _TOLERANCE:
        return Text(f"{total}, and the probabilities are right.", "right")
    if np.isnan(error):
        return Text(f"{total}, so the division gives “not a number”.", "wrong")
    if np.isinf(stages.total):
        return Text(f"{total}, though each one fits. Dividing by that makes every y zero.", "wrong")
    return Text(
        f"{total}, too small to keep their digits: y is off by up to {error:.2g} of the largest.", "wrong"
    )

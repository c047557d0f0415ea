"""Why the gradient is error times feature: one line at a time, with the followed point's numbers."""

from functools import partial
from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.model import demonstrations
from mlr_core.screens.blocks import Button, Formula, Parts, Text, columns, row, stack
from mlr_core.screens.one_step.view import StepView


class _DerivationLine(NamedTuple):
    formula: str
    words: str
    # The table below the line, by the names of its rows. A row has a number for each class, or only one.
    numbers: dict[str, Floats]


def describe(view: StepView) -> Parts:
    if view.link != "softmax":
        yield Text("The derivation is for softmax with the cross-entropy loss.", "info")
        yield Button("Use cross-entropy", partial(view.visitor.change, loss="cross_entropy"))
        return
    yield columns([view.regions("", follow=True)], _so_far(view), shares=[4, 7], role="result_first")


def _so_far(view: StepView) -> Parts:
    lines = _lines(view)
    at = view.lab.experiment.line
    change = view.visitor.change
    formula, words, numbers = lines[at - 1]
    yield row(
        Button("Previous line", partial(change, line=at - 1), is_enabled=at > 1),
        Button("Next line", partial(change, line=at + 1), weight="primary", is_enabled=at < len(lines)),
        Text(f"{at} of {len(lines)}", "note"),
    )
    yield Formula(formula, is_display=True)
    yield Text(words)
    values = np.array(list(numbers.values()))
    headings = view.classes if values.shape[1] > 1 else [f"point {view.point + 1}"]
    yield view.table("This line's numbers", values, list(numbers), headings, visible=5)
    earlier = [
        Formula(f"({number})  ${line.formula}$") for number, line in enumerate(lines[: at - 1], start=1)
    ]
    yield stack(Text("The lines before it:", "note") if earlier else None, *earlier)


def _lines(view: StepView) -> list[_DerivationLine]:
    numbers = view.numbers
    n = view.point
    a = numbers.activations[n]
    y = numbers.outputs[n]
    t = numbers.targets[n]
    label = view.lab.training.y[n]
    point = demonstrations.one_point(a, label)
    truth = view.classes[label]
    by_probability = demonstrations.slopes_by_probability(y, label)
    gradient_rows = {"error y − t": numbers.errors[n]}
    for term, value in zip(view.terms, numbers.phi[n], strict=True):
        name = "× 1, for the bias" if term == "1" else f"× {term} = {value:.4g}"
        gradient_rows[name] = value * numbers.errors[n]
    return [
        _DerivationLine(
            r"a_k = \sum_m w_{mk}\, \phi_m",
            "Each class k has an activation: its weights times the point's inputs φ, added up. The inputs, "
            "numbered by m, are a 1 for the bias, and the features.",
            {"a": a},
        ),
        _DerivationLine(
            r"y_k = e^{a_k} \big/ \sum_j e^{a_j}",
            "Softmax turns the activations into probabilities.",
            {"a": a, "y": y},
        ),
        _DerivationLine(
            r"p = \prod_k y_k^{t_k}",
            f"The one-hot target t has its 1 at the true class, “{truth}”. So this product over the classes "
            "picks that class's probability. It is the point's likelihood p, and we want it high.",
            {"y": y, "t": t, "y to the power t": y**t},
        ),
        _DerivationLine(
            r"E = -\ln p = -\sum_k t_k \ln y_k",
            "The loss is minus its logarithm. It is 0 where p is 1, and grows as p falls.",
            {"p": y[[label]], "E": np.array([point.loss_from_one_hot])},
        ),
        _DerivationLine(
            r"\partial E / \partial y_k = -t_k / y_k",
            "Now go backwards, from E to the weights. The derivative of ln y is 1 / y.",
            {"y": y, "t": t, "∂E / ∂y": by_probability},
        ),
        _DerivationLine(
            r"\partial y_k / \partial a_j = y_k (I_{kj} - y_j)",
            "Differentiate line 2 by the quotient rule. The letter I stands for 1 where k = j, and for 0 "
            "elsewhere. So an activation raises its own probability, and lowers the others. These "
            "derivatives form the Jacobian. The table has those of the true class's probability.",
            {"y": y, "∂y(true) / ∂a": point.jacobian[label]},
        ),
        _DerivationLine(
            r"\frac{\partial E}{\partial a_j} = -\sum_k \frac{t_k}{y_k}\, y_k (I_{kj} - y_j) = y_j - t_j",
            "The chain rule multiplies lines 5 and 6, where I is 1 if k = j and otherwise 0. The y above "
            "and below cancel, and the t add up to 1. What is left is the error: probability minus target.",
            {"y": y, "t": t, "error y − t": numbers.errors[n]},
        ),
        _DerivationLine(
            r"\partial E / \partial w_{mj} = (y_j - t_j)\, \phi_m",
            "By line 1, a weight changes its activation by its input φ. So the gradient is error times "
            f"feature. Training adds this up over the points.{view.meaning_of_z}",
            gradient_rows,
        ),
    ]

"""The weights: in the data's own units, and to edit."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mlr_core.data.dataset import DataError
from mlr_core.data.typed import format_matrix, parse_matrix
from mlr_core.model import binary
from mlr_core.model.basis import Monomials, subscripted
from mlr_core.plots.names import shortened
from mlr_core.plots.theme import decimals
from mlr_core.screens.blocks import Button, Formula, Group, Parts, Text, columns, row
from mlr_core.screens.inputs import Draft, attempt, fault
from mlr_core.screens.one_step.view import StepView


def describe(view: StepView) -> Group:
    regions = view.regions(f"loss {decimals(float(view.numbers.here.loss))}")
    return columns([_editor(view), fault(view.visitor, "weights"), regions], _tables(view))


def _tables(view: StepView) -> Parts:
    numbers = view.numbers
    visible = view.rows_of_weights()
    yield from view.matrix(r"W \text{, as the solver sees it}", numbers.here.weights, "Weights")
    yield from (Text(line, "note") for line in _symbols(view))
    terms = [term.replace("z", "x") for term in view.terms]
    yield Formula("In the data's own units")
    in_units = numbers.tidy(numbers.weights_in_data_units)
    yield view.table("Weights in data units", in_units, terms, view.classes, visible=visible)
    likeness = ", the way statistics packages print them" if view.link == "softmax" else ""
    yield Formula(f"As differences from the first class{likeness}")
    first, *others = shortened(view.classes, 11)
    differences = numbers.tidy(numbers.weights_against_first_class)
    names = [f"{n} − {first}" for n in others]
    yield view.table("Differences", differences, terms, names, heading_length=25, visible=visible)


def _symbols(view: StepView) -> Iterator[str]:
    features = view.lab.problem.features
    if not isinstance(features, Monomials):
        yield "Each g is a Gaussian bump on a grid over the data. Its height has no units."
        return
    for index, name in enumerate(view.lab.training.feature_names[:4]):
        x = subscripted("x", index + 1)
        z = subscripted("z", index + 1)
        line = f"{x} is feature {index + 1}" if name == f"x{index + 1}" else f"{x} is the feature “{name}”"
        if features.symbol == "z":
            centre = features.centre[index]
            spread = features.spread[index]
            line += f", and {z} = ({x} {'+' if centre < 0 else '−'} {abs(centre):.7g}) / {spread:.7g}"
        yield f"{line}."
    if len(features.centre) > 4:
        yield "And so on."


def _editor(view: StepView) -> Group:
    visitor = view.visitor
    size, classes = view.numbers.objective.shape
    draft = Draft(visitor, "weights", format_matrix(view.numbers.tidy(view.numbers.here.weights), digits=8))
    layout = "a row for each basis function, the biases first, and a column for each class"
    if classes == 2:
        layout += f", or a single w of {size} numbers"

    def start() -> None:
        weights = parse_matrix(draft.text)
        if classes == 2 and weights.shape in ((size, 1), (1, size)):
            weights = binary.from_difference(weights.ravel())
        if weights.shape != (size, classes):
            raise DataError(
                f"That is {len(weights)} × {weights.shape[1]}, and W is {size} × {classes}. Give {layout}."
            )
        if np.abs(weights).max() > 1e15:
            raise DataError("A weight is beyond ±1e15. Use smaller ones.")
        visitor.change(start="given", weights=weights.tolist(), step=0, earlier=())
        draft.discard()

    explained = "They become step 0 on every page. Or press Ctrl+Enter."
    buttons = [Button("Start training from these", partial(attempt, visitor, "weights", start), explained)]
    if draft.is_typed:
        buttons.append(Button("Show this step's W", draft.discard, "Discard what you typed."))
    elif view.lab.given_weights_fit and view.lab.experiment.start != "given":
        again = partial(visitor.change, start="given", step=0, earlier=())
        buttons.append(Button("Use my earlier W", again, "The one last typed."))
    return Group(
        "form",
        [draft.box("Edit or paste W", f"Give {layout}.", lines=4, wraps=False), row(*buttons)],
        "weights",
    )

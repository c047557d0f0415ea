"""The weights: in the data's own units, and to edit."""

import numpy as np
import streamlit as st

from mlr_core.data.dataset import DataError
from mlr_core.data.typed import format_matrix, parse_matrix
from mlr_core.model import binary
from mlr_core.model.basis import Monomials, subscripted
from mlr_core.plots.names import shortened
from mlr_core.plots.theme import decimals
from mlr_core.ui import markup, session, widgets
from mlr_core.ui.views.one_step.sheet import Sheet


def show(sheet: Sheet) -> None:
    numbers = sheet.numbers
    left, right = st.columns(2, gap="medium")
    with left:
        _editor(sheet)
        sheet.regions("calc(var(--sl-room) - 21rem)", f"loss {decimals(float(numbers.here.loss))}")
    with right:
        sheet.matrix(r"W \text{, as the solver sees it}", numbers.here.weights, "Weights")
        for line in _symbols(sheet):
            markup.say(line, "sl-note")
        raw_terms = [term.replace("z", "x") for term in sheet.terms]
        st.markdown("In the data's own units")
        markup.table(
            numbers.tidy(numbers.weights_in_data_units),
            raw_terms,
            sheet.classes,
            name="Weights in data units",
            visible=sheet.rows_of_weights(),
        )
        likeness = ", the way statistics packages print them" if sheet.link == "softmax" else ""
        st.markdown(f"As differences from the first class{likeness}")
        first, *others = shortened(sheet.classes, 11)
        differences = [f"{name} − {first}" for name in others]
        markup.table(
            numbers.tidy(numbers.weights_against_first_class),
            raw_terms,
            differences,
            name="Differences",
            heading_length=25,
            visible=sheet.rows_of_weights(),
        )


def _symbols(sheet: Sheet) -> list[str]:
    features, lines = sheet.lab.problem.features, []
    if not isinstance(features, Monomials):
        return ["Each g is a Gaussian bump on a grid over the data. Its height has no units."]
    for index, name in enumerate(sheet.lab.training.feature_names[:4]):
        x, z = subscripted("x", index + 1), subscripted("z", index + 1)
        centre = features.centre[index]
        scaled = (
            f", and {z} = ({x} {'+' if centre < 0 else '−'} {abs(centre):.7g}) / {features.spread[index]:.7g}"
        )
        meaning = f"the feature “{name}”" if name != f"x{index + 1}" else f"feature {index + 1}"
        lines.append(f"{x} is {meaning}{scaled if features.symbol == 'z' else ''}.")
    return lines + ["And so on."] * (len(features.centre) > 4)


def _editor(sheet: Sheet) -> None:
    box = widgets.TextBox("weights", format_matrix(sheet.numbers.tidy(sheet.numbers.here.weights), digits=8))
    size, classes = sheet.numbers.objective.shape
    layout = "a row for each basis function, the biases first, and a column for each class"
    layout += f", or a single w of {size} numbers" * (classes == 2)

    def start() -> None:
        weights = parse_matrix(box.text)
        if classes == 2 and weights.shape in ((size, 1), (1, size)):
            weights = binary.from_difference(weights.ravel())
        if weights.shape != (size, classes):
            raise DataError(
                f"That is {len(weights)} × {weights.shape[1]}, and W is {size} × {classes}. Give {layout}."
            )
        if np.abs(weights).max() > 1e15:
            raise DataError("A weight is beyond ±1e15. Use smaller ones.")
        session.change(start="given", weights=weights.tolist(), step=0, earlier=())
        box.discard()

    with st.container(key="typing_weights"):
        box.show("Edit or paste W", f"Give {layout}.", height=130)
        with st.container(horizontal=True):
            explained = "They become step 0 on every page. Or press Ctrl+Enter."
            st.button(
                "Start training from these", on_click=widgets.attempt, args=("weights", start), help=explained
            )
            if not box.is_typed and sheet.lab.given_weights_fit and sheet.lab.experiment.start != "given":
                again = {"start": "given", "step": 0, "earlier": ()}
                st.button(
                    "Use my earlier W", on_click=session.change, kwargs=again, help="The one last typed."
                )
            if box.is_typed:
                st.button("Show this step's W", on_click=box.discard, help="Discard what you typed.")
    widgets.fault("weights")

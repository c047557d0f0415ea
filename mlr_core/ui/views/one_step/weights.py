"""The weights: in the data's own units, and to edit."""

import numpy as np
import streamlit as st

from mlr_core.arrays import Floats
from mlr_core.data.dataset import DataError
from mlr_core.data.typed import format_matrix, parse_matrix
from mlr_core.model.basis import Monomials, subscripted
from mlr_core.plots.theme import decimals
from mlr_core.ui import session, widgets
from mlr_core.ui.views.one_step.sheet import Sheet


def show(sheet: Sheet) -> None:
    numbers = sheet.numbers
    left, right = st.columns(2, gap="medium")
    with left:
        _editor(sheet)
        sheet.regions("calc(var(--sl-room) - 21rem)", f"loss {numbers.here.loss:.4f}")
    with right, st.container(key="short_tables"):
        sheet.matrix(r"W \text{, as the solver sees it}", numbers.here.weights, "Weights")
        for line in _symbols(sheet):
            widgets.say(line, "sl-note")
        raw_terms = [term.replace("z", "x") for term in sheet.terms]
        st.markdown("In the data's own units")
        widgets.table(
            _digits(numbers.weights_in_data_units), raw_terms, sheet.classes, name="Weights in data units"
        )
        st.markdown("As differences from the first class, the way statistics packages print them")
        differences = [f"{name} − {sheet.classes[0]}" for name in sheet.classes[1:]]
        widgets.table(
            _digits(numbers.weights_against_first_class), raw_terms, differences, name="Differences"
        )


def _digits(weights: Floats) -> list[list[str]]:
    """A feature in the thousands has a weight that four decimals would show as zero."""
    return [[decimals(w) if abs(w) > 0.01 or abs(w) < 1e-14 else f"{w:.4e}" for w in row] for row in weights]


def _symbols(sheet: Sheet) -> list[str]:
    features, lines = sheet.lab.problem.features, []
    if not isinstance(features, Monomials):
        return ["Each g is a Gaussian bump on a grid over the data. Its height has no units."]
    for index, name in enumerate(sheet.lab.training.feature_names):
        x, z = subscripted("x", index + 1), subscripted("z", index + 1)
        centre = features.centre[index]
        scaled = (
            f", and {z} = ({x} {'+' if centre < 0 else '−'} {abs(centre):.7g}) / {features.spread[index]:.7g}"
        )
        lines.append(f"{x} is “{name}”{scaled if features.symbol == 'z' else ''}.")
    return lines


def _editor(sheet: Sheet) -> None:
    current = format_matrix(sheet.numbers.here.weights, digits=8)
    if st.session_state.get("weights_shown") != current or "weights_text" not in st.session_state:
        st.session_state.update(weights_shown=current, weights_text=current, weights_error="")
    size, classes = sheet.numbers.objective.shape

    def start() -> None:
        try:
            weights = parse_matrix(st.session_state.weights_text)
            if weights.shape != (size, classes):
                raise DataError(
                    f"That is {weights.shape[0]} × {weights.shape[1]}, and W is {size} × {classes}. "
                    "Give a row for each basis function, the biases first, and a column for each class."
                )
            if np.abs(weights).max() > 1e15:
                raise DataError("A weight is beyond ±1e15. Use smaller ones.")
            session.change(start="given", weights=weights.tolist(), step=0, earlier=())
            st.session_state.weights_error = ""
        except DataError as error:
            st.session_state.weights_error = str(error)

    with st.form("weights_form", border=False):
        explained = "A row for each basis function, the biases first, and a column for each class."
        st.text_area("Edit or paste W", key="weights_text", height=130, help=explained)
        st.form_submit_button(
            "Start training from these", on_click=start, help="They become step 0 on every page."
        )
    with st.container():
        if st.session_state.weights_error:
            widgets.error(st.session_state.weights_error)

"""Two classes, in the sigmoid form."""

import numpy as np
import streamlit as st

from mlr_core.model.binary import difference
from mlr_core.training.solver import Move
from mlr_core.ui import markup, session
from mlr_core.ui.views.one_step.sheet import FULL_HEIGHT, Sheet

# More than these would heap up at the full size.
_FEW_POINTS = 40


def applies(sheet: Sheet) -> bool:
    return len(sheet.classes) == 2 and sheet.link == "softmax"


def show(sheet: Sheet) -> None:
    if not applies(sheet):
        st.info("The sigmoid form is for two classes and the cross-entropy loss.")
        two_blobs = {"source": "blobs", "classes": 2, "loss": "cross_entropy"}
        st.button(
            "Use two blobs", on_click=session.change, kwargs=two_blobs, help="Switch to generated data."
        )
        return
    numbers, terms = sheet.numbers, sheet.terms
    form = numbers.sigmoid_form
    left, middle, right = st.columns([6, 4.2, 7])
    with left:
        growth = 30 if len(form.activations) <= _FEW_POINTS else 16
        sizes = 4 + growth * (form.irls_weights / numbers.objective.weighted(np.ones(1)).max()) ** 0.5
        sheet.regions(FULL_HEIGHT, "size shows R", sizes=sizes, follow=True)
    with middle:
        st.markdown(
            r"$w = w_2 - w_1, \quad a = w^\top \phi$  "
            "\n"
            rf"$y = \sigma(a), \quad R_{{nn}} = {sheet.s}y_n (1 - y_n)$"
        )
        per_point = {"a": form.activations, "y": form.probabilities, "R": form.irls_weights}
        sheet.rows({"t": numbers.targets[:, 1], **per_point}, 15)
        markup.say(f"t = 1 and y stand for class “{sheet.classes[1]}”.", "sl-note")
    with right:
        st.markdown(r"$H = \Phi^\top R\, \Phi$")
        markup.table(numbers.tidy_hessian(form.hessian), terms, terms, name="Binary Hessian")
        # Only one this small is inverted by hand.
        if len(terms) == 2 and form.inverse is not None:
            st.markdown("$H^{-1}$")
            markup.table(numbers.tidy_hessian(form.inverse), terms, terms, name="Inverse")
        gradient = r"\sum s_n \phi_n (y_n - t_n)" if sheet.s else r"\Phi^\top (y - t)"
        st.markdown(rf"$\nabla E = {gradient}, \quad w_{{\text{{next}}}} = w - H^{{-1}} \nabla E$")
        columns = {
            "w": form.weights,
            "∇E": form.gradient,
            "H⁻¹∇E": form.to_subtract,
            "next w": form.next_weights,
        }
        reasons = _differences(sheet)
        if reasons and numbers.update:
            columns["the run's"] = difference(numbers.update.weights)
        values = np.hstack([numbers.tidy(column[:, None]) for column in columns.values()])
        markup.table(values, terms, list(columns), name="IRLS step")
        markup.say(
            "This is iteratively reweighted least squares, summed and without L2. Points near the boundary "
            "weigh most.",
            "sl-note",
        )
        if reasons:
            markup.say(f"The run's own next w differs, because {' and '.join(reasons)}.", "sl-remark")


def _differences(sheet: Sheet) -> list[str]:
    update, l2 = sheet.numbers.update, sheet.numbers.objective.l2
    if update is None:
        return []
    if not update.solver.uses_hessian:
        return ["its solver is not Newton"]
    _, _, move, length = update.taken
    reasons = {
        f"it has an L2 penalty of {l2:g}": l2,
        f"damping took only {length:g} of the step": move == Move.OWN and length != 1,
        "damping took another direction": move != Move.OWN,
    }
    return [reason for reason, holds in reasons.items() if holds]

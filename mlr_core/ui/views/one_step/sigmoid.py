"""Two classes, in the sigmoid form."""

import streamlit as st

from mlr_core.ui import session, widgets
from mlr_core.ui.views.one_step.sheet import FULL_HEIGHT, Sheet


def show(sheet: Sheet) -> None:
    if len(sheet.classes) != 2 or not sheet.probabilities:
        st.info("The sigmoid form is for two classes and the cross-entropy loss.")
        two_blobs = {"source": "blobs", "classes": 2, "loss": "cross_entropy"}
        st.button(
            "Use two blobs", on_click=session.change, kwargs=two_blobs, help="Switch to generated data."
        )
        return
    form, terms = sheet.numbers.sigmoid_form, sheet.terms
    left, right = st.columns(2)
    with left:
        sheet.regions(
            FULL_HEIGHT, "a point's area grows with its weight R", sizes=3 + 30 * form.irls_weights**0.5
        )
    with right, st.container(key="short_tables"):
        st.markdown(r"$y = \sigma(w^\top \phi), \qquad w = w_2 - w_1, \qquad R_{nn} = y_n (1 - y_n)$")
        sheet.rows({"t": sheet.numbers.targets[:, 1], "y": form.probabilities, "R": form.irls_weights}, 3)
        st.markdown(r"$H = \Phi^\top R\, \Phi$")
        widgets.table(form.hessian, terms, terms, name="Binary Hessian")
        st.markdown(r"$\nabla E = \Phi^\top (y - t), \qquad w_{\text{next}} = w - H^{-1} \nabla E$")
        columns = zip(form.weights, form.gradient, form.next_weights, strict=True)
        widgets.table([*columns], terms, ["w", "∇E", "next w"], name="IRLS step")
        widgets.say(
            "This is iteratively reweighted least squares, summed and without L2. Points near the boundary "
            "weigh most. Undamped Newton on the softmax form gives the same probabilities.",
            "sl-note",
        )

"""The Hessian, and what Newton's method makes of it."""

import streamlit as st

from mlr_core.lab.budgets import MOST_DRAWN_WEIGHTS
from mlr_core.model.curvature import block_traces, full_rank
from mlr_core.plots import explainers, matrices
from mlr_core.plots.theme import decimals
from mlr_core.training.solver import Move
from mlr_core.ui import markup
from mlr_core.ui.component import chart
from mlr_core.ui.views.one_step.sheet import Sheet


def show(sheet: Sheet) -> None:
    numbers = sheet.numbers
    size, terms, hint = numbers.here.weights.size, sheet.terms, "hover or enlarge for values"
    note = matrices.describe_spectrum(numbers.spectrum.values, size)
    if size > MOST_DRAWN_WEIGHTS:
        hessian = block_traces(numbers.objective, numbers.here.outputs_t)
        terms, note, hint = [], f"{note} · each cell is the trace of a block", ""
    else:
        hessian = numbers.tidy_hessian(numbers.run.hessian(numbers.step))
    left, right = st.columns([9, 5])
    with left:
        st.markdown(_formula(sheet))
        figure = matrices.hessian(hessian, sheet.classes, terms)
        if len(hessian) <= 20:
            figure = matrices.with_values(figure)
        chart(
            figure,
            "hessian",
            "Hessian",
            "calc(var(--sl-room) - 14.5rem)",
            note,
            "matrix",
            hint,
        )
        markup.say(_why_zeros(sheet), "sl-note")
        markup.say(_damping(sheet), "sl-note")
    with right:
        chart(
            explainers.eigenvalues(numbers.spectrum.values, size),
            "eigenvalues",
            "Eigenvalues",
            "calc(var(--sl-room) - 28.5rem)",
            "zeros are drawn on the floor",
        )
        markup.say(_eigenvalues(sheet, size), "sl-note sl-eigenvalues")
        sheet.matrix(sheet.nabla + r" \text{: uphill}", numbers.here.gradient, "Gradient direction")
        apart = "" if numbers.angle is None else rf", {numbers.angle:.0f}° from downhill"
        sheet.matrix(rf"-H^{{+}} {sheet.nabla} \text{{: Newton{apart}}}", numbers.newton, "Newton direction")


def _eigenvalues(sheet: Sheet, size: int) -> str:
    values = [decimals(value) for value in sheet.numbers.spectrum.values]
    zeros = size - len(values)
    return "λ = " + ", ".join(values + (["0"] * zeros if zeros <= 3 else [f"0 ({zeros} times)"]))


def _formula(sheet: Sheet) -> str:
    objective = sheet.numbers.objective
    factor = {
        "softmax": "y_{nk} (I_{kj} - y_{nj})",
        "sigmoid": r"I_{kj}\, y_{nk} (1 - y_{nk})",
        "identity": "I_{kj}",
    }[sheet.link]
    block = rf"\sum_n {sheet.s}{factor}\, \phi_n \phi_n^\top"
    extras = [
        ", plus L2 on the diagonal (biases apart)" * bool(objective.l2),
        (r", divided by $\sum s_n$" if sheet.s else ", divided by $N$") * objective.averaged,
    ]
    return f"Block $(j, k)$ is ${block}$" + "".join(extras)


def _why_zeros(sheet: Sheet) -> str:
    objective = sheet.numbers.objective
    size = objective.shape[0]
    if sheet.link == "sigmoid":
        reason = "Each class is a problem of its own, so all blocks off the diagonal are zero."
    elif sheet.link == "identity":
        reason = "Least squares has the same Hessian at every W, so one Newton step lands on the optimum."
    elif objective.l2:
        reason = (
            "One eigenvalue is zero: adding a constant to every bias changes neither softmax nor the penalty."
        )
    else:
        reason = f"M = {size} eigenvalues are zero: a vector added to every class changes no probability."
    if len(objective.whitening.phi_t) < size:
        reason += " More are zero because some basis functions repeat others."
    if sheet.numbers.spectrum.rank < full_rank(objective):
        reason += " More have vanished because probabilities have saturated at 0 or 1."
    return reason


def _damping(sheet: Sheet) -> str:
    update = sheet.numbers.update
    before, after = sheet.numbers.here.loss, sheet.numbers.loss_after_full_newton_step
    full = f"A full Newton step takes the loss from {before:.6g} to {after:.6g}."
    if update is None or not update.solver.uses_hessian:
        return full
    if update.taken.move == Move.OWN:
        shortened = f"Damping took {update.taken.length:g} of it, for {update.loss:.6g}."
        return f"{full} {'It was taken whole.' if update.taken.length == 1 else shortened}"
    instead = "shrank the weights" if update.taken.move == Move.SHRINK else "took a rescaled gradient step"
    return f"{full} Damping {instead} instead, for {update.loss:.6g}."

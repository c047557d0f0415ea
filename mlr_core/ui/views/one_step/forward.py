"""From the weights to the loss."""

import streamlit as st

from mlr_core.plots.network import network
from mlr_core.ui import widgets
from mlr_core.ui.player.component import chart
from mlr_core.ui.views.one_step.sheet import Sheet
from mlr_core.ui.widgets import tex

_HEIGHT = "calc(var(--sl-room) - 17.2rem)"


def show(sheet: Sheet) -> None:
    numbers, n = sheet.numbers, sheet.point
    left, middle, right = st.columns([6, 8, 5])
    with left:
        sheet.regions(_HEIGHT, "click a point to follow it", legend=False)
    with middle:
        layers = (numbers.phi[n], numbers.here.weights, numbers.activations[n], numbers.outputs[n])
        truth = sheet.classes[sheet.lab.training.y[n]]
        note = f"true class {truth} · loss {numbers.point_losses[n]:z.4f} · dotted: w < 0"
        figure = network(*layers, sheet.terms, sheet.classes, sheet.probabilities)
        chart(figure, "network", f"Point {n + 1}", _HEIGHT, note)
    with right, st.container(key="short_tables"):
        sheet.matrix(r"W, \quad A = \Phi W", numbers.here.weights, "Weights")
        _total(sheet)
        widgets.say("The largest activation wins. The further y is from t, the larger the loss.", "sl-note")
    blocks = {"Φ": numbers.phi, "T": numbers.targets, "A": numbers.activations, "Y": numbers.outputs}
    sheet.rows(blocks | {"loss": numbers.point_losses}, 5)


def _total(sheet: Sheet) -> None:
    numbers = sheet.numbers
    objective, total = numbers.objective, float(numbers.point_losses.sum())
    formula = r"-\sum t_{nk} \ln y_{nk}" if sheet.probabilities else r"\tfrac12 \|\Phi W - T\|^2"
    parts = [f"$E = {formula} = {tex(total)}$"]
    whole = "E"
    if objective.l2:
        whole = r"(E + \tfrac{\lambda}{2}\|W\|^2)"
        parts.append(rf"$\tfrac{{\lambda}}{{2}}\|W\|^2 = {tex(numbers.penalty)}$")
    if objective.averaged or objective.l2:
        parts.append(
            f"loss $= {whole}{' / N' if objective.averaged else ''} = {tex(float(numbers.here.loss))}$"
        )
    if sheet.probabilities and not objective.l2:
        parts.append(rf"likelihood $\prod y_{{nk}}^{{t_{{nk}}}} = {widgets.tex_exp(-total)}$")
    for part in parts:
        st.markdown(part)

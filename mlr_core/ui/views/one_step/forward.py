"""From the weights to the loss."""

import streamlit as st

from mlr_core.plots.network import network
from mlr_core.plots.theme import decimals
from mlr_core.ui import markup
from mlr_core.ui.component import chart
from mlr_core.ui.markup import tex
from mlr_core.ui.views.one_step.sheet import Sheet


def show(sheet: Sheet) -> None:
    numbers, n = sheet.numbers, sheet.point
    height = f"calc(var(--sl-room) - {8.8 + 1.2 * sheet.visible_rows(5):.1f}rem)"
    left, middle, right = st.columns([6, 8, 5])
    with left:
        sheet.regions(height, "", legend=False, follow=True)
    with middle:
        layers = (numbers.phi[n], numbers.here.weights, numbers.activations[n], numbers.outputs[n])
        truth = sheet.classes[sheet.lab.training.y[n]]
        note = f"true class {truth} · loss {decimals(numbers.point_losses[n])} · dotted: w < 0"
        figure = network(*layers, sheet.terms, sheet.classes, sheet.link)
        chart(figure, "network", f"Point {n + 1}", height, note)
    with right:
        sheet.matrix(r"W \text{, for } A = \Phi W", numbers.here.weights, "Weights", heading_length=7)
        _total(sheet)
        markup.say(f"{sheet.conventions}. The further y is from t, the larger the loss.", "sl-note")
    blocks = {"Φ": numbers.phi, "T": numbers.targets, "A": numbers.activations, "Y": numbers.outputs}
    sheet.rows(blocks | {"loss": numbers.point_losses}, 5)


def _total(sheet: Sheet) -> None:
    numbers = sheet.numbers
    objective, total = numbers.objective, numbers.summed_loss
    formula = {
        "softmax": rf"-\sum {sheet.s}t_{{nk}} \ln y_{{nk}}",
        "sigmoid": rf"-\sum {sheet.s}\ln |1 - t_{{nk}} - y_{{nk}}|",
        "identity": rf"\tfrac12 \sum {sheet.s}(y_{{nk}} - t_{{nk}})^2",
    }[sheet.link]
    parts = [f"$E = {formula} = {tex(total)}$"]
    whole, divisor = "E", r" / \sum s_n" if sheet.s else " / N"
    if objective.l2:
        whole = r"(E + \tfrac{\lambda}{2}\|W\|^2)"
        parts.append(rf"$\tfrac{{\lambda}}{{2}}\|W\|^2 = {tex(numbers.penalty)}$")
    if objective.averaged or objective.l2:
        parts.append(f"loss $= {whole}{divisor * objective.averaged} = {tex(float(numbers.here.loss))}$")
    if sheet.link == "sigmoid":
        parts.append(rf"point {sheet.point + 1}: $\sum_k y_k = {tex(numbers.outputs[sheet.point].sum())}$")
    if sheet.link == "softmax" and not objective.l2 and not sheet.s:
        parts.append(rf"likelihood $\prod y_{{nk}}^{{t_{{nk}}}} = {markup.tex_exp(-total)}$")
    for part in parts:
        st.markdown(part)

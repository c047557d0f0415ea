"""From the weights to the loss."""

from collections.abc import Iterator

from mlr_core.lab import panels
from mlr_core.plots.network import network
from mlr_core.plots.theme import decimals
from mlr_core.screens.blocks import Formula, Parts, Text, columns
from mlr_core.screens.numbers import tex_exp
from mlr_core.screens.one_step.view import StepView


def describe(view: StepView) -> Parts:
    numbers = view.numbers
    n = view.point
    layers = (numbers.phi[n], numbers.here.weights, numbers.activations[n], numbers.outputs[n])
    figure = network(*layers, view.terms, view.classes, view.link)
    truth = view.classes[view.lab.training.y[n]]
    note = f"true class {truth} · loss {decimals(numbers.point_losses[n])} · dotted: w < 0"
    yield columns(
        [view.regions("", legend=False, follow=True)],
        [view.chart(panels.NETWORK, figure, note, title=f"Point {n + 1}")],
        [
            *view.matrix(r"W \text{, for } A = \Phi W", numbers.here.weights, "Weights", heading_length=7),
            *map(Formula, _totals(view)),
            Text(f"{view.conventions}. The further y is from t, the larger the loss.", "note"),
        ],
        shares=[6, 8, 5],
    )
    given = {"Φ": numbers.phi, "T": numbers.targets}
    worked_out = {"A": numbers.activations, "Y": numbers.outputs, "loss": numbers.point_losses}
    # A phone shows only the first columns at once, and a student has come for the answers.
    yield view.rows(worked_out | given if view.lab.experiment.solving else given | worked_out, 5)


def _totals(view: StepView) -> Iterator[str]:
    numbers = view.numbers
    s = view.s
    tex = view.tex
    objective = numbers.objective
    total = numbers.summed_loss
    formula = {
        "softmax": rf"-\sum {s}t_{{nk}} \ln y_{{nk}}",
        "sigmoid": rf"-\sum {s}\ln |1 - t_{{nk}} - y_{{nk}}|",
        "identity": rf"\tfrac12 \sum {s}(y_{{nk}} - t_{{nk}})^2",
    }[view.link]
    yield f"$E = {formula} = {tex(total)}$"
    whole = "E"
    if objective.l2:
        whole = r"(E + \tfrac{\lambda}{2}\|W\|^2)"
        yield rf"$\tfrac{{\lambda}}{{2}}\|W\|^2 = {tex(numbers.penalty)}$"
    if objective.averaged:
        whole += r" / \sum s_n" if s else " / N"
    if whole != "E":
        yield f"loss $= {whole} = {tex(float(numbers.here.loss))}$"
    if view.link == "sigmoid":
        yield rf"point {view.point + 1}: $\sum_k y_k = {tex(numbers.outputs[view.point].sum())}$"
    if view.link == "softmax" and not objective.l2 and not s:
        yield rf"likelihood $\prod y_{{nk}}^{{t_{{nk}}}} = {tex_exp(view.visitor, -total)}$"

"""From the errors to the next weights, one calculation at a time."""

import numpy as np
import streamlit as st

from mlr_core.arrays import Floats
from mlr_core.plots.decision import boundaries
from mlr_core.plots.points import highlight, shown
from mlr_core.training.walkthrough import Update
from mlr_core.ui import markup
from mlr_core.ui.views.one_step.sheet import FULL_HEIGHT, Sheet
from mlr_core.ui.widgets import control

# Both of a boundary's classes trace it. With shorter gaps, their dashes could merge into a solid line.
_DASH = "4px,12px"


def show(sheet: Sheet) -> None:
    numbers, stage = sheet.numbers, sheet.lab.experiment.stage
    update, batch, problem = numbers.update, numbers.batch, sheet.lab.problem
    left, right = st.container(key="right_first").columns([4, 7])
    with left:
        under, note = [], ""
        if update and stage in ("change", "next") and problem.data.X.shape[1] == 2:
            under = boundaries(problem, update.weights, shown(problem.data).ranges, dash=_DASH)
            note = "solid: before the step · dashed: after it"
        if batch is not None:
            under.append(highlight(sheet.locate(batch[:1000]), "batch", 14))
        sheet.regions(FULL_HEIGHT, note, *under, follow=stage == "point")
    with right:
        control("stage", style={"label_visibility": "collapsed", "width": "stretch"})
        if stage == "point":
            _one_point(sheet)
        elif stage == "sum":
            _all_points(sheet)
        elif update is None:
            markup.say("The run ends here, so there is no update. Go back a step to see one.")
        elif stage == "change":
            _change(sheet, update)
        else:
            _next_weights(sheet, update)


def _in_order(sheet: Sheet, *tables: tuple[str, Floats, str]) -> None:
    """What goes in, and under it what comes out."""
    for formula, values, name in tables:
        sheet.matrix(formula, values, name, visible=18 // len(tables) - 1)


def _one_point(sheet: Sheet) -> None:
    numbers, n = sheet.numbers, sheet.point
    markup.say("A point pulls on W by its error times its features, so a well predicted one hardly pulls.")
    st.markdown(rf"$y_{{{n + 1}}} - t_{{{n + 1}}}$: its error")
    error = [numbers.outputs[n], numbers.targets[n], numbers.errors[n]]
    last_row = [(2, k) for k in range(len(sheet.classes))]
    markup.table(error, ["y", "t", "y − t"], sheet.classes, marked=last_row, name="This point's error")
    s, times = "", ""
    if (row_weights := numbers.objective.row_weights) is not None:
        s, times = rf"s_{{{n + 1}}}\,", f", times its weight {row_weights[n]:.6g}"
    st.markdown(
        rf"${s}\phi_{{{n + 1}}} (y_{{{n + 1}}} - t_{{{n + 1}}})^\top$: each feature times each error{times}"
    )
    products = np.column_stack([numbers.phi[n], numbers.contribution(n)])
    markup.table(products, sheet.terms, ["φ", *sheet.classes], name="This point's gradient")


def _all_points(sheet: Sheet) -> None:
    numbers = sheet.numbers
    objective, batch = numbers.objective, numbers.batch
    rows = objective.points if batch is None else len(batch)
    which = "all" if batch is None else "the batch’s"
    markup.say(f"The gradient adds up each point’s pull, over {which} {rows:,} rows.")
    summed = rf"\sum_n {sheet.s}\phi_n (y_n - t_n)^\top" + r" = \Phi^\top (Y - T)" * (
        batch is None and not sheet.s
    )
    name = f"g = {sheet.nabla}" if batch is None else "g"
    if not objective.l2 and not objective.averaged:
        _in_order(sheet, (f"{name} = {summed}", numbers.gradient_used, "Gradient"))
        return
    strength, divisor = (whole * rows / objective.points for whole in (objective.l2, objective.total))
    total = rf"(S + {strength:.6g}\,W_{{\text{{no biases}}}})" if strength else "S"
    _in_order(
        sheet,
        (f"S = {summed}", numbers.summed_contributions, "Sum"),
        (f"{name} = {total}" + f" / {divisor:.10g}" * objective.averaged, numbers.gradient_used, "Gradient"),
    )


def _change(sheet: Sheet, update: Update) -> None:
    markup.say(update.solver.idea)
    _in_order(
        sheet,
        ("g", sheet.numbers.gradient_used, "Gradient"),
        *((formula, values, "Term") for formula, values in update.terms.items()),
        (rf"\Delta W = {update.solver.formula(update.taken)}", update.change, "Change"),
    )


def _next_weights(sheet: Sheet, update: Update) -> None:
    here = sheet.numbers.here
    markup.say("Adding the change gives the next weights, and moves the boundaries.")
    _in_order(
        sheet,
        (rf"W \text{{, with loss }} {markup.tex(float(here.loss))}", here.weights, "Weights"),
        (r"\Delta W", update.change, "Change"),
        (rf"W + \Delta W \text{{, with loss }} {markup.tex(update.loss)}", update.weights, "Next weights"),
    )

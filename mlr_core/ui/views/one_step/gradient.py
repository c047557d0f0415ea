"""From the errors to the next weights."""

import streamlit as st

from mlr_core.plots.decision import boundaries
from mlr_core.plots.points import highlight, shown
from mlr_core.training.step import Move
from mlr_core.training.walkthrough import Update
from mlr_core.ui import widgets
from mlr_core.ui.views.one_step.sheet import FULL_HEIGHT, Sheet

# Both of a boundary's classes trace it. With shorter gaps, their dashes could merge into a solid line.
_DASH = "4px,12px"
_DIRECTIONS = {
    Move.GRADIENT: "g",
    Move.BATCH: "g",
    Move.NEWTON: r"\,H^{+} g",
    Move.SCALED_GRADIENT: r"\,H_{\max}^{+}\, g",
    Move.SHRINK: r"\,W",
}


def show(sheet: Sheet) -> None:
    numbers, n = sheet.numbers, sheet.point
    update, batch, problem = numbers.update, numbers.batch, sheet.lab.problem
    left, right = st.columns([4, 7])
    with left:
        under = (
            []
            if update is None
            else boundaries(problem, update.weights, shown(problem.data).ranges, dash=_DASH)
        )
        if batch is not None:
            under.append(highlight(problem.data.X[batch[:1000]], "batch", 14))
        note = "solid: before the step · dashed: after it" if update else "the last step"
        sheet.regions(f"calc({FULL_HEIGHT} - 3.2rem)", note, *under)
        widgets.say("Each point pulls on W by its error, so a well predicted one hardly pulls.", "sl-note")
    with right, st.container(key="short_tables"):
        sheet.rows({"(Y − T)": numbers.errors, "Φ": numbers.phi}, 3)
        with st.grid(2, min_column_width=220, gap=("xsmall", "medium")):
            with st.container():
                own = rf"\phi_{{{n + 1}}} (y_{{{n + 1}}} - t_{{{n + 1}}})^\top \text{{: error times feature}}"
                sheet.matrix(own, numbers.contribution(n), "This point's gradient")
            with st.container():
                over = r"\Phi^\top (Y - T)" if batch is None else r"\text{the batch's share}"
                sheet.matrix(
                    rf"S = \sum_n \phi_n (y_n - t_n)^\top = {over}", numbers.summed_contributions, "Sum"
                )
            with st.container():
                sheet.matrix(_gradient_formula(sheet), numbers.gradient_used, "Gradient")
            with st.container():
                sheet.matrix("W", numbers.here.weights, "Weights")
            if update:
                with st.container():
                    sheet.matrix(_change_formula(update), update.change, "Change")
                with st.container():
                    sheet.matrix(
                        rf"W + \Delta W \text{{, with loss }} {widgets.tex(update.loss)}",
                        update.weights,
                        "Next weights",
                    )
        if update is None:
            widgets.say("The run ends here, so there is no update. Go back a step to see one.")


def _gradient_formula(sheet: Sheet) -> str:
    objective, batch = sheet.numbers.objective, sheet.numbers.batch
    rows = objective.points if batch is None else len(batch)
    strength = objective.l2 * rows / objective.points
    total = rf"(S + {strength:.6g}\,W_{{\text{{no biases}}}})" if strength else "S"
    name = r"g = \nabla E" if batch is None else "g"
    return f"{name} = {total}" + (f" / {rows}" if objective.averaged else "")


def _change_formula(update: Update) -> str:
    carried = rf" + {update.momentum:g}\,\Delta W_{{\text{{before}}}}" if update.momentum else ""
    return rf"\Delta W = -\text{{{update.length:.6g}}}\,{_DIRECTIONS[update.move]}{carried}"

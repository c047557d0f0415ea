"""From the errors to the next weights, one calculation at a time."""

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.plots.decision import boundaries
from mlr_core.plots.points import highlight, shown
from mlr_core.screens.blocks import Formula, Group, Parts, Text, columns
from mlr_core.screens.inputs import setting
from mlr_core.screens.one_step.view import StepView
from mlr_core.training.analysis.walkthrough import Update

# Both of a boundary's classes trace it. With shorter gaps, their dashes could merge into a solid line.
_DASH = "4px,12px"


def describe(view: StepView) -> Group:
    stage = view.lab.experiment.stage
    problem = view.lab.problem
    update = view.numbers.update
    batch = view.numbers.batch
    under = []
    note = ""
    if update and stage in ("change", "next") and problem.data.X.shape[1] == 2:
        under = boundaries(problem, update.weights, shown(problem.data).ranges, dash=_DASH)
        note = "solid: before the step · dashed: after it"
    if batch is not None:
        under.append(highlight(view.locate(batch[:1000]), "batch", 14))
    regions = view.regions(note, *under, follow=stage == "point")
    return columns([regions], _calculation(view), shares=[4, 7], role="result_first")


def _calculation(view: StepView) -> Parts:
    stage = view.lab.experiment.stage
    update = view.numbers.update
    yield setting(view.visitor, "stage", is_labelled=False)
    if stage == "point":
        yield from _one_point(view)
    elif stage == "sum":
        yield from _all_points(view)
    elif update is None:
        yield Text("The run ends here, so there is no update. Go back a step to see one.")
    elif stage == "change":
        yield from _change(view, update)
    else:
        yield from _next_weights(view, update)


def _in_order(view: StepView, *tables: tuple[str, Floats, str]) -> Parts:
    """Each matrix under its formula, inputs first. The matrices share a height of about 18 rows."""
    for formula, values, name in tables:
        yield from view.matrix(formula, values, name, visible=18 // len(tables) - 1)


def _one_point(view: StepView) -> Parts:
    numbers = view.numbers
    n = view.point
    yield Text(f"One point's gradient is its error times its features φ.{view.meaning_of_z}")
    error = rf"y_{{{n + 1}}} - t_{{{n + 1}}}"
    yield Formula(f"${error}$: the error of point {n + 1}")
    values = [numbers.outputs[n], numbers.targets[n], numbers.errors[n]]
    last_row = [(2, k) for k in range(len(view.classes))]
    yield view.table("This point's error", values, ["y", "t", "y − t"], view.classes, marked=last_row)
    s = ""
    times = ""
    if (row_weights := numbers.objective.row_weights) is not None:
        s = rf"s_{{{n + 1}}}\,"
        times = f", times its weight {row_weights[n]:.6g}"
    yield Formula(rf"${s}\phi_{{{n + 1}}} ({error})^\top$: each feature times each error{times}")
    products = np.column_stack([numbers.phi[n], numbers.contribution(n)])
    yield view.table("This point's gradient", products, view.terms, ["φ", *view.classes])


def _all_points(view: StepView) -> Parts:
    numbers = view.numbers
    objective = numbers.objective
    batch = numbers.batch
    rows = objective.points if batch is None else len(batch)
    which = "all" if batch is None else "the batch’s"
    yield Text(
        f"The gradient adds up error times feature, over {which} {rows:,} points. Point n has the features "
        "φ and the error y − t. The ⊤ only says that each feature meets each error."
    )
    summed = rf"\sum_n {view.s}\phi_n (y_n - t_n)^\top"
    if batch is None and not view.s:
        summed += r" = \Phi^\top (Y - T)"
    name = f"g = {view.nabla}" if batch is None else "g"
    if not objective.l2 and not objective.averaged:
        yield from _in_order(view, (f"{name} = {summed}", numbers.gradient_used, "Gradient"))
        return
    # A batch takes its share of the penalty and of the divisor.
    strength = objective.l2 * rows / objective.points
    divisor = objective.total * rows / objective.points
    total = rf"(S + {strength:.6g}\,W_{{\text{{no biases}}}})" if strength else "S"
    if objective.averaged:
        total += f" / {divisor:.10g}"
    yield from _in_order(
        view,
        (f"S = {summed}", numbers.summed_contributions, "Sum"),
        (f"{name} = {total}", numbers.gradient_used, "Gradient"),
    )


def _change(view: StepView, update: Update) -> Parts:
    yield Text(update.solver.idea)
    yield from _in_order(
        view,
        ("g", view.numbers.gradient_used, "Gradient"),
        *((formula, values, "Term") for formula, values in update.terms.items()),
        (rf"\Delta W = {update.solver.formula(update.taken)}", update.change, "Change"),
    )


def _next_weights(view: StepView, update: Update) -> Parts:
    here = view.numbers.here
    yield Text("Adding the change gives the next weights, and moves the boundaries.")
    yield from _in_order(
        view,
        (rf"W \text{{, with loss }} {view.tex(float(here.loss))}", here.weights, "Weights"),
        (r"\Delta W", update.change, "Change"),
        (rf"W + \Delta W \text{{, with loss }} {view.tex(update.loss)}", update.weights, "Next weights"),
    )

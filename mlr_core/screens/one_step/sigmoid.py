"""Two classes, in the sigmoid form."""

from functools import partial

import numpy as np

from mlr_core.lab import panels
from mlr_core.model.binary import SigmoidForm, difference
from mlr_core.model.demonstrations import two_class_forms
from mlr_core.plots import explainers
from mlr_core.screens.blocks import Button, Formula, Parts, Text, columns, row
from mlr_core.screens.one_step.view import StepView
from mlr_core.training.solvers.base import Move

# With more points than this, markers are drawn smaller so that they do not cover each other.
_FEW_POINTS = 40


def applies(view: StepView) -> bool:
    return len(view.classes) == 2 and view.link == "softmax"


def describe(view: StepView) -> Parts:
    if not applies(view):
        use = partial(view.visitor.change, source="blobs", classes=2, loss="cross_entropy")
        rest = Text(
            "With two classes and the cross-entropy loss, this tab also works out a Newton step.", "note"
        )
        yield row(rest, Button("Use two blobs", use, "Switch to generated data."))
        yield from _as_a_sigmoid(view, *view.lab.experiment.activations[:2])
        return
    form = view.numbers.sigmoid_form
    growth = 30 if len(form.activations) <= _FEW_POINTS else 16
    sizes = 4 + growth * (form.irls_weights / view.numbers.objective.weighted(np.ones(1)).max()) ** 0.5
    regions = view.regions("size shows R", sizes=sizes, follow=True)
    curve = _as_a_sigmoid(view, *view.numbers.activations[view.point])
    yield columns([regions], _points(view, form), [*_newton_step(view, form), *curve], shares=[6, 4.2, 7])


def _as_a_sigmoid(view: StepView, first: float, second: float) -> Parts:
    differences = max(8, 1.1 * abs(second - first)) * np.linspace(-1, 1, 401)
    softmax_curve, sigmoid_curve = two_class_forms(first, first + differences)
    curves = {"softmax": softmax_curve, "sigmoid": sigmoid_curve}
    figure = explainers.comparison(differences, curves, ("a₂ − a₁", "Probability y₂"), second - first)
    at_the_point, _ = two_class_forms(first, np.array([second]))
    by_softmax = view.tex(at_the_point[0])
    yield Formula(rf"$y_2 = e^{{a_2}} / (e^{{a_1}} + e^{{a_2}}) = \sigma(a_2 - a_1) = {by_softmax}$")
    yield view.chart(panels.SIGMOID, figure, "only the difference matters")


def _points(view: StepView, form: SigmoidForm) -> Parts:
    yield Formula(
        r"$w = w_2 - w_1, \quad a = w^\top \phi$"
        "\n"
        rf"$y = \sigma(a), \quad R_{{nn}} = {view.s}y_n (1 - y_n)$"
    )
    per_point = {"a": form.activations, "y": form.probabilities, "R": form.irls_weights}
    yield view.rows({"t": view.numbers.targets[:, 1], **per_point}, 15)
    yield Text(f"t = 1 and y stand for class “{view.classes[1]}”.", "note")


def _newton_step(view: StepView, form: SigmoidForm) -> Parts:
    numbers = view.numbers
    terms = view.terms
    yield Formula(r"$H = \Phi^\top R\, \Phi$")
    yield view.table("Binary Hessian", numbers.tidy_hessian(form.hessian), terms, terms)
    # Students invert only a 2 × 2 matrix by hand, so the inverse is shown for that size alone.
    if len(terms) == 2 and form.inverse is not None:
        yield Formula("$H^{-1}$")
        yield view.table("Inverse", numbers.tidy_hessian(form.inverse), terms, terms)
    gradient = r"\sum s_n \phi_n (y_n - t_n)" if view.s else r"\Phi^\top (y - t)"
    yield Formula(rf"$\nabla E = {gradient}, \quad w_{{\text{{next}}}} = w - H^{{-1}} \nabla E$")
    vectors = {"w": form.weights, "∇E": form.gradient, "H⁻¹∇E": form.to_subtract, "next w": form.next_weights}
    reasons = _differences(view)
    if reasons and numbers.update:
        vectors["the run's"] = difference(numbers.update.weights)
    values = np.hstack([numbers.tidy(vector[:, None]) for vector in vectors.values()])
    yield view.table("IRLS step", values, terms, list(vectors))
    yield Text(
        "This is iteratively reweighted least squares, summed and without L2. Points near the boundary "
        "weigh most.",
        "note",
    )
    if reasons:
        yield Text(f"The run's own next w differs, because {' and '.join(reasons)}.", "remark")


def _differences(view: StepView) -> list[str]:
    """The reasons why the run's own step is not the textbook's Newton step."""
    update = view.numbers.update
    l2 = view.numbers.objective.l2
    if update is None:
        return []
    if not update.solver.uses_hessian:
        return ["its solver is not Newton"]
    move = update.taken.move
    length = update.taken.length
    reasons = []
    if not update.solver.forms_hessian:
        reasons.append("conjugate gradients find the step only roughly")
    if l2:
        reasons.append(f"it has an L2 penalty of {l2:g}")
    if move != Move.OWN:
        reasons.append("damping took another direction")
    elif length != 1:
        reasons.append(f"damping took only {length:g} of the step")
    return reasons

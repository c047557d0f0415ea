"""One step: every number between one set of weights and the next."""

import inspect
from collections.abc import Callable

from mlr_core import textbook
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Fold, Group, Parts, Text, row
from mlr_core.screens.one_step import curvature, derivation, forward, gradient, sigmoid, weights
from mlr_core.screens.one_step.view import StepView
from mlr_core.screens.players import stepper
from mlr_core.screens.sidebar.training import run_controls, run_controls_in_present
from mlr_core.screens.tabs import Tabs

tabs = Tabs(run_controls, run_controls_in_present)


@tabs.add("forward", "Forward")
def forward_tab(visitor: Visitor) -> Parts:
    view = StepView.of(visitor)
    yield _timeline(view, textbook.softmax, textbook.loss, follows_a_point=True)
    yield from forward.describe(view)


@tabs.add("derivation", "Derivation")
def derivation_tab(visitor: Visitor) -> Parts:
    view = StepView.of(visitor)
    yield _timeline(view, textbook.gradient, follows_a_point=True)
    yield from derivation.describe(view)


@tabs.add("gradient", "Gradient")
def gradient_tab(visitor: Visitor) -> Parts:
    view = StepView.of(visitor)
    follows_a_point = visitor.experiment.stage == "point"
    yield _timeline(view, textbook.gradient, textbook.gradient_step, follows_a_point=follows_a_point)
    yield gradient.describe(view)


@tabs.add("curvature", "Curvature")
def curvature_tab(visitor: Visitor) -> Parts:
    view = StepView.of(visitor)
    yield _timeline(view, textbook.hessian, textbook.newton_step)
    yield curvature.describe(view)


@tabs.add("weights", "Weights")
def weights_tab(visitor: Visitor) -> Parts:
    view = StepView.of(visitor)
    yield _timeline(view, textbook.loss)
    yield weights.describe(view)


@tabs.add("sigmoid", "Two classes")
def sigmoid_tab(visitor: Visitor) -> Parts:
    view = StepView.of(visitor)
    yield _timeline(view, textbook.irls_step, follows_a_point=sigmoid.applies(view))
    yield from sigmoid.describe(view)


def _timeline(view: StepView, *functions: Callable[..., object], follows_a_point: bool = False) -> Group:
    def code() -> Parts:
        yield Text("From mlr_core/textbook.py: the summed cross-entropy, with no penalty or weights.", "note")
        yield Text("\n\n".join(map(inspect.getsource, functions)), "python")

    return row(
        stepper(view.visitor, view.lab),
        *(view.point_input() if follows_a_point else ()),
        Fold("Code", code, "menu", "The lines of numpy behind this tab."),
        role="timeline",
    )

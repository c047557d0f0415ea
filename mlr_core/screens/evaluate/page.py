"""Evaluate: from the confusion matrix to every score."""

from collections.abc import Iterator
from functools import partial

from mlr_core import metrics
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings.experiment import PENALTIES
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Button, Fold, Formula, Group, Part, Parts, Text, row
from mlr_core.screens.evaluate import coefficients, matrix, penalty, prediction, typed
from mlr_core.screens.evaluate.calibration import best_temperature, calibration_board, chosen_class
from mlr_core.screens.evaluate.cutoff import cutoff_board, rankings_of
from mlr_core.screens.evaluate.history import history_board
from mlr_core.screens.inputs import setting
from mlr_core.screens.numbers import table
from mlr_core.screens.players import player, stepper
from mlr_core.screens.sidebar.training import problem_controls, run_controls, run_controls_in_present
from mlr_core.screens.tabs import Tabs

_GOALS: dict[metrics.Goal, str] = {
    "accuracy": "Best accuracy",
    "f1": "Best F1",
    "youden": "Best sensitivity + specificity",
}

tabs = Tabs(run_controls, run_controls_in_present)


@tabs.add("matrix", "Matrix and scores", lambda visitor: [*run_controls(visitor), matrix.cell_menu(visitor)])
def matrix_and_scores(visitor: Visitor) -> Parts:
    lab = visitor.lab.at_end_unless_chosen()
    yield _timeline(visitor, lab, _rows(visitor), _display(visitor, "matrix_rows", "normalise"))
    yield matrix.describe(visitor, lab)


@tabs.add("curves", "ROC and cutoff")
def roc_and_cutoff(visitor: Visitor) -> Parts:
    lab = visitor.lab.at_end_unless_chosen()
    yield _timeline(visitor, lab, _rows(visitor), _display(visitor, "matrix_rows"))
    rankings, positive = rankings_of(lab)
    classes = lab.scored.classes
    explained = "Set the δ that maximises it on these rows."
    goals = [
        Button(label, partial(visitor.change, cutoff=rankings[positive].best_cutoff(goal)), explained)
        for goal, label in _GOALS.items()
    ]
    menu = setting(visitor, "positive", value=positive, titles={k: classes[k] for k in rankings})
    yield row(menu, setting(visitor, "cutoff"), row(*goals))
    yield player(visitor, "cutoff", cutoff_board(lab), scene=lab.scene)
    undefined = "undefined: no rows"
    roc_aucs = [rankings[k].roc_auc if k in rankings else undefined for k in range(len(classes))]
    precisions = [rankings[k].average_precision if k in rankings else undefined for k in range(len(classes))]
    names = ["ROC AUC: how often a point of the class scores above another", "Average precision"]
    marked = [(0, positive), (1, positive)]
    yield table(visitor, "Areas", [roc_aucs, precisions], names, classes, marked=marked)


@tabs.add("calibration", "Calibration")
def calibration(visitor: Visitor) -> Parts:
    lab = visitor.lab.at_end_unless_chosen()
    yield _timeline(visitor, lab, _rows(visitor))
    board = calibration_board(lab)
    label = chosen_class(lab)
    yield row(
        setting(
            visitor,
            "calibrated",
            change=lambda calibrated: visitor.change(calibrated=None if calibrated < 0 else calibrated),
            value=-1 if label is None else label,
            titles={-1: "The predicted class"} | dict(enumerate(lab.data.classes)),
        ),
        setting(visitor, "temperature"),
        Button(
            "Best temperature",
            lambda: visitor.change(temperature=best_temperature(lab)),
            "The one with the lowest log loss on these rows.",
        ),
    )
    yield player(visitor, "calibration", board, scene=lab.scene)


@tabs.add("history", "Over the steps")
def over_the_steps(visitor: Visitor) -> Parts:
    lab = visitor.lab.at_end_unless_chosen()
    yield row(_rows(visitor), role="timeline")
    yield player(visitor, "history", history_board(lab), follows="step", step=lab.step, scene=lab.scored_name)


def _adopt_button(visitor: Visitor) -> Iterator[Button]:
    best = PENALTIES[penalty.best_rung(visitor.lab)]
    is_in_use = visitor.experiment.l2 == best
    yield Button(
        f"The best, L2 = {best:g}, is in use" if is_in_use else f"Use the best, L2 = {best:g}",
        partial(visitor.change, l2=best, l2_rung=None),
        "Every other page then trains with this penalty.",
        weight="primary",
        is_enabled=not is_in_use,
    )


@tabs.add(
    "penalty", "How much L2?", lambda visitor: [*problem_controls(visitor), partial(_adopt_button, visitor)]
)
def how_much_l2(visitor: Visitor) -> Parts:
    lab = visitor.lab
    rung = visitor.experiment.l2_rung
    step = penalty.best_rung(lab) if rung is None else rung
    yield player(visitor, "penalty", penalty.penalty_board(lab), follows="l2_rung", step=step)


@tabs.add("coefficients", "Coefficients")
def coefficients_tab(visitor: Visitor) -> Parts:
    lab = visitor.lab.at_end_unless_chosen()
    yield _timeline(visitor, lab)
    yield from coefficients.describe(visitor, lab)


@tabs.add("predict", "Predict")
def predict(visitor: Visitor) -> Parts:
    lab = visitor.lab.at_end_unless_chosen()
    yield _timeline(visitor, lab)
    yield prediction.describe(visitor, lab)


_NOTHING_TO_SET = Text(
    "A typed matrix needs no data and no training, so there is nothing to set here.", "note"
)


@tabs.add("typed", "Type a matrix", lambda _: [_NOTHING_TO_SET])
def type_a_matrix(visitor: Visitor) -> Parts:
    yield row(*_switches(visitor, "matrix_rows", "normalise"))
    yield from typed.describe(visitor)


def _timeline(visitor: Visitor, lab: Lab, *beside: Part) -> Group:
    return row(stepper(visitor, lab), *beside, role="timeline")


def _rows(visitor: Visitor) -> Part:
    return (
        setting(visitor, "rows", is_labelled=False) if visitor.lab.test else Formula("On the training rows")
    )


def _display(visitor: Visitor, *names: str) -> Fold:
    explained = "Which axis is which, and counts or shares."
    return Fold("Display", partial(_switches, visitor, *names), "menu", explained)


def _switches(visitor: Visitor, *names: str) -> Parts:
    for name in names:
        yield setting(
            visitor, name, change=partial(typed.set_rows, visitor) if name == "matrix_rows" else None
        )

"""Train: one timeline, four linked views."""

from functools import partial

from mlr_core.lab.lessons.opening import begin_lesson
from mlr_core.lab.lessons.presenting import staged_beat
from mlr_core.lab.lessons.questions import Goal
from mlr_core.lab.own_data.choosing import under_review
from mlr_core.lab.own_data.editor import DrawingEditor
from mlr_core.lab.settings.run import RunSettings, within_range
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Button, Parts, Text, row
from mlr_core.screens.players import player
from mlr_core.screens.sidebar.training import run_controls, run_controls_in_present
from mlr_core.screens.tabs import Tabs
from mlr_core.screens.train import arrows
from mlr_core.screens.train.board import is_opening, train_board, verdict

tabs = Tabs(partial(run_controls, on_train=True), run_controls_in_present)


@tabs.add("first", "Train")
def train(visitor: Visitor) -> Parts:
    lab = visitor.lab
    # A phone shows the introduction only until a setting changes. The rate does not count, because the
    # picture would jump at the end of the first drag.
    is_new = is_opening(lab.trying(rate=RunSettings().rate))
    yield row(*_welcome(visitor), role="introduction" if is_new else "old_introduction")
    late_message = None if lab.is_quick or visitor.navigation.is_dragging else partial(verdict, lab)
    editor = DrawingEditor(visitor)
    listeners = arrows.listeners(visitor) | {
        "rate": lambda rate: visitor.change(rate=within_range("rate", rate)),
        "move": editor.move_in_use,
        "action": lambda _: editor.undo(),
    }
    content = train_board(lab, editor.has_moved_point, visitor.navigation.is_dragging, _goal(visitor))
    yield player(visitor, "player", content, follows="step", late_message=late_message, listeners=listeners)


def _goal(visitor: Visitor) -> float | None:
    beat = staged_beat(visitor)
    return beat.asks.loss_below if beat and isinstance(beat.asks, Goal) else None


def _welcome(visitor: Visitor) -> Parts:
    def begin() -> None:
        if place := visitor.catalog.place_of(visitor.experiment.changed(lesson="start", beat=1)):
            begin_lesson(visitor, place)

    e = visitor.experiment
    if not (e.lesson or e.present or under_review(visitor)):
        yield Text("This lab shows how multiclass logistic regression learns.")
        yield Button("Start here", begin, key="lesson_start", weight="primary")

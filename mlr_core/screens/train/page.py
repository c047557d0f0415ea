"""Train: one timeline, four linked views."""

from functools import partial

from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Parts
from mlr_core.screens.players import player
from mlr_core.screens.sidebar.training import run_controls
from mlr_core.screens.tabs import Tabs
from mlr_core.screens.train.board import train_board, verdict

tabs = Tabs(partial(run_controls, on_train=True))


@tabs.add("first", "Train")
def train(visitor: Visitor) -> Parts:
    lab = visitor.lab
    late_message = None if lab.is_quick else partial(verdict, lab)
    yield player(visitor, "player", train_board(lab), follows="step", late_message=late_message)

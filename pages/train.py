"""Train: one timeline, four linked views."""

from mlr_core.ui.boards.train import train_board
from mlr_core.ui.controls import sidebar
from mlr_core.ui.player.component import show
from mlr_core.ui.settings import RunSettings

lab = sidebar.settings(continuing=True)
board = lab.kept("train board", RunSettings, lambda: train_board(lab.run, lab.test))
show(board, "player", "var(--sl-room)", follows="step")

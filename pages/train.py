"""Train: one timeline, four linked views."""

from mlr_core.lab.boards.train import train_board
from mlr_core.ui.component import show
from mlr_core.ui.controls import sidebar

lab = sidebar.settings(continuing=True)
show(train_board(lab), "player", "var(--sl-room)", follows="step")

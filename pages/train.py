"""Train: one timeline, four linked views."""

from mlr_core.lab.boards.train import train_board, verdict
from mlr_core.ui.component import follow_with, show
from mlr_core.ui.controls import sidebar

lab = sidebar.settings(continuing=True)
show(board := train_board(lab), "player", "var(--sl-room)", follows="step")
if not lab.is_quick:
    follow_with(verdict(lab), board, "player")

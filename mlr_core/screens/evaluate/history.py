"""Scores over the steps, beside the loss."""

import numpy as np

from mlr_core import metrics
from mlr_core.arrays import Floats
from mlr_core.lab import panels
from mlr_core.lab.computing.results import Lab, cached
from mlr_core.lab.settings.run import RunSettings
from mlr_core.playback.board import Board, board, timeline
from mlr_core.playback.spec import Frames, Mover
from mlr_core.plots import curves, explainers, theme
from mlr_core.plots.theme import loss_text
from mlr_core.training.analysis.measures import confusions_at, losses_at

# Accuracy has settled if it stays level for more than this share of the run. Even a climbing accuracy
# stays within 1% over its last few steps.
_LEAST_SETTLED = 0.2


@cached(RunSettings, "rows")
def history_board(lab: Lab) -> Board:
    run = lab.run
    objective = run.problem.objective_on(lab.scored)
    steps = np.arange(run.steps + 1.0)
    confusions = confusions_at(objective, run.weights)
    losses = losses_at(objective, run.weights)
    counts = metrics.outcomes(confusions)
    accuracy = metrics.accuracy(confusions)
    scores = {"accuracy": accuracy}
    for name in ("precision", "recall", "F1"):
        scores[f"macro {name}"] = counts.average(name.lower(), "macro")
    cursor: list[Mover] = [{"kind": "cursor", "trace": 0, "colour": theme.INK}]
    loss_figure = explainers.comparison(
        steps, {"without any penalty": losses}, ("Step", curves.loss_title(objective))
    )
    score_figure = explainers.comparison(steps, scores, ("Step", "Score"))
    both = [
        panels.LOSSES.showing({"figure": loss_figure, "movers": cursor, "caption": "loss"}),
        panels.SCORES.showing({"figure": score_figure, "movers": cursor, "caption": "accuracy"}),
    ]
    frames: dict[str, Frames] = {
        "loss": {"steps": steps, "values": [loss_text(loss) for loss in losses]},
        "accuracy": {"steps": steps, "values": [f"accuracy {share:.1%}" for share in accuracy]},
    }
    return board(both, frames=frames, timeline=timeline(run.steps), message=_on_settling(accuracy, losses))


def _on_settling(accuracy: Floats, losses: Floats) -> str:
    last = len(accuracy) - 1
    unsettled_steps = np.flatnonzero(np.abs(accuracy - accuracy[-1]) > 0.01)
    settled = int(unsettled_steps[-1]) + 1 if len(unsettled_steps) else 0
    if last - settled <= _LEAST_SETTLED * last:
        return "The scores only count right answers. The loss also rewards being sure of them."
    return (
        f"Only the loss rewards confidence: from step {settled} accuracy stays within 1%, "
        f"while the loss goes from {losses[settled]:.4g} to {losses[-1]:.4g}."
    )

"""One class against the rest at one cutoff: where it is claimed, the four counts, and the curves."""

from collections.abc import Mapping

import numpy as np

from mlr_core import metrics
from mlr_core.arrays import Floats
from mlr_core.data.dataset import Dataset
from mlr_core.plots import decision, explainers, matrices
from mlr_core.plots.points import shown
from mlr_core.training.problem import Problem
from mlr_core.ui.player.board import Board, board, panel

_GRID = '"claimed roc confusion" 1fr "claimed roc pr" 1fr / 1fr 1.15fr 0.95fr'


def cutoff_board(
    problem: Problem,
    weights: Floats,
    rows: Dataset,
    rankings: Mapping[int, metrics.Ranking],
    positive: int,
    cutoff: float,
    true_rows: bool,
) -> Board:
    ranking, name = rankings[positive], rows.classes[positive]
    at = ranking.index_at(cutoff)
    here = metrics.Outcomes(*(counts[at] for counts in ranking.outcomes))
    counts = np.array([[here.tn, here.fp], [here.fn, here.tp]])
    rest = rows.classes[1 - positive] if len(rows.classes) == 2 else f"not {name}"

    def printed(*scores: tuple[str, str]) -> str:
        return " · ".join(
            f"{title} {f'{here.score(score):.4f}' if here.fraction(score)[1] else 'undefined'}"
            for title, score in scores
        )

    roc = {k: (rows.classes[k], *own.roc) for k, own in rankings.items()}
    precision_recall = {positive: (name, *ranking.precision_recall)}
    claimed = {
        "figure": decision.claimed(problem, weights, shown(rows), positive, cutoff),
        "note": f"{name} where y ≥ {cutoff:.6g}",
    }
    roc_choice = {
        "figure": explainers.ranking_curves(roc, ("1 − specificity", "Sensitivity"), positive, at=at),
        "note": printed(("sensitivity", "recall"), ("specificity", "specificity")),
    }
    confusion = {
        "figure": matrices.confusion(counts, [rest, name], true_rows=true_rows),
        "note": printed(("accuracy", "accuracy"), ("F1", "f1")),
    }
    steps = {
        "figure": explainers.ranking_curves(
            precision_recall, ("Recall", "Precision"), positive, at=at, staircase=True
        ),
        "note": printed(("precision", "precision")),
    }
    panels = [
        panel("claimed", "figure", "Regions", claimed),
        panel("roc", "figure", "ROC", roc_choice),
        panel("confusion", "matrix", "Confusion", confusion),
        panel("pr", "figure", "Precision-recall", steps),
    ]
    return board(
        panels, grid=_GRID, message="Move δ: the boundary, the counts and the gold dots move together."
    )

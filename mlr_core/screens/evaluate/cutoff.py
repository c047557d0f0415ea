"""One class against the rest at one cutoff: where it is claimed, the four counts, and the curves."""

import numpy as np

from mlr_core import metrics
from mlr_core.data.dataset import DataError, copies
from mlr_core.lab.computing.results import Lab
from mlr_core.playback.board import Board, board, panel
from mlr_core.plots import decision, explainers, matrices
from mlr_core.plots.points import shown

_GRID = '"claimed roc confusion" 1fr "claimed roc pr" 1fr / 1fr 1.15fr 0.95fr'


def rankings_of(lab: Lab) -> tuple[dict[int, metrics.Ranking], int]:
    """For each class that can be ranked, and the one that the cutoff looks for."""
    e, rows = lab.experiment, lab.scored
    outputs_t = lab.problem.objective_on(rows).evaluate(lab.run.weights[lab.step]).outputs_t
    ranked = {k: metrics.rank(rows.y == k, own, copies(rows)) for k, own in enumerate(outputs_t)}
    rankings = {k: ranking for k, ranking in ranked.items() if ranking is not None}
    if not rankings:
        raise DataError("These rows are all of one class, so there is nothing to rank. Raise the test share.")
    usual = 1 if len(outputs_t) == 2 else e.focus
    return rankings, next(k for k in (e.positive, usual, *rankings) if k is not None and k in rankings)


def cutoff_board(lab: Lab) -> Board:
    (rankings, positive), rows, cutoff = rankings_of(lab), lab.scored, lab.experiment.cutoff
    ranking, name = rankings[positive], rows.classes[positive]
    at = ranking.index_at(cutoff)
    here = metrics.Outcomes(*(counts[at] for counts in ranking.outcomes))
    counts = np.array([[here.tn, here.fp], [here.fn, here.tp]])
    rest = rows.classes[1 - positive] if len(rows.classes) == 2 else "the rest"

    def printed(*scores: tuple[str, str]) -> str:
        return " · ".join(
            f"{title} {f'{here.score(score):.4f}' if here.fraction(score)[1] else 'undefined'}"
            for title, score in scores
        )

    roc = {k: (rows.classes[k], *own.roc) for k, own in rankings.items()}
    precision_recall = {positive: (name, *ranking.precision_recall)}
    claimed = {
        "figure": decision.claimed(lab.problem, lab.run.weights[lab.step], shown(rows), positive, cutoff),
        "note": f"{name} where y ≥ {cutoff:.6g}",
    }
    roc_choice = {
        "figure": explainers.ranking_curves(roc, ("1 − specificity", "Sensitivity"), positive, at=at),
        "note": printed(("sensitivity", "recall"), ("specificity", "specificity")),
    }
    confusion = {
        "figure": matrices.confusion(counts, [rest, name], true_rows=lab.experiment.matrix_rows == "true"),
        "note": printed(("accuracy", "accuracy"), ("F1", "f1")),
    }
    steps = {
        "figure": explainers.ranking_curves(
            precision_recall, ("Recall", "Precision"), positive, at=at, staircase=True
        ),
        "note": printed(("precision", "precision")),
    }
    panels = [
        panel("roc", "figure", "ROC", roc_choice),
        panel("claimed", "figure", "Regions" if rows.X.shape[1] == 2 else "Outputs", claimed),
        panel("confusion", "matrix", "Confusion", confusion),
        panel("pr", "figure", "Precision-recall", steps),
    ]
    return board(
        panels, grid=_GRID, message="Move δ: the boundary, the counts and the gold dots move together."
    )

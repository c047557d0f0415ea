"""One class against the rest at one cutoff: where it is claimed, the four counts, and the curves."""

import numpy as np

from mlr_core import metrics
from mlr_core.data.dataset import DataError, copies
from mlr_core.lab import panels
from mlr_core.lab.computing.results import Lab
from mlr_core.playback.board import Board, board
from mlr_core.playback.spec import Choice
from mlr_core.plots import decision, explainers, matrices
from mlr_core.plots.points import shown


def rankings_of(lab: Lab) -> tuple[dict[int, metrics.Ranking], int]:
    """The ranking of each class that can be ranked, and the class that counts as positive."""
    e = lab.experiment
    rows = lab.scored
    outputs_t = lab.problem.objective_on(rows).evaluate(lab.run.weights[lab.step]).outputs_t
    ranked = {k: metrics.rank(rows.y == k, own, copies(rows)) for k, own in enumerate(outputs_t)}
    rankings = {k: ranking for k, ranking in ranked.items() if ranking is not None}
    if not rankings:
        raise DataError("These rows are all of one class, so there is nothing to rank. Raise the test share.")
    usual = 1 if len(outputs_t) == 2 else e.focus
    candidates = (e.positive, usual, *rankings)
    positive = next(k for k in candidates if k is not None and k in rankings)
    return rankings, positive


def cutoff_board(lab: Lab) -> Board:
    rankings, positive = rankings_of(lab)
    rows = lab.scored
    cutoff = lab.experiment.cutoff
    ranking = rankings[positive]
    name = rows.classes[positive]
    at = ranking.index_at(cutoff)
    here = metrics.Outcomes(*(counts[at] for counts in ranking.outcomes))
    counts = np.array([[here.tn, here.fp], [here.fn, here.tp]])
    rest = rows.classes[1 - positive] if len(rows.classes) == 2 else "the rest"

    def printed(title: str, score: str) -> str:
        _, denominator = here.fraction(score)
        return f"{title} {here.score(score):.4f}" if denominator else f"{title} undefined"

    roc = {k: (rows.classes[k], *own.roc) for k, own in rankings.items()}
    precision_recall = {positive: (name, *ranking.precision_recall)}
    claimed: Choice = {
        "figure": decision.claimed(lab.problem, lab.run.weights[lab.step], shown(rows), positive, cutoff),
        "note": f"{name} where y ≥ {cutoff:.6g}",
    }
    roc_choice: Choice = {
        "figure": explainers.ranking_curves(roc, ("1 − specificity", "Sensitivity"), positive, at=at),
        "note": f"{printed('sensitivity', 'recall')} · {printed('specificity', 'specificity')}",
    }
    confusion: Choice = {
        "isResult": True,
        "figure": matrices.confusion(counts, [rest, name], true_rows=lab.experiment.matrix_rows == "true"),
        "note": f"{printed('accuracy', 'accuracy')} · {printed('F1', 'f1')}",
    }
    steps: Choice = {
        "figure": explainers.ranking_curves(
            precision_recall, ("Recall", "Precision"), positive, at=at, staircase=True
        ),
        "note": printed("precision", "precision"),
    }
    shown_panels = [
        panels.ROC.showing(roc_choice),
        panels.CLAIMED.showing(claimed, title="Regions" if rows.X.shape[1] == 2 else "Outputs"),
        panels.CONFUSION.showing(confusion),
        panels.PRECISION_RECALL.showing(steps),
    ]
    return board(shown_panels, message="Move δ: the boundary, the counts and the gold dots move together.")

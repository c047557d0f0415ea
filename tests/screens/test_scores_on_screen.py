"""Every table and caption of scores agrees with scikit-learn.

The classes are imbalanced and overlap, so that no two scores are equal and a swap of two would show.
"""

from itertools import combinations

import numpy as np
import pytest
from scipy.special import softmax
from sklearn import metrics

from mlr_core.screens.learning_rate.race import runs_of
from tests.screens.viewer import Viewer

IMBALANCED = "imbalance=3&noise=2&points=300&test_share=0.4&steps=30&rate=0.5"
EVALUATED_STEP = 20


def probabilities(run, step, rows):
    return softmax(run.activations_t(rows.X, step).T, axis=1)


def predictions(run, step, rows):
    return probabilities(run, step, rows).argmax(axis=1)


def accuracy(run, step, rows):
    return metrics.accuracy_score(rows.y, predictions(run, step, rows))


def log_loss(run, step, rows):
    return metrics.log_loss(rows.y, probabilities(run, step, rows))


def assert_all_differ(scores):
    """Scores that are equal on these data could be swapped without failing a test."""
    assert all(abs(one - other) > 1e-3 for one, other in combinations(scores, 2)), scores


def evaluate(tab, rows, query=""):
    """The tab of Evaluate, its run, and the rows that it should score."""
    viewer = Viewer("evaluate", f"{IMBALANCED}&step={EVALUATED_STEP}&tab={tab}&rows={rows}&{query}")
    lab = viewer.visitor.lab
    return viewer, lab.run, lab.test if rows == "test" else lab.training


def frames(viewer, series):
    [(board, _)] = viewer.boards
    return board["frames"][series]["values"]


def test_the_pinned_fit_and_the_present_one():
    viewer = Viewer("train", f"{IMBALANCED}&step=10")
    pinned_run = viewer.visitor.lab.run
    viewer.visitor.change(**viewer.visitor.lab.changes_to_pin(), balanced=True)
    lab = viewer.visit("train").visitor.lab
    smallest = np.bincount(lab.data.y).argmin()
    name = lab.data.classes[smallest]
    headings, pinned_row = viewer.panel("pinned")["rows"]
    for row, run, step in ((pinned_row, pinned_run, 10), (frames(viewer, "now")[25], lab.run, 25)):
        predicted = predictions(run, step, lab.test)
        shares = {
            "Accuracy": accuracy(run, step, lab.test),
            f"Recall of {name}": metrics.recall_score(lab.test.y, predicted, average=None)[smallest],
            f"Precision of {name}": metrics.precision_score(lab.test.y, predicted, average=None)[smallest],
        }
        assert_all_differ(shares.values())
        shown = dict(zip(headings, row, strict=True))
        for heading, share in shares.items():
            assert shown[heading] == f"{share:.1%}", heading
        assert shown["Log loss"] == f"{log_loss(run, step, lab.test):.4g}"


def test_the_results_of_a_race():
    viewer = Viewer("learning-rate", f"{IMBALANCED}&tab=race")
    lab = viewer.visitor.lab
    headings, *rows = viewer.panel("results")["rows"]
    for row, run in zip(rows, runs_of(lab), strict=True):
        shown = dict(zip(headings, row, strict=True))
        assert shown["Accuracy"] == f"{accuracy(run, -1, lab.training):.1%}"
        assert shown["Loss"] == f"{log_loss(run, -1, lab.training):.5g}"


@pytest.mark.parametrize("part", ["train", "test"])
def test_the_scores_beside_the_confusion_matrix(part):
    viewer, run, rows = evaluate("matrix", part)
    predicted = predictions(run, EVALUATED_STEP, rows)
    table = viewer.table("Scores")
    shown = {}
    for name, cells in zip(table.rows, table.cells, strict=True):
        shown[name] = dict(zip(table.columns, map(float, cells), strict=True))

    for label, name in enumerate(rows.classes):
        is_true = rows.y == label
        is_predicted = predicted == label
        wanted = {
            "Precision": metrics.precision_score(is_true, is_predicted),
            "Recall": metrics.recall_score(is_true, is_predicted),
            "Specificity": metrics.recall_score(~is_true, ~is_predicted),
            "F1": metrics.f1_score(is_true, is_predicted),
            "Support": is_true.sum(),
        }
        assert shown[name] == pytest.approx(wanted, abs=1e-4), name
    assert_all_differ(shown[rows.classes[-1]].values())

    for average in ("macro", "weighted", "micro"):
        wanted = metrics.precision_recall_fscore_support(rows.y, predicted, average=average)[:3]
        scores = [shown[average][heading] for heading in ("Precision", "Recall", "F1")]
        assert scores == pytest.approx(wanted, abs=1e-4), average
    assert table.corner == f"Accuracy {accuracy(run, EVALUATED_STEP, rows):.4f}"


@pytest.mark.parametrize("part", ["train", "test"])
def test_the_captions_and_areas_at_a_cutoff(part):
    viewer, run, rows = evaluate("curves", part, "positive=2&cutoff=0.3")
    outputs = probabilities(run, EVALUATED_STEP, rows)
    is_true = rows.y == 2
    is_predicted = outputs[:, 2] >= 0.3
    wanted = {
        "sensitivity": metrics.recall_score(is_true, is_predicted),
        "specificity": metrics.recall_score(~is_true, ~is_predicted),
        "accuracy": metrics.accuracy_score(is_true, is_predicted),
        "F1": metrics.f1_score(is_true, is_predicted),
        "precision": metrics.precision_score(is_true, is_predicted),
    }
    assert_all_differ(wanted.values())
    captions = " · ".join(viewer.panel(name)["note"] for name in ("roc", "confusion", "pr"))
    for name, score in wanted.items():
        assert f"{name} {score:.4f}" in captions

    one_hot = np.eye(len(rows.classes))[rows.y]
    table = viewer.table("Areas")
    areas = {"ROC AUC": metrics.roc_auc_score, "Average precision": metrics.average_precision_score}
    for name, cells in zip(table.rows, table.cells, strict=True):
        area = areas[name.partition(":")[0]]
        assert list(map(float, cells)) == pytest.approx(area(one_hot, outputs, average=None), abs=1e-4), name


@pytest.mark.parametrize("part", ["train", "test"])
def test_the_scores_over_the_steps(part):
    viewer, run, rows = evaluate("history", part)
    curves = {trace["name"]: trace["y"] for trace in viewer.panel("scores")["figure"]["data"]}
    [losses] = (trace["y"] for trace in viewer.panel("losses")["figure"]["data"])
    for step in (0, EVALUATED_STEP, run.steps):
        precision, recall, f1, _ = metrics.precision_recall_fscore_support(
            rows.y, predictions(run, step, rows), average="macro", zero_division=0
        )
        wanted = {
            "accuracy": accuracy(run, step, rows),
            "macro precision": precision,
            "macro recall": recall,
            "macro F1": f1,
        }
        assert {name: curve[step] for name, curve in curves.items()} == pytest.approx(wanted, abs=1e-5)
        assert losses[step] == pytest.approx(log_loss(run, step, rows), abs=1e-5)
        assert frames(viewer, "accuracy")[step] == f"accuracy {wanted['accuracy']:.1%}"
    assert_all_differ(wanted.values())

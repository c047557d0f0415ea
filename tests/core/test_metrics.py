"""Every score, against scikit-learn and the published Cat/Fish/Hen figures."""

import numpy as np
import pytest
from sklearn import metrics as peer

import mlr_core as mlr
from mlr_core import metrics


def test_cat_fish_hen():
    table = mlr.scores(np.array([[4, 6, 3], [1, 2, 0], [1, 2, 6]]).T, ["Cat", "Fish", "Hen"])
    assert table[["precision", "recall", "f1"]].round(4).T.to_dict("list") == {
        "Cat": [0.3077, 0.6667, 0.4211],
        "Fish": [0.6667, 0.2, 0.3077],
        "Hen": [0.6667, 0.6667, 0.6667],
        "macro": [0.547, 0.5111, 0.4651],
        "weighted": [0.5805, 0.48, 0.4641],
        "micro": [0.48, 0.48, 0.48],
    }


@pytest.mark.parametrize("seed", range(25))
def test_scores_match_scikit_learn_with_absent_classes(seed):
    rng = np.random.default_rng(seed)
    classes = int(rng.integers(2, 9))
    true, predicted = rng.integers(classes, size=(2, rng.integers(1, 25)))
    labels = list(range(classes))
    confusion = metrics.confusion_matrix(true, predicted, classes)
    assert (confusion == peer.confusion_matrix(true, predicted, labels=labels)).all()
    assert metrics.accuracy(confusion) == pytest.approx(peer.accuracy_score(true, predicted))
    for by, name in (("true", "true"), ("predicted", "pred")):
        expected = peer.confusion_matrix(true, predicted, labels=labels, normalize=name)
        assert metrics.normalised(confusion, by)[0] == pytest.approx(expected)

    table = mlr.scores(confusion)
    for average in (None, *metrics.AVERAGES):
        rows = table.iloc[:classes] if average is None else table.loc[average]
        expected = peer.precision_recall_fscore_support(
            true, predicted, labels=labels, average=average, zero_division=0
        )
        for score, value in zip(("precision", "recall", "f1"), expected[:3], strict=True):
            assert np.asarray(rows[score]) == pytest.approx(value)
    specificity = [peer.recall_score(true != k, predicted != k, zero_division=0) for k in labels]
    support = np.bincount(true, minlength=classes)
    pooled = peer.recall_score(
        np.not_equal.outer(true, labels).ravel(), np.not_equal.outer(predicted, labels).ravel()
    )
    averages = [np.mean(specificity), np.average(specificity, weights=support), pooled]
    assert table["specificity"].tolist() == pytest.approx(specificity + averages)
    assert table["support"].tolist() == [*support, *[len(true)] * 3]


@pytest.mark.parametrize("seed", range(25))
def test_curves_match_scikit_learn_with_ties(seed):
    rng = np.random.default_rng(seed)
    positive = np.append(rng.random(40) < 0.3, [True, False])
    evidence = rng.integers(1, rng.integers(2, 20), size=42) / 20
    ranking = metrics.rank(positive, evidence)
    assert ranking.roc_auc == pytest.approx(peer.roc_auc_score(positive, evidence))
    assert ranking.average_precision == pytest.approx(peer.average_precision_score(positive, evidence))
    expected = peer.roc_curve(positive, evidence, drop_intermediate=False)[:2]
    assert np.array(ranking.roc) == pytest.approx(np.array(expected))
    goals = {"accuracy": peer.accuracy_score, "f1": peer.f1_score, "youden": peer.balanced_accuracy_score}
    goal, score = list(goals.items())[seed % 3]
    best = max(score(positive, evidence >= cutoff) for cutoff in [*np.unique(evidence), 1])
    assert score(positive, evidence >= ranking.best_cutoff(goal)) == pytest.approx(best)


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[1, -1], [0, 2]], "negative"),
        ([[1, 0.5], [0, 2]], "fractional"),
        ([[0, 0], [0, 0]], "zero"),
        ([[1, None], [0, 2]], "empty"),
        ([[1, 2, 3], [4, 5, 6]], "square"),
    ],
)
def test_bad_matrices_are_explained(matrix, message):
    with pytest.raises(mlr.DataError, match=message):
        mlr.scores(matrix)

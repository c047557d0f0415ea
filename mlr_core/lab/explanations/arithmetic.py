"""A score's formula with the counts filled in."""

from collections.abc import Sequence

import numpy as np

from mlr_core import metrics
from mlr_core.arrays import Ints

NAMES = {
    "accuracy": "Accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "specificity": "Specificity",
    "f1": "F1",
}
_FRACTIONS = {
    "precision": ("TP", "TP + FP"),
    "recall": ("TP", "TP + FN"),
    "specificity": ("TN", "TN + FP"),
    "f1": (r"2 \cdot TP", r"2 \cdot TP + FP + FN"),
}
_MEANINGS = {
    "accuracy": "the share of all points that are on the diagonal",
    "precision": "of the points predicted as {0}, the share that really are",
    "recall": "of the points that really are {0}, the share that are found; also called sensitivity",
    "specificity": "of the points that are not {0}, the share that are not called so",
    "f1": "the harmonic mean of precision and recall for {0}",
    "macro": "the plain mean over the classes, so a rare class counts as much as a common one",
    "weighted": "the mean over the classes, each weighted by its number of points",
    "micro": "from the counts of all classes added together, so every point counts the same",
}
_WHY_UNDEFINED = {
    "precision": "{0} is never predicted",
    "recall": "no row here is {0}",
    "specificity": "every row here is {0}",
    "f1": "{0} neither occurs nor is predicted",
}
_MOST_TERMS = 4


def formula(confusion: Ints, score: str, average: str, label: int) -> str:
    """LaTeX. `average` is one of `metrics.AVERAGES`, or "class" for class `label` alone."""
    if score == "accuracy":
        right = _listed([str(count) for count in confusion.diagonal()])
        share = metrics.accuracy(confusion)
        return rf"\frac{{\text{{trace}}}}{{N}} = \frac{{{right}}}{{{confusion.sum()}}} = {share:.4f}"
    counts = metrics.outcomes(confusion)
    if average in ("macro", "weighted"):
        weights = counts.support if average == "weighted" else np.ones_like(counts.tp)
        terms = [
            rf"{weight} \cdot {value:.4f}" if average == "weighted" else f"{value:.4f}"
            for weight, value in zip(weights, counts.score(score), strict=True)
        ]
        return rf"\frac{{{_listed(terms)}}}{{{weights.sum()}}} = {counts.average(score, average):.4f}"
    if average == "micro":
        counts = counts.pooled()
    else:
        counts = metrics.Outcomes(counts.tp[label], counts.fp[label], counts.fn[label], counts.tn[label])
    top, bottom = _FRACTIONS[score]
    symbols = rf"\frac{{{top}}}{{{bottom}}}"
    filled = symbols
    for name, count in counts._asdict().items():
        filled = filled.replace(name.upper(), str(count))
    _, denominator = counts.fraction(score)
    result = f"{counts.score(score):.4f}" if denominator else r"\text{undefined}"
    return rf"\mathrm{{{symbols}}} = {filled} = {result}"


def _listed(terms: list[str]) -> str:
    return " + ".join(terms if len(terms) <= _MOST_TERMS else [*terms[:2], r"\cdots", terms[-1]])


def meaning(score: str, average: str, name: str) -> str:
    if score == "accuracy" or average == "class":
        explanation = _MEANINGS[score].format(f"“{name}”")
        return f"{NAMES[score]}: {explanation}."
    return f"{average.capitalize()} {score.replace('f1', 'F1')}: {_MEANINGS[average]}."


def undefined(confusion: Ints, classes: Sequence[str]) -> dict[tuple[int, int], str]:
    """The reason for each 0/0, by row and column of the table of scores."""
    counts = metrics.outcomes(confusion)
    reasons = {}
    for column, score in enumerate(metrics.SCORES):
        _, denominators = counts.fraction(score)
        for label in np.flatnonzero(denominators == 0).tolist():
            reasons[label, column] = _WHY_UNDEFINED[score].format(f"“{classes[label]}”")
    return reasons

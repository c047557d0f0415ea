"""The four kinds of exercise.

A text must give the same numbers in every release, so the draws and the conditions on them never change.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from mlr_core import metrics
from mlr_core.arrays import Floats
from mlr_core.data.dataset import Dataset
from mlr_core.lab.practice.exercise import Dice, Exercise, ExerciseTable, Values, normalised
from mlr_core.lab.settings.declaration import declared
from mlr_core.lab.settings.run import DataSettings
from mlr_core.model.binary import sigmoid_form
from mlr_core.model.softmax import sigmoid, softmax

_CLASSES = ("A", "B", "C")
_TERMS = ("1", "x₁", "x₂")
# The settings with which a worked solution shows the same numbers as a calculation by hand.
_TEXTBOOK: dict[str, Any] = {"source": "exercise", "standardize": False, "test_share": 0, "start": "given"}
# These are the remarks on mistakes that several exercises share.
_SUM = "That is the sum. The mean divides it by the number of points."
_SIGN = "The sign is reversed: the gradient has y − t, not t − y."
_UPHILL = "The sign is reversed: a step goes against the gradient."
_BIAS = "The bias is forgotten: φ begins with 1, so the first row of the weights is added."


def _numbered(count: int) -> list[str]:
    return [f"n = {n + 1}" for n in range(count)]


def _three_classes(dice: Dice) -> tuple[dict[str, Floats], list[ExerciseTable], Dataset]:
    """Draw four points and weights, and give the tables from Φ to the probabilities Y.

    The draw is repeated until no probability is too small to show in three decimals.
    """
    while True:
        X = dice.pick(range(-2, 3), 4, 2)
        W = dice.pick((-1, 0, 1), 3, 3)
        labels = dice.pick(range(3), 4)
        # The quick conditions come first, since marking a class draws thousands of exercises.
        if len(set(labels.tolist())) < 3:
            continue
        spreads = [max(row) - min(row) for row in (W[0] + X @ W[1:]).tolist()]
        if min(spreads) == 0 or max(spreads) > 3:
            continue
        has_distinct_points = len(set(map(tuple, X.tolist()))) == 4
        if has_distinct_points and np.ptp(X, axis=0).all() and np.ptp(W, axis=1).all():
            break
    Phi = np.column_stack([np.ones(4), X])
    rows = _numbered(4)
    tables = [
        ExerciseTable("Phi", "Φ", rows, _TERMS),
        ExerciseTable("T", "T", rows, _CLASSES),
        ExerciseTable("W", "W", _TERMS, _CLASSES),
        ExerciseTable(
            "A",
            "A = ΦW",
            rows,
            _CLASSES,
            lambda v: v["Phi"] @ v["W"],
            {
                _BIAS: lambda v: v["Phi"][:, 1:] @ v["W"][1:],
                "W is transposed: a class's weights are a column of W, not a row.": lambda v: (
                    v["Phi"] @ v["W"].T
                ),
            },
        ),
        ExerciseTable(
            "Y",
            "Y: softmax of each row",
            rows,
            _CLASSES,
            lambda v: softmax(v["A"]),
            {
                "These are the exponentials. Divide each by the sum of its row.": lambda v: np.exp(v["A"]),
                "Softmax runs along each point's row, not down the columns.": lambda v: softmax(v["A"], 0),
                "That is the sigmoid of each activation. In softmax a row sums to 1.": lambda v: sigmoid(
                    v["A"]
                ),
                "The sign is reversed: softmax has exp(a), not exp(−a).": lambda v: softmax(-v["A"]),
            },
        ),
    ]
    given = {"Phi": Phi, "T": np.eye(3)[labels.astype(np.intp)], "W": W}
    return given, tables, Dataset(X, [_CLASSES[int(label)] for label in labels])


def _softmax(dice: Dice) -> Exercise:
    def of_true_class(v: Values) -> Floats:
        return np.extract(v["T"], v["Y"])

    given, tables, data = _three_classes(dice)
    tables += [
        ExerciseTable(
            "E",
            "−ln y of the true class",
            _numbered(4),
            ["loss"],
            lambda v: -np.log(of_true_class(v)),
            {
                "That is log₁₀. The loss uses the natural logarithm, ln.": lambda v: (
                    -np.log10(of_true_class(v))
                ),
                "That is log₂. The loss uses the natural logarithm, ln.": lambda v: (
                    -np.log2(of_true_class(v))
                ),
                "The sign is reversed: ln y is negative, and the loss is minus that.": lambda v: np.log(
                    of_true_class(v)
                ),
                "Take the probability of the true class, not the largest.": lambda v: (
                    -np.log(v["Y"].max(axis=1))
                ),
            },
        ),
        ExerciseTable(
            "mean", "Mean loss", ["mean"], ["loss"], lambda v: v["E"].mean(), {_SUM: lambda v: v["E"].sum()}
        ),
    ]
    task = "Four points have the classes marked in T. Find their probabilities, and the mean cross-entropy."
    return Exercise(
        task, given, tables, "one-step", _TEXTBOOK | {"weights": given["W"].tolist(), "tab": "forward"}, data
    )


def _gradient(dice: Dice) -> Exercise:
    def summed(v: Values) -> Floats:
        return v["Phi"].T @ (v["Y"] - v["T"])

    given, tables, data = _three_classes(dice)
    rate = float(dice.pick((0.5, 2.0)))
    tables += [
        ExerciseTable(
            "G",
            "g = Φᵀ(Y − T) / N",
            _TERMS,
            _CLASSES,
            lambda v: summed(v) / 4,
            {
                _SIGN: lambda v: -summed(v) / 4,
                _SUM: summed,
                "The matrix is transposed: like W, it has a column for each class.": lambda v: (
                    summed(v).T / 4
                ),
                "The bias is forgotten: its row is the mean of the errors.": lambda v: (
                    summed(v) / 4 * [[0], [1], [1]]
                ),
            },
        ),
        ExerciseTable(
            "next",
            "W − ηg",
            _TERMS,
            _CLASSES,
            lambda v: v["W"] - rate * v["G"],
            {
                _UPHILL: lambda v: v["W"] + rate * v["G"],
                "The learning rate is forgotten: multiply the gradient by η.": lambda v: v["W"] - v["G"],
                "That is only the change. Add it to W.": lambda v: -rate * v["G"],
            },
        ),
    ]
    task = (
        "Take one step of gradient descent on the mean cross-entropy of these four points, with η = "
        f"{rate:g}."
    )
    solution = _TEXTBOOK | {"weights": given["W"].tolist(), "rate": rate, "tab": "gradient", "stage": "sum"}
    return Exercise(task, given, tables, "one-step", solution, data)


def _newton(dice: Dice) -> Exercise:
    while True:
        count = int(dice.pick((5, 6)))
        x = np.sort(dice.pick(range(-3, 4), count))
        t = dice.pick((0, 1), count)
        w = np.array([dice.pick((-1, 1)), dice.pick((-0.5, 0.5))])
        Phi = np.column_stack([np.ones(count), x])
        overlap = (
            1 < t.sum() < count - 1
            and x[t == 0].max() > x[t == 1].min()
            and x[t == 1].max() > x[t == 0].min()
        )
        if overlap and len(set(x)) >= count - 1:
            # The Hessian must be far from singular, and the step neither huge nor too small to notice.
            form = sigmoid_form(Phi.T, t, w)
            if np.linalg.eigvalsh(form.hessian)[0] > 0.6 and 0.3 < np.abs(form.next_weights - w).max() < 2:
                break

    def gradient(v: Values) -> Floats:
        return v["Phi"].T @ (v["y"] - v["t"])

    def hessian(v: Values) -> Floats:
        return v["Phi"].T @ (v["R"] * v["Phi"])

    def change(v: Values) -> Floats:
        (a, b), (c, d) = v["H"]
        return np.asarray(np.array([[d, -b], [-c, a]]) @ v["g"] / (a * d - b * c))

    rows = _numbered(count)
    terms = ("1", "x")
    mean = "That is the mean. This loss is the sum over the points."
    tables = [
        ExerciseTable("Phi", "Φ", rows, terms),
        ExerciseTable("t", "Target", rows, ["t"]),
        ExerciseTable("w", "Weights", terms, ["w"]),
        ExerciseTable(
            "a", "Φw", rows, ["a"], lambda v: v["Phi"] @ v["w"], {_BIAS: lambda v: v["Phi"][:, 1] * v["w"][1]}
        ),
        ExerciseTable(
            "y",
            "σ(a)",
            rows,
            ["y"],
            lambda v: sigmoid(v["a"]),
            {
                "The sign is reversed: σ(a) = 1 / (1 + exp(−a)).": lambda v: sigmoid(-v["a"]),
            },
        ),
        ExerciseTable(
            "R",
            "y(1 − y)",
            rows,
            ["R"],
            lambda v: v["y"] * (1 - v["y"]),
            {
                "That is a(1 − a), as some slides print it. R comes from y.": lambda v: v["a"] * (1 - v["a"]),
            },
        ),
        ExerciseTable(
            "g",
            "Φᵀ(y − t)",
            terms,
            ["∇E"],
            gradient,
            {_SIGN: lambda v: -gradient(v), mean: lambda v: gradient(v) / count},
        ),
        ExerciseTable(
            "H",
            "H = ΦᵀRΦ",
            terms,
            terms,
            hessian,
            {
                "R is forgotten: each point counts by its y(1 − y).": lambda v: v["Phi"].T @ v["Phi"],
                "The sign is reversed: the Hessian has no leading minus.": lambda v: -hessian(v),
                mean: lambda v: hessian(v) / count,
            },
        ),
        ExerciseTable(
            "next",
            "w − H⁻¹∇E",
            terms,
            ["w"],
            lambda v: v["w"] - change(v),
            {
                _UPHILL: lambda v: v["w"] + change(v),
                "The gradient is multiplied by H. It should be by H's inverse.": lambda v: (
                    v["w"] - v["H"] @ v["g"]
                ),
                "That is only the change. Add it to w.": lambda v: -change(v),
                "That is only H⁻¹∇E. Subtract it from w.": change,
                "That divides by H's diagonal. The inverse needs all four cells.": lambda v: (
                    v["w"] - v["g"] / np.diag(v["H"])[:, None]
                ),
            },
        ),
    ]
    solution = _TEXTBOOK | {"weights": [[0, weight] for weight in w.tolist()], "reduction": "sum"}
    solution |= {"solver": "newton", "damped": False, "tab": "sigmoid"}
    task = "Two classes, with y = σ(wᵀφ). Take one Newton step on the summed cross-entropy."
    given = {"Phi": Phi, "t": t[:, None], "w": w[:, None]}
    return Exercise(task, given, tables, "one-step", solution, Dataset(x[:, None], t.astype(np.intp), ["x"]))


def _scores(dice: Dice) -> Exercise:
    while True:
        counts = (dice.pick(range(6), 3, 3) + np.diag(dice.pick(range(2, 7), 3))).astype(np.intp)
        outcomes = metrics.outcomes(counts)
        # FP and FN must differ in each class, or swapping precision and recall would go unnoticed.
        if (np.abs(outcomes.fp - outcomes.fn) > 1).all():
            break
    is_transposed = bool(dice.pick((0, 1)))
    rows, columns = ("predicted", "true") if is_transposed else ("true", "predicted")

    def share(v: Values, other: int) -> Floats:
        """TP / (TP + FP) if `other` is column 1, and TP / (TP + FN) if it is column 2."""
        return v["counts"][:, 0] / (v["counts"][:, 0] + v["counts"][:, other])

    kinds = np.column_stack(outcomes[:3])
    swapped = "Precision and recall are swapped."
    tables = [
        ExerciseTable(
            "C",
            "Confusion",
            [f"{rows} {name}" for name in _CLASSES],
            [f"{columns} {name}" for name in _CLASSES],
        ),
        ExerciseTable(
            "counts",
            "Each class against the rest",
            _CLASSES,
            ("TP", "FP", "FN"),
            lambda _: kinds,
            {
                f"The matrix is read transposed: here its rows are the {rows} classes.": lambda _: kinds[
                    :, [0, 2, 1]
                ],
            },
        ),
        ExerciseTable(
            "P",
            "Precision",
            _CLASSES,
            ["P"],
            lambda v: share(v, 1),
            {
                f"{swapped} Precision is TP / (TP + FP): of those so predicted.": lambda v: share(v, 2),
            },
        ),
        ExerciseTable(
            "R",
            "Recall",
            _CLASSES,
            ["R"],
            lambda v: share(v, 2),
            {
                f"{swapped} Recall is TP / (TP + FN): of those that really are.": lambda v: share(v, 1),
            },
        ),
        ExerciseTable(
            "F1",
            "F1",
            _CLASSES,
            ["F1"],
            lambda v: 2 * v["P"] * v["R"] / (v["P"] + v["R"]),
            {
                "That is the plain mean. F1 is the harmonic one, 2PR / (P + R).": lambda v: (
                    (v["P"] + v["R"]) / 2
                ),
                "The 2 is forgotten: F1 = 2PR / (P + R).": lambda v: v["P"] * v["R"] / (v["P"] + v["R"]),
            },
        ),
        ExerciseTable(
            "macro",
            "Macro F1",
            ["macro"],
            ["F1"],
            lambda v: v["F1"].mean(),
            {
                "That is the sum. Macro is the mean over the three classes.": lambda v: v["F1"].sum(),
            },
        ),
        ExerciseTable(
            "accuracy", "Accuracy", ["all"], ["share"], lambda v: v["counts"][:, 0].sum() / counts.sum()
        ),
    ]
    solution = {"tab": "typed", "typed": counts.tolist(), "typed_classes": _CLASSES, "matrix_rows": rows}
    task = f"The rows of this matrix are the {rows} classes. Work out its scores."
    return Exercise(
        task, {"C": (counts.T if is_transposed else counts).astype(np.float64)}, tables, "evaluate", solution
    )


_KINDS: dict[str, Callable[[Dice], Exercise]] = {
    "softmax": _softmax,
    "gradient": _gradient,
    "newton": _newton,
    "scores": _scores,
}
# Each kind's title.
EXERCISES = declared(DataSettings, "exercise").titles


@lru_cache(maxsize=64)
def exercise_for(kind: str, student: str) -> Exercise:
    return _KINDS[kind](Dice(f"{kind} {normalised(student)}"))

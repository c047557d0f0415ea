"""Trying someone's own softmax, and naming its mistake."""

from collections.abc import Iterator

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.model.softmax import sigmoid, softmax
from mlr_core.training.own_code.trials import (
    Failed,
    Function,
    Report,
    Suspect,
    call,
    close,
    named_mistake,
    passed,
    require_function,
    trials,
)  # fmt: skip

_WANTED = "Softmax gives one probability for each activation, so its result is N×K, like A."
OVERFLOWS = (
    "Your formula is right, but with activations near ±1,500 it returns NaN or infinity: exp overflows above "
    "709.8, and is 0 below −745. Subtract each row's own largest activation before exp; that changes no "
    "probability."
)
DISTORTS = (
    "Clipping them, or adding a constant to the denominator, changes the probabilities. Subtracting each "
    "row's largest does not."
)


def check_softmax(f: Function) -> Report:
    """Try `f(A)`, which should turn each row of the N×K activations into probabilities."""
    require_function(f, "check_softmax(softmax)")
    small = [trial.A for trial in trials()]
    try:
        results = [call(f, {"A": A}, A.shape, _WANTED) for A in small]
        if not all(map(close, results, map(softmax, small))):
            return named_mistake(results, map(wrong_softmaxes, small)) or _unexplained(small, results)
        for trial in trials()[0].with_large_activations():
            result = call(f, {"A": trial.A}, trial.A.shape, _WANTED, may_overflow=True)
            if not np.isfinite(result).all():
                return Report(False, "overflow", OVERFLOWS)
            if not np.allclose(result, softmax(trial.A), atol=1e-3):
                return Report(False, None, f"Your softmax is wrong for activations near ±1,500. {DISTORTS}")
    except Failed as failure:
        return failure.report
    return passed(f, {"A": small[0]}, "Your softmax is right, on three matrices and on large activations.")


def wrong_softmaxes(A: Floats) -> Iterator[Suspect]:
    """They spoil a loss or a gradient too."""
    axis = "Each point's K probabilities should sum to 1: sum with axis=1, keepdims=True."
    yield "axis", f"Your softmax runs down the columns, over the points. {axis}", softmax(A, 0)
    whole = softmax(A.ravel()).reshape(A.shape)
    yield "axis", f"Your softmax divides by the sum of the whole matrix. {axis}", whole
    shifted = np.exp(A - A.max(axis=1, keepdims=True))
    yield (
        "axis",
        f"Your softmax sums down the columns, over the points. {axis}",
        shifted / shifted.sum(axis=0),
    )
    yield "axis", f"Your softmax divides by the sum of the whole matrix. {axis}", shifted / shifted.sum()
    said = "Your softmax subtracts each column's largest activation. It should be each row's: use axis=1."
    yield "axis", said, softmax(A - A.max(axis=0))
    yield (
        "sigmoid",
        "You apply the sigmoid to each activation, so a point's outputs do not sum to 1. That is "
        "one-vs-rest. Softmax divides exp(a_k) by the sum over the classes.",
        sigmoid(A),
    )
    yield "sign", "Your softmax uses exp(−a), so the smallest activation wins. Use exp(a).", softmax(-A)
    yield (
        None,
        "You apply softmax twice, which flattens the probabilities. Apply it once.",
        softmax(softmax(A)),
    )


def _unexplained(small: list[Floats], results: list[Floats]) -> Report:
    A, found = next(pair for pair in zip(small, results, strict=True) if not close(pair[1], softmax(pair[0])))
    row = np.abs(found - softmax(A)).max(axis=1).argmax()
    given, own, right = (values[row].round(5).tolist() for values in (A, found, softmax(A)))
    return Report(
        False,
        None,
        f"Your softmax is wrong, and no single common mistake explains it. For the row {given} it has {own} "
        f"in place of {right}. Divide each exp(a) by the sum of its row's exponentials.",
    )

"""Trying someone's own cross-entropy, and naming its mistake."""

from collections.abc import Iterator

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.model.softmax import softmax
from mlr_core.training.own_code.softmax_check import wrong_softmaxes
from mlr_core.training.own_code.trials import (
    Failed,
    Function,
    Report,
    Suspect,
    Trial,
    call,
    close,
    named_mistake,
    passed,
    require_function,
    trials,
)  # fmt: skip
from mlr_core.training.problem import Reduction, check_options

_LOGARITHMS = "Take ln y = a − ln Σ exp(a), after subtracting each row's largest activation from a."


def check_loss(f: Function, l2: float = 0.0, reduction: Reduction = "mean") -> Report:
    """Try `f(W, Phi, T)`, which should return the objective that `fit` minimises."""
    require_function(f, "check_loss(loss)")
    check_options(l2, reduction)
    small = trials(l2, reduction)
    try:
        results = [loss_of(f, trial) for trial in small]
        if not all(map(close, results, map(_right, small))):
            return named_mistake(results, map(_suspects, small, results)) or _unexplained(small, results)
        for trial in small[0].with_large_activations():
            if not np.isfinite(result := loss_of(f, trial, may_overflow=True)):
                said = "it returns NaN or infinity: exp overflows, or a probability rounds to 0."
                return Report(
                    False, "overflow", f"Your formula is right, but near ±1,500 {said} {_LOGARITHMS}"
                )
            if not np.allclose(result, _right(trial), rtol=1e-3):
                said = "Clipping a probability, or adding a constant to it, hides how bad a mistake is."
                return named_mistake([result], [_suspects(trial, result)]) or Report(
                    False, None, f"Your loss is wrong for activations near ±1,500. {said} {_LOGARITHMS}"
                )
    except Failed as failure:
        return failure.report
    return passed(f, small[0].arguments, "Your loss is right, on three problems and on large activations.")


def loss_of(f: Function, trial: Trial, may_overflow: bool = False) -> Floats:
    wanted = "A loss is one number: sum over the classes, and over the points."
    return call(f, trial.arguments, (), wanted, may_overflow)


def _summed(trial: Trial) -> float:
    return float(np.sum(trial.T * (np.logaddexp.reduce(trial.A, axis=1, keepdims=True) - trial.A)))


def _penalty(trial: Trial) -> float:
    return trial.l2 / 2 * float(np.sum(trial.W[1:] ** 2))


def _right(trial: Trial) -> float:
    return (_summed(trial) + _penalty(trial)) / trial.divisor


def wrong_divisors(trial: Trial, errors: Floats | float, penalty: Floats | float) -> Iterator[Suspect]:
    """For a loss or a gradient, whose two parts are given as they should be."""
    (points, classes), right = trial.T.shape, errors + penalty
    said, other = "Yours is the sum over the points, N times too large. Divide by N for the mean", "sum"
    if trial.divisor == 1:
        said, other = "Yours is the mean over the points, N times too small. Do not divide by N", "mean"
    said += f', or check with reduction="{other}".'
    factor = points if trial.divisor > 1 else 1 / points
    yield from (("reduction", said, made) for made in (right * factor, errors * factor + penalty))
    counts = {
        "N·K": points * classes,
        "K": classes,
        "M": len(trial.W),
        "N twice": points**2,
        "N − 1": points - 1,
    }
    wanted = "Divide by N, the number of points." if trial.divisor > 1 else "The sum is divided by nothing."
    for name, count in counts.items():
        yield "reduction", f"Yours is divided by {name}. {wanted}", right * trial.divisor / count


def _suspects(trial: Trial, found: Floats) -> Iterator[Suspect]:
    W, Phi, T, l2, divisor = trial
    errors, penalty = _summed(trial) / divisor, _penalty(trial) / divisor

    @np.errstate(all="ignore")
    def with_outputs(Y: Floats) -> float:
        return float(-np.sum(T * np.log(Y)) / divisor + penalty)

    sign = "The sign is reversed. The logarithm of a probability is negative, so the loss is −Σ t ln y."
    yield from (("sign", sign, made) for made in (-errors - penalty, penalty - errors))
    yield from wrong_divisors(trial, errors, penalty)
    with np.errstate(all="ignore"):
        outputs = list(wrong_softmaxes(trial.A))
    yield from ((mistake, said, with_outputs(Y)) for mistake, said, Y in outputs)
    for base in (2, 10):
        yield None, f"Your logarithm has the base {base}. Use np.log.", errors / np.log(base) + penalty
    said = "Your activations leave out the biases. A = ΦW uses all of W: column 0 of Φ is 1."
    yield "bias", said, with_outputs(softmax(Phi[:, 1:] @ W[1:]))
    said = "Your penalty also counts the biases. Leave row 0 of W out of it."
    yield "bias", said, errors + l2 / 2 * np.sum(W**2) / divisor
    term = f"({l2:g}/2)·‖W‖² / N" if divisor > 1 else f"({l2:g}/2)·‖W‖²"
    wanted = f"{term}, without row 0" if l2 else "none, since l2 is 0"
    yield "penalty", f"The L2 penalty is missing. Add {wanted}.", errors
    for factor in (2, divisor, 2 * divisor):
        yield "penalty", f"Your penalty is too large. It should be {wanted}.", errors + factor * penalty


def _unexplained(small: list[Trial], results: list[Floats]) -> Report:
    trial, found = next(
        pair for pair in zip(small, results, strict=True) if not close(pair[1], _right(pair[0]))
    )
    formula = "−Σ t ln y"
    if trial.l2:
        formula += " + (l2/2)‖W‖², without row 0"
    if trial.divisor > 1:
        formula += ", divided by N"
    return Report(
        False,
        None,
        f"Your loss is wrong, and no single common mistake explains it. It is {found:.6g} in place of "
        f"{_right(trial):.6g}. It should be {formula}, where Y is the softmax of each row of ΦW.",
    )

"""The one change that would help a run. Where that is quick, it is tried before it is offered."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from mlr_core.data.dataset import DataError
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings.declaration import declared, ladder
from mlr_core.lab.settings.run import MAX_STEPS, RunSettings
from mlr_core.training.analysis.measures import held_out_losses, is_well_above, overfit
from mlr_core.training.diagnosis.pace import UNSTEADY, Pace, lowest_local_edge

_RATES = ladder((1, 1.5, 2, 3, 4, 5, 7), range(-12, 6))
# Advice is tried out first on a run of up to this much `work`. A heavier run gets the first offer, untried.
_MOST_WORK_FOR_TRIALS = 2e9


class Advice(NamedTuple):
    """`text` completes "Try …". Advice `is_sure` if theory guarantees that it helps."""

    text: str
    changes: dict[str, Any]
    is_sure: bool = False


def rates(lab: Lab) -> list[float]:
    """What the slider offers: the usual rates, and more where the data's units call for them."""
    usual = list(declared(RunSettings, "rate").rungs)
    try:
        safe = lab.problem.safe_rate
    except DataError:
        return usual
    return [rate for rate in _RATES if min(usual[0], safe / 30) <= rate <= max(usual[-1], 3 * safe)]


def advise(lab: Lab) -> Advice | None:
    """None for a run that has arrived without over-fitting, or that no change on the list helps."""
    skips_trials = lab.work > _MOST_WORK_FOR_TRIALS
    if lab.test and overfit(lab.run, lab.test):
        for l2 in (1, 10, 100):
            offer = Advice(f"an L2 penalty of {l2}", {"l2": l2})
            if l2 > lab.experiment.l2 and (skips_trials or _cures_overfitting(lab, offer)):
                return offer
        return None
    if lab.run.convergence.arrived:
        return None
    edge = lab.problem.edge_for(lab.run.legs[-1].solver) or math.inf
    for offer in _offers(lab):
        changes_nothing = all(getattr(lab.experiment, name) == value for name, value in offer.changes.items())
        is_past_edge = offer.changes.keys() == {"rate"} and offer.changes["rate"] >= edge
        if changes_nothing or is_past_edge:
            continue
        if offer.is_sure or skips_trials or _helps(lab, offer):
            return offer
    return None


def _last_test_loss(lab: Lab) -> float:
    return float(held_out_losses(lab.run, lab.test, [-1])[0]) if lab.test else 0.0


def _cures_overfitting(lab: Lab, offer: Advice) -> bool:
    tried = lab.trying(**offer.changes)
    if tried.run.convergence.pace in UNSTEADY or (tried.test and overfit(tried.run, tried.test)):
        return False
    return _last_test_loss(tried) < _last_test_loss(lab)


def _helps(lab: Lab, offer: Advice) -> bool:
    tried = lab.trying(**offer.changes)
    try:
        before = lab.run.convergence
        after = tried.run.convergence
    except DataError:
        return False
    is_rough = after.pace == Pace.OVERSHOOTS and "rate" in offer.changes and not after.arrived
    if is_rough or after.pace in UNSTEADY or after.last_gap >= before.last_gap:
        return False
    if is_well_above(lab.run, _last_test_loss(tried), _last_test_loss(lab)):
        return False
    # Any gain will do for an unsteady run, but a steady one must gain a fifth of its gap.
    return after.gap < before.gap * (1 if before.pace in UNSTEADY else 0.8)


def _offers(lab: Lab) -> Iterator[Advice]:
    """The changes that might help, the most promising first."""
    experiment = lab.experiment
    pace = lab.run.convergence.pace
    if experiment.uses_hessian:
        yield Advice("turning damping on", {"damped": True})
        yield Advice("100 steps", {"newton_steps": 100})
        return
    if pace == Pace.SLOW:
        yield from _faster(lab)
    elif pace != Pace.GOOD and (pace != Pace.OVERSHOOTS or lab.work <= _MOST_WORK_FOR_TRIALS):
        # A smaller rate often costs a run that is calming down more than it gains, so it must be tried.
        yield from _calmer(lab)
    if not (experiment.standardize or experiment.basis.startswith("bumps") or lab.has_images):
        # A rate that suited the raw features may be far too small for standardised ones.
        standardised = lab.trying(standardize=True)
        rate = _rate(standardised, standardised.problem.safe_rate / 2).changes["rate"]
        if rate < 30 * experiment.rate:
            yield Advice("standardising the features", {"standardize": True})
        yield Advice(
            f"standardising the features, at a rate of {rate:g}", {"standardize": True, "rate": rate}
        )
    if _applies(lab, "momentum") and not experiment.momentum:
        reason = "" if pace in (Pace.SLOW, Pace.GOOD) else ", which raises the edge"
        yield Advice(f"a momentum of 0.9{reason}", {"momentum": 0.9})
    if pace == Pace.OVERSHOOTS and lab.work <= _MOST_WORK_FOR_TRIALS:
        yield from _faster(lab)
    steps = 1000 if experiment.steps < 500 else MAX_STEPS
    yield Advice(f"{steps:,} steps", {"steps": steps})
    yield Advice("Newton" if experiment.damped else "damped Newton", {"solver": "newton", "damped": True})


def _applies(lab: Lab, setting: str) -> bool:
    return declared(RunSettings, setting).applies(lab.experiment)


def _rate(lab: Lab, most: float, is_sure: bool = False) -> Advice:
    """Advice to use the largest of the slider's rates that is at most `most`."""
    rate = max((rate for rate in rates(lab) if rate <= 1.0001 * most), default=rates(lab)[0])
    which = "larger" if rate > lab.experiment.rate else "smaller"
    return Advice(f"a {which} learning rate, {rate:g}", {"rate": rate}, is_sure)


def _faster(lab: Lab) -> Iterator[Advice]:
    experiment = lab.experiment
    solver = lab.run.legs[-1].solver
    # Up to half the safe rate no step passes the bottom of the valley, so a longer step always gets further.
    if solver.edge(1.0) and lab.problem.safe_rate / 2 > 3 * experiment.rate:
        is_plain_descent = solver.edge(1.0) == 1 and not lab.run.convergence.is_noisy
        is_sure = is_plain_descent and lab.run.convergence.pace == Pace.SLOW
        yield _rate(lab, lab.problem.safe_rate / 2, is_sure)
    for factor in (10, 3):
        yield _rate(lab, factor * experiment.rate)


def _calmer(lab: Lab) -> Iterator[Advice]:
    experiment = lab.experiment
    solver, _, history = lab.run.legs[-1]
    if _applies(lab, "momentum") and experiment.momentum > 0.5 and experiment.rate < lab.problem.safe_rate:
        # Without momentum this rate would lower the loss at every step.
        less = 0.9 if experiment.momentum > 0.9 else 0.5
        yield Advice(f"less momentum, {less}", {"momentum": less})
    edge = lowest_local_edge(lab.problem, solver, history.weights)
    if edge:
        for most in (0.8 * edge.rate, lab.problem.safe_rate / 2):
            if most < experiment.rate:
                yield _rate(lab, most)
    for factor in (3, 10, 100, 10_000):
        yield _rate(lab, experiment.rate / factor)
    if lab.run.convergence.is_noisy:
        batch = min(max(10 * experiment.batch, 100), len(lab.training))
        yield Advice(f"batches of {batch:,}", {"batch": batch})

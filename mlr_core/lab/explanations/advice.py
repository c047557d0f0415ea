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
# In the units of `work`. A heavier run gets the first change that comes into question, untried.
_TRIAL_WORK = 2e9


class Advice(NamedTuple):
    """`text` completes "Try …". `is_sure` if theory vouches for it."""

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
    untried = lab.work > _TRIAL_WORK
    if lab.test and overfit(lab.run, lab.test):
        penalties = (
            Advice(f"an L2 penalty of {l2}", {"l2": l2}) for l2 in (1, 10, 100) if l2 > lab.experiment.l2
        )
        return next((offer for offer in penalties if untried or _cures_overfitting(lab, offer)), None)
    if lab.run.convergence.arrived:
        return None
    edge = lab.problem.edge_for(lab.run.legs[-1].solver) or math.inf
    offers = (
        offer
        for offer in _offers(lab)
        if not offer.changes.items() <= vars(lab.experiment).items()
        and not (offer.changes.keys() == {"rate"} and offer.changes["rate"] >= edge)
    )
    return next((offer for offer in offers if offer.is_sure or untried or _helps(lab, offer)), None)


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
        before, after = lab.run.convergence, tried.run.convergence
    except DataError:
        return False
    is_rough = after.pace == Pace.OVERSHOOTS and "rate" in offer.changes and not after.arrived
    if is_rough or after.pace in UNSTEADY or after.last_gap >= before.last_gap:
        return False
    if is_well_above(lab.run, _last_test_loss(tried), _last_test_loss(lab)):
        return False
    return after.gap < before.gap * (1 if before.pace in UNSTEADY else 0.8)


def _offers(lab: Lab) -> Iterator[Advice]:
    e, pace = lab.experiment, lab.run.convergence.pace
    if e.uses_hessian:
        yield Advice("turning damping on", {"damped": True})
        yield Advice("100 steps", {"newton_steps": 100})
        return
    if pace == Pace.SLOW:
        yield from _faster(lab)
    elif pace != Pace.GOOD and (pace != Pace.OVERSHOOTS or lab.work <= _TRIAL_WORK):
        # A smaller rate often costs a run that is calming down more than it gains, so it must be tried.
        yield from _calmer(lab)
    if not (e.standardize or e.basis.startswith("bumps") or lab.has_images):
        # A rate that suited the raw features may be far too small for standardised ones.
        rate = _rate(other := lab.trying(standardize=True), other.problem.safe_rate / 2).changes["rate"]
        if rate < 30 * e.rate:
            yield Advice("standardising the features", {"standardize": True})
        yield Advice(
            f"standardising the features, at a rate of {rate:g}", {"standardize": True, "rate": rate}
        )
    if _applies(lab, "momentum") and not e.momentum:
        reason = "" if pace in (Pace.SLOW, Pace.GOOD) else ", which raises the edge"
        yield Advice(f"a momentum of 0.9{reason}", {"momentum": 0.9})
    if pace == Pace.OVERSHOOTS and lab.work <= _TRIAL_WORK:
        yield from _faster(lab)
    steps = 1000 if e.steps < 500 else MAX_STEPS
    yield Advice(f"{steps:,} steps", {"steps": steps})
    yield Advice("Newton" if e.damped else "damped Newton", {"solver": "newton", "damped": True})


def _applies(lab: Lab, setting: str) -> bool:
    return declared(RunSettings, setting).applies(lab.experiment)


def _rate(lab: Lab, most: float, is_sure: bool = False) -> Advice:
    """The round rate at or below `most`, which the slider has."""
    rate = max((rate for rate in rates(lab) if rate <= 1.0001 * most), default=rates(lab)[0])
    which = "larger" if rate > lab.experiment.rate else "smaller"
    return Advice(f"a {which} learning rate, {rate:g}", {"rate": rate}, is_sure)


def _faster(lab: Lab) -> Iterator[Advice]:
    e, solver = lab.experiment, lab.run.legs[-1].solver
    # Up to half the safe rate no step passes the bottom, so a longer one gets further.
    if solver.edge(1.0) and (half := lab.problem.safe_rate / 2) > 3 * e.rate:
        is_plain = solver.edge(1.0) == 1 and not lab.run.convergence.is_noisy
        yield _rate(lab, half, is_sure=is_plain and lab.run.convergence.pace == Pace.SLOW)
    yield from (_rate(lab, factor * e.rate) for factor in (10, 3))


def _calmer(lab: Lab) -> Iterator[Advice]:
    e, (solver, _, history) = lab.experiment, lab.run.legs[-1]
    if _applies(lab, "momentum") and e.momentum > 0.5 and e.rate < lab.problem.safe_rate:
        # Without momentum this rate would lower the loss at every step.
        less = 0.9 if e.momentum > 0.9 else 0.5
        yield Advice(f"less momentum, {less}", {"momentum": less})
    if edge := lowest_local_edge(lab.problem, solver, history.weights):
        limits = (0.8 * edge.rate, lab.problem.safe_rate / 2)
        yield from (_rate(lab, most) for most in limits if most < e.rate)
    yield from (_rate(lab, e.rate / factor) for factor in (3, 10, 100, 10_000))
    if lab.run.convergence.is_noisy:
        batch = min(max(10 * e.batch, 100), len(lab.training))
        yield Advice(f"batches of {batch:,}", {"batch": batch})

"""Each claim of Train's, the sweep's and the race's sentences, against the losses of seeded random runs.

The oracle reads the words and the run's numbers. It shares no threshold or code with the classifier.
"""

import json
import re

import numpy as np
import pytest

from mlr_core.lab.computing.results import Lab
from mlr_core.lab.explanations.advice import advise
from mlr_core.lab.explanations.verdicts import train_verdict
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.settings.run import BUILT_IN
from mlr_core.screens.learning_rate.race import race_board, runs_of
from mlr_core.screens.learning_rate.sweep import sweep_board, sweep_of, watching

NUMBER = r"(\d[\d,]*(?:\.\d+)?(?:e[+-]\d+)?)"
MODELS = {
    "source": [source for source in BUILT_IN if source != "digits"],
    "noise": [0.4, 1.5, 3],
    "classes": [2, 3, 4],
    "standardize": [False, True],
    "l2": [0, 0, 0.1, 3],
    "reduction": ["mean", "mean", "mean", "sum"],
    "loss": ["cross_entropy"] * 4 + ["squared", "one_vs_rest"],
    "basis": ["linear"] * 4 + ["poly2", "poly3"],
    "start": ["random", "random", "zeros"],
    "steps": [1, 2, 3, 5, 10, 10, 20, 20, 50, 100],
    "newton_steps": [1, 2, 5, 10, 30],
}
SOLVERS = {
    "solver": ["gd", "gd", "sgd", "sgd", "adam", "newton"],
    "momentum": [0, 0, 0.5, 0.9],
    "batch": [1, 1, 10],
    "decay": [0, 0, 0.1],
    "in_batches": [False, True],
    "damped": [False, True],
}


def drawn(rng, choices):
    return {name: options[rng.integers(len(options))] for name, options in choices.items()}


def drawn_solver(rng):
    return drawn(rng, SOLVERS) | {"rate": float(f"{10 ** rng.uniform(-4, 2):.2g}")}


def seeded_lab(seed):
    rng = np.random.default_rng(seed)
    settings = drawn(rng, MODELS) | drawn_solver(rng)
    racers = [drawn_solver(rng) for _ in range(rng.integers(1, 5))]
    return Lab(Experiment(**settings, racers=racers, points=60, seed=seed, data_seed=seed))


def numbers(pattern, sentence):
    match = re.search(pattern.replace("#", NUMBER), sentence)
    return [float(text.replace(",", "")) for text in match.groups()] if match else []


def is_about(said, value, digits=2):
    return abs(said - value) <= 0.51 * 10 ** (1 - digits) * abs(value)


def edge_at(problem, weights, momentum):
    hessian = problem.objective.hessian(problem.objective.evaluate(weights).outputs_t)
    return (1 + momentum) * 2 / max(np.linalg.eigvalsh(hessian)[-1], 1e-300)


def claims_on_the_curve(sentence, problem, losses, noisy):
    """Yields each claim that the sentence makes, and whether it holds."""
    guess = problem.guessing_loss
    gaps = np.maximum(losses - problem.best.loss, 0)
    changes = np.diff(losses)
    rises = np.where(changes > 1e-8 * (losses[1:] + guess), changes, 0)
    if said := numbers("rose # time", sentence):
        yield "rose n times", max(1, np.count_nonzero(rises)) <= said[0] <= np.sum(changes > 0)
    if said := numbers("# above (?:its|the) ", sentence):
        yield "the gap", is_about(said[0], gaps[-1])
    if said := numbers("after # step", sentence):
        yield "the steps", said[0] == len(changes)
    first, last = losses[0], losses[-1]
    has_risen = (changes > 0).any()
    is_near = gaps[-1] < 2e-3 * guess
    is_calmer = is_near or rises[-3:].max(initial=0) < 0.5 * rises.max(initial=0)
    half = len(rises) // 2
    is_smooth = losses.max() < 2.1 * first and rises[half:].max(initial=0) < 0.6 * losses[half:].max()
    meanings = {
        "is (still )?at (its|the)": gaps[-1] < 1e-7 * guess,
        "never rises|the loss falls|falls steadily": not rises.any(),
        "is noisy": noisy and has_risen,
        "hardly moved": np.ptp(losses) < 0.03 * first,
        "higher than it began": last > first,
        "blew up": last > 3 * first or not rises.any(),
        "calms down": last < first and is_calmer and "above the edge" not in sentence,
        "less and less": last < first and rises.any() and rises[rises > 0][-1] < rises.max(),
        "^Slow|is slow": is_smooth and last < 1.03 * first and gaps[-1] > 0,
        "^Good|falls steadily|is noisy": gaps[-1] < 0.55 * gaps[0] or is_near,
        "[Bb]ounces": not noisy or (has_risen and np.ptp(losses) > 0.01 * gaps[0]),
        "[Oo]vershoots": last < first,
        "[Dd]iverged": last > losses.min() or len(losses) < 3,
    }
    yield from ((words, holds) for words, holds in meanings.items() if re.search(words, sentence))


def held_out(lab):
    objective = lab.problem.objective_on(lab.test)
    return objective.evaluate(lab.run.weights).loss * lab.problem.objective.unit


def claims_on_train(lab):
    sentence, run, e, problem = train_verdict(lab), lab.run, lab.experiment, lab.problem
    yield from claims_on_the_curve(sentence, problem, run.losses, e.takes_batches)
    momentum = e.momentum if e.solver == "gd" else 0
    if said := numbers("above the edge, #", sentence):
        edge = edge_at(problem, problem.best.weights, momentum)
        yield "above the edge", is_about(said[0], edge, 3) and e.rate > edge
    if said := numbers("below the edge at the optimum, #", sentence):
        edge = edge_at(problem, problem.best.weights, momentum)
        yield "below the edge", is_about(said[0], edge, 3) and e.rate <= edge
    if said := numbers("only # is stable", sentence):
        edges = [edge_at(problem, weights, momentum) for weights in run.weights]
        step = numbers("at step #", sentence) or [np.argmin(edges)]
        yield "the local edge", is_about(said[0], edges[int(step[0])], 2) and e.rate > 0.99 * said[0]
    if said := numbers("only #% of the rows", sentence):
        yield "the accuracy", abs(said[0] - 100 * run.confusion().trace() / len(problem.data)) <= 0.51
    yield from claims_on_what_to_do(sentence, lab)


def claims_on_what_to_do(sentence, lab):
    run, e, problem = lab.run, lab.experiment, lab.problem
    test, margin = held_out(lab), 0.1 * problem.guessing_loss
    has_fitted_more = run.losses[-1] < min(run.losses[test.argmin()], problem.guessing_loss)
    if says_overfit := re.search("test loss (has )?climb", sentence):
        has_climbed = test[-1] > max(1.4 * test.min(), run.losses[-1])
        yield "over-fitted", has_climbed and run.losses[-1] < problem.guessing_loss
    elif not re.match("Bounces|Diverged", sentence) and has_fitted_more:
        yield "not over-fitted", test[-1] < 3 * max(test.min(), run.losses[-1]) + margin
    if said := numbers("climbed from # to #", sentence):
        yield "the test losses", any(is_about(said[0], loss) for loss in test) and is_about(said[1], test[-1])
    if offer := advise(lab):
        followed = lab.trying(**offer.changes)
        gap, later_gap = (each.run.losses[-1] - each.problem.best.loss for each in (lab, followed))
        later_test = held_out(followed)[-1]
        if says_overfit:
            yield "advice on over-fitting", later_test < test[-1]
        else:
            yield "advice", later_gap < gap and later_test < 2 * test[-1] + margin
        if "larger learning rate" in sentence:
            yield "a larger rate", followed.experiment.rate > e.rate and run.losses[-1] < 1.03 * run.losses[0]
        if "smaller learning rate" in sentence:
            yield "a smaller rate", followed.experiment.rate < e.rate


def claims_on_the_sweep(lab):
    result, sentences = sweep_of(lab), json.loads(sweep_board(lab).json)["message"]
    ends = result.losses[:, -1]
    for rung, sentence in enumerate(sentences):
        losses = result.losses[rung]
        if sentence.startswith("Diverged"):
            # A run that blew up holds its last value.
            losses = losses[: np.argmax(losses == losses[-1]) + 1]
        elif result.convergences[rung].arrived:
            # The account is of the run on Train, which stops once it has converged.
            losses = lab.trying(**watching(lab.trying(rung=rung))).run.losses
        yield from claims_on_the_curve(sentence, lab.problem, losses, noisy=False)
        if re.search("ends nearer|beats", sentence):
            yield "ends nearer", ends[rung] < ends[result.best]
        if said := numbers("(?:nearer than|beats|right:|left:) #", sentence):
            yield "the best rate", said[0] == result.rates[result.best]
        if "Drag" in sentence:
            yield "drag", ("right" in sentence) == (rung < result.best)


def claims_on_the_race(lab):
    runs, sentence = runs_of(lab), json.loads(race_board(lab).json)["message"]
    unit, least = lab.problem.objective.unit, lab.problem.best.loss
    needed = {}
    for number, run in enumerate(runs, start=1):
        if run.losses[-1] - least <= 1e-6 * unit:
            needed[number] = np.flatnonzero(run.losses - least > 1e-6 * unit).max(initial=-1) + 1
    if match := re.match(r"Runs? ([\d, and]+) (?:is|are) (?:first )?within.* in (\d+) step", sentence):
        winners = [number for number, steps in needed.items() if steps == min(needed.values())]
        named = [int(number) for number in re.findall(r"\d", match[1])]
        yield "first", named == winners and int(match[2]) == needed[winners[0]]
    else:
        yield "no run arrives", sentence.startswith("No run") and not needed
    if said := numbers("run # ends nearest", sentence):
        yield "ends nearest", runs[int(said[0]) - 1].losses[-1] == min(run.losses[-1] for run in runs)
    limit_pattern = r"Runs? ([\d, and]+) used up the ([\d,]+) steps? allowed\."
    limits = re.findall(limit_pattern, sentence)
    paces = re.sub(limit_pattern, "", sentence)
    for number, words in re.findall(r"[Rr]un (\d) ([a-z ]+)[,.]", paces):
        noisy = lab.experiment.racers[int(number) - 1].takes_batches
        yield from claims_on_the_curve(words, lab.problem, runs[int(number) - 1].losses, noisy)
    for number, (racer, run) in enumerate(zip(lab.experiment.racers, runs, strict=True), start=1):
        said = [int(steps.replace(",", "")) for named, steps in limits if str(number) in named]
        limit = lab.experiment.newton_steps if racer.solver == "newton" else lab.experiment.steps
        if said or (run.steps == limit and number not in needed and run.losses[-1] < 1e9):
            yield "the step limit", said == [limit] == [run.steps]


@pytest.mark.parametrize(
    ("claims", "runs"), [(claims_on_train, 100), (claims_on_the_sweep, 8), (claims_on_the_race, 20)]
)
def test_every_claim_holds(claims, runs):
    verdicts = [(seed, *verdict) for seed in range(runs) for verdict in claims(seeded_lab(seed))]
    assert len(verdicts) > 3 * runs
    assert [(seed, claim) for seed, claim, holds in verdicts if not holds] == []

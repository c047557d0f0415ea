"""Advice is tested by following it, and chosen runs get the sentences that a teacher would give.

The numbers in those sentences are held to an oracle in test_sentences.py.
"""

import re

import numpy as np
import pytest

from mlr_core.lab.computing.results import Lab
from mlr_core.lab.explanations import advice
from mlr_core.lab.explanations.verdicts import race_verdict, train_verdict
from mlr_core.lab.lessons.file import built_in
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.settings.run import BUILT_IN, SolverSettings
from mlr_core.screens.learning_rate.race import runs_of
from mlr_core.screens.train.hessian import hessian_series

CHOICES = {
    "source": [source for source in BUILT_IN if source != "digits"],
    "noise": [0.4, 1.5, 3],
    "classes": [2, 3, 5],
    "standardize": [False, True],
    "l2": [0, 0, 0.1, 3],
    "reduction": ["mean", "mean", "sum"],
    "loss": ["cross_entropy"] * 4 + ["squared"],
    "basis": ["linear", "linear", "poly2"],
    "solver": ["gd", "gd", "gd", "sgd", "adam", "newton"],
    "momentum": [0, 0, 0, 0.9, 0.99],
    "in_batches": [False, True],
    "damped": [False, True],
    "start": ["random", "zeros"],
    "steps": [50, 100],
}
IRIS = {"source": "iris", "standardize": False}


def seeded_lab(seed):
    rng = np.random.default_rng(seed)
    settings = {name: options[rng.integers(len(options))] for name, options in CHOICES.items()}
    return Lab(Experiment(**settings, points=60, rate=10 ** rng.uniform(-5, 2), seed=seed, data_seed=seed))


def height(lab):
    """Above the limit, at the end; over the last quarter if the loss is not falling there."""
    gaps = lab.run.losses - lab.problem.best.loss
    late = gaps[-max(2, lab.run.steps // 4) - 1 :]
    return late[1:].mean() if (np.diff(late) > 1e-9).any() or lab.experiment.takes_batches else gaps[-1]


@pytest.mark.parametrize("first", range(0, 90, 30))
def test_following_the_advice_improves_the_run(first):
    for lab in map(seeded_lab, range(first, first + 30)):
        offer, sentence = advice.advise(lab), train_verdict(lab)
        context = lab.experiment.seed, sentence
        if sentence.startswith("Over-fitted"):
            continue
        if offer:
            assert height(lab.trying(**offer.changes)) < height(lab), context
            followed = lab.trying(**offer.changes)
            assert offer.changes.get("rate", 1) in advice.rates(followed), context
            if offer.changes.keys() == {"rate"}:
                assert followed.experiment.rate < (lab.problem.edge_for(lab.run.legs[0].solver) or np.inf)
        elif height(lab) > 0.021 * lab.problem.guessing_loss:
            # Advice is held back only where finishing the run would spoil the test loss.
            scoring = lab.problem.objective_on(lab.test)
            now, finished = scoring.evaluate(np.array([lab.run.weights[-1], lab.problem.best.weights])).loss
            assert finished > 1.5 * now, context


@pytest.mark.parametrize(
    ("settings", "said", "unsaid"),
    [
        (IRIS | {"rate": 1e-5}, "hardly moved.*larger learning rate", "L2"),
        (IRIS | {"rate": 0.001}, "^Slow: the loss is still.*larger learning rate", "L2"),
        (IRIS | {"rate": 0.3}, r"rose \d\d+ times.*above the local edge", "L2"),
        (IRIS | {"rate": 0.344}, "less and less", "ever"),
        (IRIS | {"solver": "sgd", "rate": 100}, "^Bounces.*smaller learning rate", "L2"),
        (IRIS | {"l2": 0.1, "rate": 0.5}, r"below the edge at the optimum, \S+, but above the local", "ever"),
        (IRIS | {"solver": "newton"}, "^Good.*separable.*L2", "Try"),
        ({"source": "rings", "basis": "poly2"}, "^Slow.*larger learning rate", "L2"),
        ({"rate": 1.5}, "^Good.*at the optimum", "Try"),
        ({"rate": 0.1, "momentum": 0.9}, "at the optimum", "Try"),
        ({"momentum": 0.99}, "less momentum", "rate"),
        (
            IRIS | {"solver": "sgd", "rate": 1, "batch": 1, "seed": 0, "steps": 20},
            r"^Bounces.*higher than it began, \S+ above.*smaller learning rate",
            "larger",
        ),
        (
            {"source": "rings", "solver": "newton", "basis": "poly6"},
            r"^Over-fitted.* above.*climbed from \S+ to.*Try an L2 penalty",
            "100 steps",
        ),
        ({"rate": 30, "standardize": False, "steps": 10}, "^Bounces.*above the edge", "calms down"),
    ],
)
def test_sentences(settings, said, unsaid):
    sentence = train_verdict(Lab(Experiment(**settings)))
    assert re.search(said, sentence) and unsaid not in sentence, sentence


def test_the_race_speaks_of_its_own_runs_and_tells_them_apart():
    racers = [{"solver": "sgd"}, {"solver": "sgd", "decay": 0.1}, {"rate": 3}, {"rate": 3.0001}]
    runs = runs_of(Lab(Experiment(racers=racers)))
    assert len({run.legs[0].solver.name for run in runs}) == 4
    assert re.match(
        r"Runs 3 and 4 are first within 1e-06 of the optimum, in \d+ steps. Run 1 is slow", race_verdict(runs)
    )
    adams = [{}, {"beta1": 0.5}, {"beta2": 0.5}, {"in_batches": True}]
    assert len({SolverSettings(solver="adam", **own).build_solver().name for own in adams}) == 4


@pytest.mark.parametrize(("basis", "is_said"), [("linear", False), ("poly6", True)])
def test_a_run_that_arrives_is_not_praised_in_silence_if_its_test_loss_climbs(basis, is_said):
    lab = Lab(Experiment(solver="newton", newton_steps=100, points=100, basis=basis, l2=1e-4))
    test_losses = [lab.problem.objective_on(lab.test).evaluate(weights).loss for weights in lab.run.weights]
    assert (test_losses[-1] > 2 * min(test_losses)) == is_said
    assert train_verdict(lab).startswith("Over-fitted") == is_said


def test_the_race_names_the_runs_that_are_out_of_steps():
    racers = [{"rate": 0.01}, {"solver": "newton"}, {"rate": 0.02}]
    cut_short, finished = (runs_of(Lab(Experiment(racers=racers, newton_steps=n))) for n in (3, 30))
    assert race_verdict(cut_short).endswith(
        "Runs 1 and 3 used up the 300 steps allowed. Run 2 used up the 3 steps allowed."
    )
    assert race_verdict(finished).endswith("Runs 1 and 3 used up the 300 steps allowed.")


def test_the_lessons_local_edge_is_the_lowest_on_its_chart():
    beat = next(lesson for lesson in built_in() if lesson.id == "local-edge").beats[-1]
    lab = Lab(beat.settings)
    chart = hessian_series(lab.run, 1).frames()["edge"]
    lowest = chart["values"].argmin()
    stable = f"only {chart['values'][lowest]:.3g} is stable"
    assert f"at step {chart['steps'][lowest]} {stable}" in train_verdict(lab)
    assert f"**{stable}**" in beat.text


def test_the_race_says_where_the_fewest_steps_are_not_the_least_work():
    racers = [{"solver": "newton", "conjugate": True}, {"solver": "newton"}]
    runs = runs_of(Lab(Experiment(racers=racers).with_source("digits")))
    times = int(re.search(r"But run 2 needs (\d+) times the work of run 1", race_verdict(runs))[1])
    # A Hessian of 650 weights costs hundreds of gradients, and a step of Newton-CG about ten.
    assert 30 < times < 650

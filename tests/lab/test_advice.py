"""Advice is tested by following it, and each sentence is held against the run's own losses."""

import re

import numpy as np
import pytest

from mlr_core.lab import advice
from mlr_core.lab.boards.race import runs_of
from mlr_core.lab.experiment import Experiment
from mlr_core.lab.results import Lab
from mlr_core.lab.settings import BUILT_IN, SolverSettings
from mlr_core.lab.verdicts import on_the_race, on_the_run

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


@pytest.mark.parametrize("first", range(0, 300, 30))
def test_following_the_advice_improves_the_run_and_the_sentence_is_true(first):
    for lab in map(seeded_lab, range(first, first + 30)):
        offer, sentence, losses = advice.advise(lab), on_the_run(lab), lab.run.losses
        context = lab.experiment.seed, sentence
        if offer:
            assert height(lab.trying(**offer.changes)) < height(lab), context
            followed = lab.trying(**offer.changes)
            assert offer.changes.get("rate", 1) in advice.rates(followed), context
            if offer.changes.keys() == {"rate"}:
                assert followed.experiment.rate < (lab.problem.edge_for(lab.run.legs[0].solver) or np.inf)
        else:
            assert height(lab) < 0.021 * lab.problem.guessing_loss, context
        rises = np.diff(losses) / (losses[1:] + lab.problem.guessing_loss)
        if count := re.search(r"rose (\d+) time", sentence):
            assert (rises > 1e-9).sum() <= int(count[1]) <= (rises > 0).sum(), context
        if "never rises" in sentence or "the loss falls" in sentence:
            assert (rises < 1e-9).all(), context
        if "is at " in sentence:
            assert losses[-1] - lab.problem.best.loss < 1e-6 * lab.problem.guessing_loss, context


@pytest.mark.parametrize(
    ("settings", "said", "unsaid"),
    [
        (IRIS | {"rate": 1e-5}, "hardly moved.*larger learning rate", "L2"),
        (IRIS | {"rate": 0.001}, "^Slow: the loss is still.*larger learning rate", "L2"),
        (IRIS | {"rate": 0.3}, "rose 131 times.*above the local edge", "L2"),
        (IRIS | {"rate": 0.344}, "less and less", "ever"),
        (IRIS | {"solver": "sgd", "rate": 100}, "^Bounces.*smaller learning rate", "L2"),
        (IRIS | {"l2": 0.1, "rate": 0.5}, "below the edge at the optimum, 1.31, but above the local", "ever"),
        (IRIS | {"solver": "newton"}, "^Good.*separable.*L2", "Try"),
        ({"source": "rings", "basis": "poly2"}, "^Slow.*larger learning rate", "L2"),
        ({"rate": 1.5}, "^Good.*at the optimum", "Try"),
        ({"rate": 0.1, "momentum": 0.9}, "at the optimum", "Try"),
        ({"momentum": 0.99}, "less momentum", "rate"),
    ],
)
def test_sentences(settings, said, unsaid):
    sentence = on_the_run(Lab(Experiment(**settings)))
    assert re.search(said, sentence) and unsaid not in sentence, sentence


def test_the_race_speaks_of_its_own_runs_and_tells_them_apart():
    racers = [{"solver": "sgd"}, {"solver": "sgd", "decay": 0.1}, {"rate": 3}, {"rate": 3.0001}]
    runs = runs_of(Lab(Experiment(racers=racers)))
    assert len({run.legs[0].solver.name for run in runs}) == 4
    assert on_the_race(runs).startswith(
        "Run 3 is first within 1e-06 of the optimum, in 54 steps. Run 1 is slow"
    )
    adams = [{}, {"beta1": 0.5}, {"beta2": 0.5}, {"in_batches": True}]
    assert len({SolverSettings(solver="adam", **own).build_solver().name for own in adams}) == 4


@pytest.mark.parametrize(("basis", "is_said"), [("linear", False), ("poly6", True)])
def test_a_run_that_arrives_is_not_praised_in_silence_if_its_test_loss_climbs(basis, is_said):
    lab = Lab(Experiment(solver="newton", newton_steps=100, points=100, basis=basis, l2=1e-4))
    test_losses = [lab.problem.objective_on(lab.test).evaluate(weights).loss for weights in lab.run.weights]
    assert (test_losses[-1] > 2 * min(test_losses)) == is_said
    assert ("the test loss climbs again" in on_the_run(lab)) == is_said

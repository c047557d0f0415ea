"""What is sent, kept and attempted stays within its limits."""

import numpy as np
import pytest

import mlr_core as mlr
from mlr_core.lab.computing import cache
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.plots import theme
from mlr_core.plots.points import shown
from mlr_core.screens.learning_rate.race import race_board
from mlr_core.screens.learning_rate.sweep import sweep_board
from mlr_core.screens.train.board import train_board
from mlr_core.training import progress


@pytest.mark.parametrize(
    "settings",
    [
        {"points": 5000, "classes": 10, "solver": "sgd"},
        {"points": 100, "classes": 20, "basis": "poly4", "l2": 1, "rate": 0.001},
    ],
)
def test_a_run_sends_at_most_3_mb(settings):
    lab = Lab(Experiment(steps=3000, **settings))
    board = train_board(lab)
    assert lab.run.steps == 3000
    assert len(board.json) + len(board.exact(1)) < 3e6


@pytest.mark.parametrize("build", [race_board, sweep_board])
def test_so_do_a_race_and_a_sweep(build):
    assert len(build(Lab(Experiment(steps=3000, points=20, classes=5, basis="poly2", l2=1))).json) < 3e6


def test_too_much_work_is_refused_with_what_to_reduce():
    with pytest.raises(mlr.DataError, match="Reduce the steps"):
        Lab(Experiment(points=200_000, classes=10, steps=3000)).refuse_heavy_run()
    with pytest.raises(mlr.DataError, match=r"Finding the optimum.*Reduce the rows"):
        Lab(Experiment(points=200_000, classes=20, basis="poly4", steps=10)).refuse_heavy_run()
    with pytest.raises(mlr.DataError, match="smaller basis or fewer classes"):
        Lab(Experiment(classes=20, source="digits", basis="poly2")).refuse_heavy_run()


def test_a_listener_can_abandon_a_run():
    def impatient(task, share_done):
        if share_done > 0.01:
            raise InterruptedError(task)

    with progress.listening(impatient), pytest.raises(InterruptedError, match="Training"):
        mlr.fit(mlr.generate(), mlr.GradientDescent(1e-6), max_steps=1000)


def test_the_shared_cache_is_bounded_and_never_holds_own_data():
    cache._shared.clear()
    assert Lab(Experiment(source="upload"), {"upload": mlr.generate(seed=5)}).run.steps == 300
    assert len(cache._shared) == 0
    assert Lab(Experiment()).run is Lab(Experiment(step=5)).run
    for key in range(20):
        cache.ResultCache().recall("filler", key, object, lambda _: cache.SHARED_BYTES // 5)
    assert len(cache._shared) == 5


def test_plots_draw_a_stratified_sample_and_say_so():
    lab = Lab(Experiment(points=30_000, imbalance=4))
    points = shown(lab.training, lab.test)
    assert 4990 <= len(points.y) <= 5000 and points.note.endswith("of 30,000 points")
    assert np.bincount(points.y) / len(points.y) == pytest.approx([4 / 7, 2 / 7, 1 / 7], abs=0.002)


def test_twenty_classes_have_twenty_colours_and_shapes():
    assert len({theme.colour(k) for k in range(20)}) == len({theme.symbol(k) for k in range(20)}) == 20

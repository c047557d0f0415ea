"""The landscape, the confusion matrices and the walkthrough of a run, against the run itself."""

import numpy as np
import pytest

import mlr_core as mlr
from mlr_core.training.analysis.landscape import landscape
from mlr_core.training.analysis.measures import confusions_at
from mlr_core.training.analysis.walkthrough import Walkthrough

BLOBS = mlr.generate()


def test_the_landscape_curves_as_the_extreme_eigenvalues_say():
    run = mlr.fit(BLOBS, loss="squared", init=np.ones((3, 3)))
    surface = landscape(run.problem, [run.weights], "curvature")
    flattest, *_, stiffest = np.linalg.eigvalsh(run.hessian())
    bowl = (flattest * surface.across**2 + stiffest * surface.up[:, None] ** 2) / 2
    assert surface.heights == pytest.approx(bowl, abs=1e-9)
    assert surface.paths[0][-1] == pytest.approx([0, 0], abs=1e-9)


def test_the_landscape_does_not_flip_with_the_start():
    run = mlr.fit(BLOBS, loss="squared", init=np.ones((3, 3)))
    mirrored = 2 * run.problem.best.weights - run.weights
    one, other = (landscape(run.problem, [path], "curvature") for path in (run.weights, mirrored))
    assert other.paths[0] == pytest.approx(-one.paths[0])


def test_confusions_of_all_steps_at_once():
    run = mlr.fit(BLOBS, mlr.SGD(0.3), max_steps=150)
    assert (confusions_at(run.problem.objective, run.weights) == [run.confusion(s) for s in range(151)]).all()


@pytest.mark.parametrize("solver", [mlr.GradientDescent(0.2), mlr.SGD(0.2, 7, decay=0.3), mlr.Newton()])
def test_the_walkthrough_adds_up_to_the_step_that_was_taken(solver):
    run = mlr.fit(BLOBS, solver, l2=2, standardize=True, max_steps=4)
    numbers = Walkthrough(run, 2)
    assert (numbers.point_losses.sum() + numbers.penalty) / 300 == pytest.approx(run.losses[2])
    rows = range(300) if numbers.batch is None else numbers.batch
    assert sum(numbers.contribution(row) for row in rows) == pytest.approx(numbers.summed_contributions)
    direction = numbers.newton if isinstance(solver, mlr.Newton) else -numbers.gradient_used
    length = (
        0.2 / (1 + 2 * getattr(solver, "decay", 0))
        if not solver.uses_hessian
        else numbers.update.taken.length
    )
    assert run.weights[2] + length * direction == pytest.approx(run.weights[3])
    assert np.column_stack([np.ones(300), BLOBS.X]) @ numbers.weights_in_data_units == pytest.approx(
        numbers.activations
    )


def test_the_angle_is_between_newtons_step_and_the_way_down():
    run = mlr.fit(BLOBS, mlr.Newton(damped=False), max_steps=1)
    step, down = (run.weights[1] - run.weights[0]).ravel(), -run.gradient(0).ravel()
    cosine = step @ down / np.linalg.norm(step) / np.linalg.norm(down)
    assert Walkthrough(run, 0).angle == pytest.approx(np.degrees(np.arccos(cosine)))
    assert Walkthrough(run, 0).angle < 90

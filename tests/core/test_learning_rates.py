"""The sweep, the race's measures, the landscape and the walkthrough, against single runs."""

import numpy as np
import pytest

import mlr_core as mlr
from mlr_core.data.samples import sample
from mlr_core.model import demonstrations
from mlr_core.training.analysis.landscape import landscape
from mlr_core.training.analysis.measures import confusions_at
from mlr_core.training.analysis.walkthrough import Walkthrough
from mlr_core.training.problem import build_problem
from mlr_core.training.run import trajectory_of
from mlr_core.training.tuning.sweep import ladder, sweep

BLOBS = mlr.generate()


def paces(result):
    return [found.pace for found in result.convergences]


@pytest.mark.parametrize(("momentum", "loss"), [(0, "cross_entropy"), (0.5, "cross_entropy"), (0, "squared")])
def test_each_rung_is_the_single_run_and_the_edge_divides_the_verdicts(momentum, loss):
    problem = build_problem(BLOBS, l2=1, loss=loss)
    start, rates = problem.random_weights(0), ladder(problem, momentum)
    result = sweep(problem, start, rates, 300, momentum)
    for rung in (0, 15, 25):
        run = mlr.fit(BLOBS, mlr.GradientDescent(rates[rung], momentum), l2=1, loss=loss, init=start, tol=0)
        assert result.losses[rung] == pytest.approx(run.losses)
        assert result.final_weights[rung] == pytest.approx(run.weights[-1])
    share, unsettled = (
        rates / problem.edge_for(mlr.GradientDescent(momentum=momentum)),
        np.isin(paces(result), ["bounces", "diverged"]),
    )
    assert unsettled[share > 1].all() and not unsettled[share < 0.6].any()
    assert paces(result)[0] == "slow" and share[result.best] < 1
    assert np.isfinite(result.losses).all() and np.isfinite(result.final_weights).all()


def test_separable_data_sweep_without_an_edge():
    problem = build_problem(sample("worked"))
    assert {"slow", "good"} <= set(paces(sweep(problem, np.zeros((3, 3)), ladder(problem), 300)))


def test_the_landscape_curves_as_the_extreme_eigenvalues_say():
    run = mlr.fit(BLOBS, loss="squared", init=np.ones((3, 3)))
    surface = landscape(trajectory_of(run).problem, [run.weights], "curvature")
    flattest, *_, stiffest = np.linalg.eigvalsh(run.hessian())
    bowl = (flattest * surface.across**2 + stiffest * surface.up[:, None] ** 2) / 2
    assert surface.heights == pytest.approx(bowl, abs=1e-9)
    assert surface.paths[0][-1] == pytest.approx([0, 0], abs=1e-9)


def test_confusions_of_all_steps_at_once():
    run = mlr.fit(BLOBS, mlr.SGD(0.3), max_steps=150)
    assert (
        confusions_at(trajectory_of(run).problem.objective, run.weights)
        == [run.confusion(s) for s in range(151)]
    ).all()


@pytest.mark.parametrize("solver", [mlr.GradientDescent(0.2), mlr.SGD(0.2, 7, decay=0.3), mlr.Newton()])
def test_the_walkthrough_adds_up_to_the_step_that_was_taken(solver):
    run = mlr.fit(BLOBS, solver, l2=2, standardize=True, max_steps=4)
    numbers = Walkthrough(trajectory_of(run), 2)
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


def test_only_cross_entropy_still_pulls_on_a_confidently_wrong_point():
    values = np.linspace(-10, 10, 2001)
    entropy, squared = demonstrations.pulls(np.array([0.0, 1.0, -1.0]), 0, values)
    for pull in (entropy, squared):
        assert pull.slopes == pytest.approx(np.gradient(pull.losses, values), abs=1e-4)
    assert (entropy.slopes[0], squared.slopes[0]) == pytest.approx((-1, 0), abs=1e-4)


def test_a_rate_that_overshoots_and_settles_is_not_called_good():
    # On a quadratic, a step passes the bottom of the stiffest direction from half the edge on.
    problem = build_problem(BLOBS, loss="squared")
    result = sweep(problem, problem.random_weights(8), problem.limits.edge * np.array([0.3, 0.9, 0.97]), 300)
    assert paces(result) == ["good", "overshoots", "overshoots"]


def test_the_angle_is_between_newtons_step_and_the_way_down():
    run = mlr.fit(BLOBS, mlr.Newton(damped=False), max_steps=1)
    step, down = (run.weights[1] - run.weights[0]).ravel(), -run.gradient(0).ravel()
    cosine = step @ down / np.linalg.norm(step) / np.linalg.norm(down)
    assert Walkthrough(trajectory_of(run), 0).angle == pytest.approx(np.degrees(np.arccos(cosine)))
    assert Walkthrough(trajectory_of(run), 0).angle < 90


@pytest.mark.parametrize(
    ("offset", "works"), [(0, True), (690, True), (700, False), (-700, True), (-740, False)]
)
def test_the_printed_formula_is_judged_by_its_result(offset, works):
    assert (demonstrations.printed_error(np.array([9.5, 9, 8]) + offset - 8 * (offset < 0)) < 1e-12) == works

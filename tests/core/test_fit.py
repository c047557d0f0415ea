"""Solvers and statuses, against scikit-learn and textbook loops."""

import subprocess
import sys

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer

import mlr_core as mlr
from mlr_core import textbook
from mlr_core.data.generators import SHAPES
from mlr_core.data.samples import sample
from mlr_core.training.problem import build_problem

BLOBS = mlr.generate()
PHI, TARGETS = np.column_stack([np.ones(300), BLOBS.X]), np.eye(3)[BLOBS.y]
PRINTED_START = [[0.4709, 0.5486, 0.1839], [-2.5932, 6.0889, -2.3215], [3.2777, -1.2836, 0.0483]]


def test_importing_the_core_loads_no_interface_library():
    check = "import sys, mlr_core; print({'streamlit', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"


@pytest.mark.parametrize("classes", [2, 3, 7])
@pytest.mark.parametrize("l2", [0, 0.5, 30])
def test_newton_agrees_with_scikit_learn(classes, l2):
    data = mlr.generate(classes=classes, noise=2.5, imbalance=3)
    C = (2 if classes == 2 else 1) / l2 if l2 else np.inf
    peer = LogisticRegression(C=C, solver="newton-cg", tol=1e-12).fit(data.X, data.y)
    run = mlr.fit(data, l2=l2)
    assert run.status == "converged"
    assert run.predict_proba(data.X) == pytest.approx(peer.predict_proba(data.X), abs=1e-6)


@pytest.mark.parametrize("l2", [0, 3])
def test_newton_takes_the_minimum_norm_step(l2):
    start = 0.2 * np.random.default_rng(0).normal(size=(3, 3))
    run = mlr.fit(mlr.Dataset(BLOBS.X + 1, BLOBS.y), mlr.Newton(damped=False), init=start, l2=l2, max_steps=1)
    expected = -np.linalg.pinv(run.hessian(0), rcond=1e-12) @ run.gradient(0).T.ravel()
    assert (run.weights[1] - start).T.ravel() == pytest.approx(expected)


def test_gradient_descent_with_momentum_is_the_textbook_loop():
    weights, velocity = np.zeros((3, 3)), 0
    for _ in range(20):
        velocity = 0.8 * velocity - 0.1 * PHI.T @ (softmax(PHI @ weights, axis=1) - TARGETS) / 300
        weights = weights + velocity
    run = mlr.fit(BLOBS, mlr.GradientDescent(0.1, momentum=0.8), max_steps=20)
    assert run.weights[-1] == pytest.approx(weights)


@pytest.mark.parametrize("reduction", ["mean", "sum"])
def test_sgd_on_one_full_batch_is_gradient_descent(reduction):
    options = {"l2": 2, "reduction": reduction, "max_steps": 10}
    whole = mlr.fit(BLOBS, mlr.GradientDescent(0.001), **options)
    assert mlr.fit(BLOBS, mlr.SGD(0.001, batch_size=300), **options).weights == pytest.approx(whole.weights)


def test_sgd_visits_each_row_once_a_pass_at_a_decaying_rate():
    run = mlr.fit(BLOBS, mlr.SGD(0.1, batch_size=64, seed=3, decay=0.5), max_steps=10)
    assert sorted(np.concatenate([run.batch(step) for step in range(5)])) == list(range(300))
    rows = run.batch(4)
    gradient = PHI[rows].T @ (run.predict_proba(BLOBS.X[rows], 4) - TARGETS[rows]) / 44
    assert run.weights[5] == pytest.approx(run.weights[4] - 0.1 / 3 * gradient)


@pytest.mark.parametrize(
    "awkward",
    [
        BLOBS.X + 1e5,
        BLOBS.X * [1e-4, 1e5],
        BLOBS.X * 1e-9,
        np.column_stack([BLOBS.X, np.full(300, 0.1)]),
        np.column_stack([BLOBS.X, BLOBS.X[:, 0]]),
        np.column_stack([BLOBS.X, 3 * BLOBS.X[:, 0] + 1e5]),
    ],
)
def test_damped_newton_reaches_the_optimum_on_awkward_features(awkward):
    run = mlr.fit(mlr.Dataset(awkward, BLOBS.y), max_steps=30)
    assert run.status == "converged"
    assert run.losses[-1] == pytest.approx(mlr.fit(BLOBS).losses[-1], rel=1e-9)


@pytest.mark.parametrize("damped", [True, False])
@pytest.mark.parametrize("l2", [1e-3, 1, 100])
@pytest.mark.parametrize("spread", [1, 1e3])
def test_newton_converges_on_a_unix_time(spread, l2, damped):
    for seed in range(10):
        data = mlr.generate(noise=2, seed=seed)
        X = data.X * [spread, 1]
        run = mlr.fit(mlr.Dataset(X + np.array([1.7e9, 0]), data.y), mlr.Newton(damped), l2=l2, max_steps=30)
        assert (run.status, run.pace) == ("converged", "good")
        assert run.losses[-1] == pytest.approx(mlr.fit(mlr.Dataset(X, data.y), l2=l2).losses[-1], abs=1e-7)


@pytest.mark.parametrize("seed", range(40))
def test_damped_newton_descends_to_the_optimum_from_any_start(seed):
    rng = np.random.default_rng(seed)
    data = mlr.generate(classes=int(rng.integers(2, 8)), points=120, noise=3, seed=seed)
    start = rng.normal(size=(3, len(data.classes))) * 10.0 ** rng.integers(0, 7)
    l2 = seed % 2
    run = mlr.fit(data, init=start, l2=l2, max_steps=50)
    assert (np.diff(run.losses) <= 1e-12 * run.losses[:-1]).all()
    assert run.losses[-1] == pytest.approx(mlr.fit(data, l2=l2).losses[-1], rel=1e-7)


def test_printed_start_explodes_undamped_and_recovers_damped():
    options = {"init": PRINTED_START, "reduction": "sum"}
    wild = mlr.fit(sample("worked"), mlr.Newton(damped=False), **options)
    assert wild.losses[0] == pytest.approx(404.2327, abs=5e-5)
    assert wild.losses[1] > 100 * wild.losses[0]
    assert wild.status == "diverged"
    assert mlr.fit(sample("worked"), **options).losses[-1] < 1e-5


def separable_by_one_whole_programme(data):
    phi, classes = np.column_stack([np.ones(len(data)), data.X]), np.eye(len(data.classes))
    margins = np.array(
        [np.kron(classes[y] - rival, p) for p, y in zip(phi, data.y, strict=True) for rival in classes]
    )
    return -linprog(-margins.sum(axis=0), -margins, np.zeros(len(margins)), bounds=(-1, 1)).fun > 1e-6


@pytest.mark.parametrize("seed", range(36))
def test_separable_status_matches_a_direct_linear_programme(seed):
    shape = list(SHAPES)[seed % 6]
    data = mlr.generate(shape, classes=2 + seed % 5, points=24, noise=0.4 + seed / 20, imbalance=4, seed=seed)
    assert mlr.fit(data).status == ("separable" if separable_by_one_whole_programme(data) else "converged")


@pytest.mark.parametrize(
    "solver", [mlr.Newton(), mlr.Newton(False), mlr.GradientDescent(0.01), mlr.SGD(0.01)]
)
def test_partial_separation_is_reported_by_every_solver(solver):
    assert mlr.fit(sample("iris"), solver).status == "separable"


@pytest.mark.parametrize("seed", range(40))
def test_so_does_that_of_points_on_a_small_grid_where_classes_share_lines(seed):
    rng = np.random.default_rng(seed)
    labels = np.repeat(np.arange(4), 5)
    heights = rng.integers(-1, 2, 20) * (labels >= seed % 4)
    data = mlr.Dataset(np.column_stack([rng.integers(0, 3, 20), heights]), labels)
    assert mlr.fit(data).status == ("separable" if separable_by_one_whole_programme(data) else "converged")


def test_one_far_class_among_many_tangled_ones_is_separable():
    data = mlr.generate(classes=20, points=4000, noise=2)
    moved = mlr.Dataset(data.X + 100 * (data.y == 7)[:, None], data.y)
    assert (mlr.fit(data).status, mlr.fit(moved).status) == ("converged", "separable")


def test_separation_is_found_in_a_badly_conditioned_basis():
    data, basis = mlr.generate(classes=10, points=300, noise=2), mlr.GaussianBumps(4)
    assert mlr.fit(data, basis=basis).status == "separable"
    orthonormal = np.linalg.qr(build_problem(data, basis=basis).objective.phi_t.T)[0]
    assert separable_by_one_whole_programme(mlr.Dataset(orthonormal[:, 1:] * np.sqrt(300), data.y))


def test_points_shared_on_the_boundary_still_leave_no_optimum():
    assert mlr.fit(mlr.Dataset([[0], [1], [1], [2]], list("aabb"))).status == "separable"


@pytest.mark.parametrize(
    "options",
    [{}, {"reduction": "sum"}, {"l2": 20}, {"standardize": True}, {"basis": mlr.GaussianBumps(2), "l2": 20}],
)
def test_runs_settle_below_the_edge_and_oscillate_above_it(options):
    safe, edge = mlr.rate_limits(BLOBS, **options)
    below, above, gentle = (
        mlr.fit(BLOBS, mlr.GradientDescent(rate), max_steps=4000, **options)
        for rate in (0.8 * edge, 1.3 * edge, 0.99 * safe)
    )
    assert (below.status, above.status) == ("converged", "oscillating")
    assert (np.diff(gentle.losses) <= 1e-12).all()
    assert edge == pytest.approx(2 / np.linalg.eigvalsh(below.hessian())[-1], rel=1e-5)


def test_safe_rate_formula_and_no_edge_without_an_optimum():
    assert mlr.rate_limits(BLOBS).safe == pytest.approx(2 / (np.linalg.eigvalsh(PHI.T @ PHI)[-1] / 600))
    assert mlr.rate_limits(sample("iris")).edge is None


def test_momentum_widens_the_edge():
    edge, near = mlr.rate_limits(BLOBS).edge, mlr.fit(BLOBS).weights[-1] * 1.01
    runs = [mlr.fit(BLOBS, mlr.GradientDescent(f * 1.5 * edge, 0.5), init=near) for f in (0.9, 1.1)]
    assert [run.status for run in runs] == ["converged", "oscillating"]


def test_least_squares_takes_one_newton_step_and_masks_the_middle_class():
    data = mlr.generate("line", noise=0.5)
    run = mlr.fit(data, loss="squared")
    phi = np.column_stack([np.ones(300), data.X])
    assert (run.steps, run.status) == (1, "converged")
    assert run.weights[1] == pytest.approx(np.linalg.lstsq(phi, np.eye(3)[data.y])[0])
    assert run.confusion()[1, 1] < 35
    with pytest.raises(ValueError, match="no probabilities"):
        run.predict_proba(data.X)


@pytest.mark.parametrize("factor", [1.01, 1.3, 1e200])
def test_least_squares_diverges_cleanly_above_the_edge(factor):
    rate = factor * mlr.rate_limits(BLOBS, loss="squared").edge
    run = mlr.fit(BLOBS, mlr.GradientDescent(rate), loss="squared")
    assert run.status == "diverged"
    assert np.isfinite(run.weights).all() and np.isfinite(run.losses).all()


@pytest.mark.parametrize("shape", ["rings", "spirals", "checkerboard"])
@pytest.mark.parametrize("basis", [mlr.Polynomial(4), mlr.GaussianBumps(5)])
def test_bases_learn_the_curved_shapes(shape, basis):
    data = mlr.generate(shape, noise=0.5)
    assert mlr.fit(data).confusion().trace() < 200
    assert mlr.fit(data, basis=basis, standardize=True, l2=1e-4).confusion().trace() > 270


def test_stopping_rules():
    assert mlr.fit(BLOBS, mlr.GradientDescent(1e-3), max_steps=5).status == "max_steps"
    assert mlr.fit(BLOBS, mlr.GradientDescent(1e6)).status == "oscillating"
    every = mlr.fit(BLOBS, tol=0, max_steps=40)
    assert (every.weights.shape, every.status) == ((41, 3, 3), "converged")
    endless = mlr.fit(sample("worked"), mlr.Newton(damped=False), tol=0, max_steps=200)
    assert (endless.steps, endless.status) == (200, "separable")


def test_resuming_keeps_the_earlier_part():
    first = mlr.fit(BLOBS, mlr.GradientDescent(0.01), max_steps=7)
    whole = first.resumed(mlr.Newton(), 20)
    assert (whole.losses[:8] == first.losses).all()
    assert whole.weights[7:] == pytest.approx(mlr.fit(BLOBS, init=first.weights[-1]).weights)


def test_runs_are_immutable():
    run = mlr.fit(BLOBS)
    with pytest.raises(ValueError, match="read-only"):
        run.weights[0] = 1
    with pytest.raises(AttributeError):
        run.status = "converged"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mlr.GradientDescent(0), "learning_rate"),
        (lambda: mlr.SGD(batch_size=0), "batch_size"),
        (lambda: mlr.Polynomial(7), "degree"),
        (lambda: mlr.fit(BLOBS, l2=-1), "l2"),
        (lambda: mlr.fit(BLOBS, init=np.zeros((2, 3))), "shape"),
        (lambda: mlr.fit(BLOBS, basis=mlr.GaussianBumps(80)), "smaller basis"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("batch_size", [None, 64])
def test_adam_is_scikit_learns(batch_size):
    # scikit-learn adds epsilon before the bias correction, so it is made too small to matter.
    solver = mlr.Adam(0.05, beta1=0.8, beta2=0.95, epsilon=1e-30, batch_size=batch_size, seed=2)
    run = mlr.fit(BLOBS, solver, init=(W := np.arange(9.0).reshape(3, 3) / 9), max_steps=40)
    Phi, T = np.column_stack([np.ones(300), BLOBS.X]), np.eye(3)[BLOBS.y]
    peer = AdamOptimizer([W], 0.05, 0.8, 0.95, 1e-30)
    for step in range(40):
        rows = np.arange(300) if batch_size is None else run.batch(step)
        peer.update_params([W], [textbook.gradient(W, Phi[rows], T[rows]) / len(rows)])
        assert run.weights[step + 1] == pytest.approx(W)


def test_adams_first_step_has_epsilon_beside_the_corrected_root():
    run = mlr.fit(BLOBS, mlr.Adam(0.1, epsilon=0.5), max_steps=1)
    assert run.weights[1] == pytest.approx(-0.1 * run.gradient(0) / (np.abs(run.gradient(0)) + 0.5))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("degree", [1, 2, 3, 4])
def test_one_outlier_fakes_no_status_and_is_pointed_out(seed, degree):
    clean = mlr.generate("blobs", noise=3, seed=seed)
    X = clean.X.copy()
    X[0, 0] = 9999
    options = {"basis": mlr.Polynomial(degree), "standardize": True, "reduction": "sum", "max_steps": 60}
    run = mlr.fit(data := mlr.Dataset(X, clean.y), **options)
    others = mlr.fit(mlr.Dataset(X[1:], clean.y[1:]), **options)
    assert others.status == "converged" and "Row 0 has “x1” = 9999" in data.notes[0]
    assert run.status == "converged" or (degree, run.status) == (4, "max_steps")
    if run.status == "converged":
        # The wild row's only effect is to hold back one or two of the weights.
        assert -1e-6 < run.losses[-1] - others.losses[-1] < 3

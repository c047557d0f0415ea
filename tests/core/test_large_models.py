"""NewtonCG, and models too large for a Hessian."""

import tracemalloc

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression

import mlr_core as mlr
from mlr_core import plots, textbook
from mlr_core.model.curvature import block_traces
from mlr_core.model.objective import Objective

DIGITS = mlr.sample("digits")
BLOBS = mlr.generate(classes=4, points=200, noise=2)


def images(rows=1500, pixels=225, classes=10, contrast=0.1):
    random = np.random.default_rng(0)
    labels = np.arange(rows) % classes
    return mlr.Dataset(
        random.random((rows, pixels)) + contrast * random.random((classes, pixels))[labels], labels
    )


IMAGES = images()


@pytest.fixture
def no_hessian(monkeypatch):
    monkeypatch.setattr(Objective, "_hessian", lambda *_: pytest.fail("A Hessian was formed."))


@pytest.mark.parametrize("loss", ["cross_entropy", "one_vs_rest", "squared"])
@pytest.mark.parametrize("basis", [None, mlr.Polynomial(3), mlr.GaussianBumps(3)])
@pytest.mark.parametrize(
    "options", [{}, {"l2": 1, "reduction": "sum"}, {"l2": 0.1, "class_weight": "balanced"}]
)
def test_conjugate_gradients_reach_newtons_optimum(loss, basis, options):
    data = mlr.Dataset(BLOBS.X, BLOBS.y, counts=1 + np.arange(200) % 5 * BLOBS.y)
    start = np.random.default_rng(0).normal(size=mlr.fit(data, basis=basis, max_steps=0).weights[0].shape)
    exact, rough = (
        mlr.fit(data, solver, loss=loss, basis=basis, standardize=True, init=start, **options)
        for solver in (mlr.Newton(), mlr.NewtonCG())
    )
    assert rough.status == exact.status == "converged"
    assert rough.losses[-1] == pytest.approx(exact.losses[-1], rel=1e-9)
    wanted = exact.coefficients().to_numpy()
    assert rough.coefficients().to_numpy() == pytest.approx(wanted, abs=1e-3 * np.abs(wanted).max())


@pytest.mark.parametrize("data", [mlr.sample("digits"), IMAGES], ids=["digits", "images"])
def test_the_optimum_is_scikit_learns_and_takes_no_hessian(data, no_hessian):
    run = mlr.fit(data, None if data is IMAGES else mlr.NewtonCG(), l2=1)
    oracle = LogisticRegression(C=1, solver="newton-cg", tol=1e-10).fit(data.X, data.y)
    assert (run.status, run.pace) == ("converged", "good")
    assert run.predict_proba(data.X) == pytest.approx(oracle.predict_proba(data.X), abs=1e-5)
    assert run.coefficients().to_numpy()[1:] == pytest.approx(
        (oracle.coef_[1:] - oracle.coef_[0]).T, abs=1e-4
    )


@pytest.mark.parametrize("solver", [mlr.GradientDescent(0.01), mlr.SGD(0.01, 32), mlr.Adam(0.001)])
def test_first_order_solvers_take_a_large_model(solver, no_hessian):
    run = mlr.fit(IMAGES, solver, l2=1, max_steps=10)
    assert run.weights.shape == (11, 226, 10) and run.status in ("max_steps", "oscillating")
    assert mlr.replay(IMAGES, run.weights, l2=1).losses == pytest.approx(run.losses)


def test_the_player_takes_a_large_model(no_hessian):
    assert len(mlr.player(mlr.fit(IMAGES, mlr.GradientDescent(0.01), l2=1))._repr_html_()) < 2.5e6


def test_the_edge_of_a_large_model_is_that_of_its_hessian():
    run = mlr.fit(IMAGES, l2=1)
    objective = run.problem.objective
    largest = np.linalg.eigvalsh(objective.hessian(run.at(-1).outputs_t))[-1]
    assert mlr.rate_limits(IMAGES, l2=1).edge == pytest.approx(2 / largest, rel=1e-2)


@pytest.mark.parametrize("loss", ["cross_entropy", "one_vs_rest"])
def test_separable_images_are_told_from_others(loss, no_hessian):
    mixed = images(rows=3000, pixels=100, classes=20, contrast=0.02)
    blank_for_one, apart = mixed.X.copy(), mixed.X.copy()
    blank_for_one[mixed.y == 3, 0] = 0
    apart[mixed.y == 3, :2] += 1
    runs = [mlr.fit(mlr.Dataset(X, mixed.y), loss=loss, max_steps=1) for X in (mixed.X, blank_for_one, apart)]
    assert [run.status for run in runs] == ["max_steps", "separable", "separable"]


def test_what_forms_a_hessian_is_refused_with_a_remedy():
    run = mlr.fit(IMAGES, max_steps=0)
    with pytest.raises(mlr.DataError, match="Use NewtonCG"):
        mlr.fit(IMAGES, mlr.Newton())
    for use in (run.hessian, run.standard_errors, run.summary, lambda: plots.hessian(run)):
        with pytest.raises(mlr.DataError, match="allows 2,000 weights"):
            use()


def test_a_history_too_large_to_keep_is_refused():
    with pytest.raises(mlr.DataError, match=r"room for 44,247 steps\. Reduce max_steps"):
        mlr.fit(IMAGES, mlr.SGD(), max_steps=10**6)
    assert mlr.fit(BLOBS, max_steps=10**9).status == "converged"


@pytest.mark.parametrize(
    "work",
    [
        lambda data: mlr.fit(data, l2=1, standardize=True, class_weight="balanced").status,
        lambda data: mlr.cross_validate(data, 1, folds=3),
    ],
    ids=["fit", "cross_validate"],
)
def test_extra_memory_is_within_three_times_the_data(work):
    data = images(rows=15_000)
    mlr.cross_validate(BLOBS)
    tracemalloc.start()
    work(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * data.X.nbytes


def test_weight_images_lay_each_class_out_as_its_pixels():
    run = mlr.fit(images(rows=60, pixels=6, classes=2), l2=1)
    z = np.array(plots.weight_images(run, 1, shape=(2, 3)).data[0].z, dtype=float)
    assert z[1:, 4:] == pytest.approx(run.weights[1][1:, 1].reshape(2, 3))
    with pytest.raises(mlr.DataError, match=r"6 features\. Give shape"):
        plots.weight_images(run)


def test_digits_are_scikit_learns_and_so_is_their_optimum():
    assert (load_digits().data == DIGITS.X * 16).all() and (DIGITS.y == load_digits().target).all()
    peer = LogisticRegression(solver="newton-cg", tol=1e-10).fit(DIGITS.X, DIGITS.y)
    run = mlr.fit(DIGITS, l2=1)
    assert run.status == "converged"
    assert run.predict_proba(DIGITS.X) == pytest.approx(peer.predict_proba(DIGITS.X), abs=1e-6)
    traces = np.einsum("jmkm->jk", run.hessian().reshape(10, 65, 10, 65))
    assert block_traces(run.problem.objective, run.at(-1).outputs_t) == pytest.approx(traces)


def test_a_large_newton_step_is_the_textbooks():
    rng = np.random.default_rng(0)
    data, W = mlr.Dataset(rng.normal(size=(900, 30)), rng.integers(5, size=900)), rng.normal(0, 0.05, (31, 5))
    after = textbook.newton_step(W, np.column_stack([np.ones(900), data.X]), np.eye(5)[data.y])
    assert mlr.fit(data, mlr.Newton(False), init=W, max_steps=1).weights[1] == pytest.approx(after)

"""The formulas, against finite differences, scipy and the published worked example."""

import numpy as np
import pytest
from scipy import special
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import PolynomialFeatures

import mlr_core as mlr
from mlr_core.data.samples import sample
from mlr_core.model import binary
from mlr_core.model.curvature import eigenvalues, spectrum
from mlr_core.model.softmax import jacobian, log_softmax, sigmoid, softmax
from mlr_core.training.problem import build_problem


def differences(function, at, size=1e-6):
    nudges = size * np.eye(len(at))
    return np.array([(function(at + nudge) - function(at - nudge)) / (2 * size) for nudge in nudges])


@pytest.mark.parametrize("seed", range(10))
def test_softmax_sums_to_one_ignores_shifts_and_matches_scipy(seed):
    rng = np.random.default_rng(seed)
    activations = rng.normal(size=(20, rng.integers(2, 12))) * 10.0 ** rng.integers(-2, 4)
    assert softmax(activations).sum(axis=1) == pytest.approx(1)
    assert softmax(activations + 1000) == pytest.approx(special.softmax(activations, axis=1), abs=1e-11)
    assert log_softmax(activations) == pytest.approx(special.log_softmax(activations, axis=1))
    assert sigmoid(activations) == pytest.approx(special.expit(activations))


def test_jacobian_matches_finite_differences():
    activations = np.array([0.3, -1.0, 2.0, 0.5])
    assert jacobian(softmax(activations)) == pytest.approx(differences(softmax, activations), abs=1e-8)


@pytest.mark.parametrize("loss", ["cross_entropy", "squared"])
@pytest.mark.parametrize("basis", [None, mlr.Polynomial(3), mlr.GaussianBumps(2)])
@pytest.mark.parametrize(("l2", "reduction"), [(0, "sum"), (2.5, "mean")])
def test_gradient_and_hessian_match_finite_differences(loss, basis, l2, reduction):
    data = mlr.generate(points=30, classes=4)
    problem = build_problem(data, l2=l2, reduction=reduction, basis=basis, loss=loss, standardize=True)
    objective, weights = problem.objective, problem.random_weights(1)

    def at(flat):
        return objective.evaluate(flat.reshape(4, -1).T)

    flat = weights.T.ravel()
    hessian = objective.hessian(at(flat).outputs_t)
    assert at(flat).gradient.T.ravel() == pytest.approx(differences(lambda w: at(w).loss, flat), abs=1e-5)
    assert hessian == pytest.approx(differences(lambda w: at(w).gradient.T.ravel(), flat), abs=1e-5)
    expected, found = np.linalg.eigvalsh(hessian)[::-1], spectrum(objective, at(flat).outputs_t)
    assert expected == pytest.approx(np.pad(found.values, (0, len(flat) - found.rank)), abs=1e-9)


def test_worked_example_at_zero():
    run = mlr.fit(sample("worked"), mlr.Newton(damped=False), reduction="sum", max_steps=6)
    block = [[3.3333, 18.1333, 16.8889], [18.1333, 135.5022, 50.9067], [16.8889, 50.9067, 131.5378]]
    gradient = [[0, 0, 0], [19.7, 1.2, -20.9], [-21.4667, -2.2667, 23.7333]]
    assert run.gradient(0) == pytest.approx(np.array(gradient), abs=5e-5)
    assert run.hessian(0) == pytest.approx(np.kron(1.5 * np.eye(3) - 0.5, block), abs=5e-5)
    assert run.losses == pytest.approx([16.48, 6.922, 3.462, 1.129, 0.3917, 0.1419, 0.05213], rel=5e-4)
    assert run.status == "separable"


@pytest.mark.parametrize(("l2", "rank"), [(0, 6), (1, 8)])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 1e5), ([1e-5, 1e4], 0)])
def test_rank_does_not_depend_on_units(l2, rank, scale, offset):
    data = mlr.generate()
    problem = build_problem(mlr.Dataset(data.X * scale + offset, data.y), l2=l2)
    assert problem.best_spectrum.rank == rank


@pytest.mark.parametrize("loss", ["cross_entropy", "one_vs_rest", "squared"])
@pytest.mark.parametrize("l2", [0, 1])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 30), (1, 1e5), ([1e-5, 1e4], 0), ([1, 0], 0)])
def test_a_stacks_eigenvalues_are_the_careful_ones_from_flat_to_saturated(loss, l2, scale, offset):
    data = mlr.generate()
    problem = build_problem(mlr.Dataset(data.X * scale + offset, data.y), l2=l2, loss=loss)
    objective, weights = problem.objective, np.multiply.outer([0, 1, 5, 30, 1e4], problem.best.weights)
    outputs_t = objective.evaluate(weights).outputs_t
    for found, each in zip(
        eigenvalues(objective, outputs_t, objective.hessian(outputs_t)), outputs_t, strict=True
    ):
        assert found == pytest.approx(spectrum(objective, each).values, rel=1e-6, abs=0)


def test_polynomial_terms_and_their_weights_in_data_units():
    data = sample("iris")
    scaled = build_problem(data, basis=mlr.Polynomial(3), standardize=True)
    raw_terms = PolynomialFeatures(3).fit_transform(data.X)
    assert pytest.approx(raw_terms) == build_problem(data, basis=mlr.Polynomial(3)).objective.phi_t.T
    weights = scaled.random_weights(0)
    assert raw_terms @ scaled.features.in_data_units(weights) == pytest.approx(
        scaled.objective.phi_t.T @ weights
    )
    names = build_problem(mlr.generate(), basis=mlr.Polynomial(2)).features.names
    assert names == ["1", "x₁", "x₂", "x₁²", "x₁x₂", "x₂²"]


def test_binary_irls_follows_the_two_class_softmax_run():
    data = mlr.generate(classes=2, noise=2)
    run = mlr.fit(data, mlr.Newton(damped=False))
    phi, weights = np.vstack([np.ones(len(data)), data.X.T]), np.zeros(3)
    assert run.steps > 3
    for step in range(run.steps + 1):
        form = binary.sigmoid_form(phi, data.y, weights)
        assert form.probabilities == pytest.approx(run.predict_proba(data.X, step)[:, 1], abs=1e-12)
        assert form.activations == pytest.approx(
            run.weights[step, :, 1] @ phi - run.weights[step, :, 0] @ phi
        )
        assert form.inverse @ form.hessian == pytest.approx(np.eye(3), abs=1e-10)
        assert form.to_subtract == pytest.approx(np.linalg.solve(form.hessian, form.gradient), abs=1e-10)
        weights = form.next_weights
    assert binary.sigmoid_form(phi[[0, 0]], data.y, np.zeros(2)).inverse is None


def test_binary_irls_is_exact_with_a_year_beside_a_price():
    rng = np.random.default_rng(0)
    X, t = (
        np.column_stack([rng.integers(2000, 2020, 30), rng.integers(1e5, 9e5, 30)]),
        rng.integers(2, size=30),
    )
    # From w = 0 every R is ¼, so the step is a least-squares fit of 4(t − ½).
    peer = LinearRegression().fit(X / [1, 1e5], 4 * (t - 0.5))
    form = binary.sigmoid_form(np.vstack([np.ones(30), X.T]), t, np.zeros(3))
    assert form.next_weights == pytest.approx([peer.intercept_, *peer.coef_ / [1, 1e5]], rel=1e-8)

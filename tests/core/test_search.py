"""The default solver: each of its routes ends at scikit-learn's optimum."""

import io

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge

import mlr_core as mlr
from mlr_core.data.limits import allowing_wide_tables, check_shape
from mlr_core.model import objective, whitening
from mlr_core.training.solvers import quick

LOSSES = ["cross_entropy", "one_vs_rest", "squared"]


def table(rows, features, classes, shared=0.0):
    """`shared` is the size of three factors that all the features have in common."""
    random = np.random.default_rng(0)
    y = np.arange(rows) % classes
    X = random.normal(size=(rows, features)) + 2 * random.normal(size=(classes, features))[y] / features**0.5
    return X + shared * random.normal(size=(rows, 3)) @ random.normal(size=(3, features)), y


def peers_weights(X, y, loss, counts):
    def logistic(labels, C):
        return LogisticRegression(C=C, solver="newton-cg", tol=1e-11).fit(X, labels, counts)

    classes = np.unique(y)
    if loss == "squared":
        models = [Ridge(alpha=1).fit(X, np.eye(len(classes))[y], counts)]
    elif loss == "one_vs_rest":
        models = [logistic(y == k, 1) for k in classes]
    else:
        models = [logistic(y, 2 if len(classes) == 2 else 1)]
    weights = np.hstack([np.vstack([model.intercept_, model.coef_.T]) for model in models])
    return np.hstack([-weights, weights]) / 2 if weights.shape[1] == 1 else weights


ROUTES = {
    "hessian": (60, 3, 3),
    "hessian in the span": (12, 40, 3),
    "products in the span": (60, 700, 4),
    "whitened": (300, 12, 8, 2),
    "standardised": (500, 120, 2),
    "standardised and wide": (220, 260, 3),
    "standardised and then whitened": (500, 110, 3, 1),
}


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("loss", LOSSES)
def test_every_route_ends_at_scikit_learns_optimum(route, loss):
    X, y = table(*ROUTES[route])
    X += 1
    counts = 0.5 + np.arange(len(y)) % 5
    run = mlr.fit(mlr.Dataset(X, y, counts=counts), l2=1, loss=loss)
    assert run.status == "converged" and (np.diff(run.losses) < 1e-14).all()
    assert run.weights[-1] == pytest.approx(peers_weights(X, y, loss, counts), abs=2e-4)
    assert mlr.replay(run.problem.data, run.weights, l2=1, loss=loss).losses == pytest.approx(run.losses)


@pytest.mark.parametrize("shape", [(20, 60, 3), (400, 70, 2)])
@pytest.mark.parametrize("l2", [0, 1])
def test_bad_scaling_and_repeats_do_not_move_the_optimum(shape, l2):
    X, y = table(*shape)
    X *= np.logspace(-4, 3, X.shape[1])
    X[:, 0] = 1.7e9 + 1e7 * X[:, -1]
    X[:, 1] = 0.1
    X[:, 2] = X[:, -2] + 1e-3 * y
    # Equal rows of different classes keep the loss from vanishing.
    X[1] = X[0]
    data = mlr.Dataset(X, y)
    run, exact = mlr.fit(data, l2=l2), mlr.fit(data, mlr.Newton(), l2=l2)
    assert run.status == exact.status and run.losses[-1] == pytest.approx(exact.losses[-1], abs=1e-7)


@pytest.mark.parametrize("loss", LOSSES[:2])
@pytest.mark.parametrize("shape", [(12, 40, 3), (40, 300, 5)])
@pytest.mark.parametrize("unit", [1e3, 1e7, 1e12])
def test_converged_means_at_the_optimum_in_any_units(loss, shape, unit):
    X, y = table(*shape)
    run = mlr.fit(mlr.Dataset(unit * X, y), l2=1, loss=loss)
    # At the optimum the penalty's pull on the weights balances that of the errors, however tiny both are.
    W = run.weights[-1]
    A = W[0] + unit * X @ W[1:]
    T = np.eye(shape[2])[y]
    if loss == "one_vs_rest":
        errors = (1 - 2 * T) / (1 + np.exp((2 * T - 1) * A))
    else:
        wrong = np.exp(A - (A * T).sum(axis=1, keepdims=True)) * (1 - T)
        errors = (wrong - T * wrong.sum(axis=1, keepdims=True)) / (1 + wrong.sum(axis=1, keepdims=True))
    assert run.status == "converged"
    assert np.linalg.norm(unit * X.T @ errors + W[1:]) < 0.02 * np.linalg.norm(W[1:])


def test_a_named_solver_that_loses_a_tiny_loss_in_round_off_has_not_converged():
    X, y = table(12, 20, 3)
    assert mlr.fit(mlr.Dataset(1e12 * X, y), mlr.Newton(), l2=1).status != "converged"


def test_a_start_outside_the_span_of_the_rows_is_kept_and_left():
    X, y = table(10, 30, 3)
    X[:, 0] = 0
    data = mlr.Dataset(X, y)
    best = mlr.fit(data, l2=1).weights[-1]
    beside = best + np.eye(31, 3, -1) * [5, 0, 0]
    for start in (beside, np.random.default_rng(0).normal(size=best.shape)):
        run = mlr.fit(data, l2=1, init=start)
        assert (run.weights[0] == start).all() and run.status == "converged"
        assert run.coefficients().to_numpy() == pytest.approx(best[:, 1:] - best[:, :1], abs=1e-6)
        assert mlr.fit(data, l2=1, init=start, max_steps=0).status == "max_steps"


@pytest.mark.parametrize("shape", [(10, 30, 3), (300, 12, 8), (500, 120, 2)])
def test_the_steps_are_counted_over_all_the_stages(shape):
    data = mlr.Dataset(*table(*shape, shared=3))
    assert mlr.fit(data, l2=1, tol=0, max_steps=25).steps == 25
    assert mlr.fit(data, l2=1, max_steps=2).status == "max_steps"


@pytest.mark.parametrize("l2", [0, 1])
def test_wide_rows_that_are_all_equal_give_the_classes_shares(l2):
    run = mlr.fit(mlr.Dataset(np.full((4, 9), 0.1), [0, 1, 1, 1]), l2=l2)
    assert run.predict_proba(np.ones((1, 9)))[0] == pytest.approx([0.25, 0.75])


def test_a_gene_table_never_costs_the_square_of_its_columns(monkeypatch):
    monkeypatch.setattr(objective, "whiten", lambda phi_t, *rest: whitening.whiten(small(phi_t), *rest))

    def small(phi_t):
        assert len(phi_t) <= 64
        return phi_t

    data = mlr.Dataset(*table(63, 7129, 4))
    run = mlr.fit(data, l2=1)
    assert (run.status, run.pace) == ("converged", "good") and np.abs(run.gradient()).max() < 1e-7
    assert mlr.fit(data, mlr.NewtonCG(), l2=1).losses[-1] == pytest.approx(run.losses[-1])
    assert run.coefficients().shape == (7130, 3) and "powers" not in vars(run.problem.features)
    limits = mlr.rate_limits(data, l2=1)
    assert limits.safe == pytest.approx(
        2 * 63 / (np.linalg.norm(run.problem.objective.phi_t, 2) ** 2 / 2 + 1), rel=1e-3
    )
    plain = mlr.fit(data)
    kept = plain.coefficients().to_numpy()
    assert plain.status == "separable" and kept.any(axis=1).sum() == 63
    assert (np.column_stack([np.zeros(63), kept[0] + data.X @ kept[1:]]).argmax(axis=1) == data.y).all()


def test_a_wide_ladder_is_that_of_its_rows_own_coordinates():
    X, y = table(24, 80, 3)
    narrow = X @ np.linalg.svd(X, full_matrices=False)[2].T
    wide, wanted = (mlr.cross_validate(mlr.Dataset(own, y), [0.01, 1, 100], folds=3) for own in (X, narrow))
    assert wide.to_numpy() == pytest.approx(wanted.to_numpy(), rel=1e-5)


def test_many_classes_in_a_large_basis_are_preconditioned_by_class(monkeypatch):
    data = mlr.generate("rings", classes=12, points=100)
    options = {"l2": 0.01, "basis": mlr.Polynomial(5), "standardize": True}
    run = mlr.fit(data, **options)
    assert run.losses[-1] == pytest.approx(mlr.fit(data, mlr.Newton(), **options).losses[-1], rel=1e-9)
    monkeypatch.setattr(quick, "_PRODUCTS_BY_CLASS", np.inf)
    most = [max(step.products for step in each.history.taken) for each in (run, mlr.fit(data, **options))]
    assert most[0] < most[1]


def test_the_library_reads_a_wide_table_within_a_bound_on_cells():
    X, y = table(4, 1010, 2)
    file = io.BytesIO()
    header = ",".join([*(f"g{gene}" for gene in range(1010)), "class"])
    np.savetxt(file, np.column_stack([X, y]), "%.3f", ",", header=header, comments="")
    data = mlr.read_dataset(io.BytesIO(file.getvalue()), label="class", max_features=None)
    assert mlr.fit(data, l2=1).predict(io.BytesIO(file.getvalue())).tolist() == y.tolist()
    with allowing_wide_tables(), pytest.raises(mlr.DataError, match="10,000,000 cells"):
        check_shape(2000, 7129)
    with pytest.raises(mlr.DataError, match="1,000 columns"):
        check_shape(4, 1011)

"""The solvers beside their peers, each on one BLAS thread: `python -m benchmarks.core`."""

import timeit
import warnings
from collections.abc import Callable

import numpy as np
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
from threadpoolctl import threadpool_limits

import mlr_core as mlr
from mlr_core.data.sampling import in_folds
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings.experiment import PENALTIES, Experiment
from mlr_core.training.tuning.sweep import ladder, sweep


def seconds(work: Callable[[], object], repeats: int) -> float:
    return min(timeit.repeat(work, number=1, repeat=repeats))


def newton(data: mlr.Dataset, repeats: int) -> None:
    ours = seconds(lambda: mlr.fit(data, mlr.Newton(), l2=1, tol=1e-8).status, repeats)
    peers = {}
    for solver in ("newton-cholesky", "newton-cg", "lbfgs"):
        model = LogisticRegression(C=1, tol=1e-8, solver=solver, max_iter=5000)
        peers[solver] = seconds(lambda model=model: model.fit(data.X, data.y), repeats)
    print(
        f"Newton on {data.X.shape}, K={len(data.classes)}: {ours * 1e3:.1f} ms; "
        + ", ".join(f"{name} {time * 1e3:.1f} ms, {time / ours:.1f}×" for name, time in peers.items())
    )


def penalty_ladder(data: mlr.Dataset, repeats: int) -> None:
    """The peer gets the same penalties, from the largest down, and the same folds."""
    numbered = mlr.Dataset(np.arange(len(data))[:, None], data.y)
    folds = [tuple(part.X[:, 0].astype(int) for part in pair) for pair in in_folds(numbered, 5)]
    ours, peers = seconds(lambda: mlr.cross_validate(data, PENALTIES), repeats), {}
    for solver in ("lbfgs", "newton-cg", "newton-cholesky"):
        options = {"solver": solver, "tol": 1e-8, "max_iter": 5000, "scoring": "neg_log_loss", "refit": False}
        model = LogisticRegressionCV(Cs=1 / np.array(PENALTIES[::-1]), cv=folds, **options)
        with warnings.catch_warnings(action="ignore"):
            peers[solver] = seconds(lambda model=model: model.fit(data.X, data.y), repeats)
    print(
        f"Ladder on {data.X.shape}: {ours * 1e3:.0f} ms; "
        + ", ".join(f"{name} {time * 1e3:.0f} ms, {time / ours:.1f}×" for name, time in peers.items())
    )


def rate_sweep() -> None:
    lab = Lab(Experiment())
    problem, start = lab.problem, lab.start
    rates, phi, targets = (
        ladder(problem),
        problem.objective.phi_t.T.copy(),
        problem.objective.targets_t.T.copy(),
    )

    def textbook() -> list[float]:
        losses = []
        for rate in rates:
            weights = start
            for _ in range(300):
                activations = phi @ weights
                exponentials = np.exp(activations - activations.max(axis=1, keepdims=True))
                y = exponentials / exponentials.sum(axis=1, keepdims=True)
                losses.append(-(targets * np.log(y)).sum() / len(phi))
                weights = weights - rate * phi.T @ (y - targets) / len(phi)
        return losses

    ours, peer = seconds(lambda: sweep(problem, start, rates, 300), 7), seconds(textbook, 7)
    print(f"Sweep 40 × 300: {ours * 1e3:.0f} ms, textbook loop {peer * 1e3:.0f} ms, {peer / ours:.1f}×")


if __name__ == "__main__":
    with threadpool_limits(1):
        for points, classes, repeats in ((300, 3, 100), (5000, 5, 20), (100_000, 10, 3)):
            newton(mlr.generate(classes=classes, points=points), repeats)
        newton(mlr.sample("digits"), 5)
        rate_sweep()
        for data, repeats in (
            (mlr.generate(), 7),
            (mlr.generate(classes=5, points=5000), 3),
            (mlr.sample("digits"), 1),
        ):
            penalty_ladder(data, repeats)

"""The solvers beside their peers, each on one BLAS thread: `python -m benchmarks.core`."""

import timeit
from collections.abc import Callable

import numpy as np
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

import mlr_core as mlr
from mlr_core.lab.experiment import Experiment
from mlr_core.lab.results import Lab
from mlr_core.training.sweep import ladder, sweep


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

"""A run as a short Python script in plain numpy. Users' names appear only as string literals."""

import itertools

from mlr_core.model.basis import Bumps
from mlr_core.training.problem import Problem
from mlr_core.training.run import Leg, Run
from mlr_core.training.solvers import SGD, GradientDescent
from mlr_core.training.step import Move

_SETUP = '''"""A Softmax Lab run in plain numpy. The training rows and the starting weights are included."""

import numpy as np

feature_names = {feature_names!a}
classes = {classes!a}
X = np.array({X})
y = np.array({y})
W = np.array({start})

{basis}
T = np.eye(len(classes))[y]
N, (M, K) = len(X), W.shape
l2, mean = {l2!r}, {mean}
penalty = l2 * (np.arange(M) > 0)[:, None]  # the biases go free
'''

_CROSS_ENTROPY = """
def log_softmax(A):
    A = A - A.max(axis=1, keepdims=True)
    return A - np.log(np.exp(A).sum(axis=1, keepdims=True))


def outputs(A):
    return np.exp(log_softmax(A))


def loss(W):
    E = -(T * log_softmax(Phi @ W)).sum()
    return (E + (penalty * W**2).sum() / 2) / (N if mean else 1)
"""

_SQUARED = """
def outputs(A):
    return A


def loss(W):
    E = ((Phi @ W - T) ** 2).sum() / 2
    return (E + (penalty * W**2).sum() / 2) / (N if mean else 1)
"""

_GRADIENT = """
def gradient(W, rows=np.arange(N)):
    g = Phi[rows].T @ (outputs(Phi[rows] @ W) - T[rows]) + penalty * W * len(rows) / N
    return g / (len(rows) if mean else 1)
"""

_NEWTON = """
def newton_direction(W):
    Y = outputs(Phi @ W)
    Z = Phi @ S
    H = np.block([[Z.T * ({curvature}) @ Z for k in range(K)] for j in range(K)])
    H = (H + np.kron(np.eye(K), S.T @ (penalty * S))) / (N if mean else 1)
    # H is singular, so take the shortest solution.
    step = -S @ np.linalg.lstsq(H, (S.T @ gradient(W)).T.ravel(), rcond=1e-13)[0].reshape(K, -1).T
{centre}    return step


# Newton's step is the same in any coordinates. In those of S, round-off does the least harm.
R = np.linalg.qr(np.vstack([Phi, np.diagflat(np.sqrt(penalty))]), mode="r")
size = np.maximum(np.linalg.norm(R, axis=0), 1e-300)
S = np.linalg.pinv(R / size, rcond=1e-12) / size[:, None]
"""

_DESCENT = """before = W
for step in range({steps}):
    before, W = W, W - {solver.learning_rate!r} * gradient(W) + {solver.momentum!r} * (W - before)
    losses.append(loss(W))
"""

_SGD = """batch_size = {solver.batch_size}
for step in range({steps}):
    epoch, batch = divmod(step, -(-N // batch_size))
    order = np.random.default_rng([{solver.seed}, epoch]).permutation(N)
    rows = order[batch * batch_size : (batch + 1) * batch_size]
    W = W - {solver.learning_rate!r} / (1 + {solver.decay!r} * step) * gradient(W, rows)
    losses.append(loss(W))
"""

_NEWTON_STEPS = """# The share of each step that was taken. Damping halves it until the loss falls.
for length in {lengths}:
    W = W + length * {direction}
    losses.append(loss(W))
"""

_REPORT = """accuracy = ((Phi @ W).argmax(axis=1) == y).mean()
print(f"{len(losses) - 1} steps, loss {losses[-1]:.10g}, accuracy {accuracy:.4f}")
print(W)
"""

_PEER = """try:
    from sklearn.linear_model import {kind}
except ImportError:
    print("Install scikit-learn to compare with its optimum.")
else:
{fit}
    print(f"scikit-learn's optimum has loss {{loss(W_peer):.10g}}")
"""

_LOGISTIC = """    # With two classes scikit-learn keeps one vector, w2 - w1, so its penalty counts double.
    C = (2 if K == 2 else 1) / l2 if l2 else np.inf
    peer = LogisticRegression(C=C, solver="newton-cg", tol=1e-10, max_iter=1000).fit(Phi[:, 1:], y)
    W_peer = np.vstack([peer.intercept_, peer.coef_.T])
    if K == 2:
        W_peer = np.hstack([-W_peer, W_peer]) / 2"""

_RIDGE = """    peer = Ridge(alpha=l2, solver="svd").fit(Phi[:, 1:], T)
    W_peer = np.vstack([peer.intercept_, peer.coef_.T])"""


def numpy_script(run: Run) -> str:
    problem = run._problem
    data, objective = problem.data, problem.objective
    softmax = objective.loss.gives_probabilities
    setup = _SETUP.format(
        feature_names=list(data.feature_names),
        classes=list(data.classes),
        X=data.X.tolist(),
        y=data.y.tolist(),
        start=run.weights[0].tolist(),
        basis=_basis(problem),
        l2=objective.l2,
        mean=objective.averaged,
    )
    parts = [setup, _CROSS_ENTROPY if softmax else _SQUARED, _GRADIENT]
    if not all(isinstance(leg.solver, GradientDescent | SGD) for leg in run._legs):
        curvature = "Y[:, k] * ((j == k) - Y[:, j])" if softmax else "j == k"
        parts.append(_NEWTON.format(curvature=curvature, centre="    step[0] -= step[0].mean()\n" * softmax))
    parts += [
        "\nlosses = [loss(W)]",
        *(_steps(leg, objective.loss.curvature_bound) for leg in run._legs),
        _REPORT,
    ]
    if problem.separable:
        parts.append("# The data are separable, so there is no optimum for scikit-learn to find.\n")
    else:
        parts.append(
            _PEER.format(
                kind="LogisticRegression" if softmax else "Ridge", fit=_LOGISTIC if softmax else _RIDGE
            )
        )
    return "\n".join(parts)


def _basis(problem: Problem) -> str:
    features = problem.features
    scaled = f"U = (X - {features.centre.tolist()}) / {features.spread.tolist()}\n"
    if isinstance(features, Bumps):
        bumps = "[np.exp(-((U - peak) ** 2).sum(axis=1) / 2) for peak in peaks]"
        return (
            f"{scaled}peaks = {features.peaks.tolist()}\nPhi = np.column_stack([np.ones(len(X))] + {bumps})"
        )
    terms = "[(U**power).prod(axis=1) for power in powers]"
    return f"{scaled}powers = {features.powers.tolist()}\nPhi = np.column_stack({terms})"


def _steps(leg: Leg, curvature_bound: float) -> str:
    solver, history = leg.solver, leg.history
    if isinstance(solver, GradientDescent | SGD):
        return (_SGD if isinstance(solver, SGD) else _DESCENT).format(solver=solver, steps=len(history.moves))
    directions = {
        Move.NEWTON: "newton_direction(W)",
        Move.SCALED_GRADIENT: f"-S @ S.T @ gradient(W) * (N if mean else 1) / {curvature_bound}  # a rescue",
        Move.SHRINK: "-W  # Newton failed here, so damping shrank the weights",
    }
    stretches = itertools.groupby(zip(history.moves, history.lengths, strict=True), key=lambda step: step[0])
    return "\n".join(
        _NEWTON_STEPS.format(lengths=[length for _, length in steps], direction=directions[move])
        for move, steps in stretches
    )

"""What an exported script may need besides `textbook.py`. A script gets only the functions that it uses.

The shapes are the textbook's: Phi is N×M, W is M×K, and A, Y and T are N×K.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlr_core.textbook import Matrix


def cross_entropies(A: Matrix, T: Matrix) -> Matrix:
    """Each point's loss, −Σ_k t_k ln y_k, where y = softmax(a)."""
    A = A - A.max(axis=1, keepdims=True)
    ln_Y = A - np.log(np.exp(A).sum(axis=1, keepdims=True))
    return -np.sum(T * ln_Y, axis=1)


def softmax_jacobians(Y: Matrix) -> Matrix:
    """N×K×K: ∂y_k/∂a_j = y_k (I_kj − y_j), for each point."""
    identity_matrix = np.eye(Y.shape[1])
    products = Y[:, :, None] * Y[:, None, :] * (1 - identity_matrix)  # y_k y_j, off the diagonal
    # 1 − y_k is taken as the sum of the other probabilities, which keeps its digits as y_k nears 1.
    return products.sum(axis=2, keepdims=True) * identity_matrix - products


def sigmoid(A: Matrix) -> Matrix:
    """σ(a) = 1 / (1 + exp(−a)), written so that it cannot overflow."""
    return np.exp(-np.logaddexp(0, -A))


def binary_cross_entropies(A: Matrix, T: Matrix) -> Matrix:
    """Each point's loss: −ln σ(a_k) for its own class, plus −ln σ(−a_k) for every other class."""
    return np.logaddexp(0, (1 - 2 * T) * A).sum(axis=1)


def sigmoid_jacobians(Y: Matrix) -> Matrix:
    """N×K×K: ∂y_k/∂a_k = y_k (1 − y_k), for each point. No output depends on another's activation."""
    return (Y * (1 - Y))[:, :, None] * np.eye(Y.shape[1])


def identity(A: Matrix) -> Matrix:
    """The outputs of least squares are the activations themselves."""
    return A


def squared_errors(A: Matrix, T: Matrix) -> Matrix:
    """Each point's loss, ½‖a − t‖²."""
    return np.sum((A - T) ** 2, axis=1) / 2


def identity_jacobians(Y: Matrix) -> Matrix:
    """N×K×K: the identity matrix, for each point."""
    N, K = Y.shape
    return np.tile(np.eye(K), (N, 1, 1))


class TrainingProblem(NamedTuple):
    """The training rows, and the loss that is minimised on them."""

    Phi: Matrix
    T: Matrix
    s: Matrix  # the weight of each row
    penalty: Matrix  # M×1: 0 for the biases, and l2 for the other rows of W
    is_mean: bool  # whether the objective is divided by Σs
    outputs: Callable[[Matrix], Matrix]  # Y, from A
    point_losses: Callable[[Matrix, Matrix], Matrix]  # each point's loss, from A and T


def objective(problem: TrainingProblem, W: Matrix) -> float:
    """Σ_n s_n E_n + (l2/2)‖W without biases‖², divided by Σs for the mean."""
    total = problem.s @ problem.point_losses(problem.Phi @ W, problem.T)
    total += np.sum(problem.penalty * W**2) / 2
    return float(total / problem.s.sum() if problem.is_mean else total)


def objective_gradient(problem: TrainingProblem, W: Matrix, rows: Matrix | slice = slice(None)) -> Matrix:
    """The gradient on all the rows, or on a batch of them with its share of the penalty."""
    Phi = problem.Phi[rows]
    errors = problem.outputs(Phi @ W) - problem.T[rows]
    share = len(Phi) / len(problem.Phi)
    total = Phi.T @ (problem.s[rows, None] * errors) + share * problem.penalty * W
    return total / (share * problem.s.sum()) if problem.is_mean else total


def summed_gradient(problem: TrainingProblem, W: Matrix) -> Matrix:
    """The gradient before any division by Σs, which would cancel in Newton's step."""
    return objective_gradient(problem._replace(is_mean=False), W)


def whitening(problem: TrainingProblem) -> Matrix:
    """A matrix S for which the columns of Phi @ S, together with the penalty, are orthonormal.

    Newton's step is the same in any coordinates, and in these round-off does the least harm.
    """
    R = np.linalg.qr(np.vstack([problem.Phi, np.diagflat(np.sqrt(problem.penalty))]), mode="r")
    lengths = np.maximum(np.linalg.norm(R, axis=0), 1e-300)
    return np.linalg.pinv(R / lengths, rcond=1e-12) / lengths[:, None]


def newton_direction(
    problem: TrainingProblem, W: Matrix, S: Matrix, jacobians: Callable[[Matrix], Matrix], is_softmax: bool
) -> Matrix:
    """−H⁺∇E, computed in the coordinates of S."""
    K = W.shape[1]
    Z = problem.Phi @ S
    J = problem.s[:, None, None] * jacobians(problem.outputs(problem.Phi @ W))
    H = np.block([[Z.T @ (J[:, j, k, None] * Z) for k in range(K)] for j in range(K)])
    H += np.kron(np.eye(K), S.T @ (problem.penalty * S))
    g = (S.T @ summed_gradient(problem, W)).T.ravel()
    # H is inverted only along its eigenvectors that have curvature. Where the probabilities have
    # saturated there may be none, and dividing by what is left would overflow.
    values, vectors = np.linalg.eigh(H)
    is_curved = values > 1e-13 * values[-1] + 1e-150
    solution = vectors[:, is_curved] @ (g @ vectors[:, is_curved] / values[is_curved])
    direction = -S @ solution.reshape(K, -1).T
    if is_softmax:
        # Adding one number to every bias changes nothing. The step with a mean of zero is the shortest.
        direction[0] -= direction[0].mean()
    return direction


def conjugate_gradients(
    problem: TrainingProblem,
    W: Matrix,
    S: Matrix,
    jacobians: Callable[[Matrix], Matrix],
    is_softmax: bool,
    rounds: int,
) -> Matrix:
    """Newton's direction, roughly. Each round takes one product with the Hessian, which is never formed."""
    K = W.shape[1]
    Z = problem.Phi @ S
    J = problem.s[:, None, None] * jacobians(problem.outputs(problem.Phi @ W))
    P = S.T @ (problem.penalty * S)
    # Softmax ignores what all the classes share, so the search leaves that part out. Only the penalty
    # acts on it, and takes it to zero in one step.
    shared = np.full((K, K), 1 / K) if is_softmax else np.zeros((K, K))
    centring = np.eye(K) - shared
    direction = -np.sign(problem.penalty) * W @ shared

    # The preconditioner is the Hessian as it would be if every point had the mean K×K curvature.
    rough_inverse = np.linalg.pinv(np.kron(Z.T @ Z, J.mean(axis=0)) + np.kron(P, centring), rcond=1e-13)
    residual = -S.T @ summed_gradient(problem, W) @ centring
    earlier: list[tuple[Matrix, Matrix]] = []
    for _ in range(rounds):
        V = (rough_inverse @ residual.ravel()).reshape(residual.shape)
        # V is made conjugate to every earlier direction U, so that it undoes none of their progress.
        V = V - sum(np.vdot(V, HU) / np.vdot(U, HU) * U for U, HU in earlier)
        HV = Z.T @ np.einsum("njk,nk->nj", J, Z @ V) + P @ V
        earlier.append((V, HV))
        length = np.vdot(V, residual) / np.vdot(V, HV)
        direction = direction + length * S @ V
        residual = residual - length * HV
    return direction


def scaled_gradient(problem: TrainingProblem, W: Matrix, S: Matrix, curvature_bound: float) -> Matrix:
    """Newton's direction for the most curvature there can be. It works where probabilities have saturated."""
    return -S @ S.T @ summed_gradient(problem, W) / (curvature_bound * problem.s.mean())


def scikit_learn_logistic(Phi: Matrix, labels: Matrix, s: Matrix | None, l2: float) -> Matrix:
    """LogisticRegression's optimum, with the biases in row 0. For two classes it has one column."""
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=1 / l2 if l2 else np.inf, solver="newton-cg", tol=1e-10, max_iter=1000)
    model.fit(Phi[:, 1:], labels, sample_weight=s)
    return np.vstack([model.intercept_, model.coef_.T])


def scikit_learn_two_classes(Phi: Matrix, labels: Matrix, s: Matrix | None, l2: float) -> Matrix:
    """scikit-learn fits only w = w₂ − w₁. Our W is (−w/2, w/2), whose penalty is half that of w."""
    w = scikit_learn_logistic(Phi, labels, s, l2 / 2)
    return np.hstack([-w / 2, w / 2])


def scikit_learn_one_vs_rest(Phi: Matrix, T: Matrix, s: Matrix | None, l2: float) -> Matrix:
    """One two-class model for each column of T."""
    return np.hstack([scikit_learn_logistic(Phi, is_own_class, s, l2) for is_own_class in T.T])


def scikit_learn_ridge(Phi: Matrix, T: Matrix, s: Matrix | None, l2: float) -> Matrix:
    """Ridge's optimum, with the biases in row 0."""
    from sklearn.linear_model import Ridge

    model = Ridge(l2, solver="svd").fit(Phi[:, 1:], T, sample_weight=s)
    return np.vstack([model.intercept_, model.coef_.T])

"""Multiclass logistic regression as the lectures print it, in plain numpy.

    Phi   N×M   a row for each point: its basis functions φ, with φ₀ = 1
    W     M×K   a column for each class, with the biases in row 0
    T     N×K   a row for each point: 1 in the column of its class, and 0 elsewhere

The loss is summed over the points, with no penalty. The rest of Softmax Lab computes the same numbers
faster, and its tests hold it to this file.
"""

import numpy as np

Matrix = np.ndarray


def softmax(A: Matrix) -> Matrix:
    """y_k = exp(a_k) / Σ_j exp(a_j), for each row of activations."""
    A = A - np.max(A, axis=-1, keepdims=True)  # changes no y, and keeps exp from overflowing
    return np.exp(A) / np.exp(A).sum(axis=-1, keepdims=True)


def loss(W: Matrix, Phi: Matrix, T: Matrix) -> float:
    """The cross-entropy E = −Σ_n Σ_k t_nk ln y_nk."""
    A = Phi @ W
    A = A - A.max(axis=1, keepdims=True)
    ln_Y = A - np.log(np.exp(A).sum(axis=1, keepdims=True))  # finite even where y rounds to 0
    return float(-np.sum(T * ln_Y))


def gradient(W: Matrix, Phi: Matrix, T: Matrix) -> Matrix:
    """∇E = Φᵀ(Y − T): error times feature, added up over the points. It is M×K, like W."""
    Y = softmax(Phi @ W)
    return Phi.T @ (Y - T)


def hessian(W: Matrix, Phi: Matrix) -> Matrix:
    """K×K blocks, each M×M. Block (j, k) is Σ_n y_nk (I_kj − y_nj) φ_n φ_nᵀ."""
    Y = softmax(Phi @ W)
    K = W.shape[1]

    def block(j: int, k: int) -> Matrix:
        r = Y[:, k] * ((k == j) - Y[:, j])  # one number for each point
        return Phi.T @ (r[:, None] * Phi)

    return np.block([[block(j, k) for k in range(K)] for j in range(K)])


def gradient_step(W: Matrix, Phi: Matrix, T: Matrix, rate: float) -> Matrix:
    """W ← W − η∇E"""
    return W - rate * gradient(W, Phi, T)


def newton_step(W: Matrix, Phi: Matrix, T: Matrix) -> Matrix:
    """w ← w − H⁺∇E, where w is the columns of W, one after another."""
    M, K = W.shape
    g = gradient(W, Phi, T).T.reshape(K * M)
    # Adding one vector to every class changes nothing, so H has no inverse. H⁺ gives the shortest step.
    step = np.linalg.pinv(hessian(W, Phi), rcond=1e-12, hermitian=True) @ g
    return W - step.reshape(K, M).T


def irls_step(w: Matrix, Phi: Matrix, t: Matrix) -> Matrix:
    """Newton's step for two classes, with one vector w of M weights, and t = 1 for the second class."""
    y = 1 / (1 + np.exp(-Phi @ w))  # the sigmoid
    R = np.diag(y * (1 - y))
    H = Phi.T @ R @ Phi
    return w - np.linalg.solve(H, Phi.T @ (y - t))

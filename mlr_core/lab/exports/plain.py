"""What an exported script needs besides `textbook.py`. All that follows the imports is copied into it."""

from dataclasses import dataclass

import numpy as np

from mlr_core.textbook import Matrix, gradient, hessian, loss


@dataclass
class Objective:
    """The textbook's E, or least squares, plus (l2/2)‖W without biases‖², and divided by N if `mean`."""

    Phi: Matrix
    T: Matrix
    l2: float
    mean: bool
    squared: bool

    def __post_init__(self) -> None:
        self.penalty = self.l2 * (np.arange(self.Phi.shape[1]) > 0)[:, None]
        self.divisor = len(self.T) if self.mean else 1
        # Newton's step is the same in any coordinates. In those of S, round-off does the least harm.
        R = np.linalg.qr(np.vstack([self.Phi, np.diagflat(np.sqrt(self.penalty))]), mode="r")
        size = np.maximum(np.linalg.norm(R, axis=0), 1e-300)
        self.S = np.linalg.pinv(R / size, rcond=1e-12) / size[:, None]
        self.S_inverse = R

    def value(self, W: Matrix) -> float:
        E = np.sum((self.Phi @ W - self.T) ** 2) / 2 if self.squared else loss(W, self.Phi, self.T)
        return float(E + np.sum(self.penalty * W**2) / 2) / self.divisor

    def slope(self, W: Matrix, rows: Matrix | slice = slice(None)) -> Matrix:
        """The gradient on some rows, with their share of the penalty."""
        Phi, T = self.Phi[rows], self.T[rows]
        g = Phi.T @ (Phi @ W - T) if self.squared else gradient(W, Phi, T)
        return (g + self.penalty * W * len(T) / len(self.T)) / (len(T) if self.mean else 1)

    def newton(self, W: Matrix) -> Matrix:
        S, Z, K = self.S, self.Phi @ self.S, W.shape[1]
        H = np.kron(np.eye(K), Z.T @ Z) if self.squared else hessian(self.S_inverse @ W, Z)
        H = (H + np.kron(np.eye(K), S.T @ (self.penalty * S))) / self.divisor
        step = -S @ np.linalg.lstsq(H, (S.T @ self.slope(W)).T.ravel(), rcond=1e-13)[0].reshape(K, -1).T
        step[0] -= 0 if self.squared else step[0].mean()  # of the equivalent steps, the shortest
        return step

    def rescue(self, W: Matrix) -> Matrix:
        """Newton's step with the most curvature there can be, for when probabilities have saturated."""
        return -self.S @ self.S.T @ self.slope(W) * self.divisor * (1 if self.squared else 2)

    def compare_with_scikit_learn(self) -> None:
        try:
            from sklearn.linear_model import LogisticRegression, Ridge
        except ImportError:
            return print("Install scikit-learn to compare with its optimum.")
        X, K = self.Phi[:, 1:], self.T.shape[1]
        # With two classes scikit-learn keeps one vector, w2 - w1, so its penalty counts double.
        C = (2 if K == 2 else 1) / self.l2 if self.l2 else np.inf
        logistic = LogisticRegression(C=C, solver="newton-cg", tol=1e-10, max_iter=1000)
        peer = (
            Ridge(self.l2, solver="svd").fit(X, self.T) if self.squared else logistic.fit(X, self.T.argmax(1))
        )
        W = np.vstack([peer.intercept_, peer.coef_.T])
        W = W if W.shape[1] == K else np.hstack([-W, W]) / 2
        return print(f"scikit-learn's optimum has loss {self.value(W):.10g}")

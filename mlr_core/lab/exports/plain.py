"""What an exported script needs besides `textbook.py`. All that follows the imports is copied into it."""

from dataclasses import dataclass

import numpy as np

from mlr_core.textbook import Matrix, softmax


@dataclass
class Objective:
    """A loss with row n counted s_n times, plus (l2/2)‖W without biases‖², and divided by Σs if `mean`.

    With "cross_entropy", s = 1 and no penalty, these are the textbook's formulas above.
    """

    Phi: Matrix
    T: Matrix
    s: Matrix
    l2: float
    mean: bool
    kind: str

    def __post_init__(self) -> None:
        self.penalty = self.l2 * (np.arange(self.Phi.shape[1]) > 0)[:, None]
        self.divisor = self.s.sum() if self.mean else 1
        # Newton's step is the same in any coordinates. In those of S, round-off does the least harm.
        R = np.linalg.qr(np.vstack([self.Phi, np.diagflat(np.sqrt(self.penalty))]), mode="r")
        size = np.maximum(np.linalg.norm(R, axis=0), 1e-300)
        self.S = np.linalg.pinv(R / size, rcond=1e-12) / size[:, None]

    def outputs(self, A: Matrix) -> Matrix:
        if self.kind == "one_vs_rest":
            return np.exp(-np.logaddexp(0, -A))  # the sigmoid, which cannot overflow like this
        return A if self.kind == "squared" else softmax(A)

    def value(self, W: Matrix) -> float:
        A, T = self.Phi @ W, self.T
        if self.kind == "cross_entropy":
            A = A - A.max(axis=1, keepdims=True)
            each = -T * (A - np.log(np.exp(A).sum(axis=1, keepdims=True)))
        else:
            each = (A - T) ** 2 / 2 if self.kind == "squared" else np.logaddexp(0, (1 - 2 * T) * A)
        return float(self.s @ each.sum(axis=1) + np.sum(self.penalty * W**2) / 2) / self.divisor

    def slope(self, W: Matrix, rows: Matrix | slice = slice(None)) -> Matrix:
        """The gradient on some rows, with their share of the penalty."""
        Phi, T, s = self.Phi[rows], self.T[rows], self.s[rows, None]
        g, share = Phi.T @ (s * (self.outputs(Phi @ W) - T)), len(T) / len(self.T)
        return (g + self.penalty * W * share) / (self.divisor * share if self.mean else 1)

    def newton(self, W: Matrix) -> Matrix:
        S, Z, Y, K = self.S, self.Phi @ self.S, self.outputs(self.Phi @ W), W.shape[1]

        def block(j: int, k: int) -> Matrix:
            r = 1.0 if self.kind == "squared" else Y[:, k] * ((k == j) - Y[:, j])
            return (k == j or self.kind == "cross_entropy") * Z.T @ ((self.s * r)[:, None] * Z)

        H = np.block([[block(j, k) for k in range(K)] for j in range(K)])
        H = (H + np.kron(np.eye(K), S.T @ (self.penalty * S))) / self.divisor
        step = -S @ np.linalg.lstsq(H, (S.T @ self.slope(W)).T.ravel(), rcond=1e-13)[0].reshape(K, -1).T
        step[0] -= step[0].mean() * (self.kind == "cross_entropy")  # of the equivalent steps, the shortest
        return step

    def conjugate_gradients(self, W: Matrix, rounds: int) -> Matrix:
        """Newton's step, roughly, from so many products with the Hessian."""
        S, Z, Y, K = self.S, self.Phi @ self.S, self.outputs(self.Phi @ W), W.shape[1]
        is_softmax, P = self.kind == "cross_entropy", S.T @ (self.penalty * S)
        centring = np.eye(K) - is_softmax / K  # softmax ignores what all the classes share

        def outputs_change(A: Matrix) -> Matrix:
            if is_softmax:
                return self.s[:, None] * Y * (A - (Y * A).sum(axis=1, keepdims=True))
            return self.s[:, None] * A * (1 if self.kind == "squared" else Y * (1 - Y))

        # The preconditioner is the Hessian as it would be if every point had the mean K×K curvature.
        C = np.array([outputs_change(np.tile(row, (len(Y), 1))).mean(axis=0) for row in np.eye(K)])
        rough_inverse = np.linalg.pinv(np.kron(Z.T @ Z, C) + np.kron(P, centring), rcond=1e-13)
        residual, earlier = -S.T @ self.slope(W) @ centring * self.divisor, list[tuple[Matrix, Matrix]]()
        step = -np.sign(self.penalty) * W @ (np.eye(K) - centring)
        for _ in range(rounds):
            V = (rough_inverse @ residual.ravel()).reshape(residual.shape)
            V = V - sum(np.vdot(V, HU) / np.vdot(U, HU) * U for U, HU in earlier)
            earlier.append((V, HV := Z.T @ outputs_change(Z @ V) + P @ V))
            length = np.vdot(V, residual) / np.vdot(V, HV)
            step, residual = step + length * S @ V, residual - length * HV
        return step

    def rescue(self, W: Matrix) -> Matrix:
        """Newton's step with the most curvature there can be, for when probabilities have saturated."""
        most = {"cross_entropy": 0.5, "one_vs_rest": 0.25, "squared": 1}[self.kind] * self.s.mean()
        return -self.S @ self.S.T @ self.slope(W) * self.divisor / most

    def compare_with_scikit_learn(self) -> None:
        try:
            from sklearn.linear_model import LogisticRegression, Ridge
        except ImportError:
            return print("Install scikit-learn to compare with its optimum.")
        X, K = self.Phi[:, 1:], self.T.shape[1]

        def logistic(labels: Matrix, C: float) -> Matrix:
            model = LogisticRegression(C=C / self.l2 if self.l2 else np.inf, solver="newton-cg", tol=1e-10)
            model.set_params(max_iter=1000).fit(X, labels, self.s)
            return np.vstack([model.intercept_, model.coef_.T])

        if self.kind == "squared":
            ridge = Ridge(self.l2, solver="svd").fit(X, self.T, self.s)
            W = np.vstack([ridge.intercept_, ridge.coef_.T])
        elif self.kind == "one_vs_rest":
            W = np.hstack([logistic(is_own, 1) for is_own in self.T.T])
        else:
            # With two classes scikit-learn keeps one vector, w2 - w1, so its penalty counts double.
            W = logistic(self.T.argmax(1), 1) if K > 2 else logistic(self.T[:, 1], 2) * [-0.5, 0.5]
        return print(f"scikit-learn's optimum has loss {self.value(W):.10g}")

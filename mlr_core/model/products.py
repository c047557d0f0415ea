"""The two products with Φ that a gradient or a product with the Hessian takes, made quick for few classes."""

import numpy as np

from mlr_core.arrays import Floats

# Before it multiplies two matrices, BLAS copies them into a layout of its own. For up to this many rows,
# that copy takes longer than a product of each row with Φ.
_MOST_SINGLE_ROWS = 3
# With fewer values in Φ than this, the extra calls would cost more than they save.
_LEAST_VALUES = 25_000


def is_by_rows(classes: int, phi: Floats, is_softmax: bool) -> bool:
    """Whether the products take one class at a time. Softmax has one class fewer to compute."""
    return classes - is_softmax <= _MOST_SINGLE_ROWS and phi.size >= _LEAST_VALUES


def forward(weights_t: Floats, phi_t: Floats, is_softmax: bool) -> Floats:
    """Aᵀ = WᵀΦᵀ. For softmax it may be shifted so that the last class has zeros, which changes no output."""
    if not is_by_rows(len(weights_t), phi_t, is_softmax):
        return weights_t @ phi_t
    activations_t = np.zeros((len(weights_t), phi_t.shape[1]), np.result_type(weights_t, phi_t))
    rows = weights_t[:-1] - weights_t[-1] if is_softmax else weights_t
    for k, row in enumerate(rows):
        np.matmul(np.ascontiguousarray(row), phi_t, out=activations_t[k])
    return activations_t


def backward(errors_t: Floats, phi_t: Floats, is_softmax: bool) -> Floats:
    """K×M: each class's errors times Φ. For softmax, a point's errors add up to zero over the classes."""
    if not is_by_rows(len(errors_t), phi_t, is_softmax):
        return errors_t @ phi_t.T
    rows = [phi_t @ row for row in (errors_t[:-1] if is_softmax else errors_t)]
    if is_softmax:
        rows.append(-sum(rows))
    return np.array(rows)

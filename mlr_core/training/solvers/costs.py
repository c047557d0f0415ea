"""About how many nanoseconds the parts of Newton's method take on one core.

The figures were fitted to measurements. Only their ratios matter, and only to within a factor of two or so.
No clock is read, so that the same problem always gets the same run.
"""

from mlr_core.model.objective import Objective


def of_product(objective: Objective) -> float:
    """One round of conjugate gradients, most of which is a product with the Hessian."""
    size, classes = objective.shape
    for_each_value = min(0.16 * (classes - 1), 0.5 + 0.1 * classes)
    return 60_000 + objective.points * (size * for_each_value + 3 * classes) + 20 * size * classes


def of_class_blocks(objective: Objective) -> float:
    """Forming the Hessian's K diagonal blocks, and inverting them."""
    size, classes = objective.shape
    forming = objective.points * size * (2 * min(size, classes) + 0.06 * size * classes)
    inverting = classes * size**2 * (40 + 0.15 * size)
    # The blocks replace the usual preconditioner, which is dear too if there are many classes.
    saved = classes**2 * (0.04 * objective.points + 130)
    return forming + inverting - saved


def of_hessian(objective: Objective) -> float:
    """Forming the Hessian, and solving with it."""
    size, classes = objective.shape
    weights = size * classes
    forming = objective.points * weights * (3 + 0.025 * weights)
    solving = weights**2 * (50 + 0.02 * weights)
    return 200_000 + forming + solving


def of_decorrelating(objective: Objective) -> float:
    """Whitening the basis functions, or for wide data, finding the span of the rows."""
    shorter, longer = sorted([objective.shape[0], objective.points])
    eigenvectors = shorter**2 * (80 + 0.15 * shorter)
    if objective.is_wide:
        return shorter * longer * 0.04 * shorter + eigenvectors
    # Conjugate gradients need a second decomposition after whitening, to make the penalty diagonal.
    return shorter * longer * (16 + 0.08 * shorter) + 2 * eigenvectors

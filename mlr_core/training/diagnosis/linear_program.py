"""The one use of scipy. A host that lacks it provides its own solver."""

from collections.abc import Callable
from contextvars import ContextVar

from mlr_core.arrays import Floats

Maximiser = Callable[[Floats, Floats], Floats | None]


def _with_scipy(gain: Floats, constraints: Floats) -> Floats | None:
    # Importing scipy takes longer than most runs.
    from scipy.optimize import linprog

    # Presolving only slows these dense programs. Those that end take under 20 pivots a weight.
    options = {"presolve": False, "maxiter": 50 * gain.size}
    result = linprog(-gain, constraints, [0] * len(constraints), bounds=(-1, 1), options=options)  # type: ignore[call-overload]
    return result.x if result.success else None


maximiser: ContextVar[Maximiser] = ContextVar("maximiser", default=_with_scipy)


def maximise(gain: Floats, constraints: Floats) -> Floats | None:
    """The x in [−1, 1]ⁿ with the largest `gain @ x` and `constraints @ x ≤ 0`; None if round-off wins."""
    return maximiser.get()(gain, constraints)

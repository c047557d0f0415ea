"""The one use of scipy. A host that lacks it assigns another function to `maximise`."""

from mlr_core.arrays import Floats


def maximise(gain: Floats, constraints: Floats) -> Floats | None:
    """The x in [−1, 1]ⁿ with the largest `gain @ x` and `constraints @ x ≤ 0`; None if round-off wins."""
    # Importing scipy takes longer than most runs.
    from scipy.optimize import linprog

    # Presolving only slows these dense programs. A solvable one takes under 20 pivots for each weight.
    options = {"presolve": False, "maxiter": 50 * gain.size}
    result = linprog(-gain, constraints, [0] * len(constraints), bounds=(-1, 1), options=options)  # type: ignore[call-overload]
    return result.x if result.success else None

"""What a solver hands back."""

from enum import StrEnum
from typing import NamedTuple

from mlr_core.model.objective import Evaluation


class Move(StrEnum):
    """The direction that a step followed."""

    GRADIENT = "gradient"
    BATCH = "batch"
    NEWTON = "newton"
    SCALED_GRADIENT = "scaled_gradient"
    SHRINK = "shrink"


class Step(NamedTuple):
    """Where a step arrived. `length` is the learning rate, or the share of the full step taken."""

    arrival: Evaluation
    move: Move
    length: float

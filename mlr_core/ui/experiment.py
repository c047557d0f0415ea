"""Every setting, as one frozen value that pages, caches, links, lessons and saved files share.

Each class adds the settings that one more stage of the computation depends on, so it is also that
stage's cache key. Field names, values and defaults are stored in links: see docs/architecture.md
before changing any.
"""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from mlr_core.data.limits import MAX_CLASSES, MAX_ROWS
from mlr_core.model.losses import LossName
from mlr_core.training.landscape import Plane
from mlr_core.training.problem import Reduction
from mlr_core.training.solvers import SGD, GradientDescent, Newton, Solver
from mlr_core.training.sweep import RUNGS

MAX_STEPS = 3000
MAX_RACERS = 4
MAX_LEGS = 9
OWN_SOURCES = ("upload", "drawn")

Source = Literal[
    "blobs", "stretched", "line", "rings", "spirals", "checkerboard",
    "worked", "iris", "penguins", "upload", "drawn",
]  # fmt: skip
BasisName = Literal["linear", "poly2", "poly3", "poly4", "bumps3", "bumps4", "bumps5"]
Page = Literal["train", "data", "learning-rate", "one-step", "softmax", "evaluate", "lessons"]
Tab = Literal[
    "first", "gallery", "table", "columns", "draw", "sweep", "race", "landscape",
    "forward", "gradient", "curvature", "weights", "sigmoid", "explore", "overflow", "likelihood",
    "matrix", "curves", "history", "typed",
]  # fmt: skip
Seed = Annotated[int, Field(ge=0, le=9999)]
Step = Annotated[int, Field(ge=0, le=10 * MAX_STEPS)]
Label = Annotated[int, Field(ge=0, lt=MAX_CLASSES)]
Weights = tuple[Annotated[tuple[Annotated[float, Field(ge=-1e15, le=1e15)], ...], Field(max_length=20)], ...]
Counts = tuple[Annotated[tuple[Annotated[int, Field(ge=0, le=10**12)], ...], Field(max_length=20)], ...]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def changed(self, **changes: Any) -> Self:
        return self.model_validate(vars(self) | changes)

    def values_of(self, part: type["Settings"]) -> dict[str, Any]:
        return {name: getattr(self, name) for name in part.model_fields}


class SolverSettings(Settings):
    solver: Literal["gd", "sgd", "newton"] = "gd"
    rate: float = Field(default=0.03, ge=1e-12, le=1e6)
    batch: int = Field(default=10, ge=1, le=MAX_ROWS)
    momentum: float = Field(default=0.0, ge=0, le=0.99)
    decay: float = Field(default=0.0, ge=0, le=1)
    damped: bool = True

    def build_solver(self, seed: int) -> Solver:
        if self.solver == "newton":
            return Newton(self.damped)
        if self.solver == "sgd":
            return SGD(self.rate, self.batch, seed, self.decay)
        return GradientDescent(self.rate, self.momentum)


class EarlierLeg(SolverSettings):
    """A part of the run that was frozen by "Continue from this step"."""

    steps: int = Field(ge=1, le=MAX_STEPS)


class DataSettings(Settings):
    source: Source = "blobs"
    classes: int = Field(default=3, ge=2, le=MAX_CLASSES)
    points: int = Field(default=300, ge=MAX_CLASSES, le=MAX_ROWS)
    noise: float = Field(default=1.5, ge=0, le=5)
    imbalance: float = Field(default=1.0, ge=1, le=20)
    data_seed: Seed = 0
    # Which of a sample's four measurements to use.
    across: int = Field(default=2, ge=0, le=3)
    up: int = Field(default=3, ge=0, le=3)
    pca: bool = False


class ProblemSettings(DataSettings):
    test_share: float = Field(default=0.2, ge=0, le=0.5)
    l2: float = Field(default=0.0, ge=0, le=1e6)
    standardize: bool = True
    reduction: Reduction = "mean"
    basis: BasisName = "linear"
    loss: LossName = "cross_entropy"


class StartSettings(ProblemSettings):
    start: Literal["random", "zeros", "given"] = "random"
    seed: Seed = 8
    weights: Weights = Field(default=(), max_length=26)
    steps: int = Field(default=300, ge=1, le=MAX_STEPS)
    newton_steps: int = Field(default=30, ge=1, le=100)


class RunSettings(StartSettings, SolverSettings):
    earlier: tuple[EarlierLeg, ...] = Field(default=(), max_length=MAX_LEGS)


class Experiment(RunSettings):
    """The run's settings, and what each page is looking at."""

    step: Step = 0
    tab: Tab = "first"
    lesson: str = Field(default="", pattern="^[a-z0-9-]{0,40}$")
    part: int = Field(default=0, ge=0, le=9)
    present: bool = False

    # Learning rate. No racers means the default four; no rung, the best one.
    rung: int | None = Field(default=None, ge=0, lt=RUNGS)
    racers: tuple[SolverSettings, ...] = Field(default=(), max_length=MAX_RACERS)
    race_step: Step = 0
    plane: Plane = "curvature"

    # One step
    point: int = Field(default=0, ge=0, lt=MAX_ROWS)

    # Softmax
    activations: tuple[Annotated[float, Field(ge=-10, le=10)], ...] = Field(
        default=(2.0, 1.0, -1.0), min_length=2, max_length=6
    )
    offset: float = Field(default=0.0, ge=-20, le=20)
    overflow_offset: float = Field(default=1000.0, ge=-1200, le=1200)
    target: Label = 0

    # Evaluate. The typed matrix is kept with true classes as rows.
    rows: Literal["train", "test"] = "train"
    matrix_rows: Literal["true", "predicted"] = "true"
    normalise: Literal["counts", "true", "predicted"] = "counts"
    score: Literal["accuracy", "precision", "recall", "specificity", "f1"] = "precision"
    average: Literal["class", "macro", "weighted", "micro"] = "class"
    focus: Label = 0
    cell: tuple[Label, Label] | None = None
    cutoff: float = Field(default=0.5, gt=0, lt=1)
    typed: Counts = Field(default=((4, 1, 1), (6, 2, 2), (3, 0, 6)), min_length=2, max_length=MAX_CLASSES)
    typed_classes: tuple[Annotated[str, Field(max_length=100)], ...] = Field(
        default=("Cat", "Fish", "Hen"), max_length=MAX_CLASSES
    )

    def with_source(self, source: Source) -> "Experiment":
        """Choose data. The worked example comes with the conventions that its figures are printed in."""
        changes: dict[str, Any] = {"source": source, "cell": None}
        if source == "worked":
            changes |= _WORKED_CONVENTIONS
        elif self.source == "worked":
            changes |= {name: Experiment.model_fields[name].default for name in _WORKED_CONVENTIONS}
        if source != self.source and source in _SAMPLE_PAIRS:
            changes |= _SAMPLE_PAIRS[source]
        return self.changed(**changes)

    def continued_from(self, step: int) -> "Experiment":
        """Freeze the run up to `step`, so that the solver settings govern only what follows."""
        legs, left = [], step
        for leg in (*self.earlier, EarlierLeg(**self.values_of(SolverSettings), steps=MAX_STEPS)):
            if left > 0:
                legs.append(leg.changed(steps=min(leg.steps, left)))
                left -= leg.steps
        return self.changed(earlier=legs, step=step)


_WORKED_CONVENTIONS = {
    "reduction": "sum",
    "standardize": False,
    "test_share": 0,
    "start": "zeros",
    "rate": 0.002,
}
_SAMPLE_PAIRS = {"iris": {"across": 2, "up": 3}, "penguins": {"across": 0, "up": 2}}

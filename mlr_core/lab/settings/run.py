"""The settings that a run depends on.

Each class adds those that one more stage of the computation needs, so it is also that stage's cache
key. Names, values and defaults are stored in links: see docs/architecture.md before changing any.
"""

from collections.abc import Callable
from dataclasses import fields
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from mlr_core.data.generators import SHAPES
from mlr_core.data.limits import MAX_CLASSES, MAX_ROWS
from mlr_core.lab.computing.budgets import MAX_WEIGHTS
from mlr_core.lab.settings.declaration import Control, Settings, declared, ladder
from mlr_core.model.losses import LossName
from mlr_core.training.options import Reduction
from mlr_core.training.solvers.base import Solver
from mlr_core.training.solvers.methods import SGD, Adam, GradientDescent, Newton, NewtonCG

MAX_STEPS = 3000
LAST_STEP = 10 * MAX_STEPS
MAX_LEGS = 9
LONGEST_NAME = 100
OWN_SOURCES = ("upload", "drawn", "lesson")
WIDE_SAMPLES = ("iris", "penguins")

Source = Literal[
    "blobs", "stretched", "line", "rings", "spirals", "checkerboard",
    "worked", "iris", "penguins", "digits", "upload", "drawn", "lesson", "exercise",
]  # fmt: skip
BUILT_IN: dict[Source, str] = {
    "blobs": "Blobs",
    "stretched": "Stretched blobs",
    "line": "Blobs on a line",
    "rings": "Rings",
    "spirals": "Spirals",
    "checkerboard": "Checkerboard",
    "worked": "15-point example",
    "iris": "Iris",
    "penguins": "Palmer penguins",
    "digits": "Handwritten digits",
}
BasisName = Literal["linear", "poly2", "poly3", "poly4", "poly5", "poly6", "bumps3", "bumps4", "bumps5"]
Measurement = Annotated[int, Field(ge=0, le=3)]
Seed = Annotated[int, Field(ge=0, le=9999)]
Weights = tuple[Annotated[tuple[Annotated[float, Field(ge=-1e15, le=1e15)], ...], Field(max_length=20)], ...]

SOLVERS: dict[str, Any] = {"gd": GradientDescent, "sgd": SGD, "adam": Adam, "newton": Newton}
# A solver's argument comes from the setting of the same name, or else from this one.
_SETTING_OF = {"learning_rate": "rate", "batch_size": "batch"}


def _known(solver: str) -> str:
    if solver not in SOLVERS:
        raise ValueError(f"choose one of {', '.join(SOLVERS)}")
    return solver


def _arguments(settings: "SolverSettings") -> dict[str, str]:
    return {_SETTING_OF.get(field.name, field.name): field.name for field in fields(settings.solver_class)}


def _taken(setting: str) -> Callable[["SolverSettings"], bool]:
    return lambda settings: setting in _arguments(settings)


class SolverSettings(Settings):
    solver: Annotated[
        str,
        AfterValidator(_known),
        Control(
            "menu",
            "Solver",
            "Gradient descent steps downhill on all the rows, and SGD on a few at a time. Adam scales "
            "each weight's step by its recent gradients. Newton (IRLS) also uses "
            "the curvature, and needs no learning rate.",
            {name: solver.title for name, solver in SOLVERS.items()},
        ),
    ] = "gd"
    rate: Annotated[
        float,
        Field(ge=1e-12, le=1e6),
        Control(
            "slider",
            "Learning rate",
            "η, the length of a step for each unit of slope. Below the safe rate every full gradient step "
            "lowers the loss; above the edge, training cannot converge.",
            rungs=ladder((1, 1.5, 2, 3, 4, 5, 7), range(-5, 2)),
            step=0.01,
            applies=_taken("rate"),
            follows_drag=True,
        ),
    ] = 0.03
    in_batches: Annotated[
        bool,
        Control(
            "switch",
            "Mini-batches",
            "Look at a few rows in each step, in place of all.",
            applies=lambda s: _taken("batch")(s) and SOLVERS[s.solver].batch_size is None,
        ),
    ] = False
    batch: Annotated[
        int,
        Field(ge=1, le=MAX_ROWS),
        Control(
            "slider",
            "Batch size",
            "The rows that each step looks at. They are shown in gold.",
            rungs=(1, 2, 3, 5, 10, 20, 32, 50, 100, 200, 500, 1000, 5000, 20_000, 100_000),
            applies=lambda s: s.takes_batches,
        ),
    ] = 10
    momentum: Annotated[
        float,
        Field(ge=0, le=0.99),
        Control(
            "slider",
            "Momentum",
            "β: the share of the previous step that is added to this one. It reduces zigzag.",
            step=0.01,
            applies=_taken("momentum"),
            follows_drag=True,
        ),
    ] = 0.0
    decay: Annotated[
        float,
        Field(ge=0, le=1),
        Control(
            "slider",
            "Decay",
            "The rate at step t is η / (1 + decay × t). Late steps are then less noisy.",
            rungs=(0.0, *ladder((1, 3), range(-3, 0))),
            applies=_taken("decay"),
            follows_drag=True,
        ),
    ] = 0.0
    beta1: Annotated[
        float,
        Field(ge=0, le=0.99),
        Control(
            "slider",
            "β₁",
            "Nearer to 1, Adam's mean gradient covers more steps.",
            step=0.01,
            applies=_taken("beta1"),
        ),
    ] = 0.9
    beta2: Annotated[
        float,
        Field(ge=0, le=0.9999),
        Control(
            "slider",
            "β₂",
            "Nearer to 1, Adam's mean squared gradient covers more steps.",
            rungs=(0.0, 0.5, 0.9, 0.95, 0.99, 0.999, 0.9999),
            applies=_taken("beta2"),
        ),
    ] = 0.999
    damped: Annotated[
        bool,
        Control(
            "switch",
            "Damped",
            "Shorten a Newton step until the loss really falls.",
            applies=_taken("damped"),
        ),
    ] = True
    conjugate: Annotated[
        bool,
        Control(
            "switch",
            "Conjugate gradients",
            "Find each Newton step roughly, without forming the Hessian. With many weights it is much less "
            "work. These steps are always damped.",
            applies=lambda s: s.solver == "newton",
        ),
    ] = False

    @property
    def solver_class(self) -> Any:
        return NewtonCG if self.solver == "newton" and self.conjugate else SOLVERS[self.solver]

    @property
    def uses_hessian(self) -> bool:
        return bool(self.solver_class.uses_hessian)

    @property
    def takes_batches(self) -> bool:
        return _taken("batch")(self) and (self.in_batches or SOLVERS[self.solver].batch_size is not None)

    def build_solver(self, seed: int = 0) -> Solver:
        values = vars(self) | {"seed": seed, "batch": self.batch if self.takes_batches else None}
        arguments = {name: values[s] for s, name in _arguments(self).items() if s in values}
        solver: Solver = self.solver_class(**arguments)
        return solver


class EarlierLeg(SolverSettings):
    """A part of the run that was frozen by "Continue from this step"."""

    steps: int = Field(ge=1, le=MAX_STEPS)


def _generated(s: "DataSettings") -> bool:
    return s.source in SHAPES


COMPONENTS = Control(
    "switch",
    "Use the first two principal components",
    "The two directions in which all the numeric columns, standardised, vary most.",
)


class DataSettings(Settings):
    source: Annotated[
        Source, Control("menu", "Data", "Every page uses these data. The Data page shows them all.", BUILT_IN)
    ] = "blobs"
    classes: Annotated[
        int,
        Field(ge=2, le=MAX_CLASSES),
        Control("slider", "Classes", "The number of classes, K.", applies=_generated),
    ] = 3
    points: Annotated[
        int,
        Field(ge=MAX_CLASSES, le=MAX_ROWS),
        Control(
            "slider",
            "Points",
            "The number of rows, in all classes together.",
            rungs=(20, 30, 45, 60, 100, 150, 300, 600, 1000, 3000, 5000, 10_000, 30_000, 100_000, 200_000),
            applies=_generated,
        ),
    ] = 300
    noise: Annotated[
        float,
        Field(ge=0, le=5),
        Control("slider", "Noise", "More noise makes the classes overlap.", step=0.1, applies=_generated),
    ] = 1.5
    imbalance: Annotated[
        float,
        Field(ge=1, le=20),
        Control(
            "slider",
            "Imbalance",
            "How many times larger the first class is than the last.",
            step=0.5,
            applies=_generated,
        ),
    ] = 1.0
    data_seed: Annotated[
        Seed, Control("box", "Data seed", "Another seed draws other points.", applies=_generated)
    ] = 0
    # Which of a sample's four measurements to use: these, or with none the pair `across` and `up`.
    features: Annotated[
        tuple[Measurement, ...],
        Field(max_length=4),
        Control(
            "several",
            "Features",
            "The measurements to learn from: one, two or more.",
            applies=lambda s: s.has_measurements and not s.pca,
        ),
    ] = ()
    across: Measurement = 2
    up: Measurement = 3
    pca: Annotated[bool, COMPONENTS] = False
    # These two decide the exercise on Practice, and so the points of the source "exercise".
    student: str = Field(default="", max_length=LONGEST_NAME)
    exercise: Annotated[
        Literal["softmax", "gradient", "newton", "scores"],
        Control(
            "buttons",
            "Exercise",
            "Each kind has its own numbers.",
            {
                "softmax": "Softmax and loss",
                "gradient": "Gradient step",
                "newton": "Newton step",
                "scores": "Scores",
            },
        ),
    ] = "softmax"

    @property
    def has_measurements(self) -> bool:
        """The data are a sample with four columns to choose from."""
        return self.source in WIDE_SAMPLES

    @property
    def measurements(self) -> list[int]:
        return list(self.features or (self.across, self.up))


class ProblemSettings(DataSettings):
    test_share: Annotated[
        float,
        Field(ge=0, le=0.5),
        Control(
            "slider",
            "Test share",
            "The share of each class that is kept out of training, to test on.",
            step=0.05,
            form="{:.0%}",
        ),
    ] = 0.2
    l2: Annotated[
        float,
        Field(ge=0, le=1e6),
        Control(
            "slider",
            "L2 penalty",
            "Adds (L2/2)‖W‖² to the summed loss. The biases have no penalty.",
            rungs=(0.0, *ladder((1, 3), range(-3, 3))),
            step=0.1,
            follows_drag=True,
        ),
    ] = 0.0
    standardize: Annotated[
        bool,
        Control(
            "switch",
            "Standardise features",
            "Train on z = (x − mean) / standard deviation. The axes stay in the data's units.",
        ),
    ] = True
    reduction: Annotated[
        Reduction,
        Control(
            "buttons",
            "Over the rows",
            "The sum has N times the gradient of the mean, so it needs an N times smaller rate.",
            {"mean": "Mean", "sum": "Sum"},
        ),
    ] = "mean"
    basis: Annotated[
        BasisName,
        Control(
            "menu",
            "Basis functions",
            "More functions can bend the boundaries, and over-fit.",
            {"linear": "Linear"}
            | {f"poly{degree}": f"Polynomial, degree {degree}" for degree in range(2, 7)}
            | {f"bumps{grid}": f"Gaussian bumps, {grid} × {grid}" for grid in (3, 4, 5)},
        ),
    ] = "linear"
    loss: Annotated[
        LossName,
        Control(
            "menu",
            "Loss",
            "Cross-entropy has one softmax over all classes. One-vs-rest gives each class a sigmoid of its "
            "own. Least squares fits the one-hot targets directly.",
            {"cross_entropy": "Cross-entropy", "one_vs_rest": "One-vs-rest", "squared": "Squared"},
        ),
    ] = "cross_entropy"
    balanced: Annotated[
        bool,
        Control(
            "switch",
            "Balance the classes",
            "Weigh each row by N / (K × the rows in its class), so that a rare class counts as much as any.",
        ),
    ] = False


_MOST_STEPS = "The most steps to take. A run that converges stops sooner."


class StartSettings(ProblemSettings):
    start: Annotated[
        Literal["random", "zeros", "given"],
        Control(
            "buttons",
            "Start",
            "The first weights. One step lets you type your own.",
            {"random": "Random", "zeros": "Zeros", "given": "Given"},
        ),
    ] = "random"
    seed: Annotated[
        Seed, Control("box", "Seed", "Decides the random start and the order of the batches.")
    ] = 8
    weights: Weights = Field(default=(), max_length=MAX_WEIGHTS // 2)
    steps: Annotated[
        int,
        Field(ge=1, le=MAX_STEPS),
        Control(
            "slider",
            "Steps",
            _MOST_STEPS,
            rungs=(10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 3000),
            applies=lambda s: not s.uses_hessian,
        ),
    ] = 300
    newton_steps: Annotated[
        int,
        Field(ge=1, le=100),
        Control(
            "slider",
            "Steps",
            _MOST_STEPS,
            rungs=(1, 2, 3, 5, 10, 20, 30, 50, 100),
            applies=lambda s: s.uses_hessian,
        ),
    ] = 30


class RunSettings(StartSettings, SolverSettings):
    earlier: tuple[EarlierLeg, ...] = Field(default=(), max_length=MAX_LEGS)


class Pinned(RunSettings):
    """A fit that stays on the screen. It always takes the data and the test share that are in use."""

    step: int = Field(ge=0, le=LAST_STEP)


def within_range(name: str, value: float) -> float:
    """The nearest value that the setting `name` allows."""
    control = declared(RunSettings, name)
    return float(min(max(value, control.least), control.most))

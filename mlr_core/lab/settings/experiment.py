"""A run's settings and what a person is looking at: the one value that pages, links and files share."""

from typing import Annotated, Any, Literal

from pydantic import Field

from mlr_core.data.dataset import Dataset
from mlr_core.data.limits import MAX_CLASSES, MAX_ROWS
from mlr_core.lab.computing.budgets import MAX_WEIGHTS
from mlr_core.lab.settings.declaration import Control, ladder
from mlr_core.lab.settings.run import LAST_STEP, Pinned, RunSettings, SolverSettings, Source, StartSettings
from mlr_core.training.analysis.landscape import Plane
from mlr_core.training.tuning.sweep import RUNGS

MAX_RACERS = 4
MAX_BEATS = 60
DERIVATION_LINES = 8
_FEW_STEPS = 5
PENALTIES = ladder((1, 3), range(-4, 4))
TEMPERATURES = ladder((1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8), range(-1, 2))
MAX_ACTIVATIONS = 10
LARGEST_ACTIVATION = 10_000

Page = Literal["train", "data", "learning-rate", "one-step", "softmax", "evaluate", "lessons", "practice"]
PAGES: dict[Page, str] = {
    "train": "Train",
    "data": "Data",
    "learning-rate": "Learning rate",
    "one-step": "One step",
    "softmax": "Softmax",
    "evaluate": "Evaluate",
    "lessons": "Lessons",
    "practice": "Practice",
}
# Links, saved experiments and lessons may name the page that a tab was once on.
MOVED: dict[tuple[str, str], Page] = {
    ("learning-rate", "penalty"): "evaluate",
    ("softmax", "sigmoid"): "one-step",
}
Step = Annotated[int, Field(ge=0, le=LAST_STEP)]
Label = Annotated[int, Field(ge=0, lt=MAX_CLASSES)]
Counts = tuple[Annotated[tuple[Annotated[int, Field(ge=0, le=10**12)], ...], Field(max_length=20)], ...]


class Experiment(RunSettings):
    step: Step = 0
    # Step 0 was chosen. Otherwise it means that none has been, and Evaluate shows the end.
    at_start: bool = False
    # The solver that brought the run to `step`, if it has been changed since.
    watched: SolverSettings | None = None
    pinned: Pinned | None = None
    # Each page names its own tabs.
    tab: str = Field(default="first", pattern="^[a-z]{1,20}$")
    lesson: str = Field(default="", pattern="^[a-z0-9-]{0,40}$")
    # Counted from 1. A link without one means the first beat of the question `part`, counted from 0.
    beat: int = Field(default=0, ge=0, le=MAX_BEATS)
    part: int = Field(default=0, ge=0, lt=MAX_BEATS)
    present: bool = False
    # The screen is the worked solution of the exercise.
    solving: bool = False

    # The player's own switches. With no `log` chosen, a run that diverges gets a log axis.
    log: bool | None = None
    # What a race is drawn against: steps, passes over the data, or work.
    passes: bool | Literal["work"] = False
    detail: Literal["hessian", "edge", "weights", "along"] = "hessian"
    arrows: bool = False
    # The arrows show the pull of the point `point`.
    point_chosen: bool = False
    enlarged: str = Field(default="", pattern="^[a-z0-9.]{0,40}$")

    # Data
    only_dropped: Annotated[bool, Control("switch", "Only the dropped rows", "Hide the rows in use.")] = False
    tool: Annotated[
        Literal["point", "spray", "erase"],
        Control(
            "buttons",
            "Tool",
            "Click adds one point. Drag to spray many, or to erase.",
            {"point": "Click", "spray": "Spray", "erase": "Erase"},
        ),
    ] = "point"
    brush: Annotated[Label, Control("menu", "Class", "The class of new points.")] = 0

    # Learning rate. No racers means the default four; no rung, the best one.
    rung: int | None = Field(default=None, ge=0, lt=RUNGS)
    l2_rung: int | None = Field(default=None, ge=0, lt=len(PENALTIES))
    racers: tuple[SolverSettings, ...] = Field(default=(), max_length=MAX_RACERS)
    racer: Annotated[
        int, Field(ge=0, lt=MAX_RACERS), Control("buttons", "Run", "The run that the controls below change.")
    ] = 0
    race_step: Step = 0
    plane: Annotated[
        Plane,
        Control(
            "buttons",
            "Plane",
            "The two directions of the weights that the picture shows.",
            {"curvature": "Steepest and flattest", "paths": "Along the paths"},
        ),
    ] = "curvature"

    # One step
    point: Annotated[
        int,
        Field(ge=0, lt=MAX_ROWS),
        Control("box", "Point n", "The training row to follow. Or click it on the plot."),
    ] = 0
    stage: Annotated[
        Literal["point", "sum", "change", "next"],
        Control(
            "buttons",
            "Calculation",
            "The four calculations of a step, in order.",
            {"point": "1 · One point", "sum": "2 · All points", "change": "3 · Change", "next": "4 · Next W"},
        ),
    ] = "point"

    line: int = Field(default=1, ge=1, le=DERIVATION_LINES)

    # Softmax
    activations: Annotated[
        tuple[Annotated[float, Field(ge=-LARGEST_ACTIVATION, le=LARGEST_ACTIVATION)], ...],
        Field(min_length=2, max_length=MAX_ACTIVATIONS),
        Control(
            "slider",
            "Activation",
            "The class's score before softmax.",
            rungs=tuple(tenths / 10 for tenths in range(-100, 101)),
        ),
    ] = (2.0, 1.0, -1.0)
    offset: Annotated[
        float,
        Field(ge=-20, le=20),
        Control(
            "slider",
            "Add to all activations",
            "The exponentials all grow by one factor, which cancels: no probability changes.",
            step=0.5,
        ),
    ] = 0.0
    overflow_offset: Annotated[
        float,
        Field(ge=-1200, le=1200),
        Control(
            "slider",
            "Push all activations by",
            "In a computer, exp overflows above 709.8. It loses digits below −708, and rounds "
            "to zero below −745.",
            step=10,
        ),
    ] = 1000.0
    target: Annotated[Label, Control("menu", "True class", "The class that the point really has.")] = 0

    # Evaluate. The typed matrix is kept with true classes as rows.
    rows: Annotated[
        Literal["train", "test"],
        Control("buttons", "Rows", "The rows to score.", {"train": "Training rows", "test": "Test rows"}),
    ] = "train"
    matrix_rows: Annotated[
        Literal["true", "predicted"],
        Control(
            "buttons",
            "Rows are",
            "scikit-learn puts the true classes in rows; many lectures put the predictions there.",
            {"true": "True", "predicted": "Predicted"},
        ),
    ] = "true"
    normalise: Annotated[
        Literal["counts", "true", "predicted"],
        Control(
            "buttons",
            "Cells show",
            "Counts, or shares of each true or predicted class.",
            {"counts": "Counts", "true": "÷ true", "predicted": "÷ predicted"},
        ),
    ] = "counts"
    score: Annotated[
        Literal["accuracy", "precision", "recall", "specificity", "f1"],
        Control(
            "buttons",
            "Score",
            "The score to work out.",
            {name: name.capitalize() for name in ("accuracy", "precision", "recall", "specificity", "f1")},
        ),
    ] = "precision"
    average: Annotated[
        Literal["class", "macro", "weighted", "micro"],
        Control("menu", "Of", "One class against the rest, or an average."),
    ] = "class"
    focus: Label = 0
    cell: Annotated[
        tuple[Label, Label] | None,
        Control("menu", "Highlight a cell", "The same as clicking it in the matrix."),
    ] = None
    # With none chosen it is the second of two classes, or else the one in focus.
    positive: Annotated[
        Label | None, Control("menu", "Class against the rest", "The class that the cutoff looks for.")
    ] = None
    cutoff: Annotated[
        float,
        Field(gt=0, lt=1),
        Control(
            "slider",
            "Cutoff δ",
            "Say that a point is of the class where its probability is at least δ.",
            rungs=tuple(percent / 100 for percent in range(1, 100)),
        ),
    ] = 0.5
    temperature: Annotated[
        float,
        Field(ge=TEMPERATURES[0], le=TEMPERATURES[-1]),
        Control(
            "slider",
            "Temperature",
            "Divides the activations before softmax. Above 1 the model is less sure, and below it more.",
            rungs=TEMPERATURES,
        ),
    ] = 1.0
    calibrated: Annotated[
        Label | None,
        Control("menu", "Probability of", "Whichever class is predicted, or always the same one."),
    ] = None
    baseline: Annotated[
        Label, Control("menu", "Baseline class", "Each other class's odds are taken against this one.")
    ] = 0
    coefficient: Annotated[
        int,
        Field(ge=0, le=MAX_WEIGHTS),
        Control("menu", "In words", "The coefficient to put into a sentence."),
    ] = 1
    typed: Counts = Field(default=((4, 1, 1), (6, 2, 2), (3, 0, 6)), min_length=2, max_length=MAX_CLASSES)
    typed_classes: tuple[Annotated[str, Field(max_length=100)], ...] = Field(
        default=("Cat", "Fish", "Hen"), max_length=MAX_CLASSES
    )

    def adjusted(self, **changes: Any) -> "Experiment":
        """`changed`, when a person does it: this also remembers how the paused step was reached."""
        if "step" in changes:
            # A step back or a few on choose where to continue from. Playing on watches the new run.
            is_choosing = 0 < changes["step"] <= self.step + _FEW_STEPS
            changes = {
                "at_start": changes["step"] == 0,
                "watched": self.watched if is_choosing else None,
                **changes,
            }
        elif changes.keys() & {"earlier", *StartSettings.model_fields} - {"steps", "newton_steps"}:
            changes = {"watched": None, **changes}
        elif self.step and changes.keys() & SolverSettings.model_fields.keys():
            watched = self.watched or SolverSettings(**self.values_of(SolverSettings))
            is_back = watched == SolverSettings(**self.changed(**changes).values_of(SolverSettings))
            changes = {"watched": None if is_back else watched, **changes}
        return self.changed(**changes)

    def with_source(self, source: Source) -> "Experiment":
        """Choose data. Some come with the conventions that suit them, which go again with them."""
        if source == self.source:
            return self
        changes: dict[str, Any] = {"source": source, "cell": None, "earlier": (), "features": ()}
        changes |= {"solving": False, "pinned": None}
        changes |= _SAMPLE_PAIRS.get(source, {})
        if (self.source, source) != ("worked", "drawn"):
            changes |= {
                name: Experiment.model_fields[name].default for name in _CONVENTIONS.get(self.source, {})
            }
        return self.adjusted(**changes | _CONVENTIONS.get(source, {}))

    @property
    def example_conventions(self) -> dict[str, Any]:
        """The settings that the 15-point example brings, while it is chosen. Homework has the same ones."""
        return (
            {name: getattr(self, name) for name in _CONVENTIONS["worked"]} if self.source == "worked" else {}
        )

    def carried_over(self, before: Dataset, after: Dataset) -> "Experiment":
        """A chosen class keeps its name in other data, or else is no longer chosen."""
        if (before.classes, before.feature_names) == (after.classes, after.feature_names):
            return self
        position = {
            old: after.classes.index(name) for old, name in enumerate(before.classes) if name in after.classes
        }
        changes = {name: Experiment.model_fields[name].default for name in ("cell", "coefficient")}
        for name in ("baseline", "focus", "positive", "calibrated"):
            chosen = getattr(self, name)
            default = Experiment.model_fields[name].default
            if chosen != default:
                changes[name] = position.get(chosen, default)
        return self.changed(**changes)


_CONVENTIONS: dict[str, dict[str, Any]] = {
    "worked": {"reduction": "sum", "standardize": False, "test_share": 0, "start": "zeros", "rate": 0.002},
    "exercise": {"reduction": "mean", "standardize": False, "test_share": 0, "start": "given", "weights": ()},
    # Standardising would magnify the nearly blank pixels at the rim, where a drawn digit often strays.
    "digits": {"standardize": False, "l2": 1, "rate": 1, "basis": "linear"},
}
_SAMPLE_PAIRS = {"iris": {"across": 2, "up": 3}, "penguins": {"across": 0, "up": 2}}

"""A pinned fit beside the present one: its boundaries, and both fits' scores."""

from typing import Any, NamedTuple

import numpy as np

from mlr_core import metrics
from mlr_core.arrays import Ints
from mlr_core.data.dataset import Dataset, class_totals
from mlr_core.lab import panels
from mlr_core.lab.computing.budgets import SERIES_WORK, work
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings.declaration import declared
from mlr_core.lab.settings.run import RunSettings, SolverSettings
from mlr_core.playback.board import Series
from mlr_core.playback.spec import Choice, PanelSpec
from mlr_core.plots import theme
from mlr_core.plots.decision import boundaries
from mlr_core.plots.names import shortened
from mlr_core.plots.points import Shown
from mlr_core.plots.theme import Trace
from mlr_core.training.analysis.calibration import Forecast
from mlr_core.training.trajectory import Trajectory

_MOST_FRAMES = 301


class PinnedFit(NamedTuple):
    """The pinned fit, and what it adds to Train's board."""

    lab: Lab
    panel: PanelSpec
    series: Series


def dashes(pin: Lab, points: Shown) -> list[Trace]:
    """The pinned fit's boundaries as dashed lines. Only data with two features have boundaries to draw."""
    if points.X.shape[1] != 2:
        return []
    style: dict[str, Any] = {"color": theme.INK, "width": 2.5, "dash": "3px,7px"}
    size = 100 if len(points.classes) < 6 else 60
    key = theme.line([], [], "pinned", **style) | {"x": [None], "y": [None], "legend": "legend2"}
    return [*boundaries(pin.problem, pin.run.weights[pin.step], points.ranges, size, **style), key]


def _scores(run: Trajectory, step: int, rows: Dataset, label: int) -> list[str]:
    confusion = run.confusion(step, rows)
    loss = "–"
    if run.problem.objective.loss.gives_probabilities:
        loss = f"{Forecast.of(run.problem, run.weights[step], rows).log_loss():.4g}"
    counts = metrics.outcomes(confusion)
    recall = _percentage(counts, "recall", label)
    precision = _percentage(counts, "precision", label)
    return [f"{step} of {run.steps}", f"{metrics.accuracy(confusion):.1%}", loss, recall, precision]


def _percentage(counts: metrics.Outcomes, score: str, label: int) -> str:
    """One class's score, or a dash where it is 0/0."""
    _, denominators = counts.fraction(score)
    return f"{counts.score(score)[label]:.1%}" if denominators[label] else "–"


def _differences(one: Lab, other: Lab) -> str:
    """The settings of `one` that differ from those of `other`, in words."""
    parts = []
    for name, value in one.experiment.values_of(RunSettings).items():
        is_of_the_solvers = name == "earlier" or name in SolverSettings.model_fields
        if not is_of_the_solvers and value != getattr(other.experiment, name):
            parts.append(_given_weight(one, other) if name == "weights" else _setting(one, name))
    parts = [part for part in parts if part]
    if not parts or _solvers(one) != _solvers(other):
        parts.append(_solvers(one))
    return ", ".join(parts)


def _setting(lab: Lab, name: str) -> str:
    """A setting in words, or "" if the run does not use it."""
    control = declared(RunSettings, name)
    value = getattr(lab.experiment, name)
    if not control.applies(lab.experiment):
        return ""
    if control.kind == "switch":
        return f"{control.label} {'on' if value else 'off'}"
    if control.kind == "menu":
        return control.title(value)
    return f"{control.label} {control.title(value)}"


def _given_weight(one: Lab, other: Lab) -> str:
    """The first starting weight that differs, in words, or "" if another setting tells the starts apart."""
    are_given = one.experiment.start == other.experiment.start == "given"
    if not are_given or one.start.shape != other.start.shape or np.array_equal(one.start, other.start):
        return ""
    term, label = np.argwhere(one.start != other.start)[0]
    weight = f"{one.problem.features.names[term]} → {shortened(one.data.classes, 12)[label]}"
    return f"weight {weight} starts at {one.start[term, label]:.10g}"


def _solvers(lab: Lab) -> str:
    parts = []
    step = 0
    for leg in lab.experiment.earlier:
        step += leg.steps
        parts.append(f"{leg.build_solver().name} to step {step}")
    return ", then ".join([*parts, lab.experiment.build_solver().name])


def comparison(lab: Lab) -> PinnedFit | None:
    """A table whose last row follows the step. None if no fit is pinned."""
    pin = lab.pinned
    if not pin:
        return None
    rows = lab.test or lab.training
    totals = class_totals(lab.data)
    # Recall and precision are shown for the smallest class, where imbalance does the most harm.
    label = int(np.flatnonzero(totals == totals.min())[-1])
    name = shortened(rows.classes, 12)[label]
    now = f"Now: {_differences(lab, pin)}"
    table = [
        ["Fit", "Step", "Accuracy", "Log loss", f"Recall of {name}", f"Precision of {name}"],
        [f"Pinned: {_differences(pin, lab)}", *_scores(pin.run, pin.step, rows, label)],
    ]

    def compute(steps: Ints) -> dict[str, Any]:
        return {"now": [[now, *_scores(lab.run, step, rows, label)] for step in steps.tolist()]}

    title = f"Scores on the {'test' if lab.test else 'training'} rows"
    notes = ["both are fitted to the data in use"]
    # Classes that differ by one row count as equal in size.
    if np.count_nonzero(totals <= totals.min() + 1) == 1:
        notes.append(f"“{name}” is the smallest class")
    if "one_vs_rest" in (lab.experiment.loss, pin.experiment.loss):
        notes.append("log loss is of the outputs ÷ their sum")
    choice: Choice = {
        "rows": table,
        "series": "now",
        "waitsForRelease": True,
        "note": " · ".join(notes),
    }
    series = Series(compute, lab.run.steps, min(_MOST_FRAMES, SERIES_WORK / 4 / work(lab.problem, 1)))
    return PinnedFit(pin, panels.PINNED.showing(choice, title=title), series)

"""The four views of a run as plotly figures. Only the names in `__all__` are public."""

from typing import TYPE_CHECKING

from mlr_core.model.curvature import spectrum
from mlr_core.plots import curves, decision, matrices, theme
from mlr_core.plots.points import shown
from mlr_core.plots.projection import projection_for
from mlr_core.training.run import Run, trajectory_of

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

__all__ = ["confusion", "hessian", "loss", "regions"]


def regions(run: Run, step: int = -1) -> "Figure":
    """Decision regions for two features, probability curves for one, and for more the points' activations."""
    problem, weights = trajectory_of(run).problem, run.weights[step]
    points, flat = shown(problem.data), projection_for(problem)
    figure = flat.still(points, weights) if flat else decision.still_regions(problem, points, weights)
    for trace in figure["data"]:
        trace.pop("meta", None)
    notes = "; ".join(filter(None, [flat.note if flat else "", points.note]))
    return _finished(
        figure, (flat.title if flat else "Decision regions") + f" ({notes})" * bool(notes), run, step
    )


def loss(run: Run, step: int = -1, *, log: bool = False) -> "Figure":
    """The loss at every step, with a cursor at `step`."""
    figure = curves.loss(trajectory_of(run), log=log)
    figure["layout"]["shapes"].append(theme.vertical_mark(range(run.steps + 1)[step], theme.INK, "solid"))
    return _finished(figure, f"Loss {run.losses[step]:.6g}", run, step)


def hessian(run: Run, step: int = -1) -> "Figure":
    """The Hessian in class blocks, with its rank and condition number."""
    problem, values = trajectory_of(run).problem, run.hessian(step)
    facts = matrices.describe_spectrum(
        spectrum(problem.objective, trajectory_of(run).at(step).outputs_t), len(values)
    )
    figure = matrices.hessian(values, problem.data.classes, problem.features.names)
    return _finished(figure, f"Hessian: {facts}", run, step)


def confusion(run: Run, step: int = -1) -> "Figure":
    """Counts on the training data, with true classes as rows."""
    counts = run.confusion(step)
    figure = matrices.confusion(counts, trajectory_of(run).problem.data.classes)
    return _finished(figure, f"Confusion: {matrices.describe_accuracy(counts)}", run, step)


def _finished(figure: theme.Figure, title: str, run: Run, step: int) -> "Figure":
    from plotly.graph_objects import Figure

    heading = {"text": f"{title} at step {range(run.steps + 1)[step]}", "y": 0.97, "x": 0.02}
    return Figure(figure).update_layout(template="none", title=heading, margin_t=80)

"""Views of a run as plotly figures. Only the names in `__all__` are public."""

import math
from typing import TYPE_CHECKING

import numpy as np

from mlr_core.data.dataset import DataError
from mlr_core.model.curvature import spectrum
from mlr_core.plots import curves, decision, images, matrices, theme
from mlr_core.plots.points import shown
from mlr_core.plots.projection import projection_for
from mlr_core.training.analysis import landscape as landscapes
from mlr_core.training.run import Run, require_run
from mlr_core.training.tuning import sweep as sweeps

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

__all__ = ["confusion", "hessian", "landscape", "loss", "regions", "sweep", "weight_images"]


def regions(run: Run, step: int = -1) -> "Figure":
    """Decision regions for two features, probability curves for one, and for more the points' activations."""
    problem = require_run(run).problem
    weights = run.weights[step]
    points = shown(problem.data)
    projection = projection_for(problem)
    if projection:
        figure = projection.still(points, weights)
        title = projection.title
        notes = [projection.note]
    else:
        figure = decision.still_regions(problem, points, weights)
        title = "Decision regions"
        notes = []
    if points.note:
        notes.append(points.note)
    if notes:
        title += f" ({'; '.join(notes)})"
    # A trace's `meta` is for the player alone.
    for trace in figure["data"]:
        trace.pop("meta", None)
    return _titled_with_step(figure, title, run, step)


def loss(run: Run, step: int = -1, *, log: bool = False) -> "Figure":
    """The loss at every step, with a cursor at `step`."""
    figure = curves.loss(require_run(run), log=log)
    figure["layout"]["shapes"].append(theme.vertical_mark(_from_start(run, step), theme.INK, "solid"))
    return _titled_with_step(figure, f"Loss {run.losses[step]:.6g}", run, step)


def hessian(run: Run, step: int = -1) -> "Figure":
    """The Hessian in class blocks, with its rank and condition number."""
    problem = require_run(run).problem
    values = run.hessian(step)
    eigenvalues = spectrum(problem.objective, run.at(step).outputs_t).values
    facts = matrices.describe_spectrum(eigenvalues, len(values))
    figure = matrices.hessian(values, problem.data.classes, problem.features.names)
    return _titled_with_step(figure, f"Hessian: {facts}", run, step)


def confusion(run: Run, step: int = -1) -> "Figure":
    """Counts on the training data, with true classes as rows."""
    classes = require_run(run).problem.data.classes
    counts = run.confusion(step)
    figure = matrices.confusion(counts, classes)
    return _titled_with_step(figure, f"Confusion: {matrices.describe_accuracy(counts)}", run, step)


def weight_images(run: Run, step: int = -1, shape: tuple[int, int] | None = None) -> "Figure":
    """Each class's weights, laid out like the pixels that they multiply. The default `shape` is square."""
    problem = require_run(run).problem
    pixels = problem.data.X.shape[1]
    slopes = run.weights[step][1:]
    if len(slopes) != pixels:
        raise DataError("Only a linear model has one weight for each pixel. Fit without a basis.")
    shape = shape or (math.isqrt(pixels), math.isqrt(pixels))
    if np.shape(shape) != (2,) or min(shape) < 1 or math.prod(shape) != pixels:
        raise DataError(
            f"The data have {pixels:,} features. Give shape=(rows, columns) with that many pixels."
        )
    figure = images.templates(slopes, problem.data.classes, shape)
    return _titled_with_step(figure, "What each class looks for", run, step)


def sweep(run: Run, steps: int = 300) -> "Figure":
    """How near gradient descent gets at each of 40 rates, with the run's data, options and start."""
    problem = require_run(run).problem
    if not isinstance(steps, int | np.integer) or steps < 1:
        raise ValueError(f"steps must be a whole number, 1 or more, not {steps!r}.")
    result = sweeps.sweep(problem, run.weights[0], sweeps.ladder(problem), steps)
    marks = {"best": result.rates[result.best], "safe": problem.limits.safe}
    if problem.limits.edge:
        marks["edge"] = problem.limits.edge
    return _titled(curves.sweep_distances(result, marks), f"Gradient descent after {steps} steps")


def landscape(run: Run, *rivals: Run, plane: landscapes.Plane = "curvature") -> "Figure":
    """The loss on a plane through the optimum, with up to four runs' paths projected onto it."""
    runs = [require_run(each) for each in (run, *rivals)]
    if plane not in ("curvature", "paths"):
        raise ValueError(f'plane must be "curvature" or "paths", not {plane!r}.')
    if len(runs) > len(theme.RUN_COLOURS):
        raise DataError(f"{len(runs)} runs were given. There is room for {len(theme.RUN_COLOURS)}.")
    problem = runs[0].problem
    for number, other in enumerate(runs, start=1):
        # Two objectives that give the very same loss at the same weights are taken to be the same.
        has_same_shape = other.weights.shape[1:] == problem.objective.shape
        if not has_same_shape or other.problem.objective.evaluate(run.weights[-1]).loss != run.at(-1).loss:
            raise DataError(f"Run {number} has other data or options than run 1, and so another landscape.")
    surface = landscapes.landscape(problem, [each.weights for each in runs], plane)
    figure = curves.landscape(surface, plane, problem.separable)
    for index, (each, path) in enumerate(zip(runs, surface.paths, strict=True)):
        name = f"{index + 1}. {each.legs[0].solver.name}"
        figure["data"].append(theme.line(path[:, 0], path[:, 1], name, theme.RUN_COLOURS[index]))
    return _titled(figure, f"Loss landscape: a projection of {run.weights[0].size} weights")


def _from_start(run: Run, step: int) -> int:
    """The number of a step, which may have been given as a negative count from the end."""
    return range(run.steps + 1)[step]


def _titled_with_step(figure: theme.Figure, title: str, run: Run, step: int) -> "Figure":
    return _titled(figure, f"{title} at step {_from_start(run, step)}")


def _titled(figure: theme.Figure, title: str) -> "Figure":
    from plotly.graph_objects import Figure

    heading = {"text": title, "y": 0.97, "x": 0.02}
    return Figure(figure).update_layout(template="none", title=heading, margin_t=80)

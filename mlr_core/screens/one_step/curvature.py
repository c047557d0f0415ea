"""The Hessian, and what Newton's method makes of it."""

from functools import partial

from mlr_core.lab import panels
from mlr_core.lab.computing.budgets import MOST_DRAWN_WEIGHTS
from mlr_core.lab.settings.run import within_range
from mlr_core.model.curvature import block_traces, full_rank
from mlr_core.playback.board import board
from mlr_core.plots import explainers, matrices
from mlr_core.plots.theme import decimals
from mlr_core.screens.blocks import Fold, Formula, Group, Parts, Player, Text, columns, stack
from mlr_core.screens.one_step.view import StepView
from mlr_core.screens.panels import along_step
from mlr_core.screens.players import player
from mlr_core.training.solvers.base import Move


def describe(view: StepView) -> Group:
    return columns(_hessian(view), _beside(view), shares=[8, 5])


def _hessian(view: StepView) -> Parts:
    numbers = view.numbers
    size = numbers.here.weights.size
    terms = view.terms
    hint = "point at a cell for its value"
    note = matrices.describe_spectrum(numbers.spectrum.values, size)
    if size > MOST_DRAWN_WEIGHTS:
        hessian = block_traces(numbers.objective, numbers.here.outputs_t)
        terms = []
        note = f"{note} · each cell is the trace of a block"
        hint = ""
    else:
        hessian = numbers.tidy_hessian(numbers.run.hessian(numbers.step))
    figure = matrices.hessian(hessian, view.classes, terms)
    if len(hessian) <= 20:
        figure = matrices.with_values(figure)
    yield Formula(_formula(view))
    yield view.chart(panels.HESSIAN, figure, note, hint=hint)
    yield Text(_why_zeros(view), "note")
    cost = f"Solving with H costs about {size:,}³ multiplications, so large models never form it."
    yield Text(f"{_damping(view)} {cost}", "note")


def _beside(view: StepView) -> Parts:
    numbers = view.numbers
    values = numbers.spectrum.values
    size = numbers.here.weights.size
    figure = explainers.eigenvalues(values, size)
    zeros = size - len(values)
    yield _along_step(view)
    yield view.chart(panels.EIGENVALUES, figure, f"{zeros} are zero, drawn on the floor" if zeros > 1 else "")
    listed = [*map(decimals, values), *(["0"] * zeros if zeros <= 3 else [f"0 ({zeros} times)"])]
    yield stack(Text(f"λ = {', '.join(listed)}", "note"), role="long_note")
    yield Fold(
        "The two directions", partial(_two_directions, view), "menu", "The gradient, and Newton's step."
    )


def _along_step(view: StepView) -> Player | None:
    run = view.lab.run
    if not run.steps:
        return None
    # No step leaves the last weights, so the picture stays that of the step before.
    step = min(view.lab.step, run.steps - 1)
    lengths = along_step.lengths_for(run, step)
    frames = along_step.series(run, lengths).frames(step)
    for series in frames.values():
        series["steps"] = [0]
    choice = along_step.with_handle(run, along_step.choice(run, lengths, step))
    content = board(
        [panels.ALONG_STEP.showing(choice, title=f"Along step {step} → {step + 1}")], frames=frames
    )

    def set_rate(rate: float) -> None:
        view.visitor.change(rate=within_range("rate", rate))

    return player(view.visitor, panels.ALONG_STEP.name, content, listeners={"rate": set_rate})


def _two_directions(view: StepView) -> Parts:
    numbers = view.numbers
    yield from view.matrix(view.nabla + r" \text{: uphill}", numbers.here.gradient, "Gradient direction")
    angle = "" if numbers.angle is None else f", {numbers.angle:.0f}° from downhill"
    newton = rf"-H^{{+}} {view.nabla} \text{{: Newton{angle}}}"
    yield from view.matrix(newton, numbers.newton, "Newton direction")


def _formula(view: StepView) -> str:
    objective = view.numbers.objective
    factor = {
        "softmax": "y_{nk} (I_{kj} - y_{nj})",
        "sigmoid": r"I_{kj}\, y_{nk} (1 - y_{nk})",
        "identity": "I_{kj}",
    }[view.link]
    text = rf"Block $(j, k)$ is $\sum_n {view.s}{factor}\, \phi_n \phi_n^\top$"
    if objective.l2:
        text += ", plus L2 on the diagonal (biases apart)"
    if objective.averaged:
        text += r", divided by $\sum s_n$" if view.s else ", divided by $N$"
    return text


def _why_zeros(view: StepView) -> str:
    objective = view.numbers.objective
    size = objective.shape[0]
    if view.link == "sigmoid":
        reason = "Each class is a problem of its own, so all blocks off the diagonal are zero."
    elif view.link == "identity":
        reason = "Least squares has the same Hessian at every W, so one Newton step lands on the optimum."
    elif objective.l2:
        reason = (
            "One eigenvalue is zero: adding a constant to every bias changes neither softmax nor the penalty."
        )
    else:
        reason = f"M = {size} eigenvalues are zero: a vector added to every class changes no probability."
    if objective.whitening.size < size:
        reason += " More are zero because some basis functions repeat others."
    if view.numbers.spectrum.rank < full_rank(objective):
        reason += " More have vanished because probabilities have saturated at 0 or 1."
    return reason


def _damping(view: StepView) -> str:
    update = view.numbers.update
    before = view.numbers.here.loss
    after = view.numbers.loss_after_full_newton_step
    full = f"A full Newton step takes the loss from {before:.6g} to {after:.6g}."
    if update is None or not update.solver.uses_hessian:
        return full
    if not update.solver.forms_hessian:
        return f"{full} Conjugate gradients found a rough one, for {update.loss:.6g}."
    if update.taken.move == Move.OWN:
        shortened = f"Damping took {update.taken.length:g} of it, for {update.loss:.6g}."
        return f"{full} {'It was taken whole.' if update.taken.length == 1 else shortened}"
    instead = "shrank the weights" if update.taken.move == Move.SHRINK else "took a rescaled gradient step"
    return f"{full} Damping {instead} instead, for {update.loss:.6g}."

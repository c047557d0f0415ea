"""Plain sentences on a run: what its curve did, the one change that would help, and what the data allow."""

from collections.abc import Sequence

from mlr_core.data.outliers import wild_cells
from mlr_core.lab.computing.budgets import work
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.explanations.advice import advise
from mlr_core.metrics import accuracy
from mlr_core.training.analysis.measures import TOLERANCE, confusions_at, finish, overfit, work_done
from mlr_core.training.diagnosis.pace import Convergence, Pace, lowest_local_edge
from mlr_core.training.diagnosis.status import above_edge, climbs
from mlr_core.training.problem import Problem
from mlr_core.training.solvers.base import FirstOrder
from mlr_core.training.trajectory import Trajectory

# Below this accuracy, “Good” alone would be taken for praise of the model.
_POOR = 0.6
# In the units of `work`: up to here, the local edge at every step takes a few hundredths of a second.
_EDGES_WORK = 1e8


def _times(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _rounded(loss: float) -> str:
    return f"{loss:,.0f}" if 10 <= loss < 1e7 else f"{loss:.2g}"


def _goal(problem: Problem) -> str:
    if not problem.best_is_certain:
        return "the lowest loss found"
    return "its limit" if problem.separable else "the optimum"


def _where_it_ends(problem: Problem, found: Convergence, first_step: int) -> str:
    after = f"after {_times(first_step + found.steps, 'step')}"
    if found.last_gap < 1e-9 * problem.guessing_loss:
        return f"at {_goal(problem)} {after}"
    return f"{_rounded(found.last_gap)} above {_goal(problem)} {after}"


def what_it_did(problem: Problem, found: Convergence, first_step: int = 0) -> str:
    """With no full stop."""
    ends = _where_it_ends(problem, found, first_step)
    rose = f"the loss rose {_times(found.rises, 'time')}"
    match found.pace:
        case Pace.DIVERGED:
            is_far = found.last_gap > 10 * max(found.first_gap, problem.guessing_loss)
            # With no rise on record, it was the next step that overflowed.
            how = "the loss blew up" if is_far or not found.rises else rose
            return f"Diverged: {how}, and is {ends}"
        case Pace.BOUNCES if not found.rises:
            return f"Bounces: the weights jump back and forth, and the loss is {ends}"
        case Pace.BOUNCES if found.last_gap > found.first_gap:
            return f"Bounces: {rose}, and ends higher than it began, {ends}"
        case Pace.BOUNCES if found.is_calming:
            return f"Bounces: {rose}, less and less, and is {ends}"
        case Pace.BOUNCES:
            return f"Bounces: {rose}, and is {ends}"
        case Pace.OVERSHOOTS if found.rises:
            return f"Overshoots: {rose} but calms down, and is {ends}"
        case Pace.OVERSHOOTS:
            return f"Overshoots: the weights zigzag but the loss falls, and is {ends}"
        case Pace.GOOD:
            how = "is noisy from the batches" if found.rises else "never rises"
            return f"Good: the loss {how}, and is {ends}"
        case Pace.SLOW if found.is_flat:
            return f"Slow: the loss has hardly moved, and is still {ends}"
    return f"Slow: the loss is still {ends}"


def _why(run: Trajectory) -> str:
    """Where the rate stands against the edges, for a run that has not arrived."""
    problem, (solver, first_step, history) = run.problem, run.legs[-1]
    if run.convergence.arrived or not isinstance(solver, FirstOrder):
        return ""
    edge = problem.edge_for(solver)
    if above_edge(problem, solver):
        return f"The rate is above the edge, {edge:.3g}."
    if run.convergence.pace in (Pace.SLOW, Pace.GOOD):
        return ""
    # The step is named, because the chart of a heavier run may show a lower edge than the few tried here.
    is_light = work(problem, history.weights.size) < _EDGES_WORK
    local = lowest_local_edge(problem, solver, history.weights, every_step=is_light)
    if not local or solver.learning_rate <= local.rate:
        return ""
    below = f"below the edge at the optimum, {edge:.3g}, but " if edge else ""
    stable = f"at step {first_step + local.step:,} only {local.rate:.3g} is stable"
    return f"The rate is {below}above the local edge: {stable}."


def _share_right(run: Trajectory) -> float:
    return float(accuracy(confusions_at(run.problem.scoring, run.weights[-1:])[0]))


def on_its_own(run: Trajectory) -> str:
    """For a run with no settings to give advice on."""
    solver = run.legs[-1].solver
    if not solver.is_known and climbs(run.losses):
        return (
            f"The loss climbs at every late step, to {run.losses[-1]:.4g}. Check the step's sign, and that "
            "the loop has the same objective, with the biases in row 0."
        )
    return f"{what_it_did(run.problem, run.convergence)}."


def on_the_run(lab: Lab) -> str:
    run, problem, advice = lab.run, lab.problem, advise(lab)
    first_step = run.legs[-1].first_step
    climb = overfit(run, lab.test) if lab.test else None
    if climb:
        ends = _where_it_ends(problem, run.convergence, first_step)
        test_loss = f"the test loss has climbed from {_rounded(climb.earlier)} to {_rounded(climb.last)}"
        sentences = [f"Over-fitted: the loss is {ends}, but {test_loss}."]
    else:
        did = what_it_did(problem, run.convergence, first_step)
        sentences = [f"From step {first_step} on — {did}." if first_step else f"{did}.", _why(run)]
    if advice:
        if climb and problem.separable:
            sentences.append("Some classes are separable, so weights grow for ever.")
        sentences.append(f"Try {advice.text}.")
    elif problem.separable:
        sentences.append("Some classes are separable, so weights grow for ever: L2 would stop them.")
    elif run.convergence.arrived and (right := _share_right(run)) < _POOR:
        sentences.append(
            f"Yet only {right:.0%} of the rows are right: no solver can change that, but another Model may."
        )
    if wild_cells(problem.data.X).any():
        sentences.append("One value is far from all the rest: see the note under Data.")
    return " ".join(filter(None, sentences))


def on_the_race(runs: Sequence[Trajectory]) -> str:
    numbered = dict(enumerate(runs, start=1))
    arrivals = {
        n: steps for n, run in numbered.items() if (steps := finish(run).steps_to_tolerance) is not None
    }
    goal = f"within {TOLERANCE:g} of {_goal(runs[0].problem).replace('its', 'the')}"
    fewest = min(arrivals.values(), default=0)
    named = [number for number, steps in arrivals.items() if steps == fewest]
    if named:
        verb = "is" if len(named) == 1 else "are"
        place = f"first {goal}" if len(named) < len(runs) else goal
        sentences = [f"{_runs(named).capitalize()} {verb} {place}, in {_times(fewest, 'step')}."]
        sentences += _least_work(runs, arrivals, named)
    elif len(runs) > 1:
        nearest = min(numbered, key=lambda number: numbered[number].convergence.last_gap)
        sentences = [f"No run gets {goal}; run {nearest} ends nearest."]
    else:
        sentences = [f"No run gets {goal}."]
    others = [f"run {n} {_in_a_word(run.convergence)}" for n, run in numbered.items() if n not in named]
    if others:
        sentences.append(f"{', '.join(others).capitalize()}.")
    return " ".join([*sentences, *_step_limits(runs)])


def _least_work(runs: Sequence[Trajectory], arrivals: dict[int, int], first: list[int]) -> list[str]:
    """Said only where the fewest steps are far from the least work."""
    if not all(run.legs[0].solver.is_known for run in runs):
        return []
    spent = {number: work_done(runs[number - 1])[steps] for number, steps in arrivals.items()}
    cheapest, dearest = min(spent, key=spent.__getitem__), max(first, key=spent.__getitem__)
    if not 0 < 2 * spent[cheapest] <= spent[dearest]:
        return []
    return [
        f"But run {dearest} needs {spent[dearest] / spent[cheapest]:,.0f} times the work of run {cheapest}."
    ]


def _runs(numbers: list[int]) -> str:
    *earlier, last = map(str, numbers)
    return f"runs {', '.join(earlier)} and {last}" if earlier else f"run {last}"


def _in_a_word(found: Convergence) -> str:
    if found.pace == Pace.GOOD:
        return "is noisy" if found.rises else "falls steadily"
    return "is slow" if found.pace == Pace.SLOW else found.pace


def _step_limits(runs: Sequence[Trajectory]) -> list[str]:
    """Newton has a limit of its own, so a run can end early without having finished."""
    stopped: dict[int, list[int]] = {}
    for number, run in enumerate(runs, start=1):
        if run.history.stop == "out_of_steps" and run.legs[-1].solver.is_known:
            stopped.setdefault(run.steps, []).append(number)
    limits = [f"{steps:,} for {_runs(numbers)}" for steps, numbers in stopped.items()]
    return [f"Step limit reached: {'; '.join(limits)}."] if limits else []

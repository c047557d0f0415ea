"""Plain sentences on a run: what its curve did, the one change that would help, and what the data allow."""

from collections.abc import Sequence

from mlr_core.data.outliers import outlying_cells
from mlr_core.data.wording import counted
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
_POOR_ACCURACY = 0.6
# Up to this much `work`, finding the local edge at every step takes a few hundredths of a second.
_MOST_WORK_FOR_ALL_EDGES = 1e8


def _rounded(loss: float) -> str:
    return f"{loss:,.0f}" if 10 <= loss < 1e7 else f"{loss:.2g}"


def _goal(problem: Problem) -> str:
    if not problem.best_is_certain:
        return "the lowest loss found"
    return "the lowest possible loss" if problem.separable else "the optimum"


def _where_it_ends(problem: Problem, convergence: Convergence, first_step: int) -> str:
    after = f"after {counted(first_step + convergence.steps, 'step')}"
    if convergence.last_gap < 1e-9 * problem.guessing_loss:
        return f"at {_goal(problem)} {after}"
    return f"{_rounded(convergence.last_gap)} above {_goal(problem)} {after}"


def what_it_did(problem: Problem, convergence: Convergence, first_step: int = 0) -> str:
    """A sentence on the run's pace and on where it ends, without its full stop."""
    ends = _where_it_ends(problem, convergence, first_step)
    rose = f"the loss rose {counted(convergence.rises, 'time')}"
    match convergence.pace:
        case Pace.DIVERGED:
            is_far = convergence.last_gap > 10 * max(convergence.first_gap, problem.guessing_loss)
            # With no rise on record, it was the next step that overflowed.
            how = "the loss blew up" if is_far or not convergence.rises else rose
            return f"Diverged: {how}, and is {ends}"
        case Pace.BOUNCES if not convergence.rises:
            return f"Bounces: the weights jump back and forth, and the loss is {ends}"
        case Pace.BOUNCES if convergence.last_gap > convergence.first_gap:
            return f"Bounces: {rose}, and ends higher than it began, {ends}"
        case Pace.BOUNCES if convergence.is_calming:
            return f"Bounces: {rose}, less and less, and is {ends}"
        case Pace.BOUNCES:
            return f"Bounces: {rose}, and is {ends}"
        case Pace.OVERSHOOTS if convergence.rises:
            return f"Overshoots: {rose} but calms down, and is {ends}"
        case Pace.OVERSHOOTS:
            return f"Overshoots: the weights zigzag but the loss falls, and is {ends}"
        case Pace.GOOD:
            how = "is noisy from the batches" if convergence.rises else "never rises"
            return f"Good: the loss {how}, and is {ends}"
        case Pace.SLOW if convergence.is_flat:
            return f"Slow: the loss has hardly moved, and is still {ends}"
    return f"Slow: the loss is still {ends}"


def _rate_against_edges(run: Trajectory) -> str:
    """Where the rate stands against the edges, for a run that has not arrived."""
    problem = run.problem
    solver, first_step, history = run.legs[-1]
    if run.convergence.arrived or not isinstance(solver, FirstOrder):
        return ""
    edge = problem.edge_for(solver)
    if above_edge(problem, solver):
        return f"The rate is above the edge, {edge:.3g}."
    if run.convergence.pace in (Pace.SLOW, Pace.GOOD):
        return ""
    # Only a few steps of a heavy run are tried, and its chart may show a lower edge at another. So the
    # sentence names the step that it speaks of.
    is_light = work(problem, history.weights.size) < _MOST_WORK_FOR_ALL_EDGES
    local = lowest_local_edge(problem, solver, history.weights, every_step=is_light)
    if not local or solver.learning_rate <= local.rate:
        return ""
    below = f"below the edge at the optimum, {edge:.3g}, but " if edge else ""
    stable = f"at step {first_step + local.step:,} only {local.rate:.3g} is stable"
    return f"The rate is {below}above the local edge: {stable}."


def _share_right(run: Trajectory) -> float:
    return float(accuracy(confusions_at(run.problem.scoring, run.weights[-1:])[0]))


def notebook_verdict(run: Trajectory) -> str:
    """The verdict on a notebook's run, which has no settings to give advice on."""
    solver = run.legs[-1].solver
    if not solver.is_built_in and climbs(run.losses):
        return (
            f"The loss climbs at every late step, to {run.losses[-1]:.4g}. Check the step's sign, and that "
            "the loop has the same objective, with the biases in row 0."
        )
    return f"{what_it_did(run.problem, run.convergence)}."


def train_verdict(lab: Lab) -> str:
    """The verdict on Train: what the run did, why, and what to try."""
    run = lab.run
    problem = lab.problem
    advice = advise(lab)
    first_step = run.legs[-1].first_step
    overfitting = overfit(run, lab.test) if lab.test else None
    if overfitting:
        ends = _where_it_ends(problem, run.convergence, first_step)
        rise = f"from {_rounded(overfitting.earlier)} to {_rounded(overfitting.last)}"
        sentences = [f"Over-fitted: the loss is {ends}, but the test loss has climbed {rise}."]
    else:
        did = what_it_did(problem, run.convergence, first_step)
        sentences = [
            f"From step {first_step} on — {did}." if first_step else f"{did}.",
            _rate_against_edges(run),
        ]
    if advice:
        if overfitting and problem.separable:
            sentences.append("Some classes are separable, so weights grow for ever.")
        sentences.append(f"Try {advice.text}.")
    elif problem.separable:
        sentences.append("Some classes are separable, so weights grow for ever: L2 would stop them.")
    elif run.convergence.arrived and _share_right(run) < _POOR_ACCURACY:
        sentences.append(
            f"Yet only {_share_right(run):.0%} of the rows are right: no solver can change that, but another "
            "Model may."
        )
    if outlying_cells(problem.data.X).any():
        sentences.append("One value is far from all the rest: see the note under Data.")
    return " ".join(filter(None, sentences))


def race_verdict(runs: Sequence[Trajectory]) -> str:
    numbered = dict(enumerate(runs, start=1))
    arrivals = {}
    for number, run in numbered.items():
        steps = finish(run).steps_to_tolerance
        if steps is not None:
            arrivals[number] = steps
    goal = f"within {TOLERANCE:g} of {_goal(runs[0].problem)}"
    fewest = min(arrivals.values(), default=0)
    winners = [number for number, steps in arrivals.items() if steps == fewest]
    if winners:
        verb = "is" if len(winners) == 1 else "are"
        place = f"first {goal}" if len(winners) < len(runs) else goal
        sentences = [f"{_runs(winners).capitalize()} {verb} {place}, in {counted(fewest, 'step')}."]
        sentences += _least_work(runs, arrivals, winners)
    elif len(runs) > 1:
        nearest = min(numbered, key=lambda number: numbered[number].convergence.last_gap)
        sentences = [f"No run gets {goal}; run {nearest} ends nearest."]
    else:
        sentences = [f"No run gets {goal}."]
    others = [f"run {n} {_in_a_word(run.convergence)}" for n, run in numbered.items() if n not in winners]
    if others:
        sentences.append(f"{', '.join(others).capitalize()}.")
    return " ".join([*sentences, *_out_of_steps(runs)])


def _least_work(runs: Sequence[Trajectory], arrivals: dict[int, int], first: list[int]) -> list[str]:
    """A sentence for a race whose winner in steps takes far more work than another run, or else none."""
    if not all(run.legs[0].solver.is_built_in for run in runs):
        return []
    spent = {number: work_done(runs[number - 1])[steps] for number, steps in arrivals.items()}
    cheapest = min(spent, key=lambda number: spent[number])
    costliest = max(first, key=lambda number: spent[number])
    if not 0 < 2 * spent[cheapest] <= spent[costliest]:
        return []
    factor = spent[costliest] / spent[cheapest]
    return [f"But run {costliest} needs {factor:,.0f} times the work of run {cheapest}."]


def _runs(numbers: list[int]) -> str:
    *earlier, last = map(str, numbers)
    return f"runs {', '.join(earlier)} and {last}" if earlier else f"run {last}"


def _in_a_word(convergence: Convergence) -> str:
    if convergence.pace == Pace.GOOD:
        return "is noisy" if convergence.rises else "falls steadily"
    return "is slow" if convergence.pace == Pace.SLOW else convergence.pace


def _out_of_steps(runs: Sequence[Trajectory]) -> list[str]:
    """Sentences on the runs that ran out of steps. Newton has its own number of steps."""
    stopped: dict[int, list[int]] = {}
    for number, run in enumerate(runs, start=1):
        if run.history.stop == "out_of_steps" and run.legs[-1].solver.is_built_in:
            stopped.setdefault(run.steps, []).append(number)
    return [
        f"{_runs(numbers).capitalize()} used up the {counted(steps, 'step')} allowed."
        for steps, numbers in stopped.items()
    ]

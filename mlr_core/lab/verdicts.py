"""Plain sentences on a run: what its curve did, the one change that would help, and what the data allow."""

from collections.abc import Sequence

from mlr_core.data.outliers import wild_cells
from mlr_core.lab.advice import advise
from mlr_core.lab.results import Lab
from mlr_core.metrics import accuracy
from mlr_core.training.diagnosis import above_edge, climbs, is_noisy
from mlr_core.training.measures import TOLERANCE, confusions_at, finish, overfits
from mlr_core.training.pace import Conduct, Pace, lowest_local_edge
from mlr_core.training.problem import Problem
from mlr_core.training.solver import FirstOrder
from mlr_core.training.trajectory import Trajectory

# Below this accuracy, “Good” alone would be taken for praise of the model.
_POOR = 0.6


def _times(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _goal(problem: Problem) -> str:
    if not problem.best_is_certain:
        return "the lowest loss found"
    return "its limit" if problem.separable else "the optimum"


def what_it_did(problem: Problem, found: Conduct, steps: int, noisy: bool = False) -> str:
    """With no full stop."""
    gap = f"{found.gap:,.0f}" if 10 <= found.gap < 1e7 else f"{found.gap:.2g}"
    ends = f"{gap} above {_goal(problem)}"
    after, rose = f"after {_times(steps, 'step')}", f"rose {_times(found.rises, 'time')}"
    if found.arrived and found.gap < 1e-9 * problem.guessing_loss:
        ends = f"at {_goal(problem)}"
    match found.pace:
        case Pace.DIVERGED:
            return f"Diverged: the loss blew up, and is {ends} {after}"
        case Pace.BOUNCES:
            how = f"the loss {rose}" if found.rises else "the run jumps to and fro"
            how += ", less and less" * (found.is_calming and not noisy)
            return f"Bounces: {how}, and is still unsteady {after}, swinging around {ends}"
        case Pace.OVERSHOOTS:
            how = (
                f"the loss {rose} but calms down" if found.rises else "the weights zigzag but the loss falls"
            )
            return f"Overshoots: {how}, and is {ends} {after}"
        case Pace.GOOD:
            how = "jitters with the batches" if noisy and found.rises else "never rises"
            return f"Good: the loss {how}, and is {ends} {after}"
    return f"Slow: the loss {'has hardly moved, and ' * found.is_flat}is still {ends} {after}"


def _why(run: Trajectory) -> str:
    """Where the rate stands against the edges, for a run that is unsteady."""
    problem, (solver, _, history) = run.problem, run.legs[-1]
    if (
        run.conduct.pace in (Pace.SLOW, Pace.GOOD)
        or run.conduct.arrived
        or not isinstance(solver, FirstOrder)
    ):
        return ""
    edge = problem.edge_for(solver)
    if above_edge(problem, solver):
        return f"The rate is above the edge, {edge:.3g}."
    local = lowest_local_edge(problem, solver, history.weights)
    if not local or solver.learning_rate <= local:
        return ""
    below = f"below the edge at the optimum, {edge:.3g}, but " if edge else ""
    return f"The rate is {below}above the local edge: at some steps only {local:.2g} is stable."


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
    return f"{what_it_did(run.problem, run.conduct, run.steps, is_noisy(run.problem, solver))}."


def on_the_run(lab: Lab) -> str:
    run, problem, advice = lab.run, lab.problem, advise(lab)
    noisy, last = is_noisy(problem, run.legs[-1].solver), run.legs[-1]
    did = what_it_did(problem, run.conduct, run.steps, noisy)
    sentences = [f"From step {last.first_step} on — {did}." if last.first_step else f"{did}.", _why(run)]
    if advice:
        sentences.append(f"Try {advice.text}.")
    elif lab.test and overfits(run, lab.test):
        cause = "Some classes are separable, so weights grow for ever" if problem.separable else "It overfits"
        sentences.append(f"{cause}, and the test loss climbs again: more L2 would stop that.")
    elif problem.separable:
        sentences.append("Some classes are separable, so weights grow for ever: L2 would stop them.")
    elif run.conduct.arrived and (right := _share_right(run)) < _POOR:
        sentences.append(
            f"Yet only {right:.0%} of the rows are right: see Model, for no solver can mend that."
        )
    if wild_cells(problem.data.X).any():
        sentences.append("One value is far from all the rest: see the note under Data.")
    return " ".join(filter(None, sentences))


def on_the_race(runs: Sequence[Trajectory]) -> str:
    arrivals = {
        n: steps for n, run in enumerate(runs, 1) if (steps := finish(run).steps_to_tolerance) is not None
    }
    goal = f"within {TOLERANCE:g} of {_goal(runs[0].problem).replace('its', 'the')}"
    if arrivals:
        first = min(arrivals, key=arrivals.__getitem__)
        lead = f"Run {first} is {'first ' * (len(runs) > 1)}{goal}, in {_times(arrivals[first], 'step')}."
    else:
        first = 1 + min(range(len(runs)), key=lambda index: runs[index].conduct.gap)
        lead = f"No run gets {goal}" + (f"; run {first} ends nearest." if len(runs) > 1 else ".")
    verbs = {Pace.SLOW: "is slow", Pace.GOOD: "falls steadily"}
    others = [
        f"{number} {verbs.get(run.conduct.pace, run.conduct.pace)}"
        for number, run in enumerate(runs, start=1)
        if number != first or (len(runs) == 1 and not arrivals)
    ]
    return f"{lead} Run {', run '.join(others)}." if others else lead

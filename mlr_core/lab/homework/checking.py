"""Whether an answer is right, and what to tell the student."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import DataError
from mlr_core.lab.computing.cache import ResultCache
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.homework.goals import experiment_for
from mlr_core.lab.homework.work import Given
from mlr_core.lab.lessons.lesson import Beat
from mlr_core.lab.lessons.questions import Choice, Goal, Number
from mlr_core.lab.practice.marking import read
from mlr_core.metrics import accuracy
from mlr_core.training.analysis.measures import confusions_at
from mlr_core.training.diagnosis.pace import Pace, rose


class Feedback(NamedTuple):
    is_right: bool
    text: str
    # The answer could not be judged at all.
    is_refusal: bool = False


def check(beat: Beat, given: Given, cache: ResultCache) -> Feedback:
    match beat.asks, given:
        case Number() as asks, str(text):
            return _of_a_number(asks, text)
        case Choice() as asks, str(text) if text in asks.choices:
            return _of_a_choice(asks, text)
        case Goal() as asks, dict(settings):
            return _of_a_goal(asks, lab_for(beat, settings, cache), beat.live)
    raise DataError("The answer does not fit the question as it is now.")


def _of_a_choice(asks: Choice, choice: str) -> Feedback:
    if choice == asks.key:
        return Feedback(True, f"Right. {asks.feedback_on(choice)}".strip())
    return Feedback(False, f"Not that one. {asks.feedback_on(choice) or 'Try again.'}")


def _of_a_number(asks: Number, text: str) -> Feedback:
    if not (typed := read(text)):
        return Feedback(False, "That is not a number. Write one such as 0.25, −1,5 or 4/13.")
    # The slack lets a number at the very edge pass, whichever way its binary form was rounded.
    room = typed.tolerance if asks.within is None else asks.within + 1e-12 * max(abs(asks.number), 1)
    if abs(typed.value - asks.number) <= room:
        return Feedback(True, "Right.")
    return Feedback(False, f"{typed.value:.10g} is not right. Try again.")


def lab_for(beat: Beat, answer: Mapping[str, Any], cache: ResultCache) -> Lab:
    """The run on which an answer to a goal is judged."""
    return Lab(experiment_for(beat, answer), {"lesson": beat.data} if beat.data else {}, cache)


def _of_a_goal(goal: Goal, lab: Lab, live: tuple[str, ...]) -> Feedback:
    run = lab.run
    figures = []
    is_met = np.ones(len(run.losses), dtype=bool)
    if goal.loss_below is not None:
        is_met &= run.losses < goal.loss_below
        figures.append(("loss", run.losses, "#.4g"))
    if goal.test_accuracy_above is not None:
        accuracies = _test_accuracies(lab)
        is_met &= accuracies > goal.test_accuracy_above
        figures.append(("test accuracy", accuracies, ".1%"))

    def at(step: int) -> str:
        said = " and ".join(f"the {name} is {values[step]:{form}}" for name, values, form in figures)
        return f"At step {step:,} {said}."

    last = run.steps if goal.by_step is None else min(goal.by_step, run.steps)
    first_met = int(is_met.argmax()) if is_met.any() else None
    if goal.by_step is None and is_met[last]:
        return Feedback(True, f"Goal met. {at(last)}")
    if goal.by_step is not None and first_met is not None and first_met <= last:
        return Feedback(True, f"Goal met. {at(first_met)}")
    instead = _instead(lab, last, first_met, live == ("rate",)) if last else ""
    return Feedback(False, f"Not yet. {at(last)}{instead}")


def _test_accuracies(lab: Lab) -> Floats:
    if not lab.test:
        raise DataError("The goal is a test accuracy, and there are no test rows.")
    matrices = confusions_at(lab.problem.objective_on(lab.test), lab.run.weights)
    return np.array([accuracy(matrix) for matrix in matrices])


def _instead(lab: Lab, last: int, first_met: int | None, is_rate_alone: bool) -> str:
    """What the run did up to step `last`, and whether it meets the goal at another time."""
    losses = lab.run.losses[: last + 1]
    rises = int(rose(lab.problem, losses).sum())
    did = ""
    advice = ""
    if lab.run.convergence.pace == Pace.DIVERGED:
        did = " The run diverges."
        advice = " Try a smaller rate."
    elif rises:
        did = f" The loss went up in {rises:,} of the steps."
        advice = " Try a smaller rate."
    elif lab.run.convergence.arrived and last == lab.run.steps:
        did = " The run has converged, so more steps would not help."
    elif losses[-1] < losses[0]:
        did = " The loss is falling steadily."
        advice = " Try a larger rate."
    if first_met is not None and first_met < last:
        did += f" The run met the goal at step {first_met:,}, and lost it again."
    elif first_met is not None:
        did += f" The run gets there only at step {first_met:,}."
    # With batches, the loss also rises by chance.
    return did + advice if is_rate_alone and not lab.run.convergence.is_noisy else did

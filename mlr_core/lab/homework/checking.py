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
from mlr_core.lab.lessons.questions import Goal, MultipleChoice, Number
from mlr_core.lab.practice.marking import read
from mlr_core.metrics import accuracy
from mlr_core.training.analysis.measures import confusions_at
from mlr_core.training.diagnosis.pace import Pace, rose


class Feedback(NamedTuple):
    is_right: bool
    text: str
    # True if the answer could not be marked at all, such as settings that the lab refuses to run.
    is_refusal: bool = False


def check(beat: Beat, given: Given, cache: ResultCache) -> Feedback:
    match beat.asks, given:
        case Number() as asks, str(text):
            return _of_a_number(asks, text)
        case MultipleChoice() as asks, str(text) if text in asks.choices:
            return _of_a_choice(asks, text)
        case Goal() as asks, dict(settings):
            return _of_a_goal(asks, lab_for(beat, settings, cache), beat.live)
    raise DataError("The answer does not fit the question as it is now.")


def _of_a_choice(asks: MultipleChoice, choice: str) -> Feedback:
    if choice == asks.key:
        return Feedback(True, f"Right. {asks.feedback_on(choice)}".strip())
    return Feedback(False, f"Not that one. {asks.feedback_on(choice) or 'Try again.'}")


def _of_a_number(asks: Number, text: str) -> Feedback:
    typed = read(text)
    if not typed:
        return Feedback(False, "That is not a number. Write one such as 0.25, −1,5 or 4/13.")
    if asks.within is None:
        tolerance = typed.tolerance
    else:
        # The slack lets a number at the very edge pass, whichever way its binary form was rounded.
        slack = 1e-12 * max(abs(asks.number), 1)
        tolerance = asks.within + slack
    if abs(typed.value - asks.number) <= tolerance:
        return Feedback(True, "Right.")
    return Feedback(False, f"{typed.value:.10g} is not right. Try again.")


def lab_for(beat: Beat, answer: Mapping[str, Any], cache: ResultCache) -> Lab:
    """The lab whose run decides whether this answer meets the goal."""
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

    def scores_at(step: int) -> str:
        scores = " and ".join(f"the {name} is {values[step]:{form}}" for name, values, form in figures)
        return f"At step {step:,} {scores}."

    last = run.steps if goal.by_step is None else min(goal.by_step, run.steps)
    first_met = int(is_met.argmax()) if is_met.any() else None
    if goal.by_step is None and is_met[last]:
        return Feedback(True, f"Goal met. {scores_at(last)}")
    if goal.by_step is not None and first_met is not None and first_met <= last:
        return Feedback(True, f"Goal met. {scores_at(first_met)}")
    diagnosis = _why_not_met(lab, last, first_met, live == ("rate",)) if last else ""
    return Feedback(False, f"Not yet. {scores_at(last)}{diagnosis}")


def _test_accuracies(lab: Lab) -> Floats:
    if not lab.test:
        raise DataError("The goal is a test accuracy, and there are no test rows.")
    matrices = confusions_at(lab.problem.objective_on(lab.test), lab.run.weights)
    return np.array([accuracy(matrix) for matrix in matrices])


def _why_not_met(lab: Lab, last: int, first_met: int | None, is_rate_alone: bool) -> str:
    """What the run did up to step `last`, and whether it meets the goal at another time."""
    losses = lab.run.losses[: last + 1]
    rises = int(rose(lab.problem, losses).sum())
    behaviour = ""
    advice = ""
    if lab.run.convergence.pace == Pace.DIVERGED:
        behaviour = " The run diverges."
        advice = " Try a smaller rate."
    elif rises:
        behaviour = f" The loss went up in {rises:,} of the steps."
        advice = " Try a smaller rate."
    elif lab.run.convergence.arrived and last == lab.run.steps:
        behaviour = " The run has converged, so more steps would not help."
    elif losses[-1] < losses[0]:
        behaviour = " The loss is falling steadily."
        advice = " Try a larger rate."
    if first_met is not None and first_met < last:
        behaviour += f" The run met the goal at step {first_met:,}, and lost it again."
    elif first_met is not None:
        behaviour += f" The run gets there only at step {first_met:,}."
    # With mini-batches the loss also rises by chance, so a rise says nothing about the rate.
    if is_rate_alone and not lab.run.convergence.is_noisy:
        return behaviour + advice
    return behaviour

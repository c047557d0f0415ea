"""Keeping the screen in step with a student's work. At a goal, the run on the screen is the answer."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from mlr_core.lab.homework import goals
from mlr_core.lab.lessons.catalog import Place
from mlr_core.lab.practice.exercise import normalised
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.visitor import Visitor


def beat_with_answer(visitor: Visitor, place: Place) -> Experiment:
    """The settings with which the open beat starts. At a goal, they include the student's answer."""
    if goal := visitor.goal:
        answer = visitor.marker.answer_to(goal, visitor.work).value
        # An answer file may hold settings that the lab does not offer.
        with suppress(ValueError):
            if isinstance(answer, dict):
                answered = goals.experiment_for(place.beat, answer)
                return place.experiment.changed(**goals.run_settings(answered))
    return place.experiment


def shows_the_answer(visitor: Visitor) -> bool:
    """At a goal, whether the run on the screen is the one that would be marked."""
    if not (goal := visitor.goal):
        return False
    answered = beat_with_answer(visitor, goal.place)
    return goals.run_settings(visitor.experiment) == goals.run_settings(answered)


def show_the_answer(visitor: Visitor) -> None:
    """At a goal, put the run that would be marked on the screen."""
    if goal := visitor.goal:
        answered = beat_with_answer(visitor, goal.place)
        visitor.experiment = visitor.experiment.changed(**goals.run_settings(answered))


@contextmanager
def following_the_work(visitor: Visitor) -> Iterator[None]:
    """Wrap a change to the work. If the screen showed the student's number or goal answer, it follows."""
    number = visitor.work.number
    showed_answer = shows_the_answer(visitor)
    yield
    e = visitor.experiment
    if e.student and normalised(e.student) == normalised(number) and not e.solving:
        visitor.experiment = e.changed(student=visitor.work.number)
    if showed_answer:
        show_the_answer(visitor)

"""Where a student answers a lesson's question."""

from functools import partial

from mlr_core.lab.homework import answering, goals
from mlr_core.lab.homework.goal_screen import shows_the_answer
from mlr_core.lab.homework.marker import Question
from mlr_core.lab.lessons.catalog import Place
from mlr_core.lab.lessons.questions import Goal, MultipleChoice, Number
from mlr_core.lab.settings.declaration import Control
from mlr_core.lab.storage.lasting import as_stored
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Button, Group, Parts, Setting, Text, TextBox
from mlr_core.screens.frame.own_work import storage_warning
from mlr_core.screens.inputs import attempt

_LABEL = "Your answer"
_LONGEST_NUMBER = 40


def question(visitor: Visitor, place: Place) -> Parts:
    asks = place.beat.asks
    if isinstance(asks, Goal):
        yield Text(f"{asks.key}.", "prompt", "✓ Goal met: " if _class_has_met(visitor, place) else "Goal: ")
    if visitor.question:
        yield from _controls(visitor, visitor.question)
        yield storage_warning(visitor)
    elif isinstance(asks, MultipleChoice):
        yield from (Text(text, "prompt", f"{n}. ") for n, text in enumerate(asks.choices, start=1))


def _class_has_met(visitor: Visitor, place: Place) -> bool:
    """Present has no Check, so there the run on the screen is checked at once."""
    e = visitor.experiment
    if not e.present or goals.forbidden_changes(place.beat, e):
        return False
    settings = goals.open_settings(place.beat, e)
    return any(
        visitor.marker.verdict(question, settings, visitor.cache.fork()).is_right
        for question in visitor.marker.questions_of(place.lesson.id)
        if question.place.at == place.at
    )


def _controls(visitor: Visitor, question: Question) -> Parts:
    answer = visitor.marker.answer_to(question, visitor.work)
    # Each question has keys of its own, so that a late event cannot reach the next one.
    key = f"answer_{question.place.lesson.id.replace('-', '_')}_{answer.beat}"

    def take(text: str) -> None:
        visitor.forms.faults.pop("answer", None)
        answering.give(visitor, question, text)

    on_check = partial(attempt, visitor, "answer", partial(answering.check, visitor, question))
    check = Button("Check", on_check, key=f"check_{key}", weight="primary")
    if isinstance(question.asks, Number):
        box = TextBox(
            key,
            _LABEL,
            str(answer.value),
            take,
            placeholder=_LABEL,
            max_length=_LONGEST_NUMBER,
            is_labelled=False,
            is_live=True,
            entry=as_stored(answer),
        )
        yield Group("form", [box, check], "answer")
        return
    if isinstance(question.asks, MultipleChoice):
        choices = question.asks.choices
        control = Control("buttons", _LABEL, "", {choice: choice for choice in choices})
        yield Setting(
            key, control, answer.value if answer.value in choices else None, take, is_labelled=False
        )
    yield check


def feedback(visitor: Visitor, question: Question) -> Text:
    """The line below a question. It gives a verdict only while the answer that was checked is unchanged."""
    if message := visitor.forms.faults.get("answer"):
        return Text(message, "failed")
    answer = visitor.marker.answer_to(question, visitor.work)
    if answer.is_given:
        verdict = visitor.marker.verdict(question, answer.value, visitor.cache.fork())
        if verdict.is_refusal:
            return Text(verdict.text, "failed")
        if isinstance(answer.value, dict) and not shows_the_answer(visitor):
            settings = goals.in_words(question.place.beat, answer.value)
            return Text(f"This run is not your answer ({settings}). Restore brings that back.", "prompt")
        if answer.checked == answer.value:
            return Text(verdict.text, "passed" if verdict.is_right else "failed")
    latest = "settings count" if isinstance(question.asks, Goal) else "answer counts"
    worth = "" if question.asks.points == 1 else f"{question.asks.points:g} points. "
    return Text(f"{worth}Your latest {latest}, checked or not.", "prompt")

"""Where a student answers a lesson's question, and hands in their work."""

from functools import partial

from mlr_core.data.dataset import DataError
from mlr_core.lab.homework import answers
from mlr_core.lab.lessons.catalog import Place
from mlr_core.lab.lessons.lesson import Lesson
from mlr_core.lab.lessons.questions import Choice, Goal, Number
from mlr_core.lab.settings.declaration import Control
from mlr_core.lab.settings.run import LONGEST_NAME
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Button, Group, Parts, Setting, Text, TextBox, row
from mlr_core.screens.inputs import attempt

_LABEL = "Your answer"
_HANDED_IN = "handed in"


def question(visitor: Visitor, place: Place) -> Parts:
    asks, kept = place.beat.asks, answers.kept(visitor, place)
    if isinstance(asks, Goal):
        yield Text(f"{asks.key}.", "prompt", "Goal: ")
    if visitor.experiment.present or visitor.before_editing:
        if isinstance(asks, Choice):
            yield from (Text(text, "prompt", f"{n}. ") for n, text in enumerate(asks.choices, start=1))
        return
    # A late event must not reach the next beat's question.
    key, given = f"answer_{visitor.catalog.index(place)}", kept.answer.answer if kept else ""

    def take(text: str, is_checked: bool) -> None:
        visitor.faults.pop("answer", None)
        answers.give(visitor, place, text.strip(), is_checked)

    if isinstance(asks, Number):
        on_change = partial(take, is_checked=True)
        yield TextBox(
            key, _LABEL, str(given), on_change, placeholder=_LABEL, max_length=40, is_labelled=False
        )
    if isinstance(asks, Choice):
        control = Control("buttons", _LABEL, "", {choice: choice for choice in asks.choices})
        chosen = given if given in asks.choices else None
        yield Setting(key, control, chosen, partial(take, is_checked=False), is_labelled=False)
    check = partial(attempt, visitor, "answer", partial(_check, visitor, place))
    yield Button("Check", check, key=f"check_{key}", weight="primary")


def feedback(visitor: Visitor, place: Place) -> Text | None:
    if visitor.experiment.present or visitor.before_editing:
        return None
    if message := visitor.faults.get("answer"):
        return Text(message, "failed")
    said = (kept := answers.kept(visitor, place)) and kept.feedback
    return Text(said.text, "passed" if said.is_right else "failed") if said else None


def _check(visitor: Visitor, place: Place) -> None:
    if isinstance(place.beat.asks, Goal):
        answers.give_the_run(visitor, place)
    elif kept := answers.kept(visitor, place):
        answers.give(visitor, place, kept.answer.answer)
    else:
        raise DataError("Give your answer first.")


def hand_in(visitor: Visitor, lesson: Lesson | None = None) -> Group:
    def take_name(text: str) -> None:
        visitor.drafts[answers.NAME_SLOT] = text
        visitor.faults.pop("hand in", None)

    def save() -> None:
        visitor.drafts[_HANDED_IN] = answers.hand_in(visitor)

    name = visitor.drafts.get(answers.NAME_SLOT, "")
    box = TextBox(
        "your_name", "Your name", name, take_name,
        placeholder="Your name", max_length=LONGEST_NAME, is_labelled=False, is_live=True,
    )  # fmt: skip
    button = Button("Hand in", partial(attempt, visitor, "hand in", save))
    note = Text(f"{_progress(visitor, lesson)}Hand in downloads all your work, for your teacher.", "prompt")
    if message := visitor.faults.get("hand in"):
        note = Text(message, "failed")
    elif saved := visitor.drafts.get(_HANDED_IN):
        said = f"Downloaded “{saved}”. Send it to your teacher. After more work, hand in again."
        note = Text(f"{_progress(visitor, lesson)}{said}", "prompt")
    return row(box, button, note, name="hand_in")


def _progress(visitor: Visitor, lesson: Lesson | None) -> str:
    if not lesson:
        return ""
    places = [Place(lesson, at) for at, beat in enumerate(lesson.beats) if beat.asks]
    given = [kept for place in places if (kept := answers.kept(visitor, place))]
    right = sum(bool(kept.feedback and kept.feedback.is_right) for kept in given)
    return f"{len(given)} of {len(places)} answered, {right} right. " if places else ""

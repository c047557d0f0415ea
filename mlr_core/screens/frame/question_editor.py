"""Adding a question to a beat of one's own."""

from functools import partial
from typing import Any

from pydantic import ValidationError

from mlr_core.data.dataset import DataError
from mlr_core.lab.homework.checking import check
from mlr_core.lab.lessons import writing
from mlr_core.lab.lessons.file import explained
from mlr_core.lab.lessons.lesson import Beat
from mlr_core.lab.lessons.questions import LONGEST_FEEDBACK, Goal, MultipleChoice
from mlr_core.lab.practice.marking import read
from mlr_core.lab.settings.declaration import Control
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Parts, Setting, Text, TextBox
from mlr_core.screens.inputs import Draft, attempt, fault

_KIND = Control(
    "buttons",
    "Ask for",
    "Students are told at once whether it is right. In Present, the question only shows.",
    {"none": "Nothing", "number": "A number", "choice": "A choice", "goal": "A goal"},
)
_BLANK: dict[str, Any] = {
    "none": None,
    "number": {"number": 0},
    "choice": {"choices": ["Yes", "No"], "right": 1},
    "goal": {"loss_below": 0.5, "by_step": 20},
}
# Each field's label, and its help.
_BOXES = {
    "number": ("Right answer", "Such as 0.25, 4/13 or 80%."),
    "within": ("Allowed error", "If empty, an answer must be right to two decimals or more, as on Practice."),
    "choices": ("Choices, one on each line", "Choices and their feedback are plain text, with no formulas."),
    "loss_below": ("Training loss below", "Empty, if only the test accuracy matters."),
    "test_accuracy_above": ("Test accuracy above", "Such as 0.9 or 90%. Empty, if only the loss matters."),
    "by_step": (
        "Within this many steps",
        "If empty, the end of the run counts. With 0, only the arrows can help.",
    ),
    "points": ("Points", "What a right answer earns."),
}


def question_editor(visitor: Visitor, beat: Beat) -> Parts:
    def choose_kind(kind: str) -> None:
        visitor.forms.faults.pop("asks", None)
        writing.change_beat(visitor, asks=_BLANK[kind])

    yield Setting("beat_asks", _KIND, beat.asks.kind if beat.asks else "none", choose_kind)
    fields = vars(beat.asks) if beat.asks else {}
    yield from (_box(visitor, name, fields[name]) for name in _BOXES if name in fields)
    if isinstance(beat.asks, MultipleChoice):
        menu = Control("menu", "Right choice", "", dict(enumerate(beat.asks.choices, start=1)))
        yield Setting("beat_right", menu, beat.asks.right, partial(_change, visitor, "right"))
        yield from (_feedback_box(visitor, beat.asks, at) for at in range(len(beat.asks.choices)))
    yield fault(visitor, "asks")


def _feedback_box(visitor: Visitor, asks: MultipleChoice, at: int) -> TextBox:
    def take(text: str) -> None:
        # The question is read afresh, because the same click may have delivered another box's text first.
        current = visitor.place and visitor.place.beat.asks
        if isinstance(current, MultipleChoice) and at < len(current.choices):
            feedback = [current.feedback_on(choice) for choice in current.choices]
            feedback[at] = text.strip()
            _change(visitor, "feedback", feedback if any(feedback) else ())

    return TextBox(
        f"beat_feedback_{at}",
        f"Feedback on choice {at + 1}",
        asks.feedback_on(asks.choices[at]),
        take,
        placeholder=f"Shown to a student who checks “{asks.choices[at]}”",
        max_length=LONGEST_FEEDBACK,
    )


def _box(visitor: Visitor, name: str, value: Any) -> TextBox:
    is_list = name == "choices"
    if is_list:
        current_text = "\n".join(value)
    elif value is None:
        current_text = ""
    else:
        current_text = f"{value:.10g}"
    draft = Draft(visitor, f"beat_asks_{name}", current_text)

    def take() -> None:
        lines = [line for line in draft.text.splitlines() if line.strip()]
        _change(visitor, name, lines if is_list else _number(draft.text))
        draft.discard()

    then = partial(attempt, visitor, "asks", take, "The question is as it was.")
    label, explained = _BOXES[name]
    return draft.box(label, explained, then, lines=4 if is_list else 1)


def _number(text: str) -> float | None:
    if typed := read(text):
        return typed.value
    if text.strip():
        raise DataError(f"“{text.strip()[:20]}” is not a number.")
    return None


def _change(visitor: Visitor, name: str, value: Any) -> None:
    asks = visitor.place.beat.asks if visitor.place else None
    if not asks:
        return
    changes = {name: value}
    if isinstance(asks, MultipleChoice) and name == "choices":
        # The right choice stays the right one, if it is still there.
        choices = [line.strip() for line in value]
        right = asks.key
        changes["right"] = choices.index(right) + 1 if right in choices else min(asks.right, len(choices))
        changes["feedback"] = _feedback_carried_over(asks, choices)
    try:
        writing.change_beat(visitor, asks=asks.changed(**changes))
    except ValidationError as error:
        reason = str(explained(error)).partition(": ")[2]
        raise DataError(f"{reason[0].upper()}{reason[1:]}.") from error


def _feedback_carried_over(asks: MultipleChoice, choices: list[str]) -> list[str]:
    """Feedback moves with its choice, and stays in place if the choice there was only reworded."""
    feedback = []
    for at, choice in enumerate(choices):
        is_reworded = len(choices) == len(asks.choices) and asks.choices[at] not in choices
        if choice in asks.choices:
            feedback.append(asks.feedback_on(choice))
        else:
            feedback.append(asks.feedback_on(asks.choices[at]) if is_reworded else "")
    return feedback if any(feedback) else []


def goal_warning(visitor: Visitor, beat: Beat) -> Text | None:
    if not isinstance(beat.asks, Goal):
        return None
    try:
        is_met = check(beat, {}, visitor.cache.fork()).is_right
    except DataError as error:
        return Text(str(error), "failed")
    if is_met:
        return Text(
            "This beat already meets the goal. Make it harder, or start from other settings.", "failed"
        )
    if not beat.open_to_change:
        return Text(
            "Students can change nothing here. Choose a live control, or turn the arrows on.", "failed"
        )
    if beat.page != "train":
        return Text("A goal is about the run on Train, which this beat does not show.", "failed")
    return None

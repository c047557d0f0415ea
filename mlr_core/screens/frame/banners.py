"""Above the body: notices, the bar of a lesson or a solution, and a table's review."""

from collections.abc import Callable
from functools import partial

from mlr_core.lab.lessons import presenting
from mlr_core.lab.lessons.catalog import Place
from mlr_core.lab.lessons.lesson import Beat
from mlr_core.lab.lessons.opening import close_lesson, open_beat
from mlr_core.lab.lessons.questions import Goal
from mlr_core.lab.own_data.choosing import under_review
from mlr_core.lab.practice.solution import has_changed_solution, leave_solution, show_solution
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Button, Component, Fold, Formula, Group, Parts, Text, row, stack
from mlr_core.screens.frame.beat_editor import beat_editor
from mlr_core.screens.frame.homework import feedback, question
from mlr_core.screens.frame.own_work import hand_in
from mlr_core.screens.frame.toolbar import leave_button
from mlr_core.screens.sidebar.choices import control

_MOST_NOTICES = 5


def banners(visitor: Visitor, body: Callable[[], Parts]) -> Parts:
    if visitor.notices:
        distinct = list(dict.fromkeys(visitor.notices))
        notices = Text("\n".join(distinct[:_MOST_NOTICES]), "notice")
        yield row(notices, Button("Dismiss", visitor.notices.clear), name="notices")
    if visitor.experiment.solving:
        yield row(*_solution_bar(visitor), name="solution_bar")
    if place := visitor.place:
        yield _lesson_bar(visitor, place, body)
    if upload := under_review(visitor):
        # The review is imported late, so that the first picture does not wait for the table reader.
        from mlr_core.screens.frame.review import review

        yield review(visitor, upload)


def _solution_bar(visitor: Visitor) -> Parts:
    student = visitor.experiment.student
    solution = f"worked solution for “{student}”" if student else "worked solution of the example"
    if has_changed_solution(visitor):
        yield Text(f"The step or a setting has changed, so this is not the {solution}.")
        yield Button("Restore", partial(show_solution, visitor), key="restore_solution")
    else:
        yield Text(f"The {solution}.")
    yield Button("Back to the exercise", partial(leave_solution, visitor), weight="primary")
    explained = "Leave the solution, and have your own settings and data on this page."
    yield Button(
        "Close", partial(leave_solution, visitor, stay=True), explained, "close_solution", "tertiary"
    )


def _lesson_bar(visitor: Visitor, place: Place, body: Callable[[], Parts]) -> Group:
    is_presenting = visitor.experiment.present
    beat = presenting.staged_beat(visitor)
    # These controls have no help, because a tooltip would stay open under a presenter's resting pointer.
    live = [
        control(visitor, name, key=f"live_{name}", help="")
        for name in (beat.live if beat and not visitor.lesson.before_editing else ())
    ]
    words = Component("lesson", presenting.bar(visitor, place), partial(presenting.turn, visitor))
    buttons = stack(*_lesson_buttons(visitor, place), name="lesson_buttons")
    is_editing = visitor.lesson.before_editing and not is_presenting
    return stack(
        row(words, row(*live, name="live") if any(live) else None, buttons, name="lesson_row"),
        row(*_below_the_text(visitor, place, beat), name="lesson_reading"),
        hand_in(visitor, place.lesson) if presenting.offers_hand_in(visitor) else None,
        # The editor is a slow part, because it computes the body to list its panels.
        partial(beat_editor, visitor, place, body) if is_editing else None,
        name="lesson_bar",
    )


def _below_the_text(visitor: Visitor, place: Place, staged: Beat | None) -> Parts:
    if isinstance(place.beat.asks, Goal) and not staged:
        # Away from the goal's screen its controls are missing, and its Check would look like the page's own.
        return
    if staged and staged.formula:
        yield Formula(staged.formula, is_display=True)
    if place.beat.asks:
        yield from question(visitor, place)
    if staged and staged.note and not visitor.experiment.present:
        paragraphs = [Text(" ".join(lines.split())) for lines in staged.note.split("\n\n")]
        yield Fold("Read more", lambda: paragraphs, "menu")
    if visitor.question:
        yield feedback(visitor, visitor.question)


def _lesson_buttons(visitor: Visitor, place: Place) -> Parts:
    if presenting.has_strayed(visitor, place):
        explained = "Bring back this beat as the lesson has it."
        yield Button("Restore", partial(open_beat, visitor, place), explained, "restore", "tertiary")
    if visitor.experiment.present:
        yield leave_button(visitor, "Leave")
    elif not visitor.lesson.before_editing:
        explained = "Leave the lesson, and go back to your own settings and data."
        close = partial(close_lesson, visitor, stay=visitor.navigation.page != place.beat.page)
        yield Button("Close", close, explained, "lesson_close", "tertiary")

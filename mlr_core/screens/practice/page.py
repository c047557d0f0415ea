"""Practice: an exercise of one's own, and sheets for a class."""

from functools import partial
from typing import Any

from mlr_core.data.dataset import DataError
from mlr_core.lab.homework import answering
from mlr_core.lab.practice import handouts
from mlr_core.lab.practice.exercise import normalised
from mlr_core.lab.practice.kinds import exercise_for
from mlr_core.lab.practice.marking import mark
from mlr_core.lab.practice.solution import show_solution
from mlr_core.lab.storage.lasting import as_stored
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Button, Component, FileOut, Group, Parts, Text, columns, row, stack
from mlr_core.screens.frame.own_work import (
    answer_file_opener,
    hand_in,
    number_box,
    on_other_sheets,
    storage_warning,
)
from mlr_core.screens.inputs import Draft, setting
from mlr_core.screens.tabs import Tabs

_NO_EXAM = Text("This is practice, not a secure exam: anyone with the lab can compute the answers.", "note")
_PHI = "Φ has a row for each point: a 1 for the bias, and then its features."
_CLASSES = (
    "T has the targets, and W the weights. The matrix product ΦW gives the activations. A column headed "
    "by a letter is a class."
)
_TRANSPOSE = "ᵀ swaps rows with columns."
_NOTATION = {
    "softmax": f"{_PHI} {_CLASSES}",
    "gradient": f"{_PHI} {_CLASSES} The gradient is g, the learning rate is η, and N counts the points. "
    f"{_TRANSPOSE}",
    "newton": f"{_PHI} The targets are t, the weights are w, and σ is the sigmoid. {_TRANSPOSE}",
}

# The id of the last message from the sheet, which tells the browser what has arrived.
_LAST_MESSAGE = "worksheet message"

tabs = Tabs()


@tabs.add("exercise", "Your exercise")
def exercise(visitor: Visitor) -> Parts:
    yield row(
        number_box(visitor, is_labelled=True), setting(visitor, "exercise"), answer_file_opener(visitor)
    )
    yield row(*_whose_exercise(visitor), role="sheet_owner")
    yield stack(storage_warning(visitor))
    notation = _NOTATION.get(visitor.experiment.exercise)
    yield stack(Text(notation, "note") if notation else None)
    yield _worksheet(visitor)
    yield hand_in(visitor)
    yield _NO_EXAM


@tabs.add("class", "Sheets for a class")
def for_a_class(visitor: Visitor) -> Parts:
    typed = Draft(visitor, "class_list")
    listed = Draft(visitor, "listed")
    explained = "Type them, or paste columns from a spreadsheet."
    box = typed.box("Class list: a student number or a name on each line", explained, lines=12)
    # The downloads come only after a click, so that they are made from the list as it stands.
    make = Button("Make the sheets", lambda: listed.keep(typed.text or " "), weight="primary")
    are_sheets_current = listed.is_typed and listed.text.strip() == typed.text.strip()
    promise = Text("Each student gets a page with their own numbers. You get a key with every answer.")
    handed_out = _handouts(visitor, typed.text) if are_sheets_current else [promise]
    yield columns([Group("form", [box, make], "class")], [row(setting(visitor, "exercise")), *handed_out])
    yield _NO_EXAM


def _whose_exercise(visitor: Visitor) -> Parts:
    shown = visitor.student
    own = visitor.work.number
    if normalised(shown) == normalised(own) and visitor.work.number_with_most_work:
        yield from on_other_sheets(visitor)
    elif not shown:
        yield Text(
            "This is an example, and earns no points. For your own, type your number and press Enter.",
            "remark",
        )
    elif answering.number_on_offer(visitor):
        yield Text(f"This is the exercise of “{shown}”. If that is not your number, type your own.", "remark")
    elif normalised(shown) != normalised(own):
        yield Text(f"This is the exercise of “{shown}”, and earns you no points.", "remark")
        yield Button("Show my own", partial(visitor.change, student=own))


def _worksheet(visitor: Visitor) -> Component:
    kind = visitor.experiment.exercise
    student = visitor.student
    exercise = exercise_for(kind, student)
    cells = {name: visitor.work.cell(kind, student, name) for name in exercise.cells_to_fill}

    def on_message(message: dict[str, Any]) -> None:
        # The message names its sheet, since another may be on the screen by now.
        sheet = message["sheet"]
        if sheet["generation"] == visitor.snapshots.generation:
            answering.fill(visitor, sheet["exercise"], sheet["student"], message["typed"], message["checked"])
        visitor.forms.drafts[_LAST_MESSAGE] = message["id"]
        if message["wantsSolution"]:
            show_solution(visitor)

    state = {
        "sheet": {"exercise": kind, "student": student, "generation": visitor.snapshots.generation},
        "html": handouts.tables_html(exercise),
        "cells": {name: as_stored(cell) for name, cell in cells.items()},
        "marking": mark(exercise, {name: cell.checked for name, cell in cells.items()})._asdict(),
        "heard": visitor.forms.drafts.get(_LAST_MESSAGE),
    }
    return Component("worksheet", state, on_message)


def _handouts(visitor: Visitor, class_list: str) -> Parts:
    try:
        students, remarks = handouts.class_list(class_list)
    except DataError as error:
        yield Text(str(error), "error")
        return
    yield Text(f"Sheets: {len(students)}, from “{students[0].text}” to “{students[-1].text}”.")
    yield from (Text(remark, "remark") for remark in remarks)
    kind = visitor.experiment.exercise
    explained = "Open it in a browser, and print it."
    yield row(
        FileOut(
            "Sheets to print", f"{kind}-sheets.html", partial(handouts.printable, kind, students), explained
        ),
        FileOut("Key as CSV", f"{kind}-key.csv", partial(handouts.key, kind, students)),
    )

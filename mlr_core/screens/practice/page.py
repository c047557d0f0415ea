"""Practice: an exercise of one's own, and sheets for a class."""

import json
from functools import partial
from typing import Any

from mlr_core.data.dataset import DataError
from mlr_core.lab.practice import handouts
from mlr_core.lab.practice.exercise import plain
from mlr_core.lab.practice.kinds import exercise_for
from mlr_core.lab.practice.marking import mark
from mlr_core.lab.settings.run import LONGEST_NAME
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Button, Component, FileOut, Group, Parts, Text, columns, row, stack
from mlr_core.screens.frame.homework import hand_in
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

tabs = Tabs()


@tabs.add("exercise", "Your exercise")
def exercise(visitor: Visitor) -> Parts:
    draft = Draft(visitor, "student", visitor.experiment.student)

    def take_name() -> None:
        visitor.change(student=draft.text.strip())
        draft.discard()

    explained = "The same text always gives the same exercise."
    box = draft.box("Your student number, or any text", explained, take_name, max_length=LONGEST_NAME)
    yield row(box, setting(visitor, "exercise"))
    is_example = not visitor.experiment.student
    example = Text(
        "This is an example. Type your number and press Enter, for an exercise of your own.", "remark"
    )
    yield stack(example if is_example else None)
    notation = _NOTATION.get(visitor.experiment.exercise)
    yield stack(Text(notation, "note") if notation else None)
    yield _worksheet(visitor)
    yield hand_in(visitor)
    yield _NO_EXAM


@tabs.add("class", "Sheets for a class")
def for_a_class(visitor: Visitor) -> Parts:
    typed, listed = Draft(visitor, "class_list"), Draft(visitor, "listed")
    explained = "Type them, or paste columns from a spreadsheet."
    box = typed.box("Class list: a student number or a name on each line", explained, lines=12)
    # The downloads come only after a click, so that they are made from the list as it stands.
    make = Button("Make the sheets", lambda: listed.keep(typed.text or " "), weight="primary")
    is_made = listed.is_typed and listed.text.strip() == typed.text.strip()
    promise = Text("Each student gets a page with their own numbers. You get a key with every answer.")
    handed_out = _handouts(visitor, typed.text) if is_made else [promise]
    yield columns([Group("form", [box, make], "class")], [row(setting(visitor, "exercise")), *handed_out])
    yield _NO_EXAM


def _worksheet(visitor: Visitor) -> Component:
    e = visitor.experiment
    own, slot = exercise_for(e.exercise, e.student), f"practice {e.exercise} {plain(e.student)}"
    work = json.loads(visitor.drafts.get(slot) or '{"cells": {}, "checked": null}')

    def hear(news: dict[str, Any]) -> None:
        visitor.drafts[news["slot"]] = json.dumps({"cells": news["cells"], "checked": news["checked"]})
        if news["wantsSolution"]:
            visitor.show_solution()

    marking = None if work["checked"] is None else mark(own, work["checked"])._asdict()
    return Component(
        "worksheet", {"slot": slot, "html": handouts.tables_html(own), "marking": marking} | work, hear
    )


def _handouts(visitor: Visitor, class_list: str) -> Parts:
    try:
        students, remarks = handouts.class_list(class_list)
    except DataError as error:
        yield Text(str(error), "error")
        return
    yield Text(f"Sheets: {len(students)}, from “{students[0].text}” to “{students[-1].text}”.")
    yield from (Text(remark, "remark") for remark in remarks)
    kind, explained = visitor.experiment.exercise, "Open it in a browser, and print it."
    yield row(
        FileOut(
            "Sheets to print", f"{kind}-sheets.html", partial(handouts.printable, kind, students), explained
        ),
        FileOut("Key as CSV", f"{kind}-key.csv", partial(handouts.key, kind, students)),
    )

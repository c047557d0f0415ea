"""The tabs of the Practice page."""

import json
from typing import Any

import streamlit as st

from mlr_core.data.dataset import DataError
from mlr_core.lab.practice import sheets
from mlr_core.lab.practice.exercise import plain
from mlr_core.lab.practice.kinds import exercise_for
from mlr_core.lab.practice.marking import mark
from mlr_core.lab.settings import LONGEST_NAME
from mlr_core.ui import component, markup, session, widgets


def exercise() -> None:
    visitor, e = session.visitor(), session.experiment()
    box = widgets.TextBox("student", e.student)

    def take_name() -> None:
        session.change(student=box.text.strip())
        box.keep("")

    with st.container(horizontal=True, vertical_alignment="bottom"):
        explained = "The same text always gives the same exercise."
        box.show("Your student number, or any text", explained, take_name, max_chars=LONGEST_NAME, width=300)
        widgets.control("exercise", style={"wrap": True})
    if not e.student:
        markup.say("Type your number and press Enter, for an exercise that is yours alone.", "sl-remark")
        return
    own, slot = exercise_for(e.exercise, e.student), f"practice {e.exercise} {plain(e.student)}"
    work = json.loads(visitor.drafts.get(slot) or '{"cells": {}, "checked": null}')

    def hear(news: dict[str, Any]) -> None:
        visitor.drafts[news["slot"]] = json.dumps({"cells": news["cells"], "checked": news["checked"]})
        if news["wantsSolution"]:
            visitor.show_solution()

    marking = None if work["checked"] is None else mark(own, work["checked"])._asdict()
    component.worksheet({"slot": slot, "html": sheets.tables_html(own), "marking": marking} | work, hear)


def for_a_class() -> None:
    box = widgets.TextBox("class_list")
    left, right = st.columns(2, gap="medium")
    with left, st.container(key="typing_class"):
        explained = "Type them, or paste columns from a spreadsheet."
        box.show("Class list: a student number or a name on each line", explained, height=300)
        # The downloads come only after a click, so that they are made from the list as it stands.
        st.button(
            "Make the sheets", on_click=lambda: st.session_state.update(listed=box.text), type="primary"
        )
    with right:
        widgets.control("exercise", style={"wrap": True})
        if st.session_state.get("listed") != box.text:
            markup.say("Each student gets a page with their own numbers. You get a key with every answer.")
            return
        try:
            students, remarks = sheets.class_list(box.text)
        except DataError as error:
            markup.error(error)
            return
        markup.say(f"Sheets: {len(students)}, from “{students[0].text}” to “{students[-1].text}”.")
        for remark in remarks:
            markup.say(remark, "sl-remark")
        kind = session.experiment().exercise
        with st.container(horizontal=True):
            explained = "Open it in a browser, and print it."
            printable, key = sheets.printable(kind, students), sheets.key(kind, students)
            st.download_button(
                "Sheets to print", printable, f"{kind}-sheets.html", help=explained, on_click="ignore"
            )
            st.download_button("Key as CSV", key, f"{kind}-key.csv", "text/csv", on_click="ignore")

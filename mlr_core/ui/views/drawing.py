"""The Data page's Draw tab."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from mlr_core.data.limits import MAX_CLASSES
from mlr_core.data.writing import dataset_csv
from mlr_core.lab.boards.drawing import drawing_board
from mlr_core.lab.results import Lab
from mlr_core.lab.sketch import BRUSH_RADIUS, Sketch
from mlr_core.plots import theme
from mlr_core.ui import component, markup, session
from mlr_core.ui.widgets import control


def show(lab: Lab) -> None:
    state, e = session.visitor(), lab.experiment
    drawing = state.drawing
    # Other data take a drawing's place only when that is asked for, and Undo brings it back.
    sketch = drawing.current or Sketch.of(lab.data)
    label, data = min(e.brush, len(sketch.classes) - 1), sketch.dataset()

    def edit(change: Callable[..., None], *arguments: Any) -> None:
        if not drawing.current:
            drawing.push(sketch)
        change(*arguments)
        if drawn := drawing.sketches[-1].dataset():
            state.use_own("drawn", drawn)

    def add_class() -> None:
        empty = (name for k, name in enumerate(sketch.classes) if k != label and k not in sketch.y)
        name = next(empty, sketch.unused_name)
        edit(drawing.push, wider := sketch.with_class(name))
        session.change(brush=wider.classes.index(name))

    def receive(message: dict[str, Any]) -> None:
        edit(drawing.receive, message["brush"], message["strokes"])

    with st.container(horizontal=True, vertical_alignment="bottom"):
        control("tool")
        control("brush", value=label, titles=dict(enumerate(sketch.classes)), style={"width": 170})
        full, fresh = len(sketch.classes) >= MAX_CLASSES, len(drawing.sketches) < 2
        st.button("New class", on_click=add_class, disabled=full, help="Add a class to draw with.")
        st.button(
            "Undo", on_click=edit, args=(drawing.undo,), disabled=fresh, help="Take back the last stroke."
        )
        blank = (drawing.push, Sketch.blank())
        st.button("Blank plane", on_click=edit, args=blank, help="Start afresh. Undo brings the points back.")
        st.download_button(
            "Download drawing",
            lambda: dataset_csv(data) if data else b"",
            "drawing.csv",
            "text/csv",
            on_click="ignore",
            disabled=not data,
            help="The points as a CSV table, once two classes have some.",
        )
    is_aside = drawing.current and data and e.source != "drawn"
    with st.container(horizontal=True, vertical_alignment="center"):
        if is_aside and lab.data.X.shape[1] == 2:
            markup.say("This is your drawing. The other pages use it again once you draw on it.", "sl-note")
            st.button(
                "Draw on the chosen data instead",
                on_click=edit,
                args=(drawing.push, Sketch.of(lab.data)),
                help="Undo brings your drawing back.",
            )
    brush = {
        "tool": e.tool,
        "label": sketch.classes[label],
        "colour": theme.colour(label),
        "radius": BRUSH_RADIUS,
        "confirmed": drawing.confirmed,
    }
    height = f"calc(var(--sl-room) - {11.5 if is_aside else 8.5}rem)"
    component.show(drawing_board(lab, sketch, brush), "canvas", height, strokes=receive)

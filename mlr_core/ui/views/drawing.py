"""The Data page's Draw tab."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from mlr_core.data.limits import MAX_CLASSES
from mlr_core.plots import theme
from mlr_core.ui import session, widgets
from mlr_core.ui.boards.drawing import drawing_board
from mlr_core.ui.lab import Lab
from mlr_core.ui.player import component
from mlr_core.ui.sketch import BRUSH_RADIUS, Drawing, Sketch


def show(lab: Lab) -> None:
    drawing: Drawing = st.session_state.setdefault("drawing", Drawing())
    if drawing.follows != lab.data._digest:
        drawing.push(Sketch.of(lab.data))
        drawing.follows = lab.data._digest
    sketch = drawing.sketches[-1]

    def edit(change: Callable[[], None]) -> None:
        change()
        if data := drawing.sketches[-1].dataset():
            session.use_own("drawn", data)
            drawing.follows = data._digest

    def add_class() -> None:
        st.session_state.brush_class = sketch.unused_name
        drawing.push(sketch.with_class(sketch.unused_name))

    def receive(message: dict[str, Any]) -> None:
        edit(lambda: drawing.receive(message["brush"], message["strokes"]))

    if st.session_state.get("brush_class") not in sketch.classes:
        st.session_state.brush_class = sketch.classes[0]
    tools = {"point": "Click", "spray": "Spray", "erase": "Erase"}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        tie = {"key": "brush_tool", "default": "point"}
        widgets.segments("Tool", tools, tie, "Click adds one point. Drag to spray many, or to erase.")
        label = st.selectbox(
            "Class", sketch.classes, key="brush_class", help="The class of new points.", width=200
        )
        st.button(
            "New class",
            on_click=add_class,
            disabled=len(sketch.classes) >= MAX_CLASSES,
            help="Add a class to draw with.",
        )
        st.button(
            "Undo",
            on_click=edit,
            args=(drawing.undo,),
            disabled=len(drawing.sketches) < 2,
            help="Take back the last stroke.",
        )
        st.button(
            "Blank plane",
            on_click=drawing.push,
            args=(Sketch.blank(),),
            help="Start afresh. Undo brings the points back.",
        )
    brush = {
        "tool": st.session_state.brush_tool,
        "label": label,
        "colour": theme.colour(sketch.classes.index(label)),
        "radius": BRUSH_RADIUS,
        "confirmed": drawing.confirmed,
    }
    component.show(
        drawing_board(lab, sketch, brush), "canvas", "calc(var(--sl-room) - 8rem)", strokes=receive
    )

"""The Data page's Draw tab."""

import streamlit as st

from mlr_core.data.limits import MAX_CLASSES
from mlr_core.data.writing import dataset_csv
from mlr_core.lab.easel import Easel
from mlr_core.ui import component, markup, session
from mlr_core.ui.widgets import control


def show() -> None:
    easel = Easel(session.visitor())
    sketch, data = easel.sketch, easel.sketch.dataset()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        control("tool")
        control("brush", value=easel.label, titles=dict(enumerate(sketch.classes)), style={"width": 170})
        full, fresh = len(sketch.classes) >= MAX_CLASSES, len(easel.visitor.drawing.sketches) < 2
        st.button("New class", on_click=easel.add_class, disabled=full, help="Add a class to draw with.")
        st.button("Undo", on_click=easel.undo, disabled=fresh, help="Take back the last stroke.")
        st.button("Blank plane", on_click=easel.clear, help="Start afresh. Undo brings the points back.")
        st.download_button(
            "Download drawing",
            lambda: dataset_csv(data) if data else b"",
            "drawing.csv",
            "text/csv",
            on_click="ignore",
            disabled=not data,
            help="The points as a CSV table, once two classes have some.",
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        if easel.is_aside:
            markup.say("This is your drawing. The other pages use it again once you draw on it.", "sl-note")
            explained = "Undo brings your drawing back."
            st.button("Draw on the chosen data instead", on_click=easel.take_chosen_data, help=explained)
    height = f"calc(var(--sl-room) - {11.5 if easel.is_aside else 8.5}rem)"
    component.show(easel.board(), "canvas", height, strokes=easel.receive)

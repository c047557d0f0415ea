"""Lessons: one click sets the stage and puts a question."""

import streamlit as st

from mlr_core.lab.lessons import all_lessons
from mlr_core.ui.controls.lesson_bar import open_part

st.markdown(
    "Each lesson opens a page with its settings ready and a question for the class. **Present** enlarges it."
)
with st.grid(4, min_column_width=260, gap="small", border=True):
    for number, lesson in enumerate(all_lessons(), start=1):
        with st.container(key=f"lesson_card_{number}"):
            st.button(
                f"**{number}\\. {lesson.title}**",
                on_click=open_part,
                args=(lesson.parts[0],),
                width="stretch",
            )
            st.caption(lesson.summary)

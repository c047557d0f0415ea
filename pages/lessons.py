"""Lessons: those that are ready, and one's own."""

import streamlit as st

from mlr_core.ui import widgets
from mlr_core.ui.views import lessons, own_lessons

tab = widgets.tabs({"ready": "Ready to give", "own": "Your own"})
with st.container(key="shelf"):
    (lessons if tab == "ready" else own_lessons).show()

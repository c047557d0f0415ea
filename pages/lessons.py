"""Lessons: those that are ready, and one's own."""

from mlr_core.ui import widgets
from mlr_core.ui.views import lessons, own_lessons

tab = widgets.tabs({"ready": "Ready to give", "own": "Your own"})
(lessons if tab == "ready" else own_lessons).show()

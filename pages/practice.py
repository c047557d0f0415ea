"""Practice: an exercise of one's own, and sheets for a class."""

from mlr_core.ui import markup, widgets
from mlr_core.ui.views import practice

tab = widgets.tabs({"exercise": "Your exercise", "class": "Sheets for a class"})
(practice.exercise if tab == "exercise" else practice.for_a_class)()
markup.say("This is practice, not a secure exam: anyone with the app can compute the answers.", "sl-note")

"""The settings that leave a person's tab, in a link, a saved experiment or a lesson."""

from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.visitor import Visitor


def shared_experiment(visitor: Visitor) -> Experiment:
    """A student number goes along only if the screen is made from it."""
    e = visitor.experiment
    if e.pinned:
        e = e.changed(pinned=e.pinned.changed(student=""))
    if e.solving or e.source == "exercise":
        return e
    shows_a_sheet = visitor.navigation.page == "practice" and e.tab != "class"
    return e.changed(student=visitor.student if shows_a_sheet else "")

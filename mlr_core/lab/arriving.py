"""The three ways to reach a screen: the menu, a link, and a saved experiment."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from mlr_core.lab.homework import goals
from mlr_core.lab.homework.goal_screen import show_the_answer
from mlr_core.lab.lessons.catalog import Place
from mlr_core.lab.lessons.opening import drop_what_is_missing, load_lesson_data
from mlr_core.lab.own_data.choosing import end_review
from mlr_core.lab.own_data.sketch import Sketch
from mlr_core.lab.practice.solution import leave_solution
from mlr_core.lab.settings import links
from mlr_core.lab.settings.experiment import MOVED, Page
from mlr_core.lab.settings.run import RunSettings
from mlr_core.lab.visitor import Visitor

if TYPE_CHECKING:
    from mlr_core.lab.exports.saved import Opened

# A draft in one of these text boxes would hide the numbers of an experiment that has just been opened.
_BOXES_OF_SETTINGS = ("weights", "counts", "names", "activations")


def arrive(visitor: Visitor, page: Page) -> None:
    """The host calls this with the page that it is about to draw."""
    navigation = visitor.navigation
    if (page, visitor.experiment.tab) in MOVED and not navigation.destination:
        # An address with this page and this tab would be taken for an old link, and lead to another page.
        visitor.change(tab="first")
    if page != navigation.page:
        visitor.own.is_reviewing = bool(visitor.own.pending_upload)
        navigation.is_confirming_forget = False
        if page == "practice" and visitor.experiment.solving:
            leave_solution(visitor)
    navigation.page = page


def follow_link(visitor: Visitor, parameters: Mapping[str, str]) -> None:
    visitor.experiment, notices = links.from_query(parameters)
    visitor.notices += notices
    if place := visitor.place:
        _follow_into_lesson(visitor, place, parameters)


def _follow_into_lesson(visitor: Visitor, place: Place, parameters: Mapping[str, str]) -> None:
    """The beat fills in the settings that the link leaves open."""
    linked = visitor.experiment
    # Every link that the lab writes has a version. Such a link states the whole run, by omitting defaults.
    is_typed = "v" not in parameters
    if is_typed or not linked.beat:
        stated = set(parameters) - {"beat", "part"}
        if not is_typed:
            stated |= set(RunSettings.model_fields)
        changes = {name: value for name, value in vars(linked).items() if name in stated}
        visitor.experiment = place.experiment.changed(**changes)
        visitor.navigation.destination = place.beat.page if is_typed else None
    if goals.run_settings(visitor.experiment) == goals.run_settings(place.beat.settings):
        show_the_answer(visitor)
    load_lesson_data(visitor, place)


def open_experiment(visitor: Visitor, file: "Opened") -> None:
    experiment, datasets, page, table_name = file
    visitor.experiment = experiment
    visitor.navigation.go_to_stored_page(page, experiment.tab)
    visitor.notices.clear()
    visitor.forms.faults.clear()
    visitor.forms.discard_drafts(lambda box: box.startswith(_BOXES_OF_SETTINGS))
    if "upload" in datasets:
        visitor.own.set_table_aside()
        visitor.own.upload = None
        visitor.own.table_name = table_name
    if "drawn" in datasets:
        visitor.own.drawing.push(Sketch.of(datasets["drawn"]))
    visitor.own.datasets |= datasets
    end_review(visitor)
    visitor.lesson.before_editing = None
    if experiment.lesson and not visitor.place:
        drop_what_is_missing(visitor)

"""What one person has in one tab: settings, data of their own, their work, and text that they are typing."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from mlr_core.data.dataset import DataError, Dataset
from mlr_core.lab.computing.cache import ResultCache
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.homework import goals
from mlr_core.lab.homework.marker import Marker, Question
from mlr_core.lab.homework.work import Work
from mlr_core.lab.host import Host
from mlr_core.lab.lessons.catalog import Catalog, Place
from mlr_core.lab.lessons.questions import Goal
from mlr_core.lab.own_data.sketch import Drawing, Sketch
from mlr_core.lab.practice.exercise import plain
from mlr_core.lab.practice.kinds import exercise_for
from mlr_core.lab.settings import links
from mlr_core.lab.settings.experiment import MOVED, Experiment, Page
from mlr_core.lab.settings.run import OWN_SOURCES, RunSettings, Source
from mlr_core.lab.storage.snapshots import Snapshots

if TYPE_CHECKING:
    from mlr_core.lab.exports.saved import Opened
    from mlr_core.lab.own_data.new_rows import NewRows
    from mlr_core.lab.own_data.upload import Upload


_MOST_EARLIER_TABLES = 2
_BOXES_OF_SETTINGS = ("weights", "counts", "names", "activations")


class OwnTable(NamedTuple):
    """`upload` is None for a table that came in a saved experiment."""

    name: str
    data: Dataset
    upload: "Upload | None"


@dataclass
class Visitor:
    experiment: Experiment = field(default_factory=Experiment)
    host: Host = field(default_factory=Host)
    # Shown at the top of the page until dismissed.
    notices: list[str] = field(default_factory=list)
    own: dict[str, Dataset] = field(default_factory=dict)
    # The table behind `own["upload"]`, and a newer one whose choices give no data yet.
    upload: "Upload | None" = None
    attempt: "Upload | None" = None
    table_name: str = ""
    # Those that newer files have replaced, the latest first.
    earlier_tables: list[OwnTable] = field(default_factory=list)
    is_reviewing: bool = False
    new_rows: "NewRows | None" = None
    drawing: Drawing = field(default_factory=Drawing)
    work: Work = field(default_factory=Work)
    snapshots: Snapshots = field(default_factory=Snapshots)
    # The screen is asking whether the work should really be forgotten.
    is_forgetting: bool = False
    # Typed text, and what is wrong with it or with a file, by the name of its box.
    drafts: dict[str, str] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)
    cache: ResultCache = field(default_factory=ResultCache)
    page: Page = "train"
    # A callback cannot change the page, so it leaves this for the host.
    destination: Page | None = None
    catalog: Catalog = field(default_factory=Catalog)
    # The screens to go back to when the lesson is closed, and when its beat has been edited.
    before_lesson: tuple[Experiment, Page] | None = None
    before_editing: tuple[Experiment, Page] | None = None
    before_solution: Experiment | None = None
    # Changes whenever a beat is opened by anything but the clicker.
    cue: str = ""

    @property
    def lab(self) -> Lab:
        return Lab(self.experiment, dict(self.own), self.cache)

    @property
    def shared(self) -> Experiment:
        """For others to open. A student number goes along only if the screen is made from it."""
        e = self.experiment
        if e.pinned:
            e = e.changed(pinned=e.pinned.changed(student=""))
        if e.solving or e.source == "exercise":
            return e
        shows_a_sheet = self.page == "practice" and e.tab != "class"
        return e.changed(student=self.student if shows_a_sheet else "")

    @property
    def student(self) -> str:
        """The number whose exercise Practice shows: a link's, or else the student's own."""
        return self.experiment.student or self.work.number

    @property
    def marker(self) -> Marker:
        rows = tuple(self.catalog.rows)
        return self.cache.recall("marker", rows, lambda: Marker(chain(*rows)), None)

    @property
    def question(self) -> Question | None:
        """The question that is open to an answer. In Present and in the editor, a question only shows."""
        if self.experiment.present or self.before_editing or not (place := self.place):
            return None
        return self.marker.question_at(place)

    @property
    def goal(self) -> Question | None:
        question = self.question
        return question if question and isinstance(question.asks, Goal) else None

    def beat_with_answer(self, place: Place) -> Experiment:
        """The settings with which the open beat starts. At a goal, they include the student's answer."""
        e = place.experiment
        if goal := self.goal:
            answer = self.marker.answer_to(goal, self.work).value
            # An answer file may hold settings that the lab does not offer.
            with suppress(ValueError):
                if isinstance(answer, dict):
                    return e.changed(**goals.run_settings(goals.experiment_for(place.beat, answer)))
        return e

    @contextmanager
    def following_the_work(self) -> Iterator[None]:
        """A screen that showed the student's number or their answer to a goal still does after this block."""
        number = self.work.number
        showed_answer = self.shows_the_answer
        yield
        e = self.experiment
        if e.student and plain(e.student) == plain(number) and not e.solving:
            self.experiment = e.changed(student=self.work.number)
        if showed_answer:
            self._take_up_the_answer()

    @property
    def shows_the_answer(self) -> bool:
        """At a goal, whether the run on the screen is the one that would be marked."""
        if not (goal := self.goal):
            return False
        return goals.run_settings(self.experiment) == goals.run_settings(self.beat_with_answer(goal.place))

    def _take_up_the_answer(self) -> None:
        if goal := self.goal:
            self.experiment = self.experiment.changed(**goals.run_settings(self.beat_with_answer(goal.place)))

    def notify(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices.append(notice)

    @property
    def place(self) -> Place | None:
        return self.catalog.place_of(self.experiment)

    @property
    def lacks_data(self) -> bool:
        return self.experiment.source in OWN_SOURCES and self.experiment.source not in self.own

    @property
    def is_incomplete(self) -> bool:
        """The settings name data or a lesson that are not here. The browser may have kept them."""
        return self.lacks_data or bool(self.experiment.lesson and not self.place)

    @property
    def under_review(self) -> "Upload | None":
        """The table whose review is on the screen."""
        if not self.is_reviewing or self.experiment.present:
            return None
        return self.attempt or self.upload

    def land(self, page: Page) -> None:
        """Where a link or a file asks for a page, as against a click on the menu."""
        self.destination = MOVED.get((page, self.experiment.tab), page)

    def arrive(self, page: Page) -> None:
        if (page, self.experiment.tab) in MOVED and not self.destination:
            # Or the address would be one of those that lead elsewhere.
            self.change(tab="first")
        if page != self.page:
            self.is_reviewing = bool(self.attempt)
            self.is_forgetting = False
            if page == "practice" and self.experiment.solving:
                self.leave_solution()
        self.page = page

    def follow(self, parameters: Mapping[str, str]) -> None:
        self.experiment, notices = links.from_query(parameters)
        for notice in notices:
            self.notify(notice)
        if not (place := self.place):
            return
        e, is_typed = self.experiment, "v" not in parameters
        if is_typed or not e.beat:
            # The beat fills in what the link leaves open. One that the app wrote leaves no run open.
            stated = {*parameters, *(() if is_typed else RunSettings.model_fields)} - {"beat", "part"}
            self.experiment = place.experiment.changed(**{k: v for k, v in vars(e).items() if k in stated})
            self.destination = place.beat.page if is_typed else None
        if goals.run_settings(self.experiment) == goals.run_settings(place.beat.settings):
            self._take_up_the_answer()
        self._take_data(place)

    def _take_data(self, place: Place) -> None:
        if place.beat.data:
            self.own["lesson"] = place.beat.data

    def open_beat(self, place: Place, cue: str | None = None) -> None:
        if not self.experiment.lesson:
            self.before_lesson = self.experiment, self.page
        self.experiment = place.experiment.changed(present=self.experiment.present)
        self._take_up_the_answer()
        self.destination, self.faults = place.beat.page, {}
        self.is_forgetting = False
        self.cue = secrets.token_hex(4) if cue is None else cue
        self.drafts |= {box: "" for box in self.drafts if box.endswith(f" {place.lesson.id}")}
        self._take_data(place)
        self.end_review()

    def begin_lesson(self, place: Place) -> None:
        self.before_editing = None
        self.open_beat(place)

    def close_lesson(self, stay: bool = False) -> None:
        """Go back to the screen before the editing, or else before the lesson."""
        self.experiment, page = self.before_editing or self.before_lesson or (Experiment(), "lessons")
        self.destination, self.before_editing = None if stay else page, None
        if not self.experiment.lesson:
            self.before_lesson = None
        self.complete()

    @property
    def _solution(self) -> Experiment:
        e = self.experiment
        student = e.student if e.solving else self.student
        own = exercise_for(e.exercise, student).solution
        return Experiment(student=student, exercise=e.exercise, solving=True, present=e.present, **own)

    @property
    def has_changed_solution(self) -> bool:
        """The numbers on the screen are no longer those of the exercise."""
        shown, wanted = vars(self.experiment), vars(self._solution)
        return any(shown[name] != wanted[name] for name in (*RunSettings.model_fields, "step", "typed"))

    def show_solution(self) -> None:
        e = self.experiment
        if not e.solving:
            self.before_solution = e
        self.experiment = self._solution
        self.destination, self.faults = exercise_for(e.exercise, self.experiment.student).page, {}
        self.drafts |= {box: "" for box in self.drafts if box.endswith(" (solution)")}

    def leave_solution(self, stay: bool = False) -> None:
        e = self.experiment
        before = self.before_solution or Experiment(student=e.student, exercise=e.exercise)
        self.experiment = before.changed(tab=e.tab if stay else "exercise")
        self.before_solution, self.destination = None, None if stay else "practice"

    def open(self, file: "Opened") -> None:
        """Go over to a saved experiment."""
        experiment, own, page, name = file
        self.experiment, self.notices, self.faults = experiment, [], {}
        self.land(page)
        if "upload" in own:
            self._set_table_aside()
            self.upload, self.table_name = None, name
        self.own |= own
        # These boxes would stand in front of the experiment's own numbers.
        self.drafts |= {box: "" for box in self.drafts if box.startswith(_BOXES_OF_SETTINGS)}
        self.end_review()
        if "drawn" in own:
            self.drawing.push(Sketch.of(own["drawn"]))
        self.before_editing = None
        if experiment.lesson and not self.place:
            self.complete()

    def complete(self) -> None:
        """Do without what the settings name and is not here, and say so."""
        e = self.experiment
        if e.lesson and not self.place:
            self.notices.append(
                f"There is no lesson “{e.lesson}” here, or it has no such question. If it is somebody's own, "
                "open its file on the Lessons page."
            )
            self.change(lesson="", part=0, beat=0)
        if place := self.place:
            self._take_data(place)
        if self.lacks_data:
            self.notices.append(
                "This link was made with uploaded or drawn data, which a link does not hold. Its settings "
                "are shown on generated data: bring the data again, or open the saved experiment."
            )
            self.change(source="blobs")

    def change(self, **changes: Any) -> None:
        """A change by the person. At a goal, changing the run is giving an answer."""
        before = self.experiment
        e = self.experiment = before.adjusted(**changes)
        if (goal := self.goal) and self.page == goal.place.beat.page:
            beat = goal.place.beat
            has_changed = goals.run_settings(e) != goals.run_settings(before)
            if has_changed and not goals.forbidden_changes(beat, e):
                self.work.answer(self.marker.answer_to(goal, self.work), goals.open_settings(beat, e))

    def choose_source(self, source: Source) -> None:
        self._use(source, self._data_in_use)

    def use_own(self, source: Source, data: Dataset) -> None:
        before = self._data_in_use
        self.own[source] = data
        self._use(source, before)
        self.change(earlier=())

    @property
    def _data_in_use(self) -> Dataset | None:
        return None if self.lacks_data else self.lab.data

    def _use(self, source: Source, before: Dataset | None) -> None:
        self.experiment = self.experiment.with_source(source)
        self.end_review()
        if before and (after := self._data_in_use):
            self.experiment = self.experiment.carried_over(before, after)

    def adopt(self, upload: "Upload") -> None:
        """Use a table, and show how it was read. Whatever goes wrong, the data in use stay."""
        try:
            table = OwnTable(upload.name, upload.data, upload)
        except DataError as error:
            self.attempt, self.faults["table"] = upload, f"{error} The earlier data are still in use."
        else:
            if not self.upload or self.upload.content != upload.content:
                self._set_table_aside()
            self._use_table(table)
        self.is_reviewing = True

    def bring_back(self, table: OwnTable) -> None:
        """The table in use takes its place among the earlier ones."""
        if table in self.earlier_tables:
            self.earlier_tables.remove(table)
            self._set_table_aside()
            self._use_table(table)
            self.change(pinned=None)

    def _set_table_aside(self) -> None:
        if "upload" in self.own:
            self.earlier_tables.insert(0, OwnTable(self.table_name, self.own["upload"], self.upload))
            del self.earlier_tables[_MOST_EARLIER_TABLES:]

    def _use_table(self, table: OwnTable) -> None:
        self.use_own("upload", table.data)
        self.table_name, self.upload = table.name, table.upload

    def begin_review(self) -> None:
        self.end_review()
        self.is_reviewing = True

    def end_review(self) -> None:
        self.attempt, self.is_reviewing = None, False
        self.faults.pop("table", None)

"""What one person has in one tab. Each part is a value with one job, and functions elsewhere act on them."""

from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from mlr_core.lab.computing.cache import ResultCache
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.forms import Forms
from mlr_core.lab.homework import goals
from mlr_core.lab.homework.marker import Marker, Question
from mlr_core.lab.homework.work import Work
from mlr_core.lab.host import Host
from mlr_core.lab.lessons.catalog import Catalog, Place
from mlr_core.lab.lessons.open_lesson import OpenLesson
from mlr_core.lab.lessons.questions import Goal
from mlr_core.lab.navigation import Bookmark, Navigation
from mlr_core.lab.own_data.holdings import OwnData
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.settings.run import OWN_SOURCES
from mlr_core.lab.storage.snapshots import Snapshots


@dataclass
class Visitor:
    experiment: Experiment = field(default_factory=Experiment)
    navigation: Navigation = field(default_factory=Navigation)
    own: OwnData = field(default_factory=OwnData)
    catalog: Catalog = field(default_factory=Catalog)
    lesson: OpenLesson = field(default_factory=OpenLesson)
    work: Work = field(default_factory=Work)
    forms: Forms = field(default_factory=Forms)
    # Sentences that stay at the top of the page until they are dismissed.
    notices: list[str] = field(default_factory=list)
    snapshots: Snapshots = field(default_factory=Snapshots)
    cache: ResultCache = field(default_factory=ResultCache)
    host: Host = field(default_factory=Host)

    @property
    def lab(self) -> Lab:
        return Lab(self.experiment, dict(self.own.datasets), self.cache)

    @property
    def lacks_data(self) -> bool:
        """Whether the settings name uploaded or drawn data that are not here."""
        return self.experiment.source in OWN_SOURCES and self.experiment.source not in self.own.datasets

    @property
    def bookmark(self) -> Bookmark:
        return Bookmark(self.experiment, self.navigation.page)

    @property
    def student(self) -> str:
        """The number whose exercise Practice shows: a link's, or else the student's own."""
        return self.experiment.student or self.work.number

    @property
    def place(self) -> Place | None:
        """The open lesson and its beat."""
        return self.catalog.place_of(self.experiment)

    @property
    def marker(self) -> Marker:
        rows = tuple(self.catalog.rows)
        return self.cache.recall("marker", rows, lambda: Marker(chain(*rows)), None)

    @property
    def question(self) -> Question | None:
        """The question that is open to an answer. In Present and in the editor, a question only shows."""
        if self.experiment.present or self.lesson.before_editing or not (place := self.place):
            return None
        return self.marker.question_at(place)

    @property
    def goal(self) -> Question | None:
        """The open question, if it is answered by changing the run."""
        question = self.question
        return question if question and isinstance(question.asks, Goal) else None

    def change(self, **changes: Any) -> None:
        """A change of settings by the person. At a goal, changing the run is giving an answer."""
        before = self.experiment
        after = before.adjusted(**changes)
        self.experiment = after
        goal = self.goal
        if not goal or self.navigation.page != goal.place.beat.page:
            return
        beat = goal.place.beat
        has_changed = goals.run_settings(after) != goals.run_settings(before)
        if has_changed and not goals.forbidden_changes(beat, after):
            self.work.answer(self.marker.answer_to(goal, self.work), goals.open_settings(beat, after))

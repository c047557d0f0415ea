"""The lessons that one person can open, and where in them an experiment stands."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from mlr_core.lab.lessons import file
from mlr_core.lab.lessons.lesson import Beat, Lesson
from mlr_core.lab.settings.experiment import Experiment


class Place(NamedTuple):
    lesson: Lesson
    at: int

    @property
    def beat(self) -> Beat:
        return self.lesson.beats[self.at]

    @property
    def experiment(self) -> Experiment:
        return self.beat.settings.changed(lesson=self.lesson.id, beat=self.at + 1, part=0)


@dataclass
class Catalog:
    own: tuple[Lesson, ...] = ()
    # A host's own lessons. They replace the server's and the built-in ones, which are read when first needed.
    given: Sequence[tuple[Lesson, ...]] | None = None
    # The own lessons as they were before the last deletion.
    before_deleting: tuple[Lesson, ...] | None = None
    # The id of the lesson that new screens join.
    target_id: str = ""

    @property
    def ready(self) -> Sequence[tuple[Lesson, ...]]:
        return self.given or (file.of_the_server(), file.built_in())

    def choose_target(self, lesson_id: str) -> None:
        self.target_id = lesson_id

    @property
    def rows(self) -> list[tuple[Lesson, ...]]:
        """The lessons in groups. A clicker runs on from one lesson to the next within a group."""
        return [self.own, *self.ready]

    def row_of(self, name: str) -> tuple[Lesson, ...]:
        return next((row for row in self.rows if any(lesson.id == name for lesson in row)), ())

    def place_of(self, e: Experiment) -> Place | None:
        if not e.lesson:
            return None
        lesson = next((lesson for lesson in self.row_of(e.lesson) if lesson.id == e.lesson), None)
        if not lesson:
            return None
        if e.beat:
            return Place(lesson, e.beat - 1) if e.beat <= len(lesson.beats) else None
        # A link without a beat names a question in `part`, and opens at that question's first beat.
        if e.part < len(lesson.questions):
            return Place(lesson, lesson.questions[e.part][0])
        return None

    def index(self, place: Place) -> int:
        """The position of this beat in `course(place)`."""
        row = self.row_of(place.lesson.id)
        earlier_lessons = takewhile(lambda other: other.id != place.lesson.id, row)
        return sum(len(lesson.beats) for lesson in earlier_lessons) + place.at

    def course(self, place: Place) -> list[Place]:
        """Every beat that a clicker can reach from here."""
        return [
            Place(lesson, at) for lesson in self.row_of(place.lesson.id) for at in range(len(lesson.beats))
        ]

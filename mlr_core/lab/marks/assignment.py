"""What was set, and each student's marks for it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from mlr_core.data.dataset import DataError
from mlr_core.data.wording import counted
from mlr_core.data.writing import to_csv
from mlr_core.lab.homework.marker import Marker, Question, Warn, practice_column, total
from mlr_core.lab.lessons.file import built_in
from mlr_core.lab.lessons.lesson import Lesson
from mlr_core.lab.marks.students import Student
from mlr_core.lab.marks.submissions import Progress
from mlr_core.lab.practice.kinds import EXERCISES

PRACTICE = "practice"


@dataclass(frozen=True)
class Marked:
    student: Student
    # The points in each column that was both set and answered.
    marks: dict[str, float]

    @property
    def points(self) -> float:
        return total(self.marks.values())


class Assignment:
    def __init__(self, lessons: Sequence[Lesson] = (), only: Sequence[str] = ()) -> None:
        """The assignment is the ids in `only`, or else the given `lessons`, or else everything built in."""
        self.marker = Marker([*lessons, *built_in()])
        self.is_everything = not only and not lessons
        names = list(only or [lesson.id for lesson in lessons] or [*self.marker.lessons, PRACTICE])
        self.questions = [
            question for question in self.marker.questions.values() if question.place.lesson.id in names
        ]
        self.exercises = [kind for kind in EXERCISES if {PRACTICE, f"{PRACTICE}:{kind}"} & set(names)]
        known = [*self.marker.lessons, PRACTICE, *(f"{PRACTICE}:{kind}" for kind in EXERCISES)]
        if unknown := [name for name in only if name not in known]:
            raise DataError(
                f"There is no lesson “{unknown[0]}”. If it is in a lesson file, name that with --lessons. "
                f"--only takes: {', '.join(known)}."
            )
        # The most that each column can earn.
        self.worth = {question.column: question.asks.points for question in self.questions}
        self.worth |= {practice_column(kind): 1.0 for kind in self.exercises}
        if not self.worth:
            raise DataError(f"No question is asked in {', '.join(names)}, so there is nothing to mark.")

    @property
    def out_of(self) -> float:
        return total(self.worth.values())

    def mark(self, students: Sequence[Student], warn: Warn, progress: Progress) -> list[Marked]:
        marked = []
        not_set: Counter[str] = Counter()
        # A whole class often causes the same warning, so warnings are collected and each is given once.
        paths_by_warning: dict[str, list[str]] = {}
        for done, student in enumerate(students):
            progress("Marking students", done, len(students))
            warnings: list[str] = []
            marks = self.marker.marks(student.work, warnings.append, self.exercises)
            for warning in warnings:
                paths_by_warning.setdefault(warning, []).append(student.path)
            not_set.update(self._begun_but_not_set(student, marks))
            counting = {column: marks[column] for column in self.worth if column in marks}
            marked.append(Marked(student, counting))
        for warning, (path, *others) in paths_by_warning.items():
            warn(f"{path} and {len(others):,} more: {warning}" if others else f"{path}: {warning}")
        if not_set:
            listed = ", ".join(
                f"{name} ({counted(count, 'student')})" for name, count in sorted(not_set.items())
            )
            warn(f"Not set, and so not counted: {listed}.")
        return marked

    def _begun_but_not_set(self, student: Student, marks: dict[str, float]) -> set[str]:
        """What the student has worked on outside the assignment, under the names that --only takes."""
        lessons = {
            self.marker.questions[column].place.lesson.id for column in marks.keys() - self.worth.keys()
        }
        exercises = (student.work.own_sheets.keys() & EXERCISES.keys()) - set(self.exercises)
        return lessons | {f"{PRACTICE}:{kind}" for kind in exercises}

    def in_view(self, marked: Sequence[Marked]) -> tuple[list[Question], list[str]]:
        """The questions and exercises to list. Where everything counts, what nobody began is left out."""
        if not self.is_everything:
            return self.questions, self.exercises
        begun = {column for one in marked for column in one.marks}
        lessons = {question.place.lesson.id for question in self.questions if question.column in begun}
        return (
            [question for question in self.questions if question.place.lesson.id in lessons],
            [kind for kind in self.exercises if practice_column(kind) in begun],
        )

    def sheet(self, marked: Sequence[Marked]) -> bytes:
        """The marks as CSV, with a row for each student."""
        questions, exercises = self.in_view(marked)
        columns = [*(question.column for question in questions), *map(practice_column, exercises)]
        details = {
            "student number": [one.student.work.number for one in marked],
            "course site's id": [one.student.site_id.number if one.student.site_id else "" for one in marked],
        }
        details = {name: cells for name, cells in details.items() if any(cells)}
        rows = []
        for at, one in enumerate(marked):
            points = [one.points, self.out_of, *(one.marks.get(column) for column in columns)]
            point_cells = [_plain(value) for value in points]
            detail_cells = [cells[at] for cells in details.values()]
            rows.append([one.student.work.name, *point_cells, *detail_cells])
        return to_csv(["name", "points", "out of", *columns, *details], rows)


def _plain(points: float | None) -> float | None:
    """A whole number is written without its decimal point."""
    return int(points) if points is not None and points % 1 == 0 else points

"""A folder of answer files as one spreadsheet. Every mark is worked out again from its answer."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from mlr_core.data.dataset import DataError
from mlr_core.data.writing import to_csv
from mlr_core.lab.computing.cache import ResultCache
from mlr_core.lab.homework import file
from mlr_core.lab.homework.checking import Given, check
from mlr_core.lab.homework.file import Answer, HandIn, PracticeWork
from mlr_core.lab.lessons.catalog import Place
from mlr_core.lab.lessons.file import built_in
from mlr_core.lab.lessons.lesson import Lesson
from mlr_core.lab.practice.exercise import plain
from mlr_core.lab.practice.kinds import exercise_for
from mlr_core.lab.practice.marking import share_right
from mlr_core.lab.settings.declaration import declared
from mlr_core.lab.settings.run import DataSettings

_EXERCISES = declared(DataSettings, "exercise").titles


@dataclass
class _Student:
    name: str
    files: list[str] = field(default_factory=list)
    # By the question's column, and by the kind of exercise.
    answers: dict[str, Given] = field(default_factory=dict)
    practice: dict[str, PracticeWork] = field(default_factory=dict)


class Gradebook:
    """`report` is told of every file that is left out, and of every answer that is in doubt."""

    def __init__(self, lessons: Sequence[Lesson], report: Callable[[str], None]) -> None:
        self._set = [lesson.id for lesson in lessons]
        known = [*lessons, *(lesson for lesson in built_in() if lesson.id not in self._set)]
        self._questions = {
            f"{lesson.id} beat {at + 1}": Place(lesson, at)
            for lesson in known
            for at, beat in enumerate(lesson.beats)
            if beat.asks
        }
        self._report = report
        self._students: dict[str, _Student] = {}
        self._marks: dict[tuple[str, str], int] = {}
        self._cache = ResultCache()

    def __len__(self) -> int:
        return len(self._students)

    def read(self, folder: Path) -> None:
        for name, work in sorted(self._files(folder), key=lambda found: found[1].saved):
            student = self._students.setdefault(plain(work.name), _Student(work.name))
            if student.files:
                self._report(f"{name}: {student.files[-1]} has the same name. The later answers count.")
            student.files.append(name)
            student.answers |= self._by_column(name, work.answers)
            # Within one file, the student's own exercise goes before the example, and then the fullest.
            for sheet in sorted(work.practice, key=lambda sheet: (bool(sheet.student), len(sheet.cells))):
                if sheet.exercise in _EXERCISES:
                    student.practice[sheet.exercise] = sheet

    def _files(self, folder: Path) -> Iterator[tuple[str, HandIn]]:
        for path in sorted(folder.rglob("*")):
            name = str(path.relative_to(folder))
            try:
                if path.is_file():
                    with path.open("rb") as stream:
                        yield name, file.load(stream.read(file.MAX_BYTES + 1))
            except (DataError, OSError) as error:
                self._report(f"{name}: left out. {error}")

    def _by_column(self, file_name: str, answers: Sequence[Answer]) -> dict[str, Given]:
        same, reworded = {}, {}
        for answer in answers:
            own = f"{answer.lesson} beat {answer.beat}"
            of_its_kind = {
                column: place
                for column, place in self._questions.items()
                if place.beat.asks and place.beat.asks.kind == answer.kind
            }
            alike = [column for column, place in of_its_kind.items() if place.beat.text == answer.question]
            in_its_lesson = [column for column in alike if of_its_kind[column].lesson.id == answer.lesson]
            if own in alike:
                same[own] = answer.answer
            elif len(moved := in_its_lesson or alike) == 1:
                same[moved[0]] = answer.answer
            elif own in of_its_kind:
                reworded[own] = answer.answer
                self._report(f"{file_name}: the words of {own} have changed. It is marked as it is now.")
            else:
                self._report(
                    f"{file_name}: {own[:60]} is not marked, for there is no such question. "
                    "If it is in a lesson file, name that with --lessons."
                )
        return reworded | same

    def csv(self) -> bytes:
        students = [self._students[name] for name in sorted(self._students)]
        answered = {self._questions[column].lesson.id for student in students for column in student.answers}
        wanted = {*self._set, *answered}
        columns = [column for column, place in self._questions.items() if place.lesson.id in wanted]
        exercises = [kind for kind in _EXERCISES if any(kind in student.practice for student in students)]
        header = ["name", "points", *columns, *(f"practice {kind}" for kind in exercises)]
        rows = []
        for student in students:
            marks = [self._mark(student, column) for column in columns]
            shares = [_share(student.practice.get(kind)) for kind in exercises]
            points = round(sum(mark or 0 for mark in (*marks, *shares)), 2)
            numbers = ", ".join(sorted({sheet.student or "(example)" for sheet in student.practice.values()}))
            row = [student.name, points if points % 1 else int(points), *marks, *shares]
            rows.append([*row, numbers] if exercises else row)
        return to_csv([*header, "student number"] if exercises else header, rows)

    def _mark(self, student: _Student, column: str) -> int | None:
        if (given := student.answers.get(column)) is None:
            return None
        # Many students give the same answer, and a goal's takes a run.
        key = column, json.dumps(given, sort_keys=True)
        try:
            if key not in self._marks:
                self._marks[key] = int(check(self._questions[column].beat, given, self._cache).is_right)
        except (DataError, ValidationError) as error:
            reason = (
                error if isinstance(error, DataError) else "Its settings are not ones that the lab offers."
            )
            self._report(f"{student.files[-1]}: {column} gets no point. {reason}")
        return self._marks.get(key, 0)


def _share(sheet: PracticeWork | None) -> float | None:
    if not sheet:
        return None
    return round(share_right(exercise_for(sheet.exercise, sheet.student), sheet.cells), 2)

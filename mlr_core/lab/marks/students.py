"""Deciding which files belong to one student."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from mlr_core.data.wording import quoted
from mlr_core.lab.homework.marker import Warn
from mlr_core.lab.homework.work import Work
from mlr_core.lab.marks.submissions import SiteId, Submission
from mlr_core.lab.practice.exercise import normalised


@dataclass(frozen=True)
class Student:
    site_id: SiteId | None
    # All their files, merged.
    work: Work
    # The path of their latest file.
    path: str


def students_of(submissions: Iterable[Submission], warn: Warn) -> list[Student]:
    """The students, sorted by name. `warn` is told wherever a teacher should check who is who."""
    in_time = sorted(submissions, key=lambda submission: submission.saved)
    numbers: dict[tuple[str, ...], set[str]] = {}
    for submission in in_time:
        if submission.work.number:
            numbers.setdefault(_origin(submission), set()).add(normalised(submission.work.number))
    files: dict[tuple[str, ...], list[Submission]] = {}
    for submission in in_time:
        identity = _identity(submission, numbers)
        first = files.get(identity, [submission])[0]
        # Two people share a number if one has mistyped theirs or kept a friend's. They stay two students.
        if not submission.site_id and submission.work.is_by_someone_else(first.work):
            identity = *identity, submission.work.id
        files.setdefault(identity, []).append(submission)
    students = [_joined(own, warn) for own in files.values()]
    students.sort(key=lambda student: (normalised(student.work.name), student.path))
    _warn_of_doubles(students, warn)
    return students


def _record(submission: Submission) -> tuple[str, ...]:
    """A file of version 1 has no id, so its name and its folder stand in for one."""
    work = submission.work
    if work.id:
        return "record", work.id
    return "name", normalised(work.name), str(PurePosixPath(submission.path).parent)


def _origin(submission: Submission) -> tuple[str, ...]:
    # Two people may have used one browser, and so one record.
    return *_record(submission), normalised(submission.work.name)


def _identity(submission: Submission, numbers: dict[tuple[str, ...], set[str]]) -> tuple[str, ...]:
    """The course site's id, else the student number, else the record's id."""
    if submission.site_id:
        return submission.site_id
    # A student may have typed their number only before their second file.
    if submission.work.number:
        own = {normalised(submission.work.number)}
    else:
        own = numbers.get(_origin(submission), set())
    return ("number", *own) if len(own) == 1 else _record(submission)


def _joined(files: list[Submission], warn: Warn) -> Student:
    *earlier, latest = files
    # Of two entries with the same time, the one that is merged first stays.
    for other in reversed(earlier):
        owners = ""
        if normalised(other.work.owner) != normalised(latest.work.owner):
            owners = f", the work of {other.work.owner}"
        warn(f"{latest.path}: joined with {other.path}{owners}. The later answers count.")
        latest.work.merge(other.work.entries.values())
    student = Student(latest.site_id, latest.work, latest.path)
    own = normalised(student.work.number)
    others = sorted({cell.student for cell in student.work.cells if cell.value.strip()} - {own})
    if others:
        sheets = quoted([number or "the example" for number in others])
        warn(f"{latest.path}: the Practice sheets of {sheets} are not this student's own, and do not count.")
    return student


def _warn_of_doubles(students: list[Student], warn: Warn) -> None:
    """Warn of students who share a number, a record or a name: they may be one person, or a copied file."""
    first_with: dict[tuple[str, str], Student] = {}
    for student in students:
        work = student.work
        facts = {"student number": normalised(work.number), "browser's record": work.id}
        if not student.site_id:
            facts["name"] = normalised(work.name)
        shared = []
        for fact, value in facts.items():
            if not value:
                continue
            first = first_with.setdefault((fact, value), student)
            if first is not student:
                shared.append((fact, first))
        if shared:
            fact, first = shared[0]
            warn(f"{student.path}: {first.path} has the same {fact}. They are marked as two students.")

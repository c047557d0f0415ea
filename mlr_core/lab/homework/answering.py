"""What a student does with their work: answer, check, fill a sheet, hand in, and open an answer file."""

from collections.abc import Mapping

from mlr_core.data.dataset import DataError
from mlr_core.data.wording import counted
from mlr_core.lab.homework import file, goals
from mlr_core.lab.homework.goal_screen import following_the_work
from mlr_core.lab.homework.marker import Question
from mlr_core.lab.homework.work import Detail, Given, Work
from mlr_core.lab.lessons.presenting import labels
from mlr_core.lab.lessons.questions import Goal
from mlr_core.lab.practice.exercise import normalised
from mlr_core.lab.visitor import Visitor


def give(visitor: Visitor, question: Question, given: Given) -> None:
    visitor.work.answer(visitor.marker.answer_to(question, visitor.work), given)


def check(visitor: Visitor, question: Question) -> None:
    if isinstance(question.asks, Goal):
        beat = question.place.beat
        if forbidden := goals.forbidden_changes(beat, visitor.experiment):
            raise DataError(
                f"This goal does not let you change {labels(forbidden)}. Press Restore, and try again."
            )
        give(visitor, question, goals.open_settings(beat, visitor.experiment))
    answer = visitor.marker.answer_to(question, visitor.work)
    if not answer.is_given:
        raise DataError("Give your answer first.")
    visitor.work.check(answer)


def set_number(visitor: Visitor, number: str) -> None:
    """Record the student number, and make Practice show that number's sheets."""
    visitor.work.write(Detail("number", number))
    if visitor.navigation.page == "practice" or (
        visitor.experiment.student and visitor.experiment.source != "exercise"
    ):
        visitor.change(student=number.strip())


def number_on_offer(visitor: Visitor) -> str:
    """The student number in a Practice link, offered to a student who has typed none yet. Otherwise ""."""
    is_offered = (
        visitor.navigation.page == "practice" and not visitor.work.number and not visitor.experiment.lesson
    )
    return visitor.experiment.student if is_offered else ""


def fill(
    visitor: Visitor, exercise: str, student: str, typed: Mapping[str, str], checked: Mapping[str, str]
) -> None:
    if typed and student and student == number_on_offer(visitor):
        set_number(visitor, student)
    visitor.work.fill(exercise, student, typed, checked)


def hand_in(visitor: Visitor) -> None:
    if not visitor.work.name:
        raise DataError("Type your name first.")
    if number := number_on_offer(visitor):
        set_number(visitor, number)
    visitor.work.write(Detail("handed in"))
    visitor.host.save(file.name_for(visitor.work), file.dump(visitor.work))


def open_answers(visitor: Visitor, opened: Work) -> None:
    """Merge an answer file into the work, unless the two belong to different people."""
    work = visitor.work
    if _are_two_people(work, opened):
        raise DataError(
            f"This file is the work of {opened.owner}, and this browser holds the work of {work.owner}. "
            "If both are yours, first type the file's name and number beside Hand in. "
            "If not, first press Forget my work, on Lessons."
        )
    with following_the_work(visitor):
        work.merge(opened.entries.values())
        # The work takes the file's id, so that `mark` joins the files handed in from both computers.
        for detail in (opened.detail("id"), opened.detail("name"), opened.detail("number")):
            is_wanted = detail.field == "id" or not work.detail(detail.field).value.strip()
            if detail.value and is_wanted:
                work.write(detail)
    contents = " and ".join(contents_of(opened)) or "no answers"
    visitor.notices.append(
        f"Opened the work of {opened.owner}, with {contents}. It has joined the work here."
    )


def _are_two_people(one: Work, other: Work) -> bool:
    if one.number and other.number:
        return normalised(one.number) != normalised(other.number) or one.is_by_someone_else(other)
    return bool(one.name) and normalised(one.name) != normalised(other.name)


def contents_of(work: Work) -> list[str]:
    """Such as "3 answers" and "1 Practice sheet"."""
    counts = {
        "answer": sum(answer.is_given for answer in work.answers),
        "Practice sheet": len({(cell.exercise, cell.student) for cell in work.cells if cell.value.strip()}),
    }
    return [counted(count, noun) for noun, count in counts.items() if count]

"""Marking a work record. The student's screen and the `mark` command both use this one class."""

import json
from collections.abc import Callable, Container, Iterable
from dataclasses import replace

from cachetools import LRUCache
from pydantic import ValidationError

from mlr_core.data.dataset import DataError
from mlr_core.lab.computing.cache import ResultCache
from mlr_core.lab.homework.checking import Feedback, check
from mlr_core.lab.homework.work import Answer, Given, Work, merged_answer
from mlr_core.lab.lessons.catalog import Place
from mlr_core.lab.lessons.lesson import Lesson
from mlr_core.lab.lessons.questions import Goal, MultipleChoice, Number
from mlr_core.lab.practice.kinds import EXERCISES, exercise_for
from mlr_core.lab.practice.marking import share_right

Warn = Callable[[str], None]
_REMEMBERED_VERDICTS = 20_000


class Question:
    """A beat that asks something. Its `column` names it in the marks."""

    def __init__(self, place: Place, asks: Number | MultipleChoice | Goal) -> None:
        self.place = place
        self.asks = asks
        self.column = column_of(place.lesson.id, place.at + 1)

    @property
    def unanswered(self) -> Answer:
        return Answer(self.place.lesson.id, self.place.at + 1, self.place.beat.text, self.asks.kind)


def column_of(lesson: str, beat: int) -> str:
    return f"{lesson} beat {beat}"


def practice_column(exercise: str) -> str:
    return f"practice {exercise}"


def total(marks: Iterable[float]) -> float:
    return round(sum(marks), 2)


def _ignore(_: str) -> None:
    pass


class Marker:
    def __init__(self, lessons: Iterable[Lesson]) -> None:
        """If two lessons have the same id, the first is used."""
        self.lessons: dict[str, Lesson] = {}
        for lesson in lessons:
            self.lessons.setdefault(lesson.id, lesson)
        self.questions: dict[str, Question] = {}
        self._by_wording: dict[tuple[str, str], list[Question]] = {}
        for lesson in self.lessons.values():
            for at, beat in enumerate(lesson.beats):
                if beat.asks:
                    question = Question(Place(lesson, at), beat.asks)
                    self.questions[question.column] = question
                    self._by_wording.setdefault((beat.asks.kind, beat.text), []).append(question)
        # Many students give the same answer, and checking a goal takes a run.
        self._verdicts: LRUCache[tuple[str, str], Feedback] = LRUCache(_REMEMBERED_VERDICTS)

    def questions_of(self, lesson: str) -> list[Question]:
        return [question for question in self.questions.values() if question.place.lesson.id == lesson]

    def question_at(self, place: Place) -> Question | None:
        return self.questions.get(column_of(place.lesson.id, place.at + 1))

    def marks(
        self, work: Work, warn: Warn = _ignore, exercises: Container[str] = EXERCISES
    ) -> dict[str, float]:
        """The points by column, for each question that is answered and each exercise that is begun."""
        marks = {}
        for column, answer in self.answers(work, warn).items():
            if answer.is_given:
                question = self.questions[column]
                verdict = self.verdict(question, answer.value)
                marks[column] = question.asks.points if verdict.is_right else 0
                if verdict.is_refusal:
                    warn(f"{column} gets no point. {verdict.text}")
        for exercise, cells in work.own_sheets.items():
            if exercise in exercises:
                share = share_right(exercise_for(exercise, work.number), cells)
                marks[practice_column(exercise)] = round(share, 2)
        return marks

    def verdict(self, question: Question, given: Given, cache: ResultCache | None = None) -> Feedback:
        """`cache` may already hold the run that a goal needs."""
        key = question.column, json.dumps(given, sort_keys=True)
        if key not in self._verdicts:
            try:
                verdict = check(question.place.beat, given, cache or ResultCache())
            except DataError as error:
                verdict = Feedback(False, str(error), is_refusal=True)
            except ValidationError:
                verdict = Feedback(False, "Its settings are not ones that the lab offers.", is_refusal=True)
            self._verdicts[key] = verdict
        return self._verdicts[key]

    def answer_to(self, question: Question, work: Work) -> Answer:
        """The student's answer, filed under the question as it is now, so that it can be written back."""
        blank = question.unanswered
        found = self.answers(work).get(question.column, blank)
        return replace(found, lesson=blank.lesson, beat=blank.beat, question=blank.question)

    def answers(self, work: Work, warn: Warn = _ignore) -> dict[str, Answer]:
        """Each answer by its question's column. A lesson may have changed since it was answered.

        An answer is matched to the question with the same text, or else to the one with the same beat number.
        """
        by_text: dict[str, Answer] = {}
        by_number: dict[str, Answer] = {}
        for answer in work.answers:
            column = column_of(answer.lesson, answer.beat)
            if found := self._with_the_text_of(answer):
                by_text[found] = merged_answer(by_text.get(found, answer), answer)
            elif column in self.questions and self.questions[column].asks.kind == answer.kind:
                by_number[column] = merged_answer(by_number.get(column, answer), answer)
            elif answer.is_given:
                warn(
                    f"{column[:60]} is not marked, for there is no such question. "
                    "If it is in a lesson file, name that with --lessons."
                )
        for column in sorted(by_number.keys() - by_text.keys()):
            warn(f"the words of {column} have changed. It is marked as it is now.")
        return by_number | by_text

    def _with_the_text_of(self, answer: Answer) -> str | None:
        """The column of the one question that has this text, looking first in the answer's own place."""
        alike = self._by_wording.get((answer.kind, answer.question), [])
        in_its_lesson = [question for question in alike if question.place.lesson.id == answer.lesson]
        in_its_place = [question for question in in_its_lesson if question.place.at + 1 == answer.beat]
        candidates = in_its_place or in_its_lesson or alike
        return candidates[0].column if len(candidates) == 1 else None

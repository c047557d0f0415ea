"""One offline page for the next lecture: how the class did on each question. It names no student."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from mlr_core.data.wording import counted
from mlr_core.lab.homework import goals
from mlr_core.lab.homework.marker import Marker, Question, practice_column
from mlr_core.lab.homework.work import Answer, Given
from mlr_core.lab.lessons.questions import Goal, Number
from mlr_core.lab.marks.assignment import Assignment, Marked
from mlr_core.lab.marks.submissions import Progress
from mlr_core.lab.practice import marking
from mlr_core.lab.practice.kinds import EXERCISES, exercise_for

_STYLES = Path(__file__).with_name("report.css")
_MOST_WRONG_ANSWERS = 5
_LONGEST_ANSWER = 200


@dataclass
class _Tally:
    """The answers to one question."""

    answered: int = 0
    right_at_first: int = 0
    right_at_last: int = 0
    # How many students gave each wrong answer, at their first try or their last.
    wrong: Counter[str] = field(default_factory=Counter)

    def add(self, marker: Marker, question: Question, answer: Answer) -> None:
        # An answer that was never checked is its own first try.
        tries = (answer.first if answer.tries else answer.value, answer.value)
        is_right = [marker.verdict(question, given).is_right for given in tries]
        self.answered += 1
        self.right_at_first += is_right[0]
        self.right_at_last += is_right[1]
        wrong = [given for given, right in zip(tries, is_right, strict=True) if not right]
        self.wrong.update({_in_words(marker, question, given) for given in wrong})


def report(assignment: Assignment, marked: Sequence[Marked], progress: Progress) -> bytes:
    questions, exercises = assignment.in_view(marked)
    tallies = {question.column: _Tally() for question in questions}
    mistakes: dict[str, Counter[str]] = {kind: Counter() for kind in exercises}
    for done, one in enumerate(marked):
        progress("Writing the report", done, len(marked))
        work = one.student.work
        for column, answer in assignment.marker.answers(work).items():
            if column in tallies and answer.is_given:
                tallies[column].add(assignment.marker, assignment.marker.questions[column], answer)
        for kind, cells in work.own_sheets.items():
            if kind in mistakes and one.marks[practice_column(kind)] < 1:
                mistakes[kind].update(_named_mistakes(kind, work.number, cells))
    mean = sum(one.points for one in marked) / len(marked)
    parts = [
        f"<h1>How the class did</h1><p>{counted(len(marked), 'student')} handed in. "
        f"The mean is {round(mean, 2):g} of {assignment.out_of:g} points. "
        "Each bar is a share of those who answered. "
        "A wrong answer counts if it was a student's first or last.</p>"
    ]
    for question in questions:
        lesson = question.place.lesson
        if question is assignment.marker.questions_of(lesson.id)[0]:
            parts.append(f"<h2>{escape(lesson.title)}</h2>")
        parts.append(_question(question, tallies[question.column], len(marked)))
    if exercises:
        parts.append("<h2>Practice</h2>")
    parts += [_exercise(kind, marked, mistakes[kind]) for kind in exercises]
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><title>How the class did</title>'
        f"<style>{_STYLES.read_text(encoding='utf-8')}</style>{''.join(parts)}</html>"
    ).encode()


def _in_words(marker: Marker, question: Question, given: Given) -> str:
    """Numbers that are equal get the same words, however they were typed."""
    if isinstance(given, dict):
        is_usable = not marker.verdict(question, given).is_refusal
        return goals.in_words(question.place.beat, given) if is_usable else "settings that cannot be run"
    if isinstance(question.asks, Number) and (typed := marking.read(given)):
        return f"{typed.value:z.6g}"
    return " ".join(given.split())[:_LONGEST_ANSWER]


def _named_mistakes(kind: str, number: str, cells: dict[str, str]) -> list[str]:
    exercise = exercise_for(kind, number)
    remarks = marking.mark(exercise, cells).remarks
    return [
        f"{table.title} — {remarks[table.name]}"
        for table in exercise.tables
        if remarks.get(table.name) in (*table.mistakes, marking.MOSTLY_WRONG)
    ]


def _question(question: Question, tally: _Tally, students: int) -> str:
    lesson, at = question.place
    text = question.place.beat.plain_text
    key = f"{'Goal' if isinstance(question.asks, Goal) else 'Right answer'}: {question.asks.key}"
    bars = []
    if tally.answered:
        bars.append(_count_bar("first", "Right at the first try", tally.right_at_first, tally.answered))
        bars.append(_count_bar("last", "Right at the last try", tally.right_at_last, tally.answered))
    for answer, count in _commonest(tally.wrong):
        bars.append(_count_bar("wrong", f"Wrong: {answer}", count, tally.answered))
    return _section(lesson.lead(at) + text, f"{key} · answered by {tally.answered} of {students}", bars)


def _exercise(kind: str, marked: Sequence[Marked], mistakes: Counter[str]) -> str:
    column = practice_column(kind)
    shares = [one.marks[column] for one in marked if column in one.marks]
    bars = []
    if shares:
        mean = sum(shares) / len(shares)
        bars.append(_bar("first", "Right cells, on average", mean, f"{mean:.0%}"))
        bars.append(_count_bar("last", "Every cell right", shares.count(1), len(shares)))
    bars += [_count_bar("wrong", mistake, count, len(shares)) for mistake, count in _commonest(mistakes)]
    return _section(EXERCISES[kind], f"Begun by {len(shares)} of {len(marked)}", bars)


def _commonest(counts: Counter[str]) -> list[tuple[str, int]]:
    """Ties go by the alphabet, so that the same files give the same page."""
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:_MOST_WRONG_ANSWERS]


def _section(heading: str, note: str, bars: list[str]) -> str:
    chart = f"<table>{''.join(bars)}</table>" if bars else ""
    return f"<section><h3>{escape(heading)}</h3><p>{escape(note)}</p>{chart}</section>"


def _count_bar(kind: str, label: str, count: int, answered: int) -> str:
    return _bar(kind, label, count / answered, f"{count / answered:.0%} ({count} of {answered})")


def _bar(kind: str, label: str, share: float, figure: str) -> str:
    return (
        f'<tr class="{kind}"><th scope="row" dir="auto">{escape(label)}</th>'
        f'<td class="track"><div style="width: {share:.1%}"></div></td><td>{figure}</td></tr>'
    )

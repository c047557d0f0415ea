"""Exercises as HTML, for the page and for the printer, and a class's key."""

import re
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

import numpy as np

from mlr_core.data.dataset import DataError
from mlr_core.data.writing import to_csv
from mlr_core.lab.practice.exercise import Exercise, ExerciseTable, normalised
from mlr_core.lab.practice.kinds import exercise_for
from mlr_core.lab.settings.declaration import declared
from mlr_core.lab.settings.run import LONGEST_NAME, DataSettings

MOST_STUDENTS = 500
_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Practice sheets</title><style>
body { font: 12pt system-ui, sans-serif; }
article { break-after: page; margin-bottom: 3em; }
.sl-tables { display: flex; flex-wrap: wrap; gap: 1em 2em; margin: 1em 0; }
table { border-collapse: collapse; break-inside: avoid; }
caption { font-weight: 700; text-align: left; white-space: nowrap; }
td, th { padding: 0.2em 0.5em; text-align: center; }
td { border: 1px solid #888; }
td:has(input) { width: 4em; height: 2em; }
input { display: none; }
</style>%s</html>"""


class ListedStudent(NamedTuple):
    """One line of a class list. `text` decides the exercise, and `rest` is the line's other columns."""

    text: str
    rest: str


def tables_html(exercise: Exercise) -> str:
    def cell(table: ExerciseTable, row: int, column: int) -> str:
        if not table.rule:
            return f"<td>{exercise.given[table.name][row, column]:zg}</td>".replace("-", "−")
        label = f"{table.title}: {table.rows[row]}, {table.columns[column]}"
        return (
            f'<td><input name="{table.cell(row, column)}" aria-label="{label}" maxlength="20" '
            'autocomplete="off"></td>'
        )

    def whole(table: ExerciseTable) -> str:
        head = "".join(f"<th>{column}</th>" for column in ("", *table.columns))
        body = "".join(
            f"<tr><th>{name}</th>{''.join(cell(table, row, c) for c in range(len(table.columns)))}</tr>"
            for row, name in enumerate(table.rows)
        )
        rows = f"<caption>{table.title}</caption><tr>{head}</tr>{body}"
        return f'<div data-table="{table.name}"><table>{rows}</table></div>'

    given = "".join(whole(table) for table in exercise.tables if not table.rule)
    blank = "".join(whole(table) for table in exercise.tables if table.rule)
    return (
        f'<p>{exercise.task} Work to three decimals.</p><div class="sl-tables">{given}</div>'
        f'<div class="sl-tables">{blank}</div>'
    )


def _rows(text: str) -> tuple[list[list[str]], list[str]]:
    """The list's rows of cells, and remarks on how it was read.

    Names may hold commas, so a comma separates columns only if every line begins with a student number.
    """
    lines = [line for line in text.splitlines() if line.strip(" \t,;")]
    is_numbered = [bool(re.match(r"[^,;\t]*\d", line.strip())) for line in lines]
    has_heading = len(lines) > 1 and not is_numbered[0] and all(is_numbered[1:])
    remarks = []
    if has_heading:
        remarks.append(f"“{lines[0].strip()[:40]}” has no number, and is taken for a heading.")
        lines = lines[1:]
    separators = "[\t,;]" if has_heading or all(is_numbered) else "[\t;]"
    rows = []
    for line in lines:
        cells = [part.strip(' "') for part in re.split(separators, line)]
        if any(cells):
            rows.append([cell for cell in cells if cell])
    return rows, remarks


def class_list(text: str) -> tuple[list[ListedStudent], list[str]]:
    """The student on each line, and remarks on how the list was read."""
    rows, remarks = _rows(text)
    if not rows:
        raise DataError("The list is empty. Type or paste one student number, or name, on each line.")
    if len(rows) > MOST_STUDENTS:
        raise DataError(f"The list has {len(rows):,} lines. Keep it to {MOST_STUDENTS} at a time.")
    students: dict[str, ListedStudent] = {}
    for first, *rest in rows:
        if len(first) > LONGEST_NAME:
            raise DataError(
                f"“{first[:30]}…” is over {LONGEST_NAME} characters. Put one student on each line."
            )
        student = ListedStudent(first, " ".join(rest))
        earlier = students.setdefault(normalised(first), student)
        if normalised(earlier.rest) != normalised(student.rest):
            raise DataError(
                f"Two different lines begin with “{first}”. Put the student numbers in the first column."
            )
    if max(map(len, rows)) > 1:
        remarks.append("The first column decides the exercise, and the others are printed beside it.")
    if len(rows) > len(students):
        remarks.append(f"Repeated lines left out: {len(rows) - len(students)}.")
    return list(students.values()), remarks


def printable(kind: str, students: Sequence[ListedStudent]) -> bytes:
    title = declared(DataSettings, "exercise").title(kind)
    sheets = (
        f"<article><h2><bdi>{escape(text)}</bdi> "
        f"<bdi>{escape(rest)}</bdi></h2>{tables_html(exercise_for(kind, text))}"
        f"<p>To check your answers, choose “{title}” on Softmax Lab's Practice page, and type "
        f"“<bdi>{escape(text)}</bdi>”.</p></article>"
        for text, rest in students
    )
    return (_PAGE % "".join(sheets)).encode()


def _answers(exercise: Exercise) -> dict[str, float]:
    # Adding 0.0 turns a rounded −0.0 into 0.0.
    return {
        f"{table.title} [{table.rows[row]}, {table.columns[column]}]": round(float(value), 4) + 0.0
        for table in exercise.tables
        if table.rule
        for (row, column), value in np.ndenumerate(exercise.answers[table.name])
    }


def _given(exercise: Exercise) -> dict[str, str]:
    """Each table in one cell, in a form that the app's boxes take."""

    def written(table: ExerciseTable) -> str:
        return "; ".join(" ".join(f"{value:zg}" for value in row) for row in exercise.given[table.name])

    tables = {f"given {table.title}": f"[{written(table)}]" for table in exercise.tables if not table.rule}
    return tables | {"task": exercise.task}


def key(kind: str, students: Sequence[ListedStudent]) -> bytes:
    """A row for each student, with a column for each blank cell, and then what was given."""
    exercises = [exercise_for(kind, student.text) for student in students]
    rows = [{**_answers(exercise), **_given(exercise)} for exercise in exercises]
    cells = max((list(row) for row in rows), key=len)
    lines = (
        [*student, *(row.get(cell, "") for cell in cells)]
        for student, row in zip(students, rows, strict=True)
    )
    return to_csv(["student", "name", *cells], lines)

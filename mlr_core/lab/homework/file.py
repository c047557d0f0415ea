"""The work record as the file that a student hands in. docs/lessons.md describes it.

It holds answers, and never marks.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Annotated, Any, NamedTuple

from pydantic import AwareDatetime, Field, ValidationError

from mlr_core.data.dataset import DataError
from mlr_core.lab.homework.work import Answer, Cell, Detail, Entry, Given, Work
from mlr_core.lab.lessons.file import explained
from mlr_core.lab.practice.exercise import normalised
from mlr_core.lab.practice.kinds import EXERCISES, exercise_for
from mlr_core.lab.practice.marking import share_right
from mlr_core.lab.settings.declaration import Settings
from mlr_core.lab.settings.run import LONGEST_NAME

FORMAT = "softmax-lab answers"
VERSION = 2
MAX_BYTES = 2**20

# JavaScript holds whole numbers exactly only up to 2**53.
_Time = Annotated[int, Field(ge=0, le=2**50)]


class _Schema(Settings):
    # Unknown fields are ignored, so a mark that a student writes into the file has no effect.
    model_config = Settings.model_config | {"extra": "ignore"}


class _AnswerSchema(_Schema):
    lesson: str
    beat: int
    question: str
    kind: str
    answer: Given
    time: _Time = 0
    checked: Given = ""
    first: Given = ""
    first_time: _Time = 0
    tries: int = Field(default=0, ge=0)


class _SheetSchema(_Schema):
    exercise: str
    student: str = Field(max_length=LONGEST_NAME)
    cells: dict[str, str]
    times: dict[str, _Time] = Field(default_factory=dict)


class _FileSchema(_Schema):
    version: int
    id: str = Field(default="", max_length=LONGEST_NAME)
    name: str = Field(pattern=r"\S", max_length=LONGEST_NAME)
    number: str = Field(default="", max_length=LONGEST_NAME)
    # When the name and the number were last changed.
    times: dict[str, _Time] = Field(default_factory=dict)
    saved: AwareDatetime
    answers: Sequence[_AnswerSchema] = Field(max_length=2000)
    practice: Sequence[_SheetSchema] = ()


class AnswerFile(NamedTuple):
    work: Work
    saved: int


def name_for(work: Work) -> str:
    return "-".join(["answers", *re.findall(r"\w+", work.name[:40].lower())]) + ".json"


def dump(work: Work) -> bytes:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "id": work.id,
        "name": work.name,
        "number": work.number,
        "times": {"name": work.detail("name").time, "number": work.detail("number").time},
        "saved": datetime.now(UTC).isoformat(),
        "answers": [_written_answer(answer) for answer in work.answers],
        "practice": _written_sheets(work),
    }
    return json.dumps(document, indent=1, ensure_ascii=False).encode()


def _written_answer(answer: Answer) -> dict[str, Any]:
    """The file's name for an answer's `value` is "answer"."""
    return {"answer" if name == "value" else name: value for name, value in asdict(answer).items()}


def _written_sheets(work: Work) -> list[dict[str, Any]]:
    """Only the sheets of the student's own number are handed in."""
    own = [cell for cell in work.cells if work.number and cell.student == normalised(work.number)]
    return [
        {
            "exercise": exercise,
            "student": work.number,
            "cells": {cell.cell: cell.value for cell in own if cell.exercise == exercise},
            "times": {cell.cell: cell.time for cell in own if cell.exercise == exercise},
        }
        for exercise in dict.fromkeys(cell.exercise for cell in own)
    ]


def load(content: bytes) -> AnswerFile:
    file = _validated(content)
    saved = round(1000 * file.saved.timestamp())
    if file.version == 1:
        file = _from_version_1(file, saved)
    entries: list[Entry] = []
    # A blank must not replace what is typed in the record that this file is merged into.
    for field in ("id", "name", "number"):
        if value := getattr(file, field).strip():
            entries.append(Detail(field, value, file.times.get(field, saved)))
    for answer in file.answers:
        fields = dict(answer)
        given = fields.pop("answer")
        entries.append(Answer(value=given, **fields))
    for sheet in file.practice:
        student = normalised(sheet.student)
        for name, text in sheet.cells.items():
            entries.append(Cell(sheet.exercise, student, name, text, sheet.times.get(name, saved)))
    return AnswerFile(Work(entries), saved)


def _from_version_1(file: _FileSchema, saved: int) -> _FileSchema:
    """Version 1 has no id, no number of its own and no tries. Everything in it dates from its saving."""
    answers = [
        answer.model_copy(update={"time": saved, "first": answer.answer, "first_time": saved, "tries": 1})
        for answer in file.answers
    ]
    return file.model_copy(update={"id": "", "number": _number_of(file.practice), "answers": answers})


def _number_of(sheets: Sequence[_SheetSchema]) -> str:
    """A file of version 1 has every sheet that was tried. The student's own number has the best marks."""
    numbered = [sheet for sheet in sheets if sheet.student.strip() and sheet.exercise in EXERCISES]
    numbers = list(dict.fromkeys(sheet.student for sheet in numbered))
    if not numbers:
        return ""
    if len(numbers) == 1:
        return numbers[0]

    def points(number: str) -> float:
        own = (sheet for sheet in numbered if sheet.student == number)
        return sum(share_right(exercise_for(sheet.exercise, number), sheet.cells) for sheet in own)

    return max(numbers, key=points)


def _validated(content: bytes) -> _FileSchema:
    if len(content) > MAX_BYTES:
        raise DataError("It is larger than 1 MB, which no answer file is.")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        is_ours = FORMAT.encode() in content
        raise DataError("It is damaged or cut short." if is_ours else "It is not an answer file.") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise DataError("It is not an answer file.")
    if document.get("version") not in (1, 2):
        raise DataError("It is from another version of Softmax Lab. Upgrade to read it.")
    try:
        # Going through JSON again refuses text that could not be written to the spreadsheet.
        return _FileSchema.model_validate_json(json.dumps(document))
    except ValidationError as error:
        raise DataError(f"It is damaged ({explained(error)}).") from error

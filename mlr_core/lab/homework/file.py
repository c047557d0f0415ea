"""The file that a student hands in. It holds answers, and never marks. docs/lessons.md describes it."""

import json
import re
from collections.abc import Sequence
from typing import Any

from pydantic import AwareDatetime, Field, ValidationError

from mlr_core.data.dataset import DataError
from mlr_core.lab.lessons.file import explained
from mlr_core.lab.settings.declaration import Settings
from mlr_core.lab.settings.run import LONGEST_NAME

FORMAT, VERSION = "softmax-lab answers", 1
MAX_BYTES = 2**20


class _Part(Settings):
    # Whatever else a file says, such as a mark, is not read.
    model_config = Settings.model_config | {"extra": "ignore"}


class Answer(_Part):
    lesson: str
    beat: int
    # The beat's text, by which it is found again after the lesson has changed.
    question: str
    kind: str
    answer: str | dict[str, Any]


class PracticeWork(_Part):
    exercise: str
    student: str
    cells: dict[str, str]


class HandIn(_Part):
    name: str = Field(pattern=r"\S", max_length=LONGEST_NAME)
    saved: AwareDatetime
    answers: Sequence[Answer] = Field(max_length=2000)
    practice: Sequence[PracticeWork] = ()


def name_for(work: HandIn) -> str:
    return "-".join(["answers", *re.findall(r"\w+", work.name[:40].lower())]) + ".json"


def dump(work: HandIn) -> bytes:
    document = {"format": FORMAT, "version": VERSION, **work.model_dump(mode="json")}
    return json.dumps(document, indent=1, ensure_ascii=False).encode()


def load(content: bytes) -> HandIn:
    if len(content) > MAX_BYTES:
        raise DataError("It is larger than 1 MB, which no answer file is.")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        is_ours = FORMAT.encode() in content
        raise DataError("It is damaged or cut short." if is_ours else "It is not an answer file.") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise DataError("It is not an answer file.")
    if document.get("version") != VERSION:
        raise DataError("It is from another version of Softmax Lab. Upgrade to read it.")
    try:
        # Through JSON again, which refuses text that could not be written to the spreadsheet.
        return HandIn.model_validate_json(json.dumps(document))
    except ValidationError as error:
        raise DataError(f"It is damaged ({explained(error)}).") from error

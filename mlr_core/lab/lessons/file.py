"""Lessons and their data as one TOML file. docs/lessons.md describes the format."""

import os
import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from mlr_core.data.dataset import DataError, Dataset
from mlr_core.lab.lessons import tables
from mlr_core.lab.lessons.lesson import Beat, Lesson
from mlr_core.lab.lessons.questions import MultipleChoice
from mlr_core.lab.own_data.stored import StoredRecipe, stored_recipe, version_needed
from mlr_core.lab.settings.run import OWN_SOURCES

FORMAT = "softmax-lab lessons"
VERSION = 3
MAX_LESSONS = 50
MAX_MEGABYTES = 10
# `softmax-lab --lessons FILE` passes the path to the server in this environment variable.
PATH_VARIABLE = "SOFTMAX_LAB_LESSONS"
# In double quotes, TOML takes the beginnings of \beta, \frac, \theta, \nabla and \rho for control characters.
_SWALLOWED = re.compile(r"[\b\f]|\t(?=(heta|au|imes|ext|op|anh|ilde|frac)(?![a-z]))|\n(?=abla)|\r(?=ho|ight)")
_ESCAPES = {"\b": r"\b", "\f": r"\f", "\t": r"\t", "\n": r"\n", "\r": r"\r"}
# These fields hold words for people, and so may hold LaTeX.
_WORDS = ("text", "formula", "note", "title", "topic", "summary", "choices", "feedback")
_REASONS = {
    "extra_forbidden": "there is no such field",
    "missing": "it is missing",
    "tuple_type": "it should be a list in square brackets",
    "string_type": "it should be text in quotes",
    "model_type": "it should be a table in curly brackets",
}


@cache
def built_in() -> tuple[Lesson, ...]:
    return load(Path(__file__).with_name("built_in.toml").read_bytes())


@cache
def of_the_server() -> tuple[Lesson, ...]:
    path = os.environ.get(PATH_VARIABLE)
    return load(Path(path).read_bytes()) if path else ()


def load(content: bytes) -> tuple[Lesson, ...]:
    document = _document(content)
    points = {name: _read_table(name, text) for name, text in _of_type(dict, document, "data").items()}
    entries = _of_type(list, document, "lesson")
    if not 1 <= len(entries) <= MAX_LESSONS:
        raise DataError(f"The file has {len(entries)} lessons. It should have 1 to {MAX_LESSONS}.")
    lessons: dict[str, Lesson] = {}
    for number, entry in enumerate(entries, start=1):
        title = f" (“{str(entry['title'])[:80]}”)" if isinstance(entry, dict) and "title" in entry else ""
        try:
            lesson = _read_lesson(entry, points)
            if float(document["version"]) < 3:
                lesson = _with_plain_dollars(lesson)
            if lesson.id in lessons:
                raise DataError(f"id: an earlier lesson is also “{lesson.id}”")
            lessons[lesson.id] = lesson
        except DataError as error:
            raise DataError(f"Lesson {number}{title}, {error}.") from error
    return tuple(lessons.values())


def _with_plain_dollars(lesson: Lesson) -> Lesson:
    """Before version 3, a text had no formulas in it."""
    beats = [
        beat.changed(inline_formulas=False) if beat.has_inline_formula else beat for beat in lesson.beats
    ]
    return lesson.changed(beats=beats)


def _document(content: bytes) -> dict[str, Any]:
    if len(content) > MAX_MEGABYTES * 2**20:
        raise DataError(f"A lesson file may have {MAX_MEGABYTES} MB. Split it, or use fewer rows.")
    try:
        document: dict[str, Any] = _as_typed(tomllib.loads(content.decode("utf-8-sig")))
    except UnicodeDecodeError as error:
        raise DataError("A lesson file is UTF-8 text, and this is not. Save it as UTF-8.") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        remedy = ""
        if re.search("Unescaped|Invalid hex", str(error)):
            remedy = " Put text that has a backslash in 'single quotes'."
        raise DataError(f"This is not a lesson file, or it has a typing mistake: {error}.{remedy}") from error
    except ValueError as error:
        raise DataError("A number in the lesson file has far too many digits. Correct it.") from error
    if document.get("format") != FORMAT:
        raise DataError(f'This is not a lesson file, which begins with format = "{FORMAT}".')
    version = str(document.get("version")).removesuffix(".0")
    if version.isdecimal() and len(version) < 9 and int(version) > VERSION:
        raise DataError(f"This file is version {version}, from a newer Softmax Lab. Upgrade to open it.")
    if version not in ("1", "2", "3"):
        raise DataError("The lesson file should have the line version = 1 after its format.")
    if unknown := document.keys() - {"format", "version", "lesson", "data"}:
        raise DataError(f"“{min(unknown)[:40]}” is not a part of a lesson file, which has lesson and data.")
    return document


def _as_typed(value: Any, key: str = "") -> Any:
    """Restore the backslashes that TOML took out of LaTeX. A number too long to print raises a ValueError."""
    if isinstance(value, dict):
        return {name: _as_typed(part, name) for name, part in value.items()}
    if isinstance(value, list):
        return [_as_typed(part, key) for part in value]
    if isinstance(value, str) and key in _WORDS:
        return _SWALLOWED.sub(lambda found: _ESCAPES[found[0]], value)
    if isinstance(value, int) and value.bit_length() > 1000:
        raise ValueError("too many digits")
    return value


def _of_type(kind: type, table: Any, key: str) -> Any:
    """The value under a key of a TOML table, which must be a `dict` or a `list`. It is empty if absent."""
    value = table.get(key, kind()) if isinstance(table, dict) else None
    if not isinstance(value, kind):
        wanted = "a table" if kind is dict else f"entries under [[{key}]]"
        raise DataError(f"{key}: should be {wanted}")
    return value


def _read_lesson(entry: Any, points: dict[str, Dataset]) -> Lesson:
    shared = _of_type(dict, entry, "settings")
    beats = []
    for number, fields in enumerate(_of_type(list, entry, "beat"), start=1):
        try:
            beats.append(_read_beat(fields, shared, points))
        except DataError as error:
            raise DataError(f"beat {number}, {error}") from error
    lesson_fields = {key: value for key, value in entry.items() if key != "settings"}
    try:
        return Lesson.model_validate(lesson_fields | {"beat": beats})
    except ValidationError as error:
        raise explained(error) from error


def _read_beat(fields: Any, shared: dict[str, Any], points: dict[str, Dataset]) -> Beat:
    settings = shared | _of_type(dict, fields, "settings")
    data = None
    if "data" in fields:
        if (data := points.get(str(fields["data"]))) is None:
            raise DataError(f"data: the file has no table “{str(fields['data'])[:40]}” under [data]")
        settings["source"] = "lesson"
    elif settings.get("source") in OWN_SOURCES:
        raise DataError("settings.source: put your own points under [data], and name them with data =")
    try:
        return Beat.model_validate(fields | {"settings": settings, "data": data})
    except ValidationError as error:
        raise explained(error) from error


def explained(error: ValidationError) -> DataError:
    fault = error.errors()[0]
    field = ".".join(part for part in fault["loc"] if isinstance(part, str))[:80]
    reason = _REASONS.get(fault["type"])
    return DataError(f"{field}: {reason or fault['msg'].removeprefix('Value error, ')}")


def _read_table(name: str, entry: Any) -> Dataset:
    fields = dict(entry) if isinstance(entry, dict) else {"rows": entry}
    try:
        data = tables.read(str(fields.pop("rows", "")))
        return StoredRecipe.model_validate(fields).applied(data) if fields else data
    except ValidationError as error:
        raise DataError(f"data.{name[:40]}.{explained(error)}.") from error
    except ValueError as error:
        raise DataError(
            f"data.{name[:40]}: {str(error)[:200].rstrip('.')}. "
            "It should be a header and rows, with commas, numbers, and the class last."
        ) from error


def dump(lessons: Sequence[Lesson]) -> bytes:
    import tomli_w

    # The tables that go under [data], by name. Beats with equal data share one.
    held: dict[str, Any] = {}
    names: dict[Dataset, str] = {}
    for data in dict.fromkeys(beat.data for lesson in lessons for beat in lesson.beats if beat.data):
        rows = tables.write(data)
        recipe = stored_recipe(data)
        table = recipe | {"rows": rows} if recipe else rows
        names[data] = next((name for name in held if held[name] == table), f"table-{len(held) + 1}")
        held[names[data]] = table

    def entry(beat: Beat) -> dict[str, Any]:
        fields = beat.model_dump(mode="json", exclude_defaults=True, exclude={"data"})
        if beat.data:
            fields["data"] = names[beat.data]
            del fields["settings"]["source"]
        return {"says": beat.says, "text": beat.text} | fields

    entries = [
        lesson.model_dump(exclude_defaults=True, exclude={"beats"}) | {"beat": list(map(entry, lesson.beats))}
        for lesson in lessons
    ]
    beats = [beat for lesson in lessons for beat in lesson.beats]
    version = max(map(_version_needed, beats), default=1)
    document: dict[str, Any] = {"format": FORMAT, "version": version, "lesson": entries}
    if held:
        document["data"] = held
    return tomli_w.dumps(document, multiline_strings=True).encode()


def _version_needed(beat: Beat) -> int:
    """A file states the lowest version that can hold it, so that earlier releases open what they can."""
    asks = beat.asks
    if beat.has_inline_formula or not beat.inline_formulas:
        return 3
    if asks and (asks.points != 1 or (isinstance(asks, MultipleChoice) and asks.feedback)):
        return 3
    for_the_words = 2 if asks or beat.formula or beat.note or "rest" in beat.hide else 1
    for_the_data = version_needed(stored_recipe(beat.data)) if beat.data else 1
    return max(for_the_words, for_the_data)

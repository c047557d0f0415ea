"""Lessons and their data as one TOML file. docs/lessons.md describes the format."""

import csv
import io
import os
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from mlr_core.data.dataset import DataError, Dataset, labels_of
from mlr_core.data.limits import MAX_CLASSES
from mlr_core.lab.lessons.lesson import Beat, Lesson
from mlr_core.lab.settings import OWN_SOURCES

FORMAT, VERSION = "softmax-lab lessons", 1
MAX_LESSONS, MAX_MEGABYTES = 50, 10
# How `softmax-lab --lessons FILE` tells the server.
ROOM_VARIABLE = "SOFTMAX_LAB_LESSONS"


@cache
def built_in() -> tuple[Lesson, ...]:
    return load(Path(__file__).with_name("built_in.toml").read_bytes())


@cache
def of_the_room() -> tuple[Lesson, ...]:
    return load(Path(path).read_bytes()) if (path := os.environ.get(ROOM_VARIABLE)) else ()


def load(content: bytes) -> tuple[Lesson, ...]:
    document = _document(content)
    tables = {name: _read_table(name, text) for name, text in _of_type(dict, document, "data").items()}
    entries = _of_type(list, document, "lesson")
    if not 1 <= len(entries) <= MAX_LESSONS:
        raise DataError(f"The file has {len(entries)} lessons. It should have 1 to {MAX_LESSONS}.")
    lessons: dict[str, Lesson] = {}
    for number, entry in enumerate(entries, start=1):
        title = f" (“{str(entry['title'])[:80]}”)" if isinstance(entry, dict) and "title" in entry else ""
        try:
            lesson = _read_lesson(entry, tables)
            if lessons.setdefault(lesson.id, lesson) is not lesson:
                raise DataError(f"id: an earlier lesson is also “{lesson.id}”")
        except DataError as error:
            raise DataError(f"Lesson {number}{title}, {error}.") from error
    return tuple(lessons.values())


def _document(content: bytes) -> dict[str, Any]:
    if len(content) > MAX_MEGABYTES * 2**20:
        raise DataError(f"A lesson file may have {MAX_MEGABYTES} MB. Split it, or use fewer rows.")
    try:
        document = tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise DataError("A lesson file is UTF-8 text, and this is not. Save it as UTF-8.") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise DataError(f"This is not a lesson file, or it has a typing mistake: {error}.") from error
    if document.get("format") != FORMAT:
        raise DataError(f'This is not a lesson file, which begins with format = "{FORMAT}".')
    if (version := document.get("version")) != VERSION:
        is_newer = isinstance(version, int) and version > VERSION
        remedy = "It is from a newer Softmax Lab: upgrade to open it." * is_newer
        raise DataError(f"The file's version is {str(version)[:20]}, not {VERSION}. {remedy}".strip())
    if unknown := document.keys() - {"format", "version", "lesson", "data"}:
        raise DataError(f"“{min(unknown)[:40]}” is not a part of a lesson file, which has lesson and data.")
    return document


def _of_type(kind: type, table: Any, key: str) -> Any:
    value = table.get(key, kind()) if isinstance(table, dict) else None
    if not isinstance(value, kind):
        raise DataError(f"{key}: should be {'a table' if kind is dict else f'entries under [[{key}]]'}")
    return value


def _read_lesson(entry: Any, tables: dict[str, Dataset]) -> Lesson:
    shared, beats = _of_type(dict, entry, "settings"), []
    for number, fields in enumerate(_of_type(list, entry, "beat"), start=1):
        try:
            beats.append(_read_beat(fields, shared, tables))
        except DataError as error:
            raise DataError(f"beat {number}, {error}") from error
    try:
        return Lesson.model_validate({k: v for k, v in entry.items() if k != "settings"} | {"beat": beats})
    except ValidationError as error:
        raise _explained(error) from error


def _read_beat(fields: Any, shared: dict[str, Any], tables: dict[str, Dataset]) -> Beat:
    settings, data = shared | _of_type(dict, fields, "settings"), None
    if "data" in fields:
        if (data := tables.get(str(fields["data"]))) is None:
            raise DataError(f"data: the file has no table “{str(fields['data'])[:40]}” under [data]")
        settings["source"] = "lesson"
    elif settings.get("source") in OWN_SOURCES:
        raise DataError("settings.source: put your own points under [data], and name them with data =")
    try:
        return Beat.model_validate(fields | {"settings": settings, "data": data})
    except ValidationError as error:
        raise _explained(error) from error


def _explained(error: ValidationError) -> DataError:
    fault = error.errors()[0]
    field = ".".join(part for part in fault["loc"] if isinstance(part, str))[:80]
    reason = {"extra_forbidden": "there is no such field", "missing": "it is missing"}.get(fault["type"])
    return DataError(f"{field}: {reason or fault['msg'].removeprefix('Value error, ')}")


def _read_table(name: str, text: Any) -> Dataset:
    """Only as `dump` writes it. Tables as people save them go through the app's reader first."""
    try:
        header, *rows = filter(None, csv.reader(io.StringIO(str(text).strip())))
        if uneven := [number for number, row in enumerate(rows, start=1) if len(row) != len(header)]:
            raise DataError(f"row {uneven[0]} does not have the header's {len(header)} cells")
        counts = [float(row.pop()) for row in rows] if header[-2:] == ["class", "count"] else None
        points, labels = [[float(cell) for cell in row[:-1]] for row in rows], [row[-1] for row in rows]
        data = Dataset(points, labels, header[: -1 - bool(counts)], counts=counts)
        if len(data.classes) > MAX_CLASSES:
            raise DataError(f"it has more than {MAX_CLASSES} classes")
    except (ValueError, csv.Error) as error:
        raise DataError(
            f"data.{name[:40]}: {str(error)[:200].rstrip('.')}. "
            "It should be a header and rows, with commas, numbers, and the class last."
        ) from error
    return data


def dump(lessons: Sequence[Lesson]) -> bytes:
    import tomli_w

    texts = {
        data: _written(data)
        for data in dict.fromkeys(b.data for lesson in lessons for b in lesson.beats)
        if data
    }
    names = {text: f"table-{number}" for number, text in enumerate(dict.fromkeys(texts.values()), start=1)}

    def entry(beat: Beat) -> dict[str, Any]:
        fields = beat.model_dump(mode="json", exclude_defaults=True, exclude={"data"})
        if beat.data:
            fields["data"] = names[texts[beat.data]]
            del fields["settings"]["source"]
        return {"says": beat.says, "text": beat.text} | fields

    entries = [
        lesson.model_dump(exclude_defaults=True, exclude={"beats"}) | {"beat": list(map(entry, lesson.beats))}
        for lesson in lessons
    ]
    document = {"format": FORMAT, "version": VERSION, "lesson": entries}
    document |= {"data": {name: text for text, name in names.items()}} if names else {}
    return tomli_w.dumps(document, multiline_strings=True).encode()


def _written(data: Dataset) -> str:
    # Quoted, so that a name keeps its spaces.
    writer = csv.writer(text := io.StringIO(), lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    counts = {} if data.counts is None else {"count": data.counts.tolist()}
    writer.writerow([*data.feature_names, "class", *counts])
    writer.writerows(zip(*data.X.T.tolist(), labels_of(data), *counts.values(), strict=True))
    return text.getvalue()

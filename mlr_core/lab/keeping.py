"""What a link cannot hold, as text for the browser to keep: table, drawing, lessons and typed text."""

import base64
import json
import zlib
from dataclasses import asdict
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from mlr_core.data.dataset import DataError, Dataset, labels_of
from mlr_core.data.limits import MAX_MEGABYTES
from mlr_core.lab.experiment import Experiment, Page
from mlr_core.lab.lessons import file as lessons
from mlr_core.lab.sketch import Sketch
from mlr_core.lab.visitor import Visitor

# Compressed. In base64, the table fits into the 5 MB that browsers give a tab, with most of the rest.
MOST_BYTES = {"table": 2_500_000, "drawing": 1_000_000, "lessons": 1_000_000, "typing": 100_000}
_Screen = tuple[Experiment, Page] | None


def packed_parts(visitor: Visitor) -> dict[str, str]:
    """The parts that exist. One that is too large is empty, so that no older one stands in for it."""
    table, sketch, drawn = visitor.own.get("upload"), visitor.drawing.current, visitor.own.get("drawn")
    parts = {"typing": _pack("typing", visitor.drafts)} if visitor.drafts else {}
    if table:
        key = (table, visitor.upload)
        parts["table"] = visitor.memory.recall("kept table", key, lambda: _pack_table(visitor), None)
    if sketch or drawn:
        parts["drawing"] = visitor.memory.recall(
            "kept drawing",
            (sketch, drawn),
            lambda: _pack("drawing", [sketch and asdict(sketch), drawn and _described(drawn)]),
            None,
        )
    shelf, screens = visitor.shelf, [visitor.before_lesson, visitor.before_editing]
    if shelf.own or shelf.growing or visitor.cue or visitor.shelf.before_deleting:
        way_back = [screen and (screen[0].model_dump(exclude_defaults=True), screen[1]) for screen in screens]
        text = visitor.memory.recall(
            "lesson file", shelf.own, lambda: lessons.dump(shelf.own) if shelf.own else b"", None
        )
        parts["lessons"] = visitor.memory.recall(
            "kept lessons",
            (text, shelf.growing, *screens),
            lambda: _pack("lessons", [shelf.growing, way_back], text),
            None,
        )
    return parts


def _pack_table(visitor: Visitor) -> str:
    if upload := visitor.upload:
        return _pack("table", {"name": upload.name, "reading": upload.reading.model_dump()}, upload.content)
    return _pack("table", {"name": visitor.table_name, **_described(visitor.own["upload"])})


def restore(visitor: Visitor, parts: dict[str, str]) -> None:
    for name, text in parts.items():
        try:
            if text:
                _restore(visitor, name, *_unpack(text))
        except (ValueError, TypeError, LookupError, AttributeError, zlib.error):
            visitor.notices.append(f"The {name} that this browser kept could not be read.")


def _restore(visitor: Visitor, name: str, facts: Any, content: bytes) -> None:
    if name == "typing":
        visitor.drafts |= {str(box): str(text) for box, text in dict(facts).items()}
    elif name == "lessons":
        visitor.shelf.own, visitor.shelf.growing = lessons.load(content) if content else (), str(facts[0])
        visitor.before_lesson, visitor.before_editing = TypeAdapter(list[_Screen]).validate_python(facts[1])
        visitor.cue = "kept"
    elif name == "drawing":
        sketch, drawn = facts
        if drawn:
            visitor.own["drawn"] = Dataset(**drawn)
        if sketch:
            arrays = {"X": np.reshape(sketch["X"], (-1, 2)), "y": np.array(sketch["y"], dtype=np.intp)}
            names = {key: tuple(sketch[key]) for key in ("classes", "feature_names")}
            visitor.drawing.push(Sketch(**sketch | arrays | names))
    elif content:
        from mlr_core.lab.upload import Reading, open_upload

        upload = open_upload(facts["name"], content, Reading(**facts["reading"]))
        visitor.own["upload"], visitor.upload, visitor.table_name = upload.data, upload, upload.name
    else:
        visitor.table_name = str(facts.pop("name", ""))
        visitor.own["upload"] = Dataset(**facts)


def _described(data: Dataset) -> dict[str, Any]:
    return {
        "X": data.X,
        "labels": labels_of(data),
        "feature_names": data.feature_names,
        "counts": data.counts,
    }


def _pack(name: str, facts: Any, content: bytes = b"") -> str:
    # No table shrinks to a tenth, and finding that out would take seconds.
    if len(content) > 10 * MOST_BYTES[name]:
        return ""
    packed = zlib.compress(json.dumps(facts, default=np.ndarray.tolist).encode() + b"\n" + content)
    return base64.b64encode(packed).decode() if len(packed) <= MOST_BYTES[name] else ""


def _unpack(text: str) -> tuple[Any, bytes]:
    inflating = zlib.decompressobj()
    facts, _, content = inflating.decompress(base64.b64decode(text), MAX_MEGABYTES * 2**20).partition(b"\n")
    if not inflating.eof:
        raise DataError("It is cut short, or too large.")
    return json.loads(facts), content

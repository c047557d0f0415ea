"""What a link cannot hold, as text for the browser to keep: table, drawing, lessons and typed text."""

import base64
import json
import zlib
from dataclasses import asdict
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from mlr_core.data.dataset import DataError, Dataset
from mlr_core.data.limits import MAX_MEGABYTES
from mlr_core.lab.lessons import file as lessons
from mlr_core.lab.own_data.sketch import Sketch
from mlr_core.lab.own_data.stored import StoredData, stored_data
from mlr_core.lab.settings.experiment import Experiment, Page
from mlr_core.lab.visitor import OwnTable, Visitor

# Compressed. In base64, the table fits into the 5 MB that browsers give a tab, with most of the rest.
MOST_BYTES = {
    "table": 2_500_000,
    "earlier": 250_000,
    "drawing": 1_000_000,
    "lessons": 1_000_000,
    "typing": 100_000,
}
_Screen = tuple[Experiment, Page] | None


def packed_parts(visitor: Visitor) -> dict[str, str]:
    """The parts that exist. One that is too large is empty, so that no older one stands in for it."""
    table, sketch, drawn = visitor.own.get("upload"), visitor.drawing.current, visitor.own.get("drawn")
    parts = {"typing": _pack("typing", visitor.drafts)} if visitor.drafts else {}
    if table:
        parts["table"] = _pack_table(visitor, "table", OwnTable(visitor.table_name, table, visitor.upload))
    if visitor.earlier_tables:
        parts["earlier"] = _pack_table(visitor, "earlier", visitor.earlier_tables[0])
    if sketch or drawn:
        parts["drawing"] = visitor.cache.recall(
            "stored drawing",
            (sketch, drawn),
            lambda: _pack("drawing", [sketch and asdict(sketch), drawn and stored_data(drawn)]),
            None,
        )
    catalog, screens = visitor.catalog, [visitor.before_lesson, visitor.before_editing]
    if catalog.own or catalog.growing or visitor.cue or visitor.catalog.before_deleting:
        way_back = [screen and (screen[0].model_dump(exclude_defaults=True), screen[1]) for screen in screens]
        text = visitor.cache.recall(
            "lesson file", catalog.own, lambda: lessons.dump(catalog.own) if catalog.own else b"", None
        )
        parts["lessons"] = visitor.cache.recall(
            "stored lessons",
            (text, catalog.growing, *screens),
            lambda: _pack("lessons", [catalog.growing, way_back], text),
            None,
        )
    return parts


def why_not_kept(visitor: Visitor, part: str) -> str:
    """What to say beside a table, a drawing or lessons that a reload would lose."""
    text = packed_parts(visitor).get(part)
    if text is None or (text and visitor.host.has_storage):
        return ""
    reason = "cannot be kept in this browser"
    if not text:
        reason = f"is over {MOST_BYTES[part] / 1e6:g} MB compressed, too large for this browser to keep"
    if part == "lessons":
        return f"Your lesson file {reason}, so a reload would lose it. Download it to keep it."
    return f"This {part} {reason}, so a reload would lose it. Share › Save experiment keeps it."


def _pack_table(visitor: Visitor, part: str, table: OwnTable) -> str:
    def pack() -> str:
        if upload := table.upload:
            return _pack(part, {"name": upload.name, "reading": upload.reading.model_dump()}, upload.content)
        return _pack(part, stored_data(table.data, table.name))

    return visitor.cache.recall(f"stored {part}", table, pack, None)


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
        visitor.catalog.own, visitor.catalog.growing = lessons.load(content) if content else (), str(facts[0])
        visitor.before_lesson, visitor.before_editing = TypeAdapter(list[_Screen]).validate_python(facts[1])
        visitor.cue = "kept"
    elif name == "drawing":
        sketch, drawn = facts
        if drawn:
            visitor.own["drawn"] = _dataset(drawn)
        if sketch:
            arrays = {"X": np.reshape(sketch["X"], (-1, 2)), "y": np.array(sketch["y"], dtype=np.intp)}
            names = {key: tuple(sketch[key]) for key in ("classes", "feature_names")}
            visitor.drawing.push(Sketch(**sketch | arrays | names))
    elif name == "earlier":
        visitor.earlier_tables = [_table(visitor, facts, content)]
    else:
        visitor.table_name, visitor.own["upload"], visitor.upload = _table(visitor, facts, content)


def _table(visitor: Visitor, facts: dict[str, Any], content: bytes) -> OwnTable:
    if not content:
        return OwnTable(str(facts.get("name", "")), _dataset(facts), None)
    visitor.host.load_reader()
    from mlr_core.lab.own_data.upload import Reading, open_upload

    upload = open_upload(facts["name"], content, Reading(**facts["reading"]))
    return OwnTable(upload.name, upload.data, upload)


def _dataset(facts: dict[str, Any]) -> Dataset:
    """A tab may have stored its points under the name X."""
    return StoredData.model_validate(
        {"points" if key == "X" else key: own for key, own in facts.items()}
    ).dataset()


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

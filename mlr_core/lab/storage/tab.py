"""What the browser keeps until the tab is closed: tables, typed text, and the way back from a lesson.

Tables may be private, so they do not outlast their tab. Nor does a drawing that began as a table.
"""

from functools import partial
from typing import Any

from pydantic import TypeAdapter

from mlr_core.lab.navigation import Bookmark
from mlr_core.lab.own_data.holdings import OwnTable
from mlr_core.lab.own_data.new_rows import NewRows, NewRowsChoices
from mlr_core.lab.own_data.stored import StoredData, stored_data
from mlr_core.lab.storage import drawing, packing
from mlr_core.lab.visitor import Visitor

# The most compressed bytes of each part. In base64, the table and most of the rest fit a tab's 5 MB.
MOST_BYTES = {
    "table": 2_500_000,
    "earlier": 250_000,
    "new_rows": 500_000,
    "place": 100_000,
    "typing": 100_000,
}


def packed_parts(visitor: Visitor) -> dict[str, str]:
    """Each part as packed text. A part that is too large is "", which erases the browser's older copy."""
    parts = {}
    if visitor.forms.drafts:
        parts["typing"] = packing.pack(MOST_BYTES["typing"], visitor.forms.drafts)
    if table := visitor.own.datasets.get("upload"):
        parts["table"] = _pack_table(
            visitor, "table", OwnTable(visitor.own.table_name, table, visitor.own.upload)
        )
    if visitor.own.earlier_tables:
        parts["earlier"] = _pack_table(visitor, "earlier", visitor.own.earlier_tables[0])
    if rows := visitor.own.new_rows:
        facts = {"name": rows.name, "choices": rows.choices.model_dump()}
        pack = partial(packing.pack, MOST_BYTES["new_rows"], facts, rows.content)
        parts["new_rows"] = visitor.cache.recall("stored new rows", rows, pack, None)
    if sketch := visitor.own.drawing.current:
        parts["drawing"] = drawing.pack(visitor, sketch) if sketch.is_private else ""
    if visitor.catalog.target_id or visitor.lesson.opening_id:
        way_back = [
            _stored_bookmark(visitor.lesson.before_lesson),
            _stored_bookmark(visitor.lesson.before_editing),
        ]
        parts["place"] = packing.pack(MOST_BYTES["place"], [visitor.catalog.target_id, way_back])
    return parts


def _stored_bookmark(bookmark: Bookmark | None) -> tuple[dict[str, Any], str] | None:
    if not bookmark:
        return None
    experiment, page = bookmark
    return experiment.model_dump(exclude_defaults=True), page


def table_warning(visitor: Visitor) -> str:
    """What to say beside a table that a reload would lose."""
    is_too_large = packed_parts(visitor).get("table") == ""
    reason = packing.why_not_kept(MOST_BYTES["table"], is_too_large, visitor.host.has_tab_storage)
    if not reason:
        return ""
    return f"This table {reason}, so a reload would lose it. Share › Save experiment keeps it."


def _pack_table(visitor: Visitor, part: str, table: OwnTable) -> str:
    def pack() -> str:
        if upload := table.upload:
            facts = {"name": upload.name, "reading": upload.reading.model_dump()}
            return packing.pack(MOST_BYTES[part], facts, upload.content)
        return packing.pack(MOST_BYTES[part], stored_data(table.data, table.name))

    return visitor.cache.recall(f"stored {part}", table, pack, None)


def restore(visitor: Visitor, parts: dict[str, str]) -> None:
    for name, text in parts.items():
        try:
            if text:
                _restore(visitor, name, *packing.unpack(text))
        except packing.DAMAGE:
            visitor.notices.append(f"The {name} that this browser kept could not be read.")


def _restore(visitor: Visitor, name: str, facts: Any, content: bytes) -> None:
    if name == "typing":
        visitor.forms.drafts |= {str(box): str(text) for box, text in dict(facts).items()}
    elif name == "place":
        visitor.catalog.target_id = str(facts[0])
        before_lesson, before_editing = TypeAdapter(list[Bookmark | None]).validate_python(facts[1])
        visitor.lesson.before_lesson = before_lesson
        visitor.lesson.before_editing = before_editing
        visitor.lesson.opening_id = "kept"
    elif name == "drawing":
        drawing.restore(visitor, facts)
    elif name == "new_rows":
        visitor.host.load_reader()
        visitor.own.new_rows = NewRows(str(facts["name"]), content, NewRowsChoices(**facts["choices"]))
    elif name == "earlier":
        visitor.own.earlier_tables = [_table(visitor, facts, content)]
    elif name == "table":
        table = _table(visitor, facts, content)
        visitor.own.table_name = table.name
        visitor.own.datasets["upload"] = table.data
        visitor.own.upload = table.upload


def _table(visitor: Visitor, facts: dict[str, Any], content: bytes) -> OwnTable:
    if not content:
        return OwnTable(str(facts.get("name", "")), StoredData.model_validate(facts).dataset(), None)
    visitor.host.load_reader()
    from mlr_core.lab.own_data.upload import Reading, open_upload

    upload = open_upload(facts["name"], content, Reading(**facts["reading"]))
    return OwnTable(upload.name, upload.data, upload)

"""What the browser keeps for good, for all its tabs: a student's work, a drawing, and own lessons.

Each is a set of entries with a key and a time, and the later entry wins. `playback/js/page/store.js` is the
other end.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from mlr_core.lab.homework.goal_screen import following_the_work
from mlr_core.lab.homework.work import Entry, Work, time_after
from mlr_core.lab.lessons import file as lesson_file
from mlr_core.lab.lessons.lesson import Lesson
from mlr_core.lab.lessons.opening import close_lesson, drop_what_is_missing
from mlr_core.lab.own_data.choosing import choose_source
from mlr_core.lab.own_data.sketch import Drawing
from mlr_core.lab.practice.solution import leave_solution
from mlr_core.lab.storage import drawing, packing
from mlr_core.lab.storage.snapshots import Snapshot, Snapshots
from mlr_core.lab.visitor import Visitor

# The most compressed bytes of all lessons together. A browser gives a site about 5 MB.
MOST_LESSON_BYTES = 1_000_000
_DRAWING = "drawing"
_LESSON = "lesson "


def as_stored(entry: Entry | Snapshot) -> dict[str, Any]:
    return {"key": entry.key, **asdict(entry)}


def packed_parts(visitor: Visitor) -> dict[str, str]:
    """The entries as JSON, in two parts, so that typing an answer does not send the lessons again."""
    _take_snapshots(visitor)
    generation = visitor.snapshots.generation

    def part(name: str, entries: tuple[Any, ...]) -> str:
        def write() -> str:
            return json.dumps({"generation": generation, "entries": list(map(as_stored, entries))})

        return visitor.cache.recall(f"stored {name}", (generation, entries), write, None)

    parts: dict[str, Mapping[str, Any]] = {
        "work": visitor.work.entries,
        "snapshots": visitor.snapshots.by_key,
    }
    packed = {}
    for name, entries in parts.items():
        # After "Forget my work" even an empty part is sent, because it carries the new generation.
        if entries or generation:
            packed[name] = part(name, tuple(entries.values()))
    return packed


def restore(visitor: Visitor, stored: Mapping[str, Any]) -> None:
    """Merge in what the browser holds when a session starts, keeping any work already done in the session."""
    visitor.snapshots.generation = stored["generation"]
    if any(entry.get("key") == "id" for entry in stored["entries"]):
        # The record keeps the id that its earlier answer files have.
        visitor.work.entries.pop("id", None)
    _merge(visitor, stored["entries"])


def update(visitor: Visitor, stored: Mapping[str, Any]) -> None:
    """Take what the browser holds after another tab has changed it."""
    if stored["generation"] > visitor.snapshots.generation:
        _clear(visitor, stored["generation"])
    if stored["generation"] == visitor.snapshots.generation:
        _merge(visitor, stored["entries"])
        drop_what_is_missing(visitor)


def forget(visitor: Visitor) -> None:
    _clear(visitor, visitor.snapshots.generation + 1)


def has_anything(visitor: Visitor) -> bool:
    return bool(not visitor.work.is_empty or visitor.own.drawing.current or visitor.catalog.own)


def lessons_warning(visitor: Visitor) -> str:
    """What to say beside lessons that a reload would lose."""
    if not visitor.catalog.own:
        return ""
    _take_snapshots(visitor)
    is_too_large = bool(visitor.snapshots.too_large - {_DRAWING})
    reason = packing.why_not_kept(MOST_LESSON_BYTES, is_too_large, visitor.host.has_lasting_storage)
    if not reason:
        return ""
    return f"Your lesson file {reason}, so a reload would lose it. Download it to keep it."


def _clear(visitor: Visitor, generation: int) -> None:
    """Leave every screen that shows something of the person's own, and then drop it all."""
    if visitor.experiment.solving:
        leave_solution(visitor)
    while any(lesson.id == visitor.experiment.lesson for lesson in visitor.catalog.own):
        close_lesson(visitor)
    if visitor.experiment.source == "drawn":
        choose_source(visitor, "blobs")
    visitor.experiment = visitor.experiment.changed(student="")
    visitor.lesson.before_lesson = None
    visitor.lesson.before_editing = None
    visitor.own.datasets.pop("drawn", None)
    visitor.own.drawing = Drawing()
    visitor.catalog = replace(visitor.catalog, own=(), before_deleting=None, target_id="")
    visitor.snapshots = Snapshots(generation)
    visitor.forms.drafts = dict.fromkeys(visitor.forms.drafts, "")
    visitor.notices.clear()
    visitor.forms.faults.clear()
    visitor.navigation.is_confirming_forget = False
    with following_the_work(visitor):
        visitor.work = Work()


def _in_this_tab(visitor: Visitor) -> dict[str, Any]:
    """The drawing and each lesson, by key. A lesson that has been deleted is None."""
    held: dict[str, Any] = {key: None for key in visitor.snapshots.sources if key.startswith(_LESSON)}
    held |= {_LESSON + lesson.id: lesson for lesson in visitor.catalog.own}
    sketch = visitor.own.drawing.current
    if sketch and not sketch.is_private:
        held[_DRAWING] = sketch
    return held


def _take_snapshots(visitor: Visitor) -> None:
    """Give a new time to whatever has changed in this tab.

    What has grown too large keeps its last snapshot.
    """
    snapshots = visitor.snapshots
    for key, source in _in_this_tab(visitor).items():
        if snapshots.sources.get(key) is source:
            continue
        snapshots.sources[key] = source
        packed = "" if source is None else _pack(visitor, key, source)
        if source and not packed:
            snapshots.too_large.add(key)
            continue
        snapshots.too_large.discard(key)
        now = time_after(max((snapshot.time for snapshot in snapshots.by_key.values()), default=0))
        earlier = snapshots.by_key.get(key)
        snapshots.by_key[key] = Snapshot(key, packed, now, earlier.created if earlier else now)


def _pack(visitor: Visitor, key: str, source: Any) -> str:
    if key == _DRAWING:
        return drawing.pack(visitor, source)
    others = (own for name, own in visitor.snapshots.by_key.items() if name not in (key, _DRAWING))
    # Base64 takes four letters for three bytes.
    used = sum(len(snapshot.packed) for snapshot in others) * 3 // 4
    return packing.pack(MOST_LESSON_BYTES - used, None, lesson_file.dump([source]))


@cache
def _entry_reader() -> TypeAdapter[Entry | Snapshot]:
    return TypeAdapter(Entry | Snapshot)


def _merge(visitor: Visitor, stored: Iterable[Any]) -> None:
    _take_snapshots(visitor)
    entries = []
    for fields in stored:
        try:
            entries.append(_entry_reader().validate_python(fields))
        except ValueError:
            visitor.notices.append("Some of the work that this browser kept could not be read.")
    snapshots = [entry for entry in entries if isinstance(entry, Snapshot)]
    for snapshot in sorted(snapshots, key=lambda snapshot: snapshot.created):
        try:
            _take_if_later(visitor, snapshot)
        except packing.DAMAGE:
            visitor.notices.append(f"The {snapshot.key[:50]} that this browser kept could not be read.")
    with following_the_work(visitor):
        visitor.work.merge(entry for entry in entries if not isinstance(entry, Snapshot))


def _take_if_later(visitor: Visitor, snapshot: Snapshot) -> None:
    snapshots = visitor.snapshots
    key = snapshot.key
    if key in snapshots.by_key and snapshots.by_key[key].time >= snapshot.time:
        return
    if key == _DRAWING:
        facts, _ = packing.unpack(snapshot.packed)
        drawing.restore(visitor, facts)
        snapshots.sources[key] = visitor.own.drawing.current
    else:
        lesson = None
        if snapshot.packed:
            _, content = packing.unpack(snapshot.packed)
            lesson = lesson_file.load(content)[0]
        by_key: dict[str, Lesson | None] = {_LESSON + own.id: own for own in visitor.catalog.own}
        by_key[key] = lesson
        snapshots.sources[key] = lesson
        visitor.catalog.own = tuple(filter(None, by_key.values()))
        # Undo is withdrawn, because undoing an earlier deletion would also undo this change.
        visitor.catalog.before_deleting = None
    snapshots.by_key[key] = snapshot
    snapshots.too_large.discard(key)

"""What the browser keeps for all its tabs."""

import json
import time

import numpy as np

from mlr_core.lab import files
from mlr_core.lab.homework.work import Detail
from mlr_core.lab.lessons import writing
from mlr_core.lab.lessons.opening import close_lesson
from mlr_core.lab.own_data.editor import DrawingEditor
from mlr_core.lab.storage import lasting, tab
from mlr_core.lab.visitor import Visitor
from tests.lab.browser_store import Store, reopened
from tests.screens.viewer import Viewer


def write_lesson(visitor, text):
    visitor.catalog.choose_target("")
    writing.add_screen(visitor)
    writing.change_beat(visitor, text=text)
    close_lesson(visitor, stay=True)


def draw(visitor, brush="b"):
    stroke = {"number": 1, "tool": "point", "label": "A", "points": [0.5, 0.5]}
    DrawingEditor(visitor).receive({"brush": brush, "strokes": [stroke]})


def texts(visitor):
    return sorted(lesson.beats[0].text for lesson in visitor.catalog.own)


def test_two_tabs_that_write_at_once_erase_nothing():
    store, one, other = Store(), Visitor(), Visitor()
    for visitor, text, cell in ((one, "First", "A.0.0"), (other, "Second", "A.0.1")):
        write_lesson(visitor, text)
        Viewer("practice", visitor=visitor).type("Student number", "7").fill({cell: "1"})
    store.share(one, other)
    for visitor in (one, other, store.open()):
        assert texts(visitor) == ["First", "Second"]
        assert visitor.work.own_sheets == {"softmax": {"A.0.0": "1", "A.0.1": "1"}}
    writing.delete(one, one.catalog.own[0].id)
    store.share(one, other)
    assert texts(other) == texts(store.open()) == ["Second"]
    settled = store.read()
    store.share(other, one)
    assert store.read() == settled


def test_another_tabs_drawing_can_be_undone():
    store, one, other = Store(), Visitor(), Visitor()
    draw(one)
    store.share(one, other)
    draw(other, "another brush")
    store.share(one, other)
    assert len(one.lab.data) == len(store.open().own.datasets["drawn"]) == 302
    DrawingEditor(one).undo()
    assert len(one.lab.data) == 301


def test_a_table_and_a_drawing_made_from_it_stay_with_their_tab():
    visitor = Visitor()
    files.bring(visitor, "private.csv", b"a,b,kind\n1.5,2.5,x\n4.5,6.5,y\n7.5,9.5,A\n")
    draw(visitor)
    assert lasting.packed_parts(visitor) == {}
    tab.restore(reloaded := Visitor(), tab.packed_parts(visitor))
    assert (
        np.array_equal(reloaded.own.datasets["drawn"].X, visitor.own.datasets["drawn"].X)
        and lasting.packed_parts(reloaded) == {}
    )


def test_a_tab_that_has_not_heard_of_the_forgetting_cannot_bring_the_work_back():
    store, one, other = Store(), Visitor(), Visitor()
    one.work.write(Detail("name", "Ann"))
    draw(one)
    store.share(one, other)
    lasting.forget(one)
    other.work.write(Detail("number", "1001"))
    store.share(one, other)
    assert store.entries == {} and not lasting.has_anything(other) and one.experiment.source == "blobs"


def test_what_is_typed_before_the_kept_work_arrives_joins_it():
    earlier, later = Visitor(), Visitor()
    lasting.forget(earlier)
    earlier.work.write(Detail("name", "Ann"))
    later.work.write(Detail("number", "1001"))
    assert reopened(earlier, later).work.owner == "Ann (1001)" and later.work.id == earlier.work.id


def test_a_change_beats_an_entry_from_a_machine_whose_clock_is_fast():
    store, visitor = Store(), Visitor()
    visitor.work.merge([Detail("name", "Old", round(1000 * time.time()) + 10**9)])
    store.keep(visitor)
    visitor.work.write(Detail("name", "New"))
    assert store.keep(visitor).open().work.name == "New"


def test_damage_is_said_and_the_rest_is_read():
    visitor = Visitor()
    visitor.work.write(Detail("name", "Ann"))
    write_lesson(visitor, "Mine")
    stored = json.loads(json.dumps(Store().keep(visitor).read()).replace('"packed": "', '"packed": "x'))
    lasting.restore(
        later := Visitor(), {**stored, "entries": [*stored["entries"], {"key": "number", "time": "?"}]}
    )
    assert later.work.name == "Ann" and len(later.notices) == 2


def test_lessons_too_large_to_keep_say_so(monkeypatch):
    write_lesson(visitor := Visitor(), "Mine")
    assert lasting.lessons_warning(visitor) == ""
    monkeypatch.setattr(lasting, "MOST_LESSON_BYTES", 300)
    write_lesson(visitor, "Another")
    assert "too large for this browser" in lasting.lessons_warning(visitor) and texts(reopened(visitor)) == [
        "Mine"
    ]

"""Moving, adding and erasing points: the split holds still, and nothing is lost."""

import numpy as np
import pytest

from mlr_core.lab.exports import saved
from mlr_core.lab.lessons import file
from tests.lab.browser_store import reopened
from tests.screens.viewer import Viewer


def points(data):
    return {tuple(row) for row in data.X.tolist()}


def move(viewer, row=0, to=(4.0, -5.0), part="Train", drag="1"):
    return viewer.send("player", "move", {"part": part, "row": row, "to": list(to), "drag": drag})


def stroke(viewer, number, tool, shares):
    strokes = [{"number": number, "tool": tool, "label": "A", "points": shares}]
    return viewer.send("canvas", "strokes", {"brush": "b", "strokes": strokes}).visitor.lab


@pytest.mark.parametrize("query", ["points=60", "source=worked&reduction=sum&rate=0.002", "source=iris"])
def test_a_move_changes_one_row_and_no_setting_and_undo_takes_it_back(query):
    viewer = Viewer(query=query)
    before = viewer.visitor.lab
    after = move(move(viewer, 2, (1.0, 1.0)), 2).visitor.lab
    assert after.experiment == before.experiment.changed(source="drawn")
    assert points(after.test) == points(before.test)
    assert np.array_equal(np.delete(after.training.X, 2, 0), np.delete(before.training.X, 2, 0))
    assert after.training.X[2].tolist() == [4, -5] and viewer.panel("regions")["action"] == "Undo"
    assert viewer.send("player", "action", None).visitor.experiment == before.experiment
    assert "action" not in viewer.panel("regions")


def test_no_stroke_moves_another_row_to_the_other_part():
    viewer = Viewer("data", "tab=draw&points=60")
    rng = np.random.default_rng(0)
    before = viewer.visitor.lab
    for number in range(1, 41):
        tool = "point" if number == 1 else rng.choice(["point", "spray", "erase"])
        after = stroke(viewer, number, tool, rng.uniform(0.3, 0.7, (9 if tool == "spray" else 1, 2)).tolist())
        assert not points(before.test) & points(after.training)
        assert not points(before.training) & points(after.test)
        assert number > 1 or len(after.training) == len(before.training) + 1
        before = after
    assert len(after.test) / len(after.data) == pytest.approx(0.2, abs=0.05)


def test_the_split_of_a_drawing_outlasts_the_tab_an_experiment_and_a_lesson():
    viewer = Viewer("data", "tab=draw&points=60")
    lab = stroke(viewer, 1, "point", [[0.9, 0.9]])
    [lesson] = file.load(file.dump(viewer.click("Add to a lesson").visitor.catalog.own))
    copies = [
        saved.load(saved.save(lab, "train")).own["drawn"],
        lesson.beats[0].data,
        reopened(viewer.visitor).own.datasets["drawn"],
    ]
    for data in copies:
        assert points(type(lab)(lab.experiment, {"drawn": data}).test) == points(lab.test)


def test_a_drag_on_train_does_not_cost_an_earlier_drawing():
    viewer = Viewer("data", "tab=draw&points=60")
    drawn = points(stroke(viewer, 1, "point", [[0.9, 0.9]]).data)
    move(viewer.visit("train").set("Data", "Rings"))
    later = Viewer("data", visitor=reopened(viewer.visitor)).tab("Draw").click("Undo")
    assert points(later.visitor.lab.data) == drawn
    viewer.send("player", "action", None)
    assert (
        viewer.shows("Data") == "Rings"
        and points(viewer.set("Data", "Your drawing").visitor.lab.data) == drawn
    )

"""What a pasted or uploaded file keeps, and what it clears away."""

import pytest

from mlr_core.lab.storage import tab
from mlr_core.lab.visitor import Visitor
from tests.screens.viewer import Viewer

POINTS = "u,v,kind\n" + "".join(f"{n % 7}.5,{n % 5},{'pq'[n % 2]}\n" for n in range(20))
NEW_ROWS = "Predict a file of new rows"


def test_points_pasted_over_the_15_keep_their_conventions():
    viewer = Viewer("data")
    viewer = viewer.set("Data", viewer.setting("Data").control.titles["worked"])
    viewer.type("Cells copied from a spreadsheet", POINTS).click("Use these cells")
    e = viewer.visitor.experiment
    assert (e.source, len(viewer.visitor.lab.training)) == ("upload", 20)
    assert (e.reduction, e.standardize, e.start, e.rate) == ("sum", False, "zeros", 0.002)
    other = Viewer("data").type("Cells copied from a spreadsheet", POINTS).click("Use these cells")
    assert (other.visitor.experiment.source, other.visitor.experiment.reduction) == ("upload", "mean")


def test_a_reload_keeps_the_file_of_new_rows():
    viewer = Viewer("evaluate", "tab=predict").upload(POINTS).click("Done")
    without = viewer.everything
    viewer.upload("v,u\n3,1.25\n4,6.75\n", "later.csv", NEW_ROWS)
    tab.restore(reloaded := Visitor(viewer.visitor.experiment), tab.packed_parts(viewer.visitor))
    again = Viewer("evaluate", visitor=reloaded)
    assert "later.csv" in again.text and "later.csv" not in without
    assert again.everything == viewer.everything


@pytest.mark.parametrize("refusing", ["Upload a table", "Open an experiment"])
@pytest.mark.parametrize("taking", ["Upload a table", NEW_ROWS])
def test_a_good_file_clears_an_earlier_refusal(refusing, taking):
    viewer = Viewer("evaluate", "tab=predict").upload(POINTS).click("Done")
    assert viewer.upload(b"", "empty.csv", refusing).errors
    assert viewer.upload(POINTS, "good.csv", taking).errors == ""

"""Where Train draws the weights as arrows, and where it cannot."""

import pytest

from tests.screens.viewer import Viewer


@pytest.mark.parametrize(
    "query", ["basis=poly2", "source=iris&features=[0,1,2]", "source=digits&steps=2", "points=10000"]
)
def test_where_there_can_be_no_arrows_it_says_so(query):
    regions = Viewer("train", f"arrows=true&{query}").panel("regions")
    assert regions["hint"].startswith("Arrows need") and "arrows" not in regions


def test_the_biases_sliders_take_the_corner_with_no_points():
    table = "\n".join(["x,y,class", "0,0,a", "1,1,a", "0,9,b", "9,9,b", "8,8,b", "1,8,a"])
    viewer = Viewer("train", "arrows=true&test_share=0").upload(table)
    assert viewer.panel("regions")["arrows"]["corner"] == {"isRight": True, "isTop": False}

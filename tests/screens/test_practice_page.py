"""What the Practice page says about its exercise."""

import pytest

from tests.screens.viewer import Viewer


def test_practice_opens_on_an_example_that_has_a_solution():
    viewer = Viewer("practice")
    assert "This is an example" in viewer.text
    assert "solution of the example" in viewer.fill({}, wants_solution=True).text


@pytest.mark.parametrize(
    ("kind", "said"),
    [("softmax", "T has the targets"), ("gradient", "N counts"), ("newton", "The targets are t,")],
)
def test_practice_explains_the_exercises_own_symbols(kind, said):
    text = Viewer("practice", f"exercise={kind}").text
    assert said in text and ("W the weights" in text) == (kind != "newton")

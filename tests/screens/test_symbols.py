"""The table that sets our symbols beside the other common notation."""

import pytest

from mlr_core.screens.blocks import Fold, Formula
from tests.screens.test_beats import LESSON
from tests.screens.viewer import SCREENS, Viewer


def offers_symbols(viewer):
    return "Symbols" in [fold.label for fold in viewer.all(Fold)]


def test_every_screen_with_a_formula_leads_to_the_symbols():
    viewers = {screen: Viewer(screen[0], f"tab={screen[1]}&steps=5") for screen in SCREENS}
    with_formulas = {screen for screen, viewer in viewers.items() if viewer.all(Formula)}
    assert len(with_formulas) > 8
    assert [screen for screen in with_formulas if not offers_symbols(viewers[screen])] == []
    assert {"X", "y", "ŷ", "z", "J, or L", "α"} <= set(viewers["softmax", "explore"].cells("Symbols"))


@pytest.mark.parametrize(
    ("beat", "is_offered"),
    [("formula = 'a_k'", True), ("text = 'See $a_k$.'", True), ("text = 'See.'", False)],
)
def test_a_beat_with_a_formula_leads_to_the_symbols(beat, is_offered):
    lesson = LESSON.replace("version = 1", "version = 3") % beat
    assert offers_symbols(Viewer().upload(lesson, "own.toml").click("Preview")) == is_offered

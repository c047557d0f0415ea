"""What a beat from a lesson file shows, hides and prints."""

import re

import pytest

from mlr_core import DataError
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.exports import saved
from mlr_core.lab.lessons import file
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.screens.blocks import Fold, Formula, Group, Player
from tests.screens.viewer import Viewer

LESSON = """format = "softmax-lab lessons"
version = 1
[[lesson]]
id = "own"
title = "<i>Own</i>"
[[lesson.beat]]
%s
"""


def test_a_beats_formula_and_note_show_and_print_as_text():
    beat = r"""text = "Is **<b>this</b>** the loss?"
formula = '$\frac{1}{2} \text{<script>} \href{javascript:x}{y}$'
note = "One <u>paragraph</u>.\n\nAnother."
"""
    viewer = Viewer().upload(LESSON % beat, "own.toml").click("Preview")
    assert r"\frac{1}{2}" in viewer.text and "One <u>paragraph</u>.\nAnother." in viewer.text
    assert b"version = 2" in file.dump(viewer.visitor.catalog.own)
    page = viewer.download("This lesson as a handout").decode()
    words = page.partition("<script>")[0]
    assert not re.search("<(u|i)>|<b>this", words)
    assert "&lt;u&gt;paragraph" in words and "<dt>Loss" in words
    assert r'<div class="formula">\frac{1}{2} \text{&lt;script&gt;}' in words
    presented = viewer.click("Present")
    assert r"\frac{1}{2}" in presented.text and "Read more" not in [
        fold.label for fold in presented.all(Fold)
    ]
    with pytest.raises(DataError, match="formula: it should be one formula"):
        file.load((LESSON % "formula = 'a $$ [b](c) $$ d'").encode())


@pytest.mark.parametrize(
    ("old", "tab", "new"), [("learning-rate", "penalty", "evaluate"), ("softmax", "sigmoid", "one-step")]
)
def test_files_that_name_a_tabs_earlier_page_land_on_its_present_one(old, tab, new):
    beat = f'page = "{old}"\nsettings = {{ tab = "{tab}" }}'
    lesson = Viewer().upload(LESSON % beat, "own.toml").click("Preview")
    experiment = Viewer().upload(saved.save(Lab(Experiment(tab=tab)), old))
    for viewer in (lesson, experiment):
        assert (viewer.screen.page, viewer.screen.tab) == (new, tab)
    assert experiment.visit(old, tab).screen.page == old


def test_a_beat_that_hides_the_rest_keeps_what_it_highlights_until_one_leaves_it():
    beat = 'page = "softmax"\nsettings = { tab = "explore" }\nhide = "rest"\nhighlight = "formulas"'
    viewer = Viewer().upload(LESSON % beat, "own.toml").click("Preview")
    assert {type(block) for block in viewer.body} == {Group, Player, Formula}
    assert b"version = 2" in file.dump(viewer.visitor.catalog.own)
    assert "Raise one activation" in viewer.click("Close").visit("softmax").text


def test_a_beat_that_leaves_nothing_says_so():
    beat = 'page = "data"\nsettings = { tab = "table" }\nhide = "rest"\npanels = ["loss"]'
    viewer = Viewer().upload(LESSON % beat, "own.toml").click("Preview")
    assert "shows only pictures, and has none" in viewer.text

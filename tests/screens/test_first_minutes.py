"""What a student meets alone: the first screen, the first lesson, the derivation and the glossary."""

import re

import numpy as np
import pytest

from mlr_core import DataError, textbook
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.exports import saved
from mlr_core.lab.lessons import file
from mlr_core.lab.settings.experiment import DERIVATION_LINES, Experiment
from mlr_core.playback.glossary import explained
from mlr_core.screens import markup
from mlr_core.screens.blocks import Fold, Formula, Group, Player, Setting, Table, Text
from mlr_core.training.diagnosis.pace import Pace
from tests.screens.test_model_pages import numbers
from tests.screens.viewer import Viewer, unfolded

LESSON = """format = "softmax-lab lessons"
version = 1
[[lesson]]
id = "own"
title = "<i>Own</i>"
[[lesson.beat]]
%s
"""


def test_the_first_screen_says_what_the_lab_is_and_ends_on_what_was_learned():
    viewer = Viewer()
    assert "multiclass logistic regression" in viewer.text
    in_sight = [
        block for block in unfolded(viewer.screen.controls, opens=False) if isinstance(block, Setting)
    ]
    assert [(setting.key, setting.control.help) for setting in in_sight] == [
        ("source", ""),
        ("solver", ""),
        ("rate", ""),
    ]
    assert viewer.send("player", "step", 300).message.startswith(
        "It has learned: 84% of the points are now right, up from 37%. Try"
    )
    assert viewer.click("Start here").visitor.place.lesson.title == "Start here"
    assert "This lab shows" not in viewer.text and "This lab shows" in viewer.click("Close").text


def test_the_first_lessons_runs_do_what_its_words_say():
    runs = {
        re.search(r"\*\*(.*?)\*\*|$", beat.text)[1]: Lab(beat.settings).run
        for beat in file.built_in()[0].beats
    }
    assert runs["Drag the tip of each arrow"].confusion(0).trace() < 10
    assert (runs["too small"].convergence.pace, runs["too large"].convergence.pace) == (
        Pace.SLOW,
        Pace.BOUNCES,
    )
    assert runs["Gradient descent"].convergence.last_gap < 0.05


def test_each_line_of_the_derivation_has_numbers_that_a_difference_quotient_confirms():
    viewer = Viewer("one-step", "tab=derivation&point=5&step=3&standardize=false")
    lab, rows = viewer.visitor.lab, []
    phi, t, W = np.r_[1, lab.training.X[5]][None], np.eye(3)[lab.training.y[[5]]], lab.run.weights[3]
    for line in range(1, DERIVATION_LINES + 1):
        rows.append(
            numbers(viewer.cells("This line's numbers")).reshape(
                len(viewer.table("This line's numbers").rows), -1
            )
        )
        assert viewer.text.count("\n(") == line - 1
        assert viewer.button("Next line").is_enabled == (line < DERIVATION_LINES)
        viewer = viewer.click("Next line") if line < DERIVATION_LINES else viewer
    nudges = 1e-6 * np.eye(9).reshape(9, 3, 3)
    slopes = [
        (textbook.loss(W + nudge, phi, t) - textbook.loss(W - nudge, phi, t)) / 2e-6 for nudge in nudges
    ]
    assert (
        rows[3][1, 0]
        == pytest.approx(textbook.loss(W, phi, t), abs=1e-4)
        == pytest.approx(-np.log(rows[2][2].prod()), abs=0.01)
    )
    assert rows[4][2].sum() * rows[5][1] == pytest.approx(slopes[:3], abs=2e-3)
    assert rows[6][2] == pytest.approx(slopes[:3], abs=1e-4)
    assert rows[7][1:].ravel() == pytest.approx(slopes, abs=1e-4)


def test_a_term_is_explained_once_with_its_other_names_and_a_name_never():
    pieces = explained("The L2 penalty, activations and SGD. More activations of “loss”.")
    meanings = dict(piece for piece in pieces if isinstance(piece, tuple))
    assert list(meanings) == ["L2 penalty", "activations", "SGD"]
    assert all(word in str(meanings) for word in ("weight decay", "C is 1 / L2", "logit", "score", "epoch"))
    assert "<b>" not in markup.of_text(Text("The loss of <b>x</b>"))
    assert "multinomial" in markup.of_text(next(text for text in Viewer().body if isinstance(text, Text)))


def test_practice_opens_on_an_example_that_has_a_solution():
    viewer = Viewer("practice")
    assert "This is an example" in viewer.text
    assert "solution of the example" in viewer.fill({}, wants_solution=True).text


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


@pytest.mark.parametrize(
    "query", ["basis=poly2", "source=iris&features=[0,1,2]", "source=digits&steps=2", "points=10000"]
)
def test_where_there_can_be_no_arrows_it_says_so(query):
    regions = Viewer("train", f"arrows=true&{query}").panel("regions")
    assert regions["hint"].startswith("Arrows need") and "arrows" not in regions


def test_each_beat_of_the_first_lesson_has_one_picture_and_no_other_words():
    for number, beat in enumerate(file.built_in()[0].beats, start=1):
        viewer = Viewer(beat.page, f"lesson=start&beat={number}")
        blocks = [block for block in viewer.body if not isinstance(block, Group)]
        panels = [name for block in blocks if isinstance(block, Player) for name in block.board.names]
        assert len(beat.panels or panels) == 1 and not viewer.screen.tabs
        assert [type(block) for block in blocks if not isinstance(block, Player)] == (
            [Table] if beat.highlight == "tables" else []
        )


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


@pytest.mark.parametrize(
    ("kind", "said"),
    [("softmax", "T has the targets"), ("gradient", "N counts"), ("newton", "The targets are t,")],
)
def test_practice_explains_the_exercises_own_symbols(kind, said):
    text = Viewer("practice", f"exercise={kind}").text
    assert said in text and ("W the weights" in text) == (kind != "newton")


def test_the_sweeps_marks_explain_their_words():
    [(board, _)] = Viewer("learning-rate").boards
    assert "sure to lower the loss" in board["terms"]["safe"] and "converge" in board["terms"]["edge"]


@pytest.mark.parametrize(
    ("query", "has_z"), [("", True), ("standardize=false", False), ("basis=bumps3", False)]
)
def test_z_is_explained_where_it_is_used(query, has_z):
    viewer = Viewer("one-step", f"tab=derivation&line=8&{query}")
    assert ("A z is a standardised feature." in viewer.text) == has_z


def test_the_first_screens_captions_explain_their_words():
    [(board, _)] = Viewer().boards
    assert {"train", "test", "rank", "condition", "accuracy"} <= board["terms"].keys()


def test_the_biases_sliders_take_the_corner_with_no_points():
    table = "\n".join(["x,y,class", "0,0,a", "1,1,a", "0,9,b", "9,9,b", "8,8,b", "1,8,a"])
    viewer = Viewer("train", "arrows=true&test_share=0").upload(table)
    assert viewer.panel("regions")["arrows"]["corner"] == {"isRight": True, "isTop": False}


def test_close_stays_on_a_page_that_the_reader_has_opened():
    assert Viewer().click("Start here").visit("practice").click("Close").screen.page == "practice"

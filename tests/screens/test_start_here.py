"""The opening screen, and the lesson “Start here” that it offers."""

import re

from mlr_core.lab.computing.results import Lab
from mlr_core.lab.lessons import file
from mlr_core.screens.blocks import Group, Player, Setting, Table
from mlr_core.training.diagnosis.pace import Pace
from tests.screens.viewer import Viewer, unfolded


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
        "It has learned: 84% of the points are now right, up from 37%."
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


def test_each_beat_of_the_first_lesson_has_one_picture_and_no_other_words():
    for number, beat in enumerate(file.built_in()[0].beats, start=1):
        viewer = Viewer(beat.page, f"lesson=start&beat={number}")
        blocks = [block for block in viewer.body if not isinstance(block, Group)]
        panels = [name for block in blocks if isinstance(block, Player) for name in block.board.names]
        assert len(beat.panels or panels) == 1 and not viewer.screen.tabs
        assert [type(block) for block in blocks if not isinstance(block, Player)] == (
            [Table] if beat.highlight == "tables" else []
        )


def test_close_stays_on_a_page_that_the_reader_has_opened():
    assert Viewer().click("Start here").visit("practice").click("Close").screen.page == "practice"


def test_a_goal_is_a_line_on_the_loss_and_leaves_with_its_beat():
    def goal_lines(viewer):
        loss = next(panel for panel in viewer.boards[0][0]["panels"] if panel["name"] == "loss")
        return [[shape["y0"] for shape in choice["figure"]["layout"]["shapes"]] for choice in loss["choices"]]

    viewer = Viewer(query="lesson=start&beat=13")
    assert goal_lines(viewer) == [[0.41], [0.41]]
    assert goal_lines(viewer.click("Close").visit("train")) == [[], []]


def test_present_says_when_the_class_has_met_a_goal():
    viewer = Viewer(query="lesson=start&beat=13&present=true")
    assert "Goal: " in viewer.text and "Goal met" not in viewer.text
    assert "Goal met" in viewer.set("Learning rate", 5).text
    assert "Goal met" not in viewer.set("Learning rate", 50).text

"""Writing a lesson, and sharing it."""

from mlr_core.lab.lessons import file
from tests.screens.test_beats import LESSON
from tests.screens.viewer import Viewer


def test_a_double_click_adds_one_beat():
    viewer = Viewer()
    # Both clicks reach the button that was drawn before the first.
    add = viewer.button("Add to a lesson").on_click
    [lesson] = viewer._do(add)._do(add).visitor.catalog.own
    assert len(lesson.beats) == 1 and not viewer.button("Add to a lesson").is_enabled
    [lesson] = viewer.click("Done").click("Add to a lesson").visitor.catalog.own
    assert len(lesson.beats) == 2


def test_only_a_link_to_an_own_lesson_warns_that_others_cannot_open_it():
    viewer = Viewer().upload(LESSON % 'text = "Look."', "own.toml").click("Preview")
    assert "Others cannot open this link" in viewer.text
    assert "Others cannot" not in viewer.click("Close").text + Viewer(query="lesson=start").text


def test_an_old_files_dollars_stay_dollars_until_its_text_is_written_again():
    viewer = Viewer().upload(LESSON % 'text = "Pay $a$ or $5."', "own.toml").click("Preview")
    assert viewer.component("lesson").state["text"] == [("plain", "Pay $a$ or $5.")]
    viewer.click("Close").click("Edit").type("Text", "Pay $b$ or $5.")
    pieces = [("plain", "Pay "), ("formula", "b"), ("plain", " or $5.")]
    assert viewer.component("lesson").state["text"] == pieces
    assert file.load(file.dump(viewer.visitor.catalog.own))[0].beats[0].pieces == pieces

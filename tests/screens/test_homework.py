import json

import pytest

from mlr_core.lab import storage
from mlr_core.lab.host import Host
from mlr_core.lab.lessons import file
from mlr_core.lab.lessons.catalog import Catalog
from mlr_core.lab.lessons.presenting import bar, turn
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Button, Component, Text, TextBox
from mlr_core.screens.lessons.handout import handout
from tests.screens.viewer import Viewer


class Saving(Host):
    def save(self, file_name, content):
        self.saved = file_name, json.loads(content)


def at(lesson, beat, visitor=None, **link):
    visitor = visitor or Visitor(host=Saving())
    visitor.follow({"lesson": lesson, "beat": str(beat), **link})
    return Viewer(visitor.place.beat.page, visitor=visitor)


def feedback(viewer):
    return [(block.role, block.text) for block in viewer.all(Text) if block.role in ("passed", "failed")]


@pytest.mark.parametrize(
    ("typed", "role", "said"),
    [
        ("0.7054", "passed", "Right."),
        (" 0,71 ", "passed", "Right."),
        ("70.5 %", "passed", "Right."),
        ("12/17", "passed", "Right."),
        ("0.7154", "passed", "Right."),
        ("0.72", "failed", "0.72 is not right. Try again."),
        ("−1,000", "failed", "-1 is not right. Try again."),
        ("<b>", "failed", "That is not a number. Write one such as 0.25, −1,5 or 4/13."),
        ("", "failed", "Give your answer first."),
    ],
)
def test_a_number_is_read_as_on_practice(typed, role, said):
    assert feedback(at("softmax", 2).type("Your answer", typed).click("Check")) == [(role, said)]


def test_a_choice_is_judged_at_check_and_the_latest_counts():
    viewer = at("softmax", 4)
    assert viewer.setting("Your answer").value is None
    assert feedback(viewer.set("Your answer", "Yes")) == []
    assert feedback(viewer.click("Check")) == [("failed", "Not that one. Try again.")]
    assert feedback(viewer.set("Your answer", "No")) == []
    assert feedback(viewer.click("Check")) == [("passed", "Right.")]


@pytest.mark.parametrize(
    ("rate", "said"),
    [
        (
            0.03,
            "At step 20 the loss is 1.264. The loss is falling steadily. Try a larger rate. (Learning rate",
        ),
        (0.5, "The run gets there only at step 26."),
        (100, "of the steps. Try a smaller rate."),
        (1, "Goal met. At step 13 the loss is 0.44"),
    ],
)
def test_a_goal_says_what_the_run_did(rate, said):
    viewer = at("challenges", 1).set("Learning rate", rate).click("Check")
    [(role, text)] = feedback(viewer)
    assert said in text and (role == "passed") == (viewer.visitor.lab.run.losses[:21].min() < 0.45)
    assert bar(viewer.visitor, viewer.visitor.place)["note"] == ""


def test_a_goal_cannot_be_met_with_a_control_that_is_not_live():
    viewer = at("challenges", 1).set("Solver", "Newton's method").click("Check")
    assert feedback(viewer) == [
        ("failed", "This goal does not let you change Solver. Press Restore, and try again.")
    ]
    assert not any(slot.startswith("answer/") for slot in viewer.visitor.drafts)


def test_a_goal_is_met_with_the_arrows():
    viewer = at("start", 7)
    assert feedback(viewer.click("Check")) == [("failed", "Not yet. At step 0 the loss is 0.6951.")]
    viewer.send("player", "weights", viewer.visitor.lab.run.weights[-1].tolist())
    assert feedback(viewer.click("Check"))[0][0] == "passed"


def test_in_present_a_question_only_shows():
    for lesson, beat, shown in [("softmax", 4, "2. No"), ("challenges", 1, "below 0.45 within 20 steps")]:
        viewer = at(lesson, beat, present="true")
        assert shown in viewer.text
        assert "Check" not in [button.label for button in viewer.all(Button)]
    assert "Your name" not in [box.label for box in at("softmax", 5, present="true").all(TextBox)]


def test_the_handout_has_choices_and_goals():
    lessons = {lesson.id: handout(lesson).decode() for lesson in file.built_in() if lesson.id[0] in "cr"}
    assert "<ol><li>Only 0.03<li>Only 3" in lessons["rates"]
    assert "a training loss below 0.647 at the end of the run" in lessons["challenges"]


def test_hand_in_holds_name_answers_and_practice_also_after_a_reload():
    visitor = at("softmax", 2).type("Your answer", "0,7").visitor
    at("challenges", 1, visitor).set("Learning rate", 2.0).click("Check")
    visitor.drafts["practice scores 42"] = json.dumps(
        {"cells": {"a.0.0": "1", "b.0.0": " "}, "checked": None}
    )
    viewer = at("softmax", 5, visitor)
    assert "1 of 2 answered, 1 right." in viewer.text
    assert feedback(viewer.click("Hand in")) == [("failed", "Type your name first.")]
    viewer.type("Your name", " Zoë  O'Neil/.. ")
    storage.restore(reloaded := Visitor(host=Saving()), storage.packed_parts(visitor))
    assert feedback(at("softmax", 2, reloaded)) == [("passed", "Right.")]
    assert "Downloaded “answers-zoë-o-neil.json”" in at("softmax", 5, reloaded).click("Hand in").text
    name, saved = reloaded.host.saved
    assert (name, saved["name"], saved["version"]) == ("answers-zoë-o-neil.json", "Zoë O'Neil/..", 1)
    assert [answer["answer"] for answer in saved["answers"]] == ["0,7", {"rate": 2.0}]
    assert saved["practice"] == [{"exercise": "scores", "student": "42", "cells": {"a.0.0": "1"}}]
    assert "Right" not in json.dumps(saved)


def test_an_answer_does_not_pass_to_another_question_in_its_place():
    visitor = at("softmax", 2).type("Your answer", "0.7").visitor
    [lesson] = (lesson for lesson in file.built_in() if lesson.id == "softmax")
    beats = [beat.changed(text="Another") for beat in lesson.beats]
    visitor.catalog = Catalog(own=(lesson.changed(beats=beats),))
    turn(visitor, 1)
    assert Viewer("softmax", visitor=visitor).box("Your answer").text == ""


def test_the_editor_adds_each_kind_of_question_and_warns_of_a_goal_that_is_met():
    viewer = Viewer(query="v=1&rate=3").click("Add to a lesson")

    def asks():
        [lesson] = file.load(file.dump(viewer.visitor.catalog.own))
        return lesson.beats[0].asks.model_dump(exclude_defaults=True)

    viewer.set("Ask for", "A number").type("Right answer", "1/4").type("Allowed error", "0,01")
    assert "“x” is not a number. The question is as it was." in viewer.type("Right answer", "x").errors
    assert asks() == {"number": 0.25, "within": 0.01}
    viewer.set("Ask for", "A choice").set("Right choice", "No")
    viewer.type("Choices, one on each line", "No\n\nMaybe\n Yes ")
    assert asks() == {"choices": ("No", "Maybe", "Yes"), "right": 1}
    assert "Two choices are the same." in viewer.type("Choices, one on each line", "a\na").errors
    assert "already meets the goal" in viewer.set("Ask for", "A goal").text
    assert (viewer.visitor.place.beat.live, viewer.visitor.place.beat.hide) == (("rate",), ("verdict",))
    assert "can change nothing" in viewer.type("Within this many steps", "1").set("Live controls", []).text
    assert feedback(viewer.set("Live controls", ["Learning rate"]).type("Test accuracy above", "90%")) == []
    assert asks() == {"loss_below": 0.5, "test_accuracy_above": 0.9, "by_step": 1}
    assert b"version = 2" in file.dump(viewer.visitor.catalog.own)
    beat = viewer.set("Ask for", "A choice").visitor.place.beat
    assert (beat.live, beat.hide) == ((), ("future", "verdict", "numbers"))
    assert (
        "(Right answer: Yes. Column in the marks: own-" in viewer.click("Done").visit("lessons", "own").text
    )


def test_the_editor_sets_points_and_feedback_which_follows_its_choice():
    viewer = Viewer(query="v=1").click("Add to a lesson").set("Ask for", "A choice").type("Points", "2,5")
    viewer.type("Feedback on choice 2", "Look at the <b>sign</b>.")
    viewer.type("Choices, one on each line", "No\nMaybe\nYes")
    viewer.type("Choices, one on each line", "Never\nMaybe\nYes")
    assert "The question is as it was" in viewer.type("Points", "-1").errors
    content = file.dump(viewer.visitor.catalog.own)
    [lesson] = file.load(content)
    assert b"version = 3" in content and lesson.beats[0].asks.points == 2.5
    student = at(lesson.id, 1, Visitor(catalog=Catalog(own=(lesson,))))
    said = [
        feedback(student.set("Your answer", one).click("Check"))[0][1] for one in ("Never", "Maybe", "Yes")
    ]
    assert said == ["Not that one. Look at the <b>sign</b>.", "Not that one. Try again.", "Right."]


def test_a_goal_is_resumed_where_it_was_left_and_keeps_off_other_pages():
    viewer = at("challenges", 1).set("Learning rate", 0.1).click("Check")
    position = viewer.visitor.catalog.index(viewer.visitor.place)
    for wanted, rate in ((position + 1, 50), (position, 0.1)):
        [lesson_bar] = (part for part in viewer.all(Component) if part.name == "lesson")
        lesson_bar.on_event(wanted)
        assert viewer.visitor.experiment.rate == rate
    assert viewer.click("Restore").visitor.experiment.rate == 0.03
    labels = [button.label for button in viewer.visit("practice").all(Button)]
    assert "Check" not in labels and labels.count("Hand in") == 1

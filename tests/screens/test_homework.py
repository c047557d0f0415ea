import json
from pathlib import Path

import pytest

from mlr_core.lab.arriving import follow_link
from mlr_core.lab.host import Host
from mlr_core.lab.lessons import file
from mlr_core.lab.lessons.catalog import Catalog
from mlr_core.lab.lessons.presenting import bar
from mlr_core.lab.practice.kinds import exercise_for
from mlr_core.lab.practice.solution import show_solution
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Button, Text, TextBox
from mlr_core.screens.lessons.handout import handout
from tests.lab.browser_store import reopened
from tests.lab.test_practice import worked
from tests.screens.viewer import Viewer


class Saving(Host):
    def save(self, file_name, content):
        self.saved = file_name, json.loads(content)


def at(lesson, beat, visitor=None, **link):
    visitor = visitor or Visitor(host=Saving())
    follow_link(visitor, {"lesson": lesson, "beat": str(beat), **link})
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
            "At step 20 the loss is 1.264. The loss is falling steadily. Try a larger rate.",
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
    assert viewer.visitor.work.is_empty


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


def test_hand_in_says_what_is_missing_and_holds_all_the_work_also_in_a_new_tab():
    visitor = at("softmax", 2).type("Your answer", "0,7").click("Check").visitor
    at("challenges", 1, visitor).set("Learning rate", 2.0)
    viewer = at("softmax", 5, visitor)
    assert "This lesson: 1 of 2 points. Missing: question 2. All your work: 2 points." in viewer.text
    assert feedback(viewer.click("Hand in")) == [("failed", "Type your name first.")]
    viewer.type("Your name", " Zoë  O'Neil/.. ").type("Student number", "42")
    viewer.visit("practice").fill({"A.0.0": "77"})
    later = reopened(visitor, Visitor(host=Saving()))
    assert feedback(at("softmax", 2, later)) == [("passed", "Right.")]
    assert bar(later, later.place)["owner"] == "Work of Zoë O'Neil/.. (42)"
    assert "Downloaded “answers-zoë-o-neil.json”" in at("softmax", 5, later).click("Hand in").text
    name, saved = later.host.saved
    assert (name, saved["name"], saved["version"]) == ("answers-zoë-o-neil.json", "Zoë O'Neil/..", 2)
    assert [(one["answer"], one["tries"]) for one in saved["answers"]] == [("0,7", 1), ({"rate": 2.0}, 0)]
    assert [(sheet["student"], sheet["cells"]) for sheet in saved["practice"]] == [("42", {"A.0.0": "77"})]
    assert "Right" not in json.dumps(saved)
    later = reopened(later)
    at("softmax", 5, later).click("Go to question 2").set("Your answer", "No")
    assert "2 of 2 points. Nothing is missing." in (text := at("softmax", 5, later).text)
    assert "Hand in again" in text


def test_the_first_answer_and_the_tries_are_those_that_were_checked():
    viewer = at("softmax", 2)
    for typed, checks in [("0.", 0), ("0.9", 2), ("0.8", 1), ("0.7", 0)]:
        viewer.type("Your answer", typed)
        for _ in range(checks):
            viewer.click("Check")
    [answer] = viewer.visitor.work.answers
    assert (answer.first, answer.value, answer.tries) == ("0.9", "0.7", 2)
    assert feedback(viewer) == [] and "Your latest answer counts, checked or not." in viewer.text


def test_questions_are_numbered_and_their_dots_show_which_are_answered():
    viewer = at("challenges", 2).set("Learning rate", 1.0).turn(1)
    state = viewer.component("lesson").state
    assert (state["lead"], state["where"]) == ("", "3 of 6")
    assert at("softmax", 4).component("lesson").state["lead"] == "Question 2. "
    assert [dot["number"] for dot in state["dots"] if dot["isAnswered"]] == [2]
    assert [dot["number"] for dot in state["dots"] if dot["isOpen"]] == [3]


def test_an_answer_follows_its_question_when_the_beats_are_moved():
    visitor = at("softmax", 2).type("Your answer", "0.7").visitor
    [lesson] = (lesson for lesson in file.built_in() if lesson.id == "softmax")
    another = lesson.beats[1].changed(text="Another")
    visitor.catalog = Catalog(own=(lesson.changed(beats=[another, another, *lesson.beats]),))
    assert [at("softmax", beat, visitor).box("Your answer").text for beat in (2, 4)] == ["", "0.7"]


def test_only_the_sheets_of_the_students_own_number_count():
    viewer = Viewer("practice", visitor=Visitor(host=Saving())).type("Your name", "Ann")
    assert "Practice: 0 of 4 points" in viewer.fill(worked(exercise_for("softmax", ""))).text
    viewer.type("Student number", "1001").fill(worked(exercise_for("softmax", "1001")))
    viewer.type("Student number", "1010").fill(
        dict.fromkeys(exercise_for("softmax", "1010").cells_to_fill, "9")
    )
    assert "Practice: 1 of 4 points" in viewer.type("Student number", "1001").click("Hand in").text
    assert "Your Practice work is under “1001”" in viewer.type("Student number", "1002").text
    assert "the work of Ann (1001)" in viewer.click("My number is 1001").click("Hand in").text
    assert [sheet["student"] for sheet in viewer.visitor.host.saved[1]["practice"]] == ["1001"]


def test_no_lesson_or_link_changes_the_student_number():
    viewer = Viewer("practice").type("Student number", "1001")
    viewer.visit("lessons").click("Five challenges").visit("practice")
    assert viewer.box("Student number").text == viewer.click("Close").box("Student number").text == "1001"
    follow_link(viewer.visitor, {"student": "1010"})
    assert "exercise of “1010”, and earns you no points" in viewer.visit("practice").fill({"A.0.0": "1"}).text
    assert viewer.box("Student number").text == "1001" and viewer.visitor.work.own_sheets == {}
    assert viewer.click("Show my own").component("worksheet").state["sheet"]["student"] == "1001"


def test_a_linked_number_becomes_ones_own_only_by_working_on_its_sheet():
    viewer = Viewer("practice", "student=1001")
    assert (viewer.box("Student number").text, viewer.visitor.work.number) == ("1001", "")
    assert viewer.fill({"A.0.0": "1"}).visitor.work.own_sheets == {"softmax": {"A.0.0": "1"}}


@pytest.mark.parametrize(("page", "is_held"), [("train", False), ("evaluate", False), ("practice", True)])
def test_a_saved_experiment_holds_the_student_number_only_with_its_exercise(page, is_held):
    viewer = Viewer("practice").type("Student number", "s4711").visit("train").click("Pin this run")
    assert (b"s4711" in viewer.visit(page).download("Save experiment")) == is_held
    assert b"s4711" in viewer.visit("practice")._do(show_solution, viewer.visitor).download("Save experiment")


def test_forgetting_asks_first_and_leaves_nothing():
    viewer = at("challenges", 1).set("Learning rate", 2.0).visit("practice").type("Student number", "1001")
    viewer.type("Your name", "Ann").fill({"A.0.0": "1"}).visit("train").click("Add to a lesson").click("Done")
    asked = viewer.visit("lessons").click("Forget my work").text
    assert (
        "Remove “Ann (1001)”, 1 answer, 1 Practice sheet and 1 lesson of your own from this browser?" in asked
    )
    assert viewer.click("No, keep it").visitor.work.name == "Ann"
    visitor = viewer.click("Forget my work").click("Yes, forget it").visitor
    assert (visitor.work.entries, visitor.catalog.own, visitor.student) == ({}, (), "")
    assert visitor.experiment.rate == 0.03 and reopened(visitor).work.entries == {}


def test_a_browser_that_keeps_nothing_is_named_beside_every_question_once():
    visitor = Visitor()
    visitor.host.has_lasting_storage = False
    for viewer in (
        at("softmax", 2, visitor),
        at("challenges", 1, visitor),
        at("softmax", 5, visitor),
        Viewer("practice", visitor=visitor),
    ):
        assert viewer.text.count("This browser cannot keep your work") == 1


def answer_file(name, number):
    viewer = at("softmax", 2).type("Your answer", "0.7").turn(3)
    viewer.type("Your name", name).type("Student number", number).click("Hand in")
    return viewer.visitor.host.saved[1]


@pytest.mark.parametrize(
    ("page", "tab", "label"),
    [
        ("train", "first", "Upload a table"),
        ("train", "first", "Open an experiment"),
        ("lessons", "own", "Open a lesson file"),
        ("lessons", "ready", "Choose your answer file"),
        ("evaluate", "predict", "Predict a file of new rows"),
    ],
)
def test_an_answer_file_opens_on_any_uploader_and_joins_the_work(page, tab, label):
    saved = answer_file("Ann", "1001")
    viewer = at("softmax", 4).set("Your answer", "No").click("Close").visit(page, tab)
    assert (
        "Opened the work of Ann (1001), with 1 answer."
        in viewer.upload(json.dumps(saved), "a.json", label).errors
    )
    assert "2 of 2 points" in at("softmax", 5, viewer.visitor).text and viewer.visitor.work.id == saved["id"]


@pytest.mark.parametrize(("name", "number"), [("Ann", "1002"), ("Bob", ""), ("Bob", "1001")])
def test_another_persons_answer_file_is_refused(name, number):
    viewer = Viewer("practice").type("Your name", name).type("Student number", number).visit("train")
    assert (
        "This file is the work of Ann (1001)" in viewer.upload(json.dumps(answer_file("Ann", "1001"))).errors
    )
    assert viewer.visitor.work.answers == []


def test_an_answer_file_of_version_1_opens_whole():
    viewer = Viewer().upload((Path(__file__).parents[1] / "lab/fixtures/answers-v1.json").read_bytes())
    assert (
        "1 of 2 points. Nothing is missing. All your work: 2 points." in at("softmax", 5, viewer.visitor).text
    )
    assert at("challenges", 1, viewer.visitor).shows("Learning rate") == "2"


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
        "(Right answer: Yes. Points: 1. Column in the marks: own-"
        in viewer.click("Done").visit("lessons", "own").text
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


def test_a_goal_always_opens_with_its_answer_and_keeps_off_other_pages():
    viewer = at("challenges", 1).set("Learning rate", 2.0).click("Check")
    assert viewer.turn(1).visitor.experiment.rate == 50 and viewer.turn(-1).visitor.experiment.rate == 2
    viewer.click("Close").visit("lessons").click("Five challenges")
    assert viewer.visitor.experiment.rate == 2 and feedback(viewer)[0][0] == "passed"
    assert feedback(viewer.click("Check"))[0][0] == "passed"
    viewer.set("Solver", "Adam").set("Learning rate", 0.1)
    assert feedback(viewer) == [] and "This run is not your answer (Learning rate: 2)." in viewer.text
    assert feedback(viewer.click("Restore"))[0][0] == "passed"
    labels = [button.label for button in viewer.visit("practice").all(Button)]
    assert "Check" not in labels and labels.count("Hand in") == 1


def test_neither_a_link_nor_a_presentation_changes_the_answer_to_a_goal():
    visitor = at("challenges", 1).set("Learning rate", 2.0).visitor
    assert "This run is not your answer" in at("challenges", 1, visitor, rate="50").text
    at("challenges", 1, visitor, present="true").set("Learning rate", 0.1)
    assert [answer.value for answer in visitor.work.answers] == [{"rate": 2.0}]

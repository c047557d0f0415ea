"""After any actions, in any tabs, the points that a student sees are those that `mark` gives."""

import random
import re

import pytest

from mlr_core.lab.arriving import follow_link
from mlr_core.lab.host import Host
from mlr_core.lab.lessons import file
from mlr_core.lab.lessons.catalog import Catalog
from mlr_core.lab.practice.kinds import EXERCISES, exercise_for
from mlr_core.lab.storage import lasting
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Button, Text
from tests.lab.browser_store import Store
from tests.lab.handing_in import BEATS, lesson_file, mark
from tests.lab.test_practice import worked
from tests.screens.viewer import Viewer

WORTH_MORE = BEATS | {"Up or down?": 'asks = { choices = ["It rises", "It falls"], right = 2, points = 2.5 }'}
READY = [file.load(lesson_file(WORTH_MORE)), file.built_in()]


class Saving(Host):
    def save(self, _, content):
        self.saved = content


class Student:
    """Two tabs of one browser. `expected` is what was last entered for each of the homework's questions."""

    def __init__(self, seed):
        self.rng, self.store, self.files, self.expected = random.Random(seed), Store(), [], {}
        self.tabs = [self.new_tab(), self.new_tab()]

    def new_tab(self):
        return Viewer(
            "lessons", visitor=self.store.open(Visitor(host=Saving(), catalog=Catalog(given=READY)))
        )

    def act(self):
        actions = (
            [self.answer] * 4 + [self.practise] * 2 + [self.wander] * 2 + [self.reopen, self.change_machines]
        )
        self.rng.shuffle(self.tabs)
        self.rng.choice(actions)(self.tabs[0].visit("lessons"))
        self.store.share(*(tab.visitor for tab in self.tabs))

    def answer(self, tab):
        at = self.rng.randrange(3)
        tab.click("Homework").turn(at)
        if at == 0:
            tab.type("Your answer", text := self.rng.choice(["1.1", "11/10", "3", "", "x"]))
            self.expected[at] = "1" in text
        elif at == 1:
            tab.set("Your answer", choice := self.rng.choice(["It rises", "It falls"]))
            self.expected[at] = 2.5 * (choice == "It falls")
        else:
            tab.set("Learning rate", rate := self.rng.choice([0.1, 2.0, 3.0]))
            self.expected[at] = rate > 1
        if self.rng.random() < 0.5:
            is_passed = any(
                text.role == "passed" and "Download" not in text.text for text in tab.click("Check").all(Text)
            )
            assert is_passed == bool(self.expected[at])

    def practise(self, tab):
        kind = self.rng.choice(list(EXERCISES))
        tab.visit("practice").set("Exercise", EXERCISES[kind])
        if self.rng.random() < 0.3:
            tab.type("Student number", self.rng.choice(["1001", "1001", "1010", ""]))
        right = worked(exercise_for(kind, tab.visitor.student))
        chosen = self.rng.sample(sorted(right), 15)
        tab.fill(
            {cell: self.rng.choice([right[cell]] * 4 + ["0", ""]) for cell in chosen}, self.rng.random() < 0.5
        )

    def wander(self, tab):
        links = [
            {"student": "1010"},
            {"lesson": "hw", "beat": "3", "rate": "50"},
            {"lesson": "softmax", "beat": "2"},
        ]
        follow_link(tab.visitor, self.rng.choice(links))
        tab.visit("train")
        if tab.visitor.experiment.lesson == "softmax":
            tab.visit("softmax").type("Your answer", self.rng.choice(["0.7", "0.2"]))
        for label in ("Restore", "Close"):
            if label in [button.label for button in tab.all(Button)] and self.rng.random() < 0.5:
                tab.click(label)

    def reopen(self, _):
        self.tabs[0] = self.new_tab()

    def change_machines(self, tab):
        latest = self.hand_in(tab)
        lasting.forget(tab.visitor)
        self.store.share(*(own.visitor for own in self.tabs))
        tab.visit("train").upload(latest, "answers.json")

    def hand_in(self, tab):
        tab.visit("lessons").click("Homework").turn(2).type("Your name", "Ann").click("Hand in")
        return tab.visitor.host.saved


@pytest.mark.parametrize("seed", range(2))
def test_the_points_on_screen_equal_those_of_mark(seed, tmp_path):
    student, seen = Student(seed), set()
    for _ in range(30):
        student.act()
        tab = student.tabs[1]
        files = {"a.json": student.hand_in(tab)}
        student.store.share(*(own.visitor for own in student.tabs))
        lesson = re.search(r"This lesson: (\S+) of 4.5 points", tab.text)[1]
        in_all = re.search(r"All your work: (\S+) point|$", tab.text)[1] or lesson
        practice = re.search(r"Practice: (\S+) of 4 points", tab.visit("practice").text)[1]
        for shown, only in (
            (lesson, ["hw"]),
            (practice, ["practice"]),
            (in_all, ["hw", "softmax", "practice"]),
        ):
            [row] = mark(
                tmp_path, files, "--lessons", "lessons.toml", "--only", *only, beats=WORTH_MORE
            ).records
            assert row["points"] == shown
        assert float(lesson) == sum(student.expected.values())
        seen.add(in_all)
    assert len(seen) > 5

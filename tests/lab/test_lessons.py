"""Lessons without a screen. tests/browser/test_lessons.py holds their figures to what is shown."""

import json
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest

import mlr_core as mlr
from mlr_core.data.dataset import are_same
from mlr_core.lab.arriving import follow_link
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.lessons import file, presenting, writing
from mlr_core.lab.lessons.catalog import Place
from mlr_core.lab.lessons.opening import begin_lesson, close_lesson, drop_what_is_missing
from mlr_core.lab.lessons.text import pieces_of
from mlr_core.lab.navigation import Navigation
from mlr_core.lab.own_data.choosing import use_own
from mlr_core.lab.settings import links
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.settings.run import RunSettings
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.lessons import pictures
from tests.lab.browser_store import reopened

FIXTURES = Path(__file__).parent / "fixtures"
FILE = (FIXTURES / "lessons-v1.toml").read_bytes()
LESSONS = {lesson.id: lesson for lesson in file.built_in()}


def following(query):
    follow_link(visitor := Visitor(), dict(parse_qsl(query)))
    return visitor


def test_every_question_is_short_and_ends_in_an_answer():
    for lesson in LESSONS.values():
        assert pictures.picture_of(lesson).count("<") > 2, lesson.id
        # These two only explain and set goals, so they have no answers to show.
        for question in lesson.questions if lesson.id not in ("start", "challenges") else []:
            says = [lesson.beats[at].says for at in question]
            assert len(says) <= 6 and says.count("question") == 1 and says[-1] == "answer", lesson.id


@pytest.mark.parametrize("link", json.loads((FIXTURES / "lesson-links-v1.json").read_text()))
def test_a_released_link_opens_its_question_with_its_run(link):
    page, _, query = link.partition("?")
    visitor, (released, _) = following(query), links.from_query(dict(parse_qsl(query)))
    lesson, at = visitor.place
    assert (lesson.id, at) == (released.lesson, lesson.questions[released.part][0])
    assert visitor.place.beat.page == (page or "train")
    assert visitor.experiment.values_of(RunSettings) == released.values_of(RunSettings)
    assert visitor.notices == []


def test_an_unknown_lesson_is_said():
    for query in ("lesson=nothing&rate=2", "lesson=rates&beat=50&rate=2"):
        drop_what_is_missing(visitor := following(query))
        assert "There is no lesson" in visitor.notices[0]
        assert visitor.experiment == Experiment(rate=2)


def test_a_lesson_leaks_nothing_and_gives_back_the_teachers_screen():
    visitor = Visitor(navigation=Navigation("evaluate"))
    use_own(visitor, "upload", data := mlr.generate("rings"))
    visitor.change(l2=3, log=True, enlarged="player.loss")
    before = visitor.experiment
    begin_lesson(visitor, Place(LESSONS["basis"], 0))
    visitor.change(rows="train", detail="edge")
    presenting.turn(visitor, visitor.catalog.index(visitor.place) + 1)
    assert visitor.experiment == Place(LESSONS["basis"], 1).experiment
    close_lesson(visitor)
    assert (visitor.experiment, visitor.navigation.destination, visitor.lab.data) == (
        before,
        "evaluate",
        data,
    )


def test_an_answer_does_not_stand_over_another_run():
    begin_lesson(visitor := Visitor(), place := Place(LESSONS["basis"], 3))
    visitor.change(l2=1)
    bar = presenting.bar(visitor, place)
    assert [piece.kind for piece in bar["text"] if "55.1" in piece.text] == ["plain"]
    assert bar["note"] == "Changed: L2 penalty, so the answer's figures no longer hold"
    visitor.change(noise=1)
    assert "55.1" not in str(presenting.bar(visitor, place)["text"])


def test_a_version_1_file_opens_whole_and_is_written_back():
    for trees, by_hand in (file.load(FILE), file.load(file.dump(file.load(FILE)))):
        answer = trees.beats[1]
        assert (trees.title, trees.topic, by_hand.beats[0].page) == (
            "Ash or <b>elm</b>?",
            "Week 3",
            "softmax",
        )
        assert (answer.plays, answer.live, answer.highlight) == (True, ("l2",), "confusion")
        lab = Lab(answer.settings, {"lesson": answer.data})
        assert lab.run.losses[-1] == pytest.approx(mlr.fit(answer.data, l2=1, standardize=True).losses[-1])
        assert lab.run.confusion(lab.step).tolist() == [[3, 0], [0, 3]]
    assert file.load(file.dump(file.built_in())) == file.built_in()


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("step = 4", "step = -4", r"Lesson 1 \(“Ash.*beat 2, settings.step"),
        ("l2 = 1", "penalty = 1", "Lesson 1 .*beat 1, settings.penalty: there is no such field"),
        ('live = ["l2"]', 'live = ["colour"]', "beat 2, live: “colour” is not one of rate"),
        ('page = "softmax"', 'page = "home"', r"Lesson 2 \(“By hand”\), beat 1, page"),
        ('title = "By hand"', "", "Lesson 2, title: it is missing"),
        ('id = "by-hand"', 'id = "trees"', "id: an earlier lesson"),
        ('data = "trees"', 'data = "oaks"', "no table “oaks”"),
        ("5,5,elm", "5,elm", "data.trees: row 6"),
        ("5,5,elm", "5,tall,elm", "data.trees: .*tall"),
        ("version = 1", "version = 4", "newer Softmax Lab"),
        ("version = 1", "", "should have the line version = 1"),
        ("step = 4", "step = " + "9" * 5000, "too many digits"),
        ("version = 1", "version = 0x" + "f" * 5000, "too many digits"),
        ("step = 4", "activations = 4", "settings.activations: it should be a list in square brackets"),
        ("Three activations.", "\\sigma", "backslash in 'single quotes'"),
        ("5,5,elm", "5,5,elm\n" * 300_000, "more than 200,000 rows"),
        ('topic = "Week 3"', "topic = Week 3", "typing mistake.*line 7"),
    ],
    ids=lambda text: text[:30],
)
def test_a_broken_file_names_its_fault_and_changes_nothing(right, wrong, message):
    writing.add_screen(visitor := Visitor())
    before = visitor.catalog.own
    with pytest.raises(mlr.DataError, match=message):
        writing.take_in(visitor, file.load(FILE.replace(right.encode(), wrong.encode())))
    assert visitor.catalog.own is before


def test_own_lessons_keep_their_data_through_a_reload():
    visitor = Visitor()
    use_own(
        visitor, "upload", data := mlr.Dataset([[0.1], [1 / 3], [2.0]], [' a,"b" ', "дуб", "1"], ["x, y"])
    )
    for text in ("Why?", "Because."):
        writing.add_screen(visitor)
        writing.change_beat(visitor, text=text)
        close_lesson(visitor)
    writing.move(visitor, name := visitor.catalog.target_id, 1, -1)
    writing.delete(visitor, name)
    writing.undelete(visitor)
    later = reopened(visitor)
    beats = later.catalog.own[0].beats
    assert [(beat.says, beat.text) for beat in beats] == [("answer", "Because."), ("question", "Why?")]
    assert (beats[0].data.classes, beats[0].data.feature_names) == (data.classes, data.feature_names)
    assert np.array_equal(beats[0].data.X, data.X)


def test_opening_a_file_twice_adds_it_once_and_overwrites_nothing():
    visitor = Visitor()
    for content in (FILE, FILE, FILE.replace(b"Three", b"Some")):
        writing.take_in(visitor, file.load(content))
    assert [lesson.beats[0].text[:4] for lesson in visitor.catalog.own] == ["How ", "Thre", "Some"]


def test_a_lesson_file_keeps_a_tables_counts():
    visitor = Visitor()
    use_own(visitor, "upload", mlr.Dataset([[0], [1], [2], [3]], list("abab"), counts=[5, 1, 2, 9]))
    writing.add_screen(visitor)
    [lesson] = file.load(file.dump(visitor.catalog.own))
    assert lesson.beats[0].data.counts.tolist() == [5, 1, 2, 9]


@pytest.mark.parametrize(
    "changes",
    [
        {"1,2,ash": " 1, 2, ash ", "4,5,elm": "4,\t5, Elm\n,,\n"},
        {"width,height,class\n": ""},
        {"width,height,class": "2019,2020,Class"},
        {"version = 1": 'version = "1"', 'live = ["l2"]': 'live = "l2"'},
    ],
)
def test_a_file_as_people_type_it_gives_the_clean_ones_points(changes):
    text = FILE.decode()
    for clean, typed in changes.items():
        text = text.replace(clean, typed)
    beat, wanted = (file.load(content)[0].beats[1] for content in (text.encode(), FILE))
    assert are_same(beat.data, wanted.data) and beat.live == ("l2",)


def test_a_first_line_that_may_be_a_point_is_pointed_out():
    data = file.load(FILE.replace(b"width,height,class", b"9,9,oak"))[0].beats[0].data
    assert len(data) == 6 and "“9, 9, oak”, is taken for the header" in data.notes[0]


def test_powers_and_backslashes_stay_as_they_were_typed():
    def marked(text):
        return [piece.text for piece in pieces_of(text, with_formulas=True) if piece.kind != "plain"]

    assert marked("2**3 and 4**5, or 2 ** 3 and 4 ** 5") == []
    assert marked("So **2 of 3**, (**yes**)") == ["2 of 3", "yes"]
    assert marked("It costs $5, or $10, and $5-$10, or US$ 3 and 4$.") == []
    assert marked(r"With $\eta = 2$, is $w_1$ at $5?") == [r"\eta = 2", "w_1"]
    assert marked(r"Both $2 x$ and $0.5 \eta$") == ["2 x", r"0.5 \eta"]
    typed = r"\beta \theta \nabla \frac \rho"
    content = FILE.replace(b"Three activations.", typed.encode() + rb"\nnext")
    assert file.load(content)[1].beats[0].text == typed + "\nnext"


@pytest.mark.parametrize(("version", "kinds"), [(2, ["plain"]), (3, ["plain", "formula"])])
def test_dollars_make_a_formula_only_from_version_3_on(version, kinds):
    text = f'format = "softmax-lab lessons"\nversion = {version}\n[[lesson]]\nid = "a"\ntitle = "A"\n'
    lessons = file.load(f'{text}[[lesson.beat]]\ntext = "See $x$"'.encode())
    for [lesson] in (lessons, file.load(file.dump(lessons))):
        assert [piece.kind for piece in lesson.beats[0].pieces] == kinds


def test_a_captured_screen_has_no_student_number_and_must_fit_a_file():
    writing.add_screen(visitor := Visitor(Experiment(student="s123")))
    assert b"s123" not in file.dump(visitor.catalog.own)
    use_own(visitor, "upload", mlr.Dataset(np.ones((60_000, 1)), ["a" * 200, "b" * 200] * 30_000))
    for capture in (writing.add_screen, writing.retake):
        with pytest.raises(mlr.DataError, match="more than a file's 10 MB"):
            capture(visitor)
    assert [beat.data for beat in visitor.catalog.own[0].beats] == [None]

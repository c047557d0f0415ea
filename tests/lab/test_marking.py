import csv
import io
import itertools
import subprocess
import sys
from pathlib import Path

import pytest
from sklearn.metrics import accuracy_score

from mlr_core.data.dataset import DataError
from mlr_core.lab.computing.cache import ResultCache
from mlr_core.lab.explanations.advice import rates
from mlr_core.lab.homework.checking import check, lab_for
from mlr_core.lab.lessons import file
from mlr_core.lab.lessons.questions import Goal
from mlr_core.lab.practice.kinds import exercise_for
from tests.lab.handing_in import BEATS, handed_in, lesson_file, mark

BUILT_IN = {lesson.id: lesson for lesson in file.built_in()}


def marked(folder, files, beats=BEATS, *options):
    done = mark(folder, files, "--lessons", "lessons.toml", *options, beats=beats)
    # The column "out of" is the same in every row.
    return [[*row[:2], *row[3:]] for row in done.rows], done.notices


def meets(beat, **settings):
    return check(beat, settings, ResultCache()).is_right


def test_no_built_in_goal_is_met_at_its_start():
    goals = [beat for lesson in BUILT_IN.values() for beat in lesson.beats if isinstance(beat.asks, Goal)]
    assert len(goals) == 7 and not any(map(meets, goals))


def test_the_challenges_are_possible_on_the_sliders_and_get_harder():
    *beats, last = BUILT_IN["challenges"].beats
    others = [{}, {}, {}, {"momentum": 0.5}, {"decay": 0.3}]
    stops = rates(lab_for(beats[0], {}, ResultCache()))
    ways = [
        sum(meets(beat, rate=rate, **other) for rate in stops)
        for beat, other in zip(beats, others, strict=True)
    ]
    assert ways == sorted(ways, reverse=True) and ways[-1] > 0
    assert not any(meets(beat, rate=rate) for beat, rate in itertools.product(beats[3:], stops))
    assert meets(last.changed(asks=beats[3].asks)) and meets(BUILT_IN["start"].beats[12], rate=5)


def test_a_goal_of_accuracy_agrees_with_scikit_learn():
    lab = lab_for(beat := BUILT_IN["challenges"].beats[0], {}, ResultCache())
    right = accuracy_score(lab.test.y, lab.run.activations_t(lab.test.X, -1).argmax(axis=0))
    assert meets(beat.changed(asks={"test_accuracy_above": right - 1e-6}))
    assert not meets(beat.changed(asks={"test_accuracy_above": right}))


@pytest.mark.parametrize(
    ("asks", "message"),
    [
        ("{ within = 1 }", "asks.number: it is missing"),
        ("{ number = 1, right = 1 }", "asks.right: there is no such field"),
        ('{ choices = ["a", "b"], right = 0 }', "counts the choices from 1"),
        ('{ choices = ["a"], right = 1 }', "2 to 10 choices"),
        ('{ choices = ["a", "b"], right = 1, feedback = ["x"] }', "one for each choice"),
        ("{ loss_below = 1, points = -1 }", "points"),
        ("{ by_step = 3 }", "a goal needs loss_below"),
        ("{ test_accuracy_above = 90 }", "such as 0.9"),
        ("{ number = nan }", "finite"),
        ("3", "a table with number, choices"),
    ],
)
def test_a_mistake_in_a_question_is_named(asks, message):
    with pytest.raises(DataError, match=f"beat 1, .*{message}"):
        file.load(lesson_file({"Q": f"asks = {asks}"}))


def test_marks_come_from_the_answers_and_only_from_live_settings(tmp_path):
    files = {
        "a.json": handed_in("Student A", "1,1", "It falls", {"rate": 3}),
        "late/b.txt": handed_in("=1+1", "1.2", "It rises", {"rate": 0.03, "solver": "newton", "noise": 0}),
        "c.json": handed_in("Student C", None, "It falls", {"rate": "fast"}),
    }
    rows, notices = marked(tmp_path, files)
    assert rows == [
        ["name", "points", "hw beat 1", "hw beat 2", "hw beat 3"],
        ["'=1+1", "0", "0", "0", "0"],
        ["Student A", "3", "1", "1", "1"],
        ["Student C", "1", "", "1", "0"],
    ]
    assert notices == "c.json: hw beat 3 gets no point. Its settings are not ones that the lab offers."


def test_two_files_of_one_student_are_joined_and_the_later_answers_count(tmp_path):
    later = handed_in("student  a", "5", None, {"rate": 3}, saved="2026-01-01T09:30:00-01:00")
    rows, notices = marked(tmp_path, {"a.json": later, "b.json": handed_in("Student A", "1.1", "It falls")})
    assert rows[1:] == [["student a", "2", "0", "1", "1"]]
    assert notices == "a.json: joined with b.json. The later answers count."


def test_answers_follow_their_questions_through_a_changed_lesson(tmp_path):
    changed = {
        "A new first question": "asks = { number = 7 }",
        "ln 3?": BEATS["ln 3?"],
        "Tune it, please.": BEATS["Tune it."],
        "Up or down?": 'asks = { choices = ["It falls", "It rises"], right = 1 }',
    }
    files = {"a.json": handed_in("A", "1.1", "It falls", {"rate": 3})}
    rows, notices = marked(tmp_path, files, changed)
    assert rows[1] == ["A", "3", "", "1", "1", "1"] and "the words of hw beat 3 have changed" in notices
    rows, notices = marked(tmp_path, files, {"ln 3?": BEATS["ln 3?"]})
    assert rows[1] == ["A", "1", "1"] and "hw beat 2 is not marked" in notices


def test_unusable_files_are_named_and_the_rest_are_marked(tmp_path):
    good = handed_in("A", "1.1")
    bad = {
        "notes.txt": ("hello", "not an answer file"),
        "list.json": ("[1]", "not an answer file"),
        "deep.json": ("[" * 100_000, "not an answer file"),
        "cut.json": (good[:-20], "damaged or cut short"),
        "huge.json": (good + " " * 2**20, "larger than 1 MB"),
        "newer.json": (good.replace('"version": 1', '"version": 3'), "another version"),
        "nameless.json": (handed_in(" "), "damaged (name"),
        "broken.json": (handed_in("\ud800"), "damaged"),
    }
    rows, notices = marked(
        tmp_path, {"a.json": "\ufeff" + good} | {name: text for name, (text, _) in bad.items()}
    )
    assert [row[:2] for row in rows[1:]] == [["A", "1"]]
    said = dict(line.split(": ", 1) for line in notices.splitlines())
    assert said.keys() == bad.keys() and all(bad[name][1] in said[name] for name in bad)


def test_practice_counts_as_its_share_of_right_cells(tmp_path):
    exercise = exercise_for("softmax", "42")
    cells = {
        table.cell(row, column): f"{exercise.answers[table.name][row, column]:.4f}"
        for table in exercise.tables
        for row, column in itertools.product(range(len(table.rows)), range(len(table.columns)))
        if table.rule
    }
    files = {
        f"{name}_{ord(name)}_assignsubmission_file/a.json": handed_in(
            name, "1.1", practice=[{"exercise": "softmax", "student": "42", "cells": own}]
        )
        for name, own in {"A": cells, "B": dict(list(cells.items())[:2])}.items()
    }
    header, whole, part = marked(tmp_path, files, BEATS, "--only", "hw", "practice:softmax")[0]
    assert header[-3:-1] == ["practice softmax", "student number"]
    assert (whole[1], whole[-3:-1], float(part[-3])) == ("2", ["1", "42"], round(2 / len(cells), 2))


def test_the_command_marks_a_file_of_version_1(tmp_path):
    (tmp_path / "a.json").write_bytes((Path(__file__).parent / "fixtures/answers-v1.json").read_bytes())
    (tmp_path / "stray\x1b.txt").write_text("?")
    command = [sys.executable, "-c", "from mlr_core.cli import main; main()", "mark", str(tmp_path)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    [row] = csv.DictReader(io.StringIO(done.stdout))
    assert (row["name"], row["points"], row["challenges beat 1"], row["softmax beat 4"]) == (
        "Zoë",
        "2",
        "1",
        "0",
    )
    stray, reworded, summary = done.stderr.splitlines()[:3]
    assert stray == "stray?.txt: left out. It is not an answer file." and "Marked 1 student" in summary
    assert reworded == "a.json: the words of challenges beat 1 have changed. It is marked as it is now."

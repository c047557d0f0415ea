"""Marking a class: who is who, what was set, the gradebook and the report."""

import csv
import io
import json
import zipfile

import pytest
from bs4 import BeautifulSoup

from mlr_core.lab.marks import submissions
from mlr_core.lab.practice.kinds import exercise_for
from tests.lab.handing_in import BEATS, handed_in, mark, zipped
from tests.lab.test_practice import worked

SET = ("--lessons", "lessons.toml")
LATER = "2026-01-02T10:00:00Z"
RIGHT = ("1.1", "It falls", {"rate": 3})
MOODLE = {
    "Ann Lee_501_assignsubmission_file/a.json": handed_in("Ann Lee", *RIGHT),
    "Ann Lee_502_assignsubmission_file_a.json": handed_in("Ann Lee", "7"),
    "Teilnehmer_503_assignsubmission_file_/a.json": handed_in("Bo", "7", "It falls"),
    "Teilnehmer_503_assignsubmission_file_/a (1).json": handed_in("B.", "1.1", saved=LATER),
    "Cy_599_assignsubmission_file/a.json": handed_in("Cy", "1.1"),
}
CANVAS = {
    "leeann_11_901_a.json": handed_in("Ann Lee", *RIGHT),
    "leeann_LATE_12_902_a-1.json": handed_in("Ann Lee", "7"),
    "bo_14_903_mine.zip": zipped({"hw/x_99_555_a.json": handed_in("Bo", "1.1"), "__MACOSX/._a.json": "?"}),
}


def sheet(number, **rules):
    return {
        "exercise": "softmax",
        "student": number,
        "cells": worked(exercise_for("softmax", number), **rules),
    }


def points(done):
    return [(row["name"], row["points"]) for row in done.records]


@pytest.mark.parametrize("pack", [dict, zipped, lambda files: {"course.zip": zipped(files)}])
def test_the_course_sites_id_decides_who_is_who(tmp_path, pack):
    rows = mark(tmp_path, pack(MOODLE | CANVAS), *SET).records
    found = {row["course site's id"]: row["points"] for row in rows}
    assert found == {"501": "3", "502": "0", "503": "2", "599": "1", "11": "3", "12": "0", "14": "1"}
    assert {row["out of"] for row in rows} == {"3"}


@pytest.mark.parametrize(
    ("first", "second", "second_path", "are_one"),
    [
        ({"id": "a", "number": "1"}, {"id": "b", "number": "2"}, "b.json", False),
        ({"id": "a", "number": "1"}, {"id": "a", "number": "2"}, "b.json", False),
        ({"id": "a"}, {"id": "b"}, "b.json", False),
        ({"id": "a", "number": "1"}, {"id": "b", "number": "1", "name": "Bob"}, "b.json", False),
        ({"id": "a", "number": "S1"}, {"id": "b", "number": " s1", "name": "A. Lee"}, "late/b.json", True),
        ({"id": "a"}, {"id": "a", "name": "A. Lee"}, "late/b.json", True),
        ({"id": "a"}, {"id": "a", "number": "1"}, "b.json", True),
        ({"id": "a"}, {"id": "a", "number": "1", "name": "Bob"}, "b.json", False),
        ({}, {}, "b_2026_01_02_copy.json", True),
        ({}, {}, "another/a.json", False),
        ({}, {"practice": [sheet("1")]}, "b.json", True),
        ({"practice": [sheet("1")]}, {"practice": [sheet("2")]}, "b.json", False),
        ({}, {"id": "b"}, "b.json", False),
    ],
)
def test_without_it_the_number_decides_and_then_the_record(tmp_path, first, second, second_path, are_one):
    def file(facts, *given, **more):
        return handed_in(*given, **more, version=1 + ("id" in facts)), facts

    files = {
        "a.json": file(first, "Ann", "1.1"),
        second_path: file(second, "Ann", None, "It falls", saved=LATER),
    }
    done = mark(
        tmp_path, {path: json.dumps(json.loads(text) | facts) for path, (text, facts) in files.items()}, *SET
    )
    assert [row["points"] for row in done.records] == (["2"] if are_one else ["1", "1"])
    assert ("joined with" if are_one else "marked as two students") in done.notices


def test_of_the_sheets_in_a_file_of_version_1_only_the_students_own_counts(tmp_path):
    tried = [sheet("1001"), sheet("1010", A=lambda v: 0 * v["Phi"]), sheet("")]
    files = {"a.json": handed_in("Ann", practice=tried), "b.json": handed_in("Bo", practice=[sheet("")])}
    done = mark(tmp_path, files, "--only", "practice")
    assert [(row["points"], row["out of"], row["student number"]) for row in done.records] == [
        ("1", "4", "1001"),
        ("0", "4", ""),
    ]
    assert "sheets of “the example”, “1010” are not this student's own" in done.notices


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        (SET, ("2.5", "4.5")),
        ((*SET, "--only", "softmax"), ("1", "2")),
        ((*SET, "--only", "hw", "practice"), ("3.5", "8.5")),
        (("--only", "practice:softmax", "--only", "softmax"), ("2", "3")),
        ((), ("2", "32")),
    ],
)
def test_only_what_was_set_counts(tmp_path, options, wanted):
    document = json.loads(handed_in("Ann", "1.1", practice=[sheet("7")]))
    text = "Now we have added 5 to all three. What is the first class's probability?"
    document["answers"].append(
        {"lesson": "softmax", "beat": 2, "question": text, "kind": "number", "answer": "0.7"}
    )
    beats = BEATS | {"ln 3?": "asks = { number = 1.0986, within = 0.01, points = 2.5 }"}
    [row] = mark(tmp_path, {"a.json": json.dumps(document)}, *options, beats=beats).records
    assert (row["points"], row["out of"]) == wanted


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (("--only", "hw"), "There is no lesson “hw”"),
        (("--only", "digits"), "No question is asked in digits"),
        (("--column", "x"), "--column needs --gradebook"),
        (("--report", "out.csv"), "would be overwritten"),
        (("--report", "nowhere/r.html"), "there is no folder nowhere"),
        (("--gradebook", "lessons.toml"), "no ids of students"),
    ],
)
def test_a_mistake_in_the_command_is_named_and_nothing_is_written(tmp_path, options, said):
    done = mark(tmp_path, MOODLE, *options)
    assert said in done.notices and done.output == b""


def test_a_zip_past_a_limit_is_left_out_and_the_rest_are_marked(tmp_path, monkeypatch):
    good = handed_in("Ann", "1.1")
    bad = {
        "many.zip": (zipped(dict.fromkeys(map(str, range(201)), "")), "holds 201 files"),
        "large.zip": (zipped(dict.fromkeys(map(str, range(21)), bytes(2**20))), "unpacks to over 20 MB"),
        "huge.zip": (bytes(21 * 2**20), "larger than 20 MB"),
        "deep.zip": (zipped({"b.zip": zipped({"c.zip": zipped({"a.json": good})})}), "inside 3 others"),
        "cut.zip": (zipped({"a.json": good})[:-30], "not a whole zip"),
        "altered.zip": (zipped({"a.json": good}, zipfile.ZIP_STORED).replace(b"Ann", b"Bob"), "damaged"),
        "odd.zip": (zipped({"a.json": good}, zipfile.ZIP_BZIP2), "unusual way"),
    }
    course = zipped({"a.json": good} | {name: content for name, (content, _) in bad.items()})
    done = mark(tmp_path, course, *SET)
    assert points(done) == [("Ann", "1")]
    for line, (name, (_, said)) in zip(done.notices.splitlines(), bad.items(), strict=True):
        assert line.startswith(name) and said in line
    monkeypatch.setattr(submissions, "MOST_FILES", 7)
    assert "holds 8 files, and the limit is 7" in mark(tmp_path, course, *SET).notices


def filled(folder, files, gradebook, *options):
    (folder / "book.csv").write_bytes(gradebook)
    return mark(folder, zipped(files), *SET, "--gradebook", "book.csv", *options)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-8", "cp1252"])
@pytest.mark.parametrize(
    ("header", "word", "separator", "maximum", "options"),
    [
        (["Identifier", "Full name", "Grade", "Maximum Grade", "Feedback"], "Participant ", ",", "10.00", ()),
        (
            ["ID", "Vollständiger Name", "Bewertung", "Bestwertung", "Kommentar"],
            "Teilnehmer/in",
            ";",
            "10,00",
            ("--column", "bewertung"),
        ),
    ],
)
def test_moodles_worksheet_gets_its_grades_and_no_other_change(
    tmp_path, encoding, header, word, separator, maximum, options
):
    def worksheet(*grades):
        rows = [
            [f"{word}{501 + n}", "Zoë", grade, maximum, '=1+1, "so";\nnext'] for n, grade in enumerate(grades)
        ]
        csv.writer(text := io.StringIO(), delimiter=separator).writerows([header, *rows])
        return text.getvalue().encode(encoding)

    done = filled(tmp_path, MOODLE, worksheet("", "4", "", "7"), *options)
    assert done.output == worksheet("10", "0", f"6{maximum[2]}67", "7")
    assert "Cy was not found in the gradebook. Points not entered: 1." in done.notices
    assert "Zoë (504) is matched with no answer file" in done.notices or encoding == "cp1252"
    assert "(502) had 4 in the gradebook, and now has 0" in done.notices


CANVAS_BOOK = """Student,ID,SIS User ID,Section,Quiz (70),Homework 3 (71),Current Score
,,,,,Manual Posting,
    Points Possible,,,,5.00,30.00,(read only)
"Lee, Ann",11,0011,Group 1,4.00,{},80.00
"Lee, Ann",12,0012,Group 1,4.00,{},80.00
"Cy, Cy",13,0013,Group 1,4.00,{},80.00
"Bo, Bo",14,0014,Group 1,4.00,{},80.00
"""


@pytest.mark.parametrize("column", ["Homework 3 (71)", "homework 3"])
@pytest.mark.parametrize("names", [{}, {",ID,": ",Kennung,", "Points Possible": "Mögliche Punkte"}])
def test_canvass_gradebook_gets_its_grades_and_a_mailed_file_goes_by_its_number(tmp_path, column, names):
    book = CANVAS_BOOK
    for english, other in names.items():
        book = book.replace(english, other)
    mailed = {
        f"{n}.json": handed_in("Cy", "1.1", "It falls", version=2, id=n, number=n)
        for n in ("0013", "13", "0011")
    }
    done = filled(tmp_path, CANVAS | mailed, book.format(*[""] * 4).encode(), "--column", column)
    assert done.output.decode() == book.format(30, 0, 20, 10)
    assert "Cy (13) was not found" in done.notices and "Cy (0011) shares a student number" in done.notices


def test_two_people_with_one_number_get_no_grade_by_it(tmp_path):
    files = {
        f"{name}.json": handed_in(name, "1.1", version=2, id=name, number="0013") for name in ("Cy", "Di")
    }
    done = filled(tmp_path, files, book := CANVAS_BOOK.format(*[""] * 4).encode(), "--column", "Homework 3")
    assert done.output == book and done.notices.count("shares a student number") == 2


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ((), "--column: “Quiz (70)”, “Homework 3 (71)”"),
        (("--column", "Homework 4"), "no column “Homework 4”"),
        (("--column", "Current Score"), "no maximum for “Current Score”"),
    ],
)
def test_a_column_that_cannot_be_filled_is_named(tmp_path, options, said):
    assert said in filled(tmp_path, CANVAS, CANVAS_BOOK.encode(), *options).notices


def test_the_report_gives_first_and_last_tries_and_keeps_students_text_as_text(tmp_path):
    def tried(n, first, last):
        document = json.loads(handed_in(f"Name {n}", last, version=2, id=str(n), number=str(n)))
        document["answers"][0] |= {"first": first, "tries": int(bool(first))}
        return json.dumps(document | {"practice": [sheet(str(n), mean=lambda v: v["E"].sum())]})

    tries = [("0,5", "1.1"), ("1/2", "0.50"), ("1.1", "1.1"), ("", "<script>alert(1)</script>")]
    files = {f"{n}.json": tried(n, *own) for n, own in enumerate(tries)}
    mark(tmp_path, files, *SET, "--only", "hw", "practice:softmax", "--report", "report.html")
    page = BeautifulSoup((tmp_path / "report.html").read_bytes(), "html.parser")
    number, choice, _, practice = page.find_all("section")
    assert [(row.th.text, row.div["style"], row.find_all("td")[1].text) for row in number.find_all("tr")] == [
        ("Right at the first try", "width: 25.0%", "25% (1 of 4)"),
        ("Right at the last try", "width: 50.0%", "50% (2 of 4)"),
        ("Wrong: 0.5", "width: 50.0%", "50% (2 of 4)"),
        ("Wrong: <script>alert(1)</script>", "width: 25.0%", "25% (1 of 4)"),
    ]
    assert "answered by 0 of 4" in choice.text and "Mean loss — That is the sum" in practice.text
    assert not page.select("script, [src], [href]") and "Name" not in page.text

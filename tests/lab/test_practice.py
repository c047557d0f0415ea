import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.metrics import f1_score, precision_score, recall_score

import mlr_core as mlr
from mlr_core import textbook
from mlr_core.lab.practice import handouts
from mlr_core.lab.practice.kinds import exercise_for
from mlr_core.lab.practice.marking import MOSTLY_WRONG, mark, read, share_right
from mlr_core.lab.practice.solution import leave_solution, show_solution
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.visitor import Visitor

KINDS = ["softmax", "gradient", "newton", "scores"]
STUDENTS = [str(20260000 + n) for n in range(40)]


def worked(exercise, digits=3, **own):
    """As on paper: each table from the rounded ones before it. `own` replaces a table's rule."""
    values, cells = dict(exercise.given), {}
    for table in (table for table in exercise.tables if table.rule):
        values[table.name] = table.by(own.get(table.name, table.rule), values).round(digits)
        cells |= {table.cell(*at): f"{value:.{digits}f}" for at, value in np.ndenumerate(values[table.name])}
    return cells


def test_a_text_gives_the_released_exercise():
    for entry in json.loads(
        (Path(__file__).parent / "fixtures/exercises-v1.json").read_text(encoding="utf-8")
    ):
        for text in (entry["text"], f"  {entry['text'].upper()} "):
            exercise = exercise_for(entry["kind"], text)
            assert {name: given.tolist() for name, given in exercise.given.items()} == entry["given"]
            assert exercise.task == entry["task"]


@pytest.mark.parametrize("kind", KINDS)
def test_the_answers_are_those_of_the_oracles_and_of_the_worked_solution(kind):
    assert len({str(exercise_for(kind, student).given) for student in STUDENTS}) == len(STUDENTS)
    for student in STUDENTS:
        show_solution(visitor := Visitor(before := Experiment(student=student, exercise=kind, l2=5)))
        v, lab = exercise_for(kind, student).answers, visitor.lab
        if kind == "scores":
            pairs = np.repeat(list(np.ndindex(3, 3)), np.ravel(lab.experiment.typed), axis=0).T
            for name, score in (("P", precision_score), ("R", recall_score), ("F1", f1_score)):
                assert v[name].ravel() == pytest.approx(score(*pairs, average=None))
        elif kind == "newton":
            W, T = np.hstack([0 * v["w"], v["w"]]), np.hstack([1 - v["t"], v["t"]])
            for found in (textbook.newton_step(W, v["Phi"], T), lab.run.weights[1]):
                assert v["next"] == pytest.approx(np.diff(found))
        elif kind == "gradient":
            step = textbook.gradient_step(v["W"], v["Phi"], v["T"], lab.experiment.rate / 4)
            assert v["next"] == pytest.approx(step) and step == pytest.approx(lab.run.weights[1])
        else:
            assert v["mean"].item() == pytest.approx(textbook.loss(v["W"], v["Phi"], v["T"]) / 4)
            assert v["mean"].item() == pytest.approx(lab.run.losses[0])
        leave_solution(visitor)
        assert visitor.experiment == before.changed(tab="exercise")


@pytest.mark.parametrize("digits", [2, 3, 6])
@pytest.mark.parametrize("kind", KINDS)
def test_honest_rounding_is_right(kind, digits):
    for exercise in (exercise_for(kind, student) for student in STUDENTS):
        assert mark(exercise, worked(exercise, digits)).summary.startswith("All ")


@pytest.mark.parametrize("kind", KINDS)
def test_work_to_three_decimals_is_right_whichever_cells_are_left_blank(kind):
    rng = np.random.default_rng(0)
    for exercise in (exercise_for(kind, student) for student in ["20260401", *STUDENTS]):
        cells = worked(exercise)
        by_table = [[cell for cell in cells if cell.startswith(f"{t.name}.")] for t in exercise.tables]
        for typed in filter(None, [*by_table, [cell for cell in cells if rng.random() < 0.3]]):
            assert set(mark(exercise, {cell: cells[cell] for cell in typed}).marks.values()) == {"right"}
        last = by_table[-1][-1]
        assert mark(exercise, {last: f"{float(cells[last]) + 0.03:.3f}"}).marks == {last: "wrong"}


@pytest.mark.parametrize(
    ("kind", "table", "rule", "words"),
    [
        ("softmax", "A", lambda v: v["Phi"][:, 1:] @ v["W"][1:], "bias is forgotten"),
        ("softmax", "Y", lambda v: softmax(v["A"], axis=0), "not down the columns"),
        ("softmax", "E", lambda v: -np.log10((v["Y"] * v["T"]).sum(axis=1)), "log₁₀"),
        ("softmax", "mean", lambda v: v["E"].sum(), "the sum"),
        ("gradient", "G", lambda v: v["Phi"].T @ (v["T"] - v["Y"]) / 4, "sign"),
        ("gradient", "G", lambda v: v["Phi"].T @ (v["Y"] - v["T"]), "the sum"),
        ("gradient", "G", lambda v: (v["Y"] - v["T"]).T @ v["Phi"] / 4, "transposed"),
        ("newton", "y", lambda v: expit(-v["a"]), "sign"),
        ("newton", "next", lambda v: v["w"] + np.linalg.solve(v["H"], v["g"]), "sign"),
        ("scores", "P", lambda v: v["counts"][:, 0] / v["counts"][:, [0, 2]].sum(axis=1), "swapped"),
    ],
)
def test_a_known_mistake_is_named_and_counts_once(kind, table, rule, words):
    for exercise in (exercise_for(kind, student) for student in STUDENTS):
        marks, remarks, summary = mark(exercise, worked(exercise, **{table: rule}))
        assert list(remarks) == [table] and words in remarks[table] and " 1 mistake" in summary
        assert {cell.split(".")[0] for cell in marks if marks[cell] == "wrong"} == {table}


def test_a_plain_slip_gets_no_diagnosis_and_is_carried():
    exercise = exercise_for("softmax", "ada")
    cells = worked(exercise, A=lambda v: v["Phi"] @ v["W"] + np.eye(4, 3) * [1, 0, 0])
    marks, remarks, summary = mark(exercise, cells | {"Y.3.0": "", "Y.3.1": "half"})
    assert (marks["A.0.0"], marks["Y.0.1"], marks["Y.1.1"], marks["mean.0.0"]) == (
        "wrong",
        "carried",
        "right",
        "carried",
    )
    assert list(remarks) == ["Y"] and "“half” is not a number" in remarks["Y"]
    assert " 1 mistake " in summary and summary.endswith("1 not a number · 1 blank")


def test_following_through_from_a_mostly_wrong_table_earns_nothing():
    for exercise in (exercise_for("softmax", student) for student in ["1001", *STUDENTS]):
        cells = worked(exercise, A=lambda v: np.zeros((4, 3)))
        assert (cells["Y.0.0"], cells["mean.0.0"]) in [("0.333", "1.099"), ("0.333", "1.100")]
        marks, remarks, _ = mark(exercise, cells)
        assert remarks["A"] == MOSTLY_WRONG and "carried" not in marks.values()
        by_chance = (exercise.answers["A"] == 0).sum() + (abs(exercise.answers["Y"] - 1 / 3) < 0.003).sum()
        assert share_right(exercise, cells) <= (by_chance + 1) / 29


def test_a_wrong_row_is_still_followed_through():
    exercise = exercise_for("softmax", "ada")
    cells = worked(exercise, A=lambda v: v["Phi"] @ v["W"] + np.outer([1, 0, 0, 0], [1, 2, 4]))
    assert share_right(exercise, cells) == 26 / 29


def test_numbers_are_read_as_people_type_them():
    assert [read(text).value for text in ("−1,5", " 1 / 4", "25%", ".25", "2.5e-1")] == [-1.5, *[0.25] * 4]
    assert [read(text) for text in ("nan", "1/0", "1.2.3", "1e999")] == [None] * 4


def test_a_class_list_gives_sheets_and_a_key_in_which_names_stay_text():
    students, remarks = handouts.class_list("\n=1+1\t<b>Ann</b>\r\nLee, Bo\n  lee,  bo\n")
    assert [student.text for student in students] == ["=1+1", "Lee, Bo"] and len(remarks) == 2
    assert handouts.printable("newton", students).count(b"&lt;b&gt;Ann") == 1
    first, second = csv.DictReader(io.StringIO(handouts.key("newton", students).decode("utf-8-sig")))
    assert first["student"] == "'=1+1"
    wanted = exercise_for("newton", "lee, bo").answers["next"][1, 0]
    assert float(second["w − H⁻¹∇E [x, w]"]) == pytest.approx(wanted, abs=1e-4)
    Phi, w = (np.loadtxt(second[f"given {name}"].strip("[]").split(";")) for name in ("Φ", "Weights"))
    assert [float(second[f"Φw [n = {n + 1}, a]"]) for n in range(len(Phi))] == (Phi @ w).tolist()
    students, remarks = handouts.class_list('ID,Surname\ns1,Müller,Anna\n"s2",Lee\n,\n')
    assert students == [("s1", "Müller Anna"), ("s2", "Lee")] and "heading" in remarks[0]
    for text, words in ((" \n", "empty"), ("a\n" * 501, "500"), ("Ann\t1\nAnn\t2", "first column")):
        with pytest.raises(mlr.DataError, match=words):
            handouts.class_list(text)

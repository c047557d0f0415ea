"""What a visitor has brought or chosen is not lost, and what is said of it is true."""

import io
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import mlr_core as mlr
from mlr_core.lab import files
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.explanations import coefficients
from mlr_core.lab.exports import saved
from mlr_core.lab.forms import Forms
from mlr_core.lab.own_data.choosing import adopt_upload, bring_back, choose_source
from mlr_core.lab.own_data.editor import DrawingEditor
from mlr_core.lab.own_data.upload import open_upload
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.storage import tab
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.evaluate.calibration import best_temperature, calibration_board
from mlr_core.screens.evaluate.penalty import penalty_board

LESSONS = (Path(__file__).parent / "fixtures/lessons-v1.toml").read_bytes()
ROWS = [[n % 7 + 0.5, n % 5 + 0.25, n * n % 11 + 0.5, ("ash", "elm", "oak")[n % 3]] for n in range(30)]
TREES = "\n".join(",".join(map(str, row)) for row in [["width", "height", "age", "kind"], *ROWS]).encode()


def bring(visitor, name, content, expected="table"):
    files.receive(visitor, files.open_file(name, content, expected))
    return visitor


def test_a_replaced_table_comes_back_with_its_choices():
    visitor = bring(Visitor(Experiment(rate=1, l2=1)), "trees.csv", TREES)
    adopt_upload(visitor, visitor.own.upload.changed(features=[2, 0]))
    good = visitor.lab.data
    wrong = b"step,loss,kind\n1,0.5,a\n2,0.25,b\n"
    bring(bring(visitor, "history.csv", wrong), "other.csv", b"a,kind\n1.5,x\n2.5,y\n")
    assert [table.name for table in visitor.own.earlier_tables] == ["history.csv", "trees.csv"]
    bring_back(visitor, visitor.own.earlier_tables[1])
    assert (visitor.lab.data, visitor.own.table_name, visitor.own.upload.reading.features) == (
        good,
        "trees.csv",
        [2, 0],
    )
    assert [table.name for table in visitor.own.earlier_tables] == ["other.csv", "history.csv"]


@pytest.mark.parametrize("expected", ["table", "experiment", "lessons"])
def test_lessons_and_experiments_open_as_such_wherever_they_are_dropped(expected):
    visitor = bring(bring(Visitor(), "trees.csv", TREES), "mine.txt", b"# Week 3\n" + LESSONS, expected)
    assert [lesson.id for lesson in visitor.catalog.own] == ["trees", "by-hand"]
    assert (visitor.navigation.destination, visitor.experiment.tab, len(visitor.lab.data)) == (
        "lessons",
        "own",
        30,
    )
    assert bring(visitor, "e", saved.save(Lab(Experiment(l2=3)), "data"), expected).experiment.l2 == 3
    with pytest.raises(mlr.DataError, match="Save it as UTF-8"):
        bring(visitor, "mine.txt", LESSONS.decode().encode("utf-16"), expected)


def test_an_opened_experiment_keeps_its_name_the_earlier_table_and_other_typed_text():
    first = bring(Visitor(), "trees.csv", TREES)
    visitor = bring(Visitor(forms=Forms({"class_list ": "mine", "weights ": "1 2"})), "old.csv", TREES)
    bring(visitor, "experiment.json", saved.save(first.lab, "train", first.own.table_name))
    assert [table.name for table in visitor.own.earlier_tables] == ["old.csv"]
    assert visitor.forms.drafts == {"class_list ": "mine", "weights ": ""}
    tab.restore(reloaded := Visitor(), tab.packed_parts(visitor))
    assert visitor.own.table_name == reloaded.own.table_name == "trees.csv"


def test_chosen_columns_follow_their_names_to_another_sheet_and_wait_on_their_own():
    book = openpyxl.Workbook()
    book.remove(book.active)
    rows = [["width", "height", "age", "kind"], *ROWS]
    sheets = {
        "2025": rows,
        "2026": [row[::-1] for row in rows[:20]],
        "Other": [["u", "v", "w", "x"], *ROWS[:9]],
    }
    for title, own in sheets.items():
        sheet = book.create_sheet(title)
        for row in own:
            sheet.append(row)
    book.save(content := io.BytesIO())
    upload = open_upload("book.xlsx", content.getvalue()).changed(features=[2, 0]).changed(left_out=["oak"])
    for sheet in ("2026", "Other", "2025"):
        upload = upload.changed(sheet=sheet)
        wanted = (("u", "v"), 3) if sheet == "Other" else (("age", "width"), 2)
        assert (upload.data.feature_names, len(upload.data.classes)) == wanted


@pytest.mark.parametrize("change", [{"encoding": "cp1251"}, {"header": 1}])
def test_chosen_columns_outlast_another_reading_of_the_same_table(change):
    upload = open_upload("trees.csv", TREES).changed(features=[2, 0])
    assert upload.changed(**change).data.feature_names == ("age", "width")


def test_rows_that_components_drop_are_named_and_not_counted():
    upload = open_upload("trees.csv", TREES + b"\n1.5,2.5,NA,ash\nNA,2.5,1.5,elm")
    assert (len(upload.data), upload.classes) == (31, {"ash": 11, "elm": 10, "oak": 10})
    upload = upload.changed(pca=True).changed(left_out=["ash"])
    assert (len(upload.data), upload.classes) == (20, {"ash": 10, "elm": 10, "oak": 10})
    assert "Dropped 1 row where “age” is missing: line 32." in upload.changed(left_out=[]).found.remarks


def test_a_chosen_class_goes_by_its_name():
    visitor = bring(Visitor(), "trees.csv", TREES)
    visitor.change(baseline=2, positive=1, focus=1, calibrated=0, cell=(0, 1))
    adopt_upload(visitor, visitor.own.upload.changed(left_out=["ash"]))
    e = visitor.experiment
    assert (e.baseline, e.positive, e.focus, e.calibrated, e.cell) == (1, 0, 0, None, None)
    choose_source(visitor, "iris")
    assert (visitor.experiment.baseline, visitor.experiment.positive) == (0, None)


def test_what_changes_no_point_uses_up_no_undo():
    editor = DrawingEditor(Visitor())
    strokes = [("point", [0.5, 0.5]), ("erase", [0.0, 0.0])]
    for number, (tool, points) in enumerate(strokes, start=1):
        editor.receive(
            {"brush": "b", "strokes": [{"number": number, "tool": tool, "label": "A", "points": points}]}
        )
    assert len(editor.sketch.y) == 301
    editor.undo()
    assert len(editor.sketch.y) == 300


@pytest.mark.parametrize(
    ("ratio", "text"),
    [(1.0000049876, "1.00000499"), (0.9999877, "0.9999877"), (1, "1.0000"), (2.5, "2.5000")],
)
def test_an_odds_ratio_next_to_1_shows_its_distance(ratio, text):
    assert coefficients.ratio_text(np.log(ratio)) == text


@pytest.mark.parametrize(("l2", "is_said"), [(10_000, True), (0, False)])
def test_a_best_temperature_beyond_the_slider_is_said(l2, is_said):
    lab = Lab(Experiment(solver="newton", l2=l2, step=30, temperature=0.1))
    assert (best_temperature(lab) == 0.1) == is_said
    assert ("the best temperature lies lower" in calibration_board(lab).json) == is_said


def test_the_ladder_names_a_class_that_it_cannot_score_and_says_where_it_ends():
    data = mlr.Dataset(np.arange(21)[:, None] // 10, ["ash"] * 10 + ["elm"] * 10 + ["wren"])
    said = penalty_board(Lab(Experiment(source="upload"), {"upload": data})).json
    assert "is not scored: \\u201cwren" in said and "ends here: a smaller one may win" in said

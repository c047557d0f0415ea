import io
import json

import openpyxl

import mlr_core as mlr
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.exports import saved
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.storage import tab
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Table, TextBox
from tests.browser.harness import ROOT
from tests.screens.viewer import Viewer

NINE = "".join(f"{n}.5,{n % 4}.5,{'abc'[n % 3]}\n" for n in range(9))


def downloaded(viewer, label="Download CSV"):
    return mlr.read_dataset(io.BytesIO(viewer.download(label)))


def test_an_ambiguous_number_is_asked_about_and_one_feature_gets_curves():
    viewer = Viewer("data").upload("x kind\n1.5 a\n2.5 b\n3.5 a\n")
    assert viewer.axis("preview", "y") == "True class"
    assert "ambiguous" in viewer.upload("a;b;kind\n1,250;3;x\n2,500;4;y\n1,750;5;x\n").errors
    assert "1,250" in viewer.cells("First rows")
    assert not viewer.set("Decimal mark", "Comma").errors
    assert downloaded(viewer).X[:, 0].tolist() == [1.25, 2.5, 1.75]


def test_the_review_marks_its_guesses_and_each_can_be_changed():
    rows = "".join(f"{n % 7}.5,{n % 5}.5,{'甲乙'[n % 2]},{'ppq'[n % 3]}\n" for n in range(12))
    viewer = (
        Viewer()
        .upload(f"标题\n宽,高,类,kind\n{rows}9,9,甲,Σ\n".encode("gbk"))
        .set("Encoding", "Chinese (GBK)")
    )
    preview = viewer.table("First rows")
    header = dict(zip(preview.cells[preview.row_roles.index("header")], preview.columns, strict=True))
    assert header == {"宽": "feature", "高": "feature", "类": "", "kind": "label"}
    assert "Only one or two rows have the class “Σ”" in viewer.text
    assert viewer.set("Classes in use", ["p (8 rows)", "q (4 rows)"]).visitor.lab.data.classes == ("p", "q")
    assert "The earlier data are still in use" in viewer.set("Label", "宽").errors
    assert viewer.visitor.lab.data.classes == ("p", "q")
    assert not viewer.set("Label", "类").errors
    assert viewer.set("Header row", "None").axis("regions") == "Column 1"
    assert viewer.click("Done").all(Table) == []
    [label] = (b.label for b in viewer.blocks if getattr(b, "label", "").startswith("Columns and classes"))
    assert viewer.click(label).table("First rows")
    viewer.upload(saved.save(Lab(Experiment(classes=5)), "evaluate"), "experiment.json")
    assert (viewer.screen.page, viewer.shows("Classes")) == ("evaluate", "5")


def test_the_sheet_menu_switches_between_a_workbooks_tables():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Measured in spring"])
    for title, rows in {"Many": 12, "Few": 4}.items():
        sheet = book.create_sheet(title)
        sheet.append([f"{title} width", "height", "kind"])
        for n in range(rows):
            sheet.append([n + 0.5, n % 3 + 0.25, "ab"[n % 2]])
    book.save(file)
    viewer = Viewer("data").upload(file.getvalue(), "tables.xlsx")
    assert viewer.axis("preview") == "Many width"
    assert viewer.set("Sheet", "Few").axis("preview") == "Few width"
    assert downloaded(viewer).X[:, 0].tolist() == [0.5, 1.5, 2.5, 3.5]


def test_the_table_shows_why_a_row_was_dropped():
    viewer = Viewer("data", "tab=table").upload(f"u,v,kind\n{NINE}NA,1,a\n").set("Only the 1 dropped", True)
    assert viewer.table("Rows").rows == ["11"] and viewer.cells("Rows")[1:] == ["NA", "1", "a"]
    assert "missing" in viewer.cells("Rows")[0]


def test_a_wrong_file_is_taken_back_with_one_click_and_lessons_open_as_lessons():
    viewer = Viewer().upload(NINE, "nine.csv")
    assert "Training uses 6 of the 9 rows" in viewer.text
    viewer.upload(viewer.download("History as CSV"), "history.csv").upload(NINE * 2, "wrong.csv")
    assert len(viewer.click("Back to nine.csv").visitor.lab.data) == 9 and viewer.button("Back to wrong.csv")
    tab.restore(reloaded := Visitor(viewer.visitor.experiment), tab.packed_parts(viewer.visitor))
    assert len(Viewer(visitor=reloaded).click("Back to wrong.csv").visitor.lab.data) == 18
    viewer.upload((ROOT / "tests/lab/fixtures/lessons-v1.toml").read_bytes(), "lessons.toml")
    assert viewer.all(TextBox)[-1].text == "By hand" and len(viewer.visitor.lab.data) == 9


def test_saving_and_opening_an_experiment_with_its_data():
    viewer = Viewer("train", "step=5").upload(NINE)
    assert "A link does not hold uploaded or drawn data" in viewer.text
    assert viewer.download("History as CSV").count(b"\n") == 302
    assert b"import numpy" in viewer.download("Python script")
    assert viewer.download("Player as HTML").startswith(b"<!doctype html>")
    file, other = viewer.download("Save experiment"), Viewer("softmax")
    newer = json.dumps(json.loads(file) | {"version": 4})
    assert "newer Softmax Lab" in other.upload(newer, "newer.json", "Open an experiment").errors
    other.upload(file, "experiment.json", "Open an experiment")
    assert other.body[-1].board.id == viewer.body[-1].board.id
    assert other.body[-1].step == 5 and other.shows("Data") == "Your table: table.csv"


def test_pairs_offer_iris_and_a_click_chooses_two_features():
    viewer = Viewer("data", "tab=columns").click("Use iris").send("pairs", "click", [0, 1])
    assert [viewer.axis("preview", axis) for axis in "xy"] == ["sepal_width", "sepal_length"]
    assert viewer.set("Use the first two principal components", True).axis("preview").startswith("PC1")
    assert "Horst, Hill and Gorman" in viewer.tab("Gallery").click("Palmer penguins").text


def test_draw_keeps_a_drawing_and_the_examples_conventions():
    def add_point(number):
        stroke = {"number": number, "tool": "point", "label": "C1", "points": [0.5, number / 4]}
        return viewer.send("canvas", "strokes", {"brush": "b", "strokes": [stroke]})

    def hint(source=None):
        if source:
            viewer.set("Data", source)
        return viewer.panel("regions")["choices"][0]["hint"]

    viewer = Viewer("data", "tab=draw").set("Data", "15-point example")
    e = add_point(1).visitor.experiment
    assert (e.source, e.reduction) == ("drawn", "sum") and "This is your drawing" not in hint()
    for other in ("Iris", "Handwritten digits"):
        assert "This is your drawing. The other pages use it again" in hint(other)
    assert len(downloaded(add_point(2), "Download drawing")) == 17 and viewer.shows("Data") == "Your drawing"

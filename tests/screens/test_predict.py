"""Evaluate › Predict, after a table with decimal commas, points between thousands and a missing code."""

import io

import pandas as pd
import pytest

import mlr_core as mlr
from mlr_core.plots.theme import decimals
from tests.screens.viewer import Viewer

NEW_ROWS = "Predict a file of new rows"
FEATURES = ["income", "grade", "hours"]
TABLE = "income;grade;hours;class\n" + "".join(
    f"{20 + n * 7 % 50}.500;{1 + n % 3},{n % 7}25;{99 if n == 1 else n % 11};{'ab'[n % 4 == 0]}\n"
    for n in range(41)
).replace(",025", ",5")
DATA = mlr.read_dataset(io.BytesIO(TABLE.encode()), features=FEATURES, missing={"hours": [99]})
RUN = mlr.fit(DATA, standardize=True)


@pytest.fixture
def viewer():
    viewer = Viewer("evaluate", "tab=predict").upload(TABLE).set("Features", FEATURES)
    viewer.set("Columns with missing values of their own", ["hours"]).type("Missing values in hours", "99")
    return viewer.click("Done").click("Fit all rows to the optimum")


@pytest.mark.parametrize(
    "text", ["30.000; 2,5; 10", "30000; 2,5; 10", "30.000\t2,5\t10", "30000, 2.5, 10", "[30000 5/2 10]"]
)
def test_a_typed_point_is_read_by_the_recipe(viewer, text):
    assert "Read as income = 30000, grade = 2.5, hours = 10." in viewer.type("A point", text).text
    assert viewer.marked("Prediction") == [decimals(RUN.predict_proba([[30_000, 2.5, 10]]).max())]
    assert viewer.panel("prediction")["title"].startswith("The typed point")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("65.500, 2.5, 10", "Write 65.5 or 65500"),
        ("65500; 2.125; 10", "Write 2.1250 or 2125"),
        ("30.000; 3; 99", "“hours” is 99, which stands for missing"),
        ("30.000; ; 5", "“grade” is missing"),
        ("30.000; 3", "Give 3 numbers"),
    ],
)
def test_a_typed_point_in_doubt_is_refused(viewer, text, message):
    assert message in viewer.type("A point", text).errors


def test_the_medians_that_fill_the_box_are_not_taken_for_thousands():
    viewer = Viewer("evaluate", "tab=predict").upload("x;class\n1,5;a\n2,125;b\n3,5;a\n")
    assert "Read as x = 2.125." in viewer.text


def test_a_file_shows_its_first_predictions_and_its_faults(viewer):
    viewer.upload("income;grade;hours\n65.500;1,75;99\n30.000;2,5;10\n41.000;;3\n", "new.csv", NEW_ROWS)
    point = [[30_000, 2.5, 10]]
    assert viewer.table("New rows").rows == ["Line 3"]
    assert viewer.cells("New rows") == [RUN.classify(point)[0], decimals(RUN.predict_proba(point).max())]
    assert "2 rows have a fault. On line 2, “hours” is 99" in viewer.text
    assert "On line 4, “grade” is missing" in viewer.text
    saved = pd.read_csv(io.BytesIO(viewer.download("Download predictions for the new rows")))
    assert saved["income"].tolist() == [65_500, 30_000, 41_000]


def test_predictions_for_the_data_in_use_give_each_rows_line(viewer):
    saved = pd.read_csv(io.BytesIO(viewer.download("Download predictions for the data in use")))
    # Line 3 was dropped for its missing code.
    assert saved["line in file"].tolist() == [2, *range(4, 43)]


def test_only_the_column_that_becomes_the_label_leaves_the_features():
    rows = "".join(f"{n}.5,{n % 5}.5,{n % 7}.5,{n % 2},{'abc'[n % 3]}\n" for n in range(30))
    viewer = Viewer().upload(f"u,v,w,sex,class\n{rows}").set("Features", ["u", "v", "w", "sex"])
    viewer.set("Label", "sex").set("Label", "class")
    assert viewer.visitor.lab.data.feature_names == ("u", "v", "w")


def test_the_review_offers_both_readings_of_an_ambiguous_number():
    viewer = Viewer().upload("a;b;class\n1,250;3;x\n2,500;4;y\n")
    assert viewer.button("Keep the earlier data").weight == "secondary" and "decimal=" not in viewer.errors
    assert viewer.click("Read 1,250 as 1.25").visitor.lab.data.X[:, 0].tolist() == [1.25, 2.5]

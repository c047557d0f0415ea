"""A table with categories, from its review to predictions and the statistics table."""

import io
import re

import numpy as np
import pandas as pd
import pytest

import mlr_core as mlr
from mlr_core.data.dataset import coding_of
from mlr_core.lab.lessons import file
from mlr_core.lab.storage import tab
from mlr_core.lab.visitor import Visitor
from mlr_core.plots.theme import decimals
from mlr_core.screens.blocks import TextBox
from tests.core.test_new_rows import FIELDS
from tests.screens.viewer import SCREENS_OF_A_RUN, Viewer

TABLE = FIELDS.assign(rain=[99 if row % 10 == 0 else rain for row, rain in enumerate(FIELDS["rain"])])
OPTIONS = {"categories": ["region"], "reference": {"soil": "sand"}, "missing": [99]}
RUN = mlr.fit(mlr.read_dataset(TABLE, features=["rain", "soil", "region"], label="crop", **OPTIONS))


@pytest.fixture
def viewer():
    viewer = Viewer("evaluate", "tab=coefficients").upload(TABLE.to_csv(index=False))
    viewer.set("Features", ["rain", "soil", "region"]).set("Codes for categories", ["region"])
    viewer.set("Reference level of soil", "sand").type("Missing values", "99").click("Done")
    return viewer.click("Fit all rows to the optimum")


def test_coefficients_shows_the_librarys_summary(viewer):
    summary = RUN.summary()
    assert "The baseline class is “barley”. The reference level of “soil” is “sand”." in viewer.text
    shown = pd.read_csv(io.BytesIO(viewer.download("Coefficients as CSV")), index_col=[0, 1])
    assert shown.index.tolist() == summary.table.index.tolist()
    assert shown.iloc[:, :6].to_numpy() == pytest.approx(summary.table.to_numpy(), rel=1e-5)
    assert viewer.cells("Likelihood-ratio tests")[3:6] == [
        decimals(summary.tests["chi2"]["soil"]),
        "4",
        decimals(summary.tests["p"]["soil"]),
    ]
    assert shown.loc["rye", "soil=clay"].tolist()[-2:] == ["barley", "sand"]
    tests = pd.read_csv(io.BytesIO(viewer.download("Tests and fit as CSV")), index_col=0)["value"]
    assert [tests["without soil"], tests["BIC"]] == pytest.approx(
        [summary.tests["chi2"]["soil"], summary.bic]
    )
    assert viewer.cells("Fit")[2] == decimals(summary.aic)
    maize, clay = viewer.panel("odds")["figure"]["data"][0], summary.table.loc["maize", "soil=clay"]
    assert [maize["x"][1], maize["x"][1] + maize["error_x"]["array"][1]] == pytest.approx(
        np.exp(clay[["estimate", "high"]]).tolist()
    )
    viewer.set("In words", "maize against barley: soil=clay")
    factor = re.search(
        "from “sand” to “clay” in “soil” multiplies .* “maize” against .* by (.*?),", viewer.text
    )[1]
    assert float(factor) == pytest.approx(np.exp(clay["estimate"]), rel=1e-3)


def test_a_category_is_a_menu_and_a_file_of_new_rows_comes_back_predicted(viewer):
    viewer.tab("Predict").type("A point", "70").set("soil", "loam").set("region", "3")
    point = pd.DataFrame({"rain": [70], "soil": ["loam"], "region": [3]})
    assert viewer.cells("Prediction")[-3:] == [decimals(value) for value in RUN.predict_proba(point)[0]]
    label = "Predict a file of new rows"
    assert "no column “region”" in viewer.upload("soil,rain\nloam,70\n", label=label).errors
    viewer.upload("plot;region;soil;rain\n=1+1;3;Loam;70,0\nB;3;silt;70\nC;1;clay;99\n", "new.csv", label)
    assert "“new.csv”: 1 of 3 rows predicted" in viewer.text and "On line 3, “soil” is “silt”" in viewer.text
    predicted = pd.read_csv(io.BytesIO(viewer.download("Predictions for the new rows")))
    assert predicted.iloc[0, 5:8].tolist() == pytest.approx(RUN.predict_proba(point)[0], rel=1e-6)
    assert predicted["rain"].tolist() == [70, 70, 99]
    assert predicted["plot"][0] == "'=1+1" and predicted["predicted"].isna().tolist() == [False, True, True]
    assert pd.read_csv(io.BytesIO(viewer.download("Predictions for the data in use"))).columns[1] == "soil"


def test_experiments_lessons_and_the_tabs_storage_carry_the_columns(viewer):
    wanted = coding_of(viewer.visitor.lab.data)
    opened = Viewer().upload(viewer.download("Save experiment")).visitor
    [lesson] = file.load(file.dump(viewer.click("Add to a lesson").visitor.catalog.own))
    for visitor in (viewer.visitor, opened):
        tab.restore(restored := Visitor(), tab.packed_parts(visitor))
        assert coding_of(restored.own["upload"]) == wanted
    assert coding_of(opened.lab.data) == coding_of(lesson.beats[0].data) == wanted and wanted.missing == (
        "99",
    )


def test_it_asks_where_two_labels_are_about_as_likely():
    viewer = Viewer().upload(FIELDS[["soil", "rain", "crop"]].to_csv(index=False))
    assert "Which column holds the class" in viewer.text
    assert "Which column" not in viewer.click("soil").text and viewer.visitor.lab.data.label_name == "soil"
    assert "Which column" not in viewer.upload(FIELDS.rename(columns={"crop": "class"}).to_csv()).text


@pytest.mark.parametrize("counts", [["weight"], ["well", "ill"]])
def test_weights_and_counts_by_class_go_through_every_screen(counts):
    table = FIELDS.assign(weight=FIELDS["rain"] / 50, well=FIELDS["region"], ill=np.arange(150) % 3)
    viewer = Viewer("train", "steps=10").upload(table.to_csv(index=False)).set("Counts", counts)
    for screen in SCREENS_OF_A_RUN:
        assert viewer.visit(*screen).everything and not viewer.errors
    saved = Viewer().upload(viewer.download("Save experiment")).visitor.lab
    assert saved.run.losses == pytest.approx(viewer.visitor.lab.run.losses)


def test_counts_by_class_can_be_chosen_one_after_another():
    rows = "".join(f"{n % 4},{n // 4},{n * 5 % 13},{n * 3 % 11}\n" for n in range(12))
    viewer = Viewer().upload(f"dose,heat,well,ill\n{rows}")
    assert "choose them all" in viewer.errors and "choose them all" in viewer.set("Counts", ["well"]).errors
    assert "125 counted points in 2 classes" in viewer.set("Counts", ["well", "ill"]).text


def test_the_app_says_that_twenty_six_classes_are_too_many_for_it():
    rows = "".join(f"{chr(65 + n % 26)},{n % 7},{n % 13}\n" for n in range(90))
    assert (
        "“letter” has 26 classes, and the app shows up to 20" in Viewer().upload(f"letter,u,v\n{rows}").errors
    )


def test_digits_offer_the_pad():
    viewer = Viewer("evaluate", "source=digits&standardize=false&steps=5&tab=predict")
    assert viewer.panel("pad")["title"] == "Draw a digit" and not viewer.all(TextBox)


def test_predictions_say_when_the_fit_is_unfinished_or_leaves_rows_out():
    table = "\n".join(["x,kind", *(f"{n % 7},{'ab'[n % 3 == 0]}" for n in range(30))])
    viewer = Viewer().upload(table).visit("evaluate", "predict")
    assert "Further steps would change them. These come from 24 of the 30 rows" in viewer.text
    assert "Further steps" not in viewer.click("Fit all rows to the optimum").text
    assert "On the training rows" in viewer.tab("Matrix and scores").text
    assert "upload the table again" in Viewer().upload(viewer.download("Save experiment")).text


def test_missing_values_for_one_column_are_refused_and_not_ignored():
    with pytest.raises(TypeError, match="missing is a list"):
        mlr.read_dataset(io.BytesIO(b"x,c\n1,a\n99,b\n2,b\n"), missing={"x": [99]})

"""A table with categories, from its review to predictions and the statistics table."""

import io
import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest

import mlr_core as mlr
from mlr_core.data.dataset import recipe_of
from mlr_core.lab.lessons import file
from mlr_core.lab.storage import tab
from mlr_core.lab.visitor import Visitor
from mlr_core.plots.theme import decimals
from mlr_core.screens.blocks import TextBox
from tests.core.test_new_rows import FIELDS
from tests.screens.viewer import SCREENS_OF_A_RUN, Viewer

TABLE = FIELDS.assign(rain=[99 if row % 10 == 0 else rain for row, rain in enumerate(FIELDS["rain"])])
OPTIONS = {"categories": ["region"], "reference": {"soil": "sand"}, "missing": [99]}
NEW_ROWS = "Predict a file of new rows"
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
    assert "no column “region”" in viewer.upload("soil,rain\nloam,70\n", label=NEW_ROWS).errors
    viewer.upload("plot;region;soil;rain\n=1+1;3;Loam;70,0\nB;3;silt;70\nC;1;clay;99\n", "new.csv", NEW_ROWS)
    assert "“new.csv”: 1 of 3 rows predicted" in viewer.text and "On line 3, “soil” is “silt”" in viewer.text
    predicted = pd.read_csv(io.BytesIO(viewer.download("Download predictions for the new rows")))
    assert predicted.iloc[0, 5:8].tolist() == pytest.approx(RUN.predict_proba(point)[0], rel=1e-6)
    assert predicted["rain"].tolist() == [70, 70, 99]
    assert predicted["plot"][0] == "'=1+1" and predicted["predicted"].isna().tolist() == [False, True, True]
    in_use = pd.read_csv(io.BytesIO(viewer.download("Download predictions for the data in use")))
    assert in_use.columns[2] == "soil"


def test_experiments_lessons_and_the_tabs_storage_carry_the_columns(viewer):
    wanted = recipe_of(viewer.visitor.lab.data)
    opened = Viewer().upload(viewer.download("Save experiment")).visitor
    [lesson] = file.load(file.dump(viewer.click("Add to a lesson").visitor.catalog.own))
    for visitor in (viewer.visitor, opened):
        tab.restore(restored := Visitor(), tab.packed_parts(visitor))
        assert recipe_of(restored.own.datasets["upload"]) == wanted
    assert recipe_of(opened.lab.data) == recipe_of(lesson.beats[0].data) == wanted and wanted.missing == (
        "99",
    )


def test_it_asks_where_the_label_is_not_plain():
    viewer = Viewer().upload(FIELDS[["soil", "rain", "crop"]].to_csv(index=False))
    assert "Which column holds the class that you want to predict? For now it is “crop”." in viewer.text
    assert "Which column" in viewer.set("Decimal mark", "Point").text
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
    assert (
        "choose those under Counts" in viewer.text and "under Counts" in viewer.set("Counts", ["well"]).text
    )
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


def test_a_missing_code_can_hold_for_one_column_also_in_a_saved_experiment():
    viewer = Viewer().upload("age,km,mode\n99,1.5,a\n30,99,b\n40,2.5,b\n50,3.5,a\n")
    viewer.set("Columns with missing values of their own", ["km"]).type("Missing values in km", "99")
    assert viewer.visitor.lab.data.X.tolist() == [[99, 1.5], [40, 2.5], [50, 3.5]]
    opened = Viewer().upload(viewer.download("Save experiment")).visit("evaluate", "predict")
    opened.upload("age,km\n99,2\n30,99\n", "new.csv", NEW_ROWS)
    assert "1 of 2 rows predicted" in opened.text and "On line 3, “km” is 99, which" in opened.text


def test_new_rows_follow_the_recipe_of_a_saved_experiment_and_another_style_can_be_chosen():
    rows = "".join(f"{n % 5 + 1}.{n % 9}00;{n % 7};{'дуб' if n % 3 else 'вяз'}\n" for n in range(30))
    viewer = Viewer().upload(f"цена;km;class\n{rows}".encode("cp1251"))
    viewer.set("Encoding", "Cyrillic").set("Decimal mark", "Comma")
    viewer = Viewer().upload(viewer.download("Save experiment")).visit("evaluate", "predict")

    def prices():
        return pd.read_csv(io.BytesIO(viewer.download("Download predictions for the new rows")))[
            "цена"
        ].tolist()

    viewer.upload("цена;km\n30.000;2\n3.900;\n".encode("cp1251"), "new.csv", NEW_ROWS)
    assert "1 of 2 rows predicted" in viewer.text and prices()[0] == 30_000
    assert "Choose the decimal mark" in viewer.upload("цена,km\n3.125,2\n", "new.csv", NEW_ROWS).errors
    assert "1 of 1 row predicted" in viewer.set("Decimal mark", "Point").text and prices() == [3.125]
    assert "no column “цена”" in viewer.upload("цена;km\n5;2\n".encode("koi8-r"), "new.csv", NEW_ROWS).errors
    assert "1 of 1 row predicted" in viewer.set("Encoding", "Cyrillic (KOI8)").text


def test_one_feature_takes_a_point_with_a_decimal_comma():
    viewer = Viewer().upload(FIELDS[["rain", "crop"]].to_csv(index=False)).visit("evaluate", "predict")
    assert viewer.type("A point", "33,5").cells("Products") == viewer.type("A point", "33.5").cells(
        "Products"
    )
    assert "decimals or thousands" in viewer.type("A point", "33,500").errors


def coefficients_of(table, features, query=""):
    viewer = Viewer("evaluate", f"tab=coefficients&solver=newton&test_share=0&{query}")
    viewer.upload(table.to_csv(index=False)).set("Features", features)
    return viewer, pd.read_csv(io.BytesIO(viewer.download("Coefficients as CSV")), index_col=[0, 1])


def test_a_constant_or_repeated_column_gets_no_odds_ratio_whatever_the_start():
    table = FIELDS[["rain", "crop"]].assign(same=5.5, inches=FIELDS["rain"] / 25.4)
    wanted = coefficients_of(table, ["rain"])[1]["Odds ratio"]
    for seed in (1, 2):
        viewer, shown = coefficients_of(table, ["same", "rain", "inches"], f"seed={seed}")
        assert viewer.visitor.experiment.seed == seed and "no coefficient for “same”, “inches”" in viewer.text
        assert shown["Odds ratio"].to_dict() == pytest.approx(wanted.to_dict(), rel=1e-6)


@pytest.mark.parametrize(("unit", "step"), [(1e-9, "1e-08"), (1e6, "10,000,000")])
def test_an_odds_ratio_is_for_a_step_that_suits_the_feature(unit, step):
    table = FIELDS[["rain", "crop"]].assign(rain=FIELDS["rain"] * 2)
    per_ten = coefficients_of(table, ["rain"])[1].loc[("maize", "rain"), "Odds ratio"] ** 10
    viewer, shown = coefficients_of(table.assign(rain=table["rain"] * unit), ["rain"])
    assert shown.loc[("maize", "rain"), "Odds ratio"] == pytest.approx(per_ten)
    assert f"Each extra {step} of “rain” multiplies" in viewer.text


def test_a_table_whose_categories_are_too_large_is_refused_before_it_is_built():
    rows = "".join(f"u{n % 200},v{n // 3 % 200},{'ab'[n % 2]}\n" for n in range(20_000))
    viewer = Viewer().upload(f"u,v,class\n{rows}")
    tracemalloc.start()
    said = viewer.set("Features", ["u", "v"]).errors
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "“u” has 200 levels. 20,000 rows × 398 features" in said and peak < 20_000 * 398 * 8 / 4

import csv
import io
import json

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

import mlr_core as mlr
from mlr_core.plots.theme import decimals
from mlr_core.screens.blocks import Button
from tests.screens.viewer import Viewer


def traces(viewer, name):
    return viewer.panel(name)["figure"]["data"]


def score(viewer, counts):
    return viewer.type("Counts", counts).click("Work out the scores")


@pytest.mark.parametrize(("rows", "first_row"), [("true", [4, 1, 1]), ("predicted", [4, 6, 3])])
def test_matrix_and_download_agree_in_both_orientations(rows, first_row):
    viewer = Viewer("evaluate", f"tab=typed&matrix_rows={rows}")
    assert list(traces(viewer, "confusion")[0]["z"][0]) == first_row
    assert viewer.axis("confusion", "y") == rows.capitalize()
    header, first, *_ = csv.reader(io.StringIO(viewer.download("Matrix as CSV").decode("utf-8-sig")))
    assert header[0].startswith(f"{rows} \\") and first == ["Cat", *map(str, first_row)]
    assert viewer.cells("Scores")[0] == "0.3077"


def test_a_typed_matrix_is_checked_and_its_gaps_explained():
    viewer = Viewer("evaluate", "tab=typed")
    assert "negative" in score(viewer, "3 0\n-2 0").errors
    assert (
        "“<b>x</b>” is never predicted"
        in score(viewer.type("Class names", "=1+1\n<b>x</b>"), "3 0\n2 0").text
    )
    saved = viewer.download("Scores as CSV").decode("utf-8-sig").splitlines()
    assert saved[1].startswith('"\'=1+1",0.6,1.0') and saved[2].startswith('"<b>x</b>","undefined",0.0')


def test_typed_counts_outlast_other_controls_and_rows_are_reinterprets_them():
    viewer = Viewer("evaluate", "tab=typed").type("Counts", "1,000 5 1,005\n20 70 90\n1,020 75 1,095")
    assert "not yet those of what you typed" in viewer.set("Score", "Recall").text
    assert "The last row and column are the totals" in viewer.click("Work out the scores").text
    assert "There are 3 names for 2 classes" in viewer.text and viewer.cells("Scores")[0] == "0.9804"
    assert viewer.set("Rows are", "Predicted").cells("Scores")[0] == "0.9950"
    assert viewer.box("Counts").text.startswith("1,000 5")
    viewer.tab("Matrix and scores").set("Rows are", "True").tab("Type a matrix")
    assert viewer.box("Counts").text == "1000   20\n5   70" and viewer.cells("Scores")[0] == "0.9950"


@pytest.mark.parametrize(("classes", "name"), [(2, "A"), (4, "C")])
def test_the_cutoff_moves_boundary_matrix_and_curves_together(classes, name):
    viewer = Viewer("evaluate", f"classes={classes}&noise=2.5&imbalance=4&tab=curves")
    assert viewer.boards[0][1] == 300
    viewer.set("Class against the rest", name).click("Best sensitivity + specificity")
    cutoff, lab, label = float(viewer.shows("Cutoff δ")), viewer.visitor.lab, "ABC".index(name)
    assert viewer.panel("claimed")["note"] == f"{name} where y ≥ {cutoff}"
    said = mlr.Run(lab.run).predict_proba(lab.training.X)[:, label] >= cutoff
    (tn, fp), (fn, tp) = counts = confusion_matrix(lab.training.y == label, said).tolist()
    assert traces(viewer, "confusion")[0]["z"].tolist() == counts
    dot = traces(viewer, "roc")[-1]
    assert [dot["x"][0], dot["y"][0]] == pytest.approx([fp / (fp + tn), tp / (tp + fn)])
    assert (
        viewer.panel("roc")["note"] == f"sensitivity {tp / (tp + fn):.4f} · specificity {tn / (tn + fp):.4f}"
    )
    assert len(traces(viewer, "claimed")[1]["x"]) == fp + fn


def test_calibration_says_its_step_and_what_the_gap_means():
    viewer = Viewer("evaluate", "source=iris&tab=calibration")
    assert "At step 300 of 300, on 120 training rows" in viewer.message
    assert "under-confident. Training is unfinished" in viewer.message
    assert "chance can explain. A model looks better" in viewer.set("Solver", "Newton's method").message


def test_a_column_of_counts_reaches_every_score_and_file():
    viewer = Viewer("evaluate", "tab=calibration&test_share=0&solver=newton")
    viewer.upload("dose,Freq,cured\n1,3,yes\n1,37,no\n2,11,yes\n2,29,no\n4,31,yes\n4,9,no\n")
    assert "choose it as the counts" in viewer.text
    before = viewer.set("Counts", ["Freq"]).click("Done").panel("tempering")["note"]
    after = viewer.set("Temperature", 100).panel("tempering")["note"]
    assert before != after and "(97 of 120)" in before and "(97 of 120)" in after
    assert json.loads(viewer.download("Save experiment"))["data"]["counts"] == [3, 37, 11, 29, 31, 9]


def test_one_click_gives_a_textbooks_coefficients_and_a_typed_point_its_prediction():
    viewer, run = Viewer("evaluate", "tab=coefficients"), mlr.fit(mlr.generate())
    assert "240 of the 300 rows" in viewer.text
    viewer.click("Fit all rows to the optimum").set("Baseline class", "C")
    value, error = run.coefficients(baseline="C").loc["x1", "A"], run.standard_errors("C").loc["x1", "A"]
    row = run.summary("C").table.loc["A", "x1"]
    assert viewer.marked("Coefficients") == [
        decimals(number) for number in (value, error, *row[2:], np.exp(value))
    ]
    assert f"multiplies the odds of “A” against “C” by {np.exp(value):.4g}" in viewer.text
    assert "Give 2 numbers" in viewer.tab("Predict").type("A point", "1 2 3").errors
    viewer.type("A point", "-1, 0.5")
    assert viewer.marked("Prediction") == [decimals(run.predict_proba([[-1, 0.5]]).max())]
    assert viewer.download("Download predictions for the data in use").count(b"\n") == 301


def test_rows_that_say_predicted_are_scored_as_predictions_whatever_the_switch():
    viewer = Viewer("evaluate", "tab=typed").type("Counts", "Predicted cat 5 1\nPredicted dog 2 7")
    e = viewer.click("Work out the scores").visitor.experiment
    assert (e.typed, e.typed_classes, viewer.shows("Rows are")) == (
        ((5, 2), (1, 7)),
        ("cat", "dog"),
        "Predicted",
    )
    assert viewer.set("Rows are", "True").click("Work out the scores").visitor.experiment.typed == e.typed


def test_bare_counts_say_how_their_rows_were_taken_after_a_paste_has_set_the_switch():
    viewer = score(Viewer("evaluate", "tab=typed"), "glm.pred Down Up\nDown 145 141\nUp 457 507")
    assert viewer.visitor.experiment.typed == ((145, 457), (141, 507))
    assert "The rows are taken as the predicted classes" in score(viewer, "5 1\n2 7").text


def test_the_refit_is_offered_only_while_it_would_change_something():
    def is_offered(viewer):
        return "Fit all rows to the optimum" in [button.label for button in viewer.all(Button)]

    viewer = Viewer("evaluate", "tab=coefficients")
    assert not is_offered(viewer.click("Fit all rows to the optimum"))
    assert not is_offered(Viewer("evaluate", "tab=coefficients&solver=newton&test_share=0"))
    assert is_offered(Viewer("evaluate", "tab=coefficients&solver=newton&test_share=0&step=1"))


def test_accuracy_is_not_said_to_have_settled_while_it_still_climbs():
    assert "from step 226 accuracy stays within 1%" in Viewer("evaluate", "tab=history").message
    assert "stays" not in Viewer("evaluate", "tab=history&classes=11").message

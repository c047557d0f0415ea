"""Train, Learning rate, and what surrounds every page."""

import re

import pytest

import mlr_core as mlr
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings import links
from mlr_core.lab.settings.experiment import PENALTIES, Experiment
from mlr_core.screens.blocks import Text
from mlr_core.screens.learning_rate.race import racers
from mlr_core.screens.learning_rate.sweep import watching
from mlr_core.training.tuning.sweep import RUNGS
from tests.screens.viewer import Viewer


def test_the_sweep_moves_through_all_four_verdicts_and_hands_its_rate_to_train():
    viewer = Viewer("learning-rate")
    timeline = viewer.boards[0][0]["timeline"]
    assert "edge 12.4" in str(timeline["marks"])
    for rung, verdict in ((0, "Slow"), (22, "Good"), (32, "Overshoots"), (38, "Bounces")):
        assert viewer.send("sweep", "step", rung).message.startswith(verdict)
    assert "The rate is above the edge, 12.4" in viewer.click("Watch this rate on Train").message
    assert f"η = {viewer.shows('Learning rate')}" == timeline["readouts"][38]


def test_each_racer_keeps_its_own_settings():
    viewer = Viewer("learning-rate", "tab=race")
    viewer.set("Solver", "SGD").set("Run", "2").set("Learning rate", 2.5).set("Run", "1")
    assert (
        viewer.panel("run0")["title"].startswith("1. SGD") and viewer.panel("run1")["title"] == "2. GD η=2.5"
    )
    assert [racer.solver for racer in racers(viewer.click("Remove").click("Add").visitor.lab)] == [
        *("gd", "gd", "newton", "sgd")
    ]


def test_the_best_penalty_is_adopted_and_compared_with_a_pinned_fit():
    viewer = Viewer("train", "source=rings&noise=2.2&points=100&basis=poly4&solver=newton")
    lab = viewer.visitor.lab
    best = mlr.cross_validate(lab.training, PENALTIES, basis=mlr.Polynomial(4), standardize=True)[
        "loss"
    ].idxmin()
    viewer.click("Pin this run").visit("evaluate", "penalty").click(f"Use the best, L2 = {best:g}")
    assert not viewer.button(f"The best, L2 = {best:g}, is in use").is_enabled
    pinned = viewer.visit("train").panel("pinned")
    rows = [pinned["rows"][-1], viewer.boards[0][0]["frames"][pinned["series"]]["values"][-1]]
    for row, fit in zip(rows, (lab, lab.trying(l2=best)), strict=True):
        assert f"{fit.run.confusion(-1, fit.test).trace() / len(fit.test):.1%}" in row
    assert "pinned" not in [panel["name"] for panel in viewer.click("Unpin").boards[0][0]["panels"]]


def test_lowering_the_rate_and_then_continuing_keeps_the_steps_watched():
    viewer = Viewer().send("player", "step", 20).set("Exact learning rate", 0.001)
    assert "keep the steps you watched with GD η=0.03" in viewer.text
    figure = viewer.click("Continue from this step").panel("loss")["figure"]
    assert "η=0.001" in str(figure["layout"]["shapes"])
    assert figure["data"][0]["y"][:21] == pytest.approx(Lab(Experiment()).run.losses[:21])


def test_a_refused_run_is_refused_in_words_wherever_it_is_needed():
    viewer = Viewer("train", "points=200000&classes=20&steps=3000&step=5")
    assert "The others need the run. This run would be" in viewer.text
    assert viewer.button("Save experiment").is_enabled and not viewer.button("History as CSV").is_enabled
    assert "the most work allowed" in viewer.click("Continue from this step").visitor.notices[0]
    assert "phones" not in viewer.errors
    assert viewer.set("Data", "Iris").boards[0][0]["timeline"]["last"] == 3000


def test_a_shared_link_has_the_student_number_only_where_it_is_needed():
    viewer = Viewer("practice", "student=s123")
    for page, link in (("practice", "/practice?v=1&student=s123"), ("data", "/data?v=1")):
        assert [text.text for text in viewer.visit(page).all(Text) if text.role in ("code", "qr")] == [
            link
        ] * 2


def test_an_unknown_tab_is_named():
    viewer = Viewer("evaluate", "tab=oak")
    assert "no tab “oak”" in viewer.errors and viewer.screen.tab == "matrix"


def test_a_step_back_before_continuing_keeps_the_steps_watched_but_playing_on_does_not():
    viewer = Viewer().send("player", "step", 20).set("Exact learning rate", 0.001).send("player", "step", 19)
    losses = viewer.click("Continue from this step").visitor.lab.run.losses
    assert losses[:20] == pytest.approx(Lab(Experiment()).run.losses[:20])
    assert losses[20] != pytest.approx(Lab(Experiment()).run.losses[20])
    viewer = Viewer().send("player", "step", 20).set("Exact learning rate", 0.001).send("player", "step", 90)
    assert "steps you watched" not in viewer.text


@pytest.mark.parametrize("query", ["", "source=worked", "noise=0.3&momentum=0.9"])
def test_sweep_and_train_give_one_account_of_each_run(query):
    sweep, arrivals = Viewer("learning-rate", query), 0
    for rung in range(0, RUNGS, 3):
        account = re.split(
            r"\. (?:This is the best|It ends nearer|Drag to)", sweep.send("sweep", "step", rung).message
        )[0]
        train = Viewer(
            "train", links.to_query(sweep.visitor.experiment.changed(**watching(sweep.visitor.lab)))
        )
        assert train.message.startswith(account), rung
        arrivals += "after" in account and train.visitor.lab.run.steps < 300
    assert arrivals or query

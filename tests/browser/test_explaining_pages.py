"""Learning rate, One step, Softmax and Evaluate."""

import pytest
from playwright.sync_api import expect

import mlr_core as mlr
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.plots.theme import decimals, loss_text
from mlr_core.screens.learning_rate.race import runs_of


def cells(app, name):
    return app.page.get_by_role("region", name=name, exact=True).locator("td")


def test_a_racer_can_be_changed_and_its_path_advances_on_the_landscape(app):
    page = app.open("learning-rate?tab=race&race_step=5").page
    app.button("Run 1").click()
    app.choose("Solver", "SGD")
    expect(app.view("run0")).to_contain_text("1. SGD")
    page.keyboard.press("Escape")
    app.button("Passes").click()
    expect(app.view("race").locator(".xtitle")).to_have_text("Passes over the data")
    assert app.figure("race", "[plot.data[0].x[24], plot.data[1].x[24]]") == [1, 24]
    page.get_by_role("tab", name="Landscape").click()
    expect(app.view("landscape")).to_contain_text("projection")
    app.rest().button("Step forward").click()
    assert app.until_address_has("race_step=6").figure("landscape", "plot.data[2].x.length") == 7


def test_the_local_edge_is_a_click_away(app):
    app.open("?source=iris&standardize=false&rate=0.3&start=zeros&test_share=0").button("Edge").click()
    expect(app.view("hessian")).to_contain_text("loss rises")
    edges, rises = app.until_address_has("detail=edge").figure(
        "hessian", "[Array.from(plot.data[0].y), plot.data[2].x.length]"
    )
    assert min(edges) < 0.3 < max(edges) and rises == 151
    app.choose("Solver", "Adam")
    expect(app.view("hessian")).to_contain_text("rank 6 of 9")


def test_all_four_results_fit_when_presented_at_720_lines(new_app):
    app = new_app(viewport={"width": 1280, "height": 720}).open(
        "learning-rate?tab=race&present=true&race_step=3"
    )
    assert app.page.locator(".sl-rows").evaluate(
        "n => n.scrollHeight <= n.clientHeight && n.scrollWidth <= n.clientWidth"
    )
    expect(app.view("run0")).to_contain_text(f"loss {loss_text(runs_of(Lab(Experiment()))[0].losses[3])}")


def test_one_step_follows_train_and_a_clicked_point(app):
    lab = Lab(Experiment())
    app.open().page.get_by_role("slider", name="Step", exact=True).fill("9")
    app.until_address_has("step=9&").visit("One step")
    app.page.keyboard.press("PageDown")
    expect(cells(app, "Weights")).to_have_text([decimals(weight) for weight in lab.run.weights[10].ravel()])
    row = lab.training.X[:, 0].argmin()
    app.rest().hover_text("regions", *lab.training.X[row])
    app.page.mouse.click(*app.on_screen("regions", *lab.training.X[row]))
    expect(app.view("network")).to_contain_text(
        f"{mlr.Run(lab.run).predict_proba(lab.training.X[row], 10)[0, 1]:.4f}B"
    )
    expect(app.visit("Train").board).to_have_attribute("data-step", "10")


@pytest.mark.quick
def test_a_clicked_cell_highlights_its_points(app):
    app.open("evaluate?step=100&matrix_rows=predicted")
    count = Lab(Experiment()).run.confusion(100)[2, 0]
    assert app.view("confusion").locator(".heatmap-label text").all_text_contents()[2] == str(count)
    expect(app.hover_text("confusion", 2, 0)).to_have_text(f"Predicted: ATrue: C{count}")
    app.page.mouse.click(*app.on_screen("confusion", 2, 0))
    expect(app.view("regions")).to_contain_text(f"{count} with true C, predicted A")
    assert (
        app.rest().figure("regions", "plot.data.find(trace => trace.name === 'in the cell').x.length")
        == count
    )


def test_evaluate_opens_at_the_end_plays_and_keeps_a_chosen_start(app):
    scores = app.open().visit("Evaluate").page.get_by_role("region", name="Scores")
    expect(scores).to_contain_text("Accuracy 0.8417")
    app.button("First").click()
    expect(scores).to_contain_text("Accuracy 0.3667")
    app.until_address_has("step=0&").page.reload()
    expect(app.rest().page.locator(".sl-readout")).to_have_text("Step 0 of 300")
    app.page.get_by_label("Speed").select_option("¼×")
    app.button("Play").click()
    expect(scores).not_to_contain_text("Accuracy 0.3667")
    expect(app.button("Pause")).to_be_visible()


@pytest.mark.parametrize(("classes", "hint"), [(3, False), (11, True)])
def test_a_table_fades_while_it_has_more_to_scroll_to(app, classes, hint):
    table = app.open(f"one-step?classes={classes}").page.get_by_role("region", name="Weights", exact=True)
    hint_is = "([node, wanted]) => getComputedStyle(node).maskImage.includes('56px') === wanted"
    app.page.wait_for_function(hint_is, arg=[table.element_handle(), hint])
    table.evaluate("node => node.scrollTo(node.scrollWidth, 0)")
    app.page.wait_for_function(hint_is, arg=[table.element_handle(), False])

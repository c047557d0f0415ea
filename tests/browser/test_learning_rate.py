"""The race, the landscape, and the edge of the learning rate."""

from playwright.sync_api import expect

from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.plots.theme import loss_text
from mlr_core.screens.learning_rate.race import runs_of
from tests.browser.harness import PROJECTOR


def test_a_racer_can_be_changed_and_its_path_advances_on_the_landscape(player):
    page = player.open("learning-rate?tab=race&race_step=5").page
    player.choose("Solver", "SGD")
    expect(player.view("run0")).to_contain_text("1. SGD")
    player.button("Passes").click()
    expect(player.view("race").locator(".xtitle")).to_have_text("Passes over the data")
    assert player.figure("race", "[plot.data[0].x[24], plot.data[1].x[24]]") == [1, 24]
    page.get_by_role("tab", name="Landscape").click()
    expect(player.view("landscape")).to_contain_text("projection")
    player.rest().button("Step forward").click()
    trail = "plot.data.find(trace => trace.name?.startsWith('1. SGD')).x.length"
    assert player.until_address_has("race_step=6").figure("landscape", trail) == 7


def test_the_local_edge_is_a_click_away(player):
    player.open("?source=iris&standardize=false&rate=0.3&start=zeros&test_share=0").button("Edge").click()
    expect(player.view("hessian")).to_contain_text("loss rises")
    edges, rises = player.until_address_has("detail=edge").figure(
        "hessian", "[Array.from(plot.data[0].y), plot.data[3].x.length]"
    )
    assert min(edges) < 0.3 < max(edges)
    assert rises > 0
    player.choose("Solver", "Adam")
    expect(player.view("hessian")).to_contain_text("rank 6 of 9")


def test_all_four_results_fit_when_presented_at_720_lines(app):
    app.page.set_viewport_size(PROJECTOR)
    app.open("learning-rate?tab=race&present=true&race_step=3")
    assert app.page.locator(".sl-rows").evaluate(
        "n => n.scrollHeight <= n.clientHeight && n.scrollWidth <= n.clientWidth"
    )
    expect(app.view("run0")).to_contain_text(f"loss {loss_text(runs_of(Lab(Experiment()))[0].losses[3])}")

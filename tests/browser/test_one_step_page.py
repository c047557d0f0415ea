"""The One step page and its tables."""

import pytest
from playwright.sync_api import expect

import mlr_core as mlr
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.plots.theme import decimals


def cells(app, name):
    return app.page.get_by_role("region", name=name, exact=True).locator("td")


def test_one_step_follows_train_and_a_clicked_point(player):
    lab = Lab(Experiment())
    player.open().page.get_by_role("slider", name="Step", exact=True).fill("9")
    player.until_address_has("step=9&").visit("One step")
    player.page.keyboard.press("PageDown")
    expect(cells(player, "Weights")).to_have_text(
        [decimals(weight) for weight in lab.run.weights[10].ravel()]
    )
    row = lab.training.X[:, 0].argmin()
    player.rest().hover_text("regions", *lab.training.X[row])
    player.page.mouse.click(*player.on_screen("regions", *lab.training.X[row]))
    expect(player.view("network")).to_contain_text(
        f"{mlr.Run(lab.run).predict_proba(lab.training.X[row], 10)[0, 1]:.4f}B"
    )
    expect(player.visit("Train").board).to_have_attribute("data-step", "10")


@pytest.mark.parametrize(("classes", "hint"), [(3, False), (11, True)])
def test_a_table_fades_while_it_has_more_to_scroll_to(player, classes, hint):
    table = player.open(f"one-step?classes={classes}").page.get_by_role("region", name="Weights", exact=True)
    # The mask's first gradient fades the right edge, over a length of 0px when nothing is beyond it.
    hint_is = r"""([node, wanted]) => {
        const [rightEdge] = getComputedStyle(node).maskImage.split("to top");
        return /[1-9][\d.]*px/.test(rightEdge) === wanted;
    }"""
    player.page.wait_for_function(hint_is, arg=[table.element_handle(), hint])
    table.evaluate("node => node.scrollTo(node.scrollWidth, 0)")
    player.page.wait_for_function(hint_is, arg=[table.element_handle(), False])

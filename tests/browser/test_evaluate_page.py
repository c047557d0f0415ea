"""The Evaluate page."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings.experiment import Experiment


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


def test_evaluate_opens_at_the_end_plays_and_keeps_a_chosen_start(player):
    scores = player.open().visit("Evaluate").page.get_by_role("region", name="Scores")
    expect(scores).to_contain_text("Accuracy 0.8417")
    player.button("First").click()
    expect(scores).to_contain_text("Accuracy 0.3667")
    query = urlsplit(player.until_address_has("step=0&").page.url).query
    player.clear()
    player.go(query)
    expect(player.rest().page.locator(".sl-readout")).to_have_text("Step 0 of 300")
    player.page.get_by_label("Speed").select_option("¼×")
    player.button("Play").click()
    expect(scores).not_to_contain_text("Accuracy 0.3667")
    expect(player.button("Pause")).to_be_visible()

"""The Evaluate page."""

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

"""The ladder, a pinned run, counts and calibration, by clicking."""

import json

from playwright.sync_api import expect

import mlr_core as mlr
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings.experiment import PENALTIES, Experiment


def test_the_best_penalty_is_adopted_and_compared_with_a_pinned_fit(app):
    lab = Lab(Experiment(source="rings", noise=2.2, points=100, basis="poly4", solver="newton"))
    best = mlr.cross_validate(lab.training, PENALTIES, basis=mlr.Polynomial(4), standardize=True)[
        "loss"
    ].idxmin()
    page = app.open("?source=rings&noise=2.2&points=100&basis=poly4&solver=newton").page
    page.get_by_text("Model", exact=True).click()
    app.button("Pin this run").click()
    app.until_address_has("pinned=").visit("Learning rate").tab("How much L2?")
    app.button(f"Use the best, L2 = {best:g}").click()
    app.until_address_has(f"l2={best}").visit("Train").page.reload()
    app.rest()
    for row, fit in enumerate((lab, lab.trying(l2=best)), start=1):
        accuracy = fit.run.confusion(-1, fit.test).trace() / len(fit.test)
        expect(app.view("pinned").locator("tr").nth(row).locator("td").nth(2)).to_have_text(f"{accuracy:.1%}")
    expect(app.view("regions").locator(".contourlevel").first).to_be_attached()
    app.rest().button("Unpin").click()
    expect(app.view("pinned")).to_have_count(0)


def test_a_column_of_counts_reaches_every_score_and_file(app):
    app.open("evaluate?tab=calibration&test_share=0&solver=newton")
    app.upload("dose,Freq,cured\n1,3,yes\n1,37,no\n2,11,yes\n2,29,no\n4,31,yes\n4,9,no\n")
    expect(app.page.get_by_text("choose it as the counts")).to_be_visible()
    app.rest().choose("Counts", "Freq")
    expect(caption := app.view("tempering").locator(".sl-caption")).to_contain_text("(97 of 120)")
    app.button("Done").click()
    before = app.rest() and caption.inner_text()
    app.page.get_by_role("slider", name="Temperature").press("End")
    expect(caption).not_to_have_text(before)
    app.until_address_has("temperature=100").page.reload()
    expect(caption).to_contain_text("(97 of 120)")
    app.rest().button("Share").click()
    assert json.loads(app.download("Save experiment"))["data"]["counts"] == [3, 37, 11, 29, 31, 9]


def test_continuing_a_refused_run_is_refused_in_words(app):
    app.open("?points=200000&classes=20&steps=3000&step=5").button("Continue from this step").click()
    expect(app.page.locator(".st-key-notices")).to_contain_text("the most work allowed")
    app.rest().choose("Data", "Iris")
    expect(app.board).to_have_attribute("data-last-step", "3000")

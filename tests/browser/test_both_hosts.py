"""Each kind of block in each host."""

import io
import re

import pytest
from playwright.sync_api import expect

import mlr_core as mlr
from mlr_core.lab.practice.kinds import exercise_for
from mlr_core.plots.theme import decimals
from tests.browser.harness import FEW
from tests.browser.walk import FILES


def alert(host):
    return host.page.locator("[data-testid=stAlert], .markup[role=alert]")


@pytest.mark.quick
def test_settings_text_boxes_buttons_and_files_out(either_player):
    host = either_player
    page = host.open(f"evaluate?tab=typed&{FEW}").page
    counts = page.get_by_role("textbox", name="Counts")
    scores = page.get_by_role("region", name="Scores")
    counts.fill("3 0\n-2 0")
    host.button("Work out the scores").click()
    expect(alert(host)).to_contain_text("negative")
    counts.fill("9 1\n2 7")
    page.get_by_role("radio", name="Recall").click()
    host.until_address_has("score=recall")
    expect(counts).to_have_value("9 1\n2 7")
    page.get_by_role("textbox", name="Class names").fill("=1+1\n<b>x</b>")
    counts.press("Control+Enter")
    expect(scores).to_contain_text("Accuracy 0.8421")
    expect(scores.get_by_role("rowheader").nth(1)).to_have_text("<b>x</b>")
    host.rest().choose("Of", "Macro")
    expect(page.locator("annotation").filter(has_text="0.8389")).to_have_count(1)
    assert (
        host.rest().download("Scores as CSV").decode("utf-8-sig").splitlines()[1].startswith('"\'=1+1",0.81')
    )

    host.visit("Train").page.locator("summary", has_text="Model").click()
    page.get_by_text("Standardise features").click()
    host.until_address_has("standardize=false").page.get_by_role("slider", name="Learning rate").focus()
    page.get_by_role("slider", name="Learning rate").press("Shift+Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    host.until_address_has("rate=").page.get_by_text("Solver options").last.click()
    host.type("Exact learning rate", "0.001")
    expect(page.get_by_role("slider", name="Learning rate")).to_have_attribute("aria-valuetext", "0.001")
    host.rest().type("Exact learning rate", "")
    expect(page.get_by_role("spinbutton", name="Exact learning rate")).to_have_value("0.001")
    assert "rate=0.001&" in host.rest().page.url


def test_files_in_menus_and_dialogs(either_player):
    host = either_player
    page = host.open(f"data?{FEW}&steps=20").page
    host.upload(FILES["sheets.xlsx"], "sheets.xlsx")
    host.until_address_has("source=upload").choose("Sheet", "Trees")
    preview = page.get_by_role("region", name="First rows")
    expect(preview.locator(".sl-header-row .sl-label")).to_have_text("kind")
    host.rest().page.locator(":is(button, .toggles label):has-text('<b>elm</b> (12 rows)')").click()
    expect(host.view("preview").locator(".legend .legendtext")).to_have_text(["ash", "oak"])
    host.rest().button("Done").click()
    expect(preview).to_have_count(0)
    assert len(mlr.read_dataset(io.BytesIO(host.rest().download("Download CSV")))) == 24
    host.visit("Learning rate").tab("Race")
    host.choose("Solver", "SGD")
    expect(host.view("run0")).to_contain_text("1. SGD")
    host.rest().page.get_by_role("radio", name="2", exact=True).click()
    host.until_address_has("racer=1").expect_chosen("Solver", "Gradient descent")
    host.button("Share").click()
    expect(page.locator("code").first).to_contain_text(re.compile(f"^{host.address}.*tab=race"))
    assert b"import numpy" in host.download("Python script")
    assert len(host.download("Player as HTML")) > 500_000
    saved = host.download("Save experiment")
    host.button("QR code").click()
    page.wait_for_function("document.querySelector('.sl-qr')?.naturalWidth > 100")
    for overlay in (".sl-qr", "code"):
        page.keyboard.press("Escape")
        expect(page.locator(overlay).first).to_be_hidden()
    host.rest().choose("Data", "Iris")
    host.until_address_has("source=iris").visit("Softmax").button("Share").click()
    opener = page.locator("[class*=st-key-experiment_file], [data-key=experiment_file]")
    host.upload(saved, "experiment.json", opener)
    expect(host.view("run0")).to_contain_text("1. SGD")
    expect(opener).to_be_hidden()


def test_an_exercise_is_marked_solved_and_kept(either_player):
    host = either_player
    page = host.open("practice?l2=3").page
    host.type("Student number", "S1234", "textbox")
    host.until_address_has("student=S1234").page.get_by_role("radio", name="Gradient step").click()
    answers = exercise_for("gradient", "s1234").answers
    page.locator("[name='G.0.0']").click()
    for value in -answers["G"].ravel():
        page.keyboard.type(f"{value:.3f}")
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The sign is reversed")).to_be_in_viewport()
    expect(page.locator(".sl-actions")).to_contain_text("1 mistake")
    host.button("Worked solution").click()
    expect(page.get_by_role("region", name="Gradient")).to_contain_text(decimals(answers["G"][1, 2]))
    host.button("Back to the exercise").click()
    host.until_address_has("l2=3")
    expect(page.locator("[name='G.1.2']")).to_have_value(f"{-answers['G'][1, 2]:.3f}")
    expect(page.get_by_text("The sign is reversed")).to_be_visible()

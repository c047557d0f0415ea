"""What would mislead or stop somebody who is new to the app."""

from itertools import combinations

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.harness import PHONE, WINDOW

BIRDS = [f"Black-throated {colour} warbler" for colour in ("blue", "green", "grey")]
BIRDS += [f"{quarter} rough-winged swallow" for quarter in ("Northern", "Southern", "Eastern", "Western")]
BIRDS += [f"Spotted owl, population {number} of the north" for number in range(4)]


def test_long_names_stay_apart_and_log_ticks_do_not_collide(app):
    rng = np.random.default_rng(0)
    rows = [f'{k % 4 + rng.normal() / 9},{k // 4 + rng.normal() / 9},"{BIRDS[k]}"' for k in [*range(11)] * 20]
    app.open("?rate=1").upload("\n".join(["wing,beak,species", *rows]))
    app.until_address_has("source=upload").button("Done").click()
    app.rest().view("loss").get_by_role("button", name="Log").click()
    app.until_address_has("log=true")
    low, high = app.figure("loss", "plot._fullLayout.yaxis.range")
    ticks = [tick.bounding_box() for tick in app.view("loss").locator(".ytick text").all()]
    assert len(ticks) > 2 and high - low > 1
    assert all(abs(one["y"] - other["y"]) >= 13 for one, other in combinations(ticks, 2))
    app.visit("Evaluate")
    for labels in (
        app.view("confusion").locator(".ytick text"),
        app.view("regions").locator(".legend .legendtext"),
    ):
        expect(labels).to_have_count(11)
        assert len(set(labels.all_text_contents())) == 11
    regions = app.visit("One step").tab("Gradient").view("regions")
    last, plot = (regions.locator(part).last.bounding_box() for part in (".legend .legendtext", ".nsewdrag"))
    assert last["y"] + last["height"] <= plot["y"]


def test_the_end_of_a_short_run_keeps_the_place_in_a_long_one(app):
    app.open().button("Last").click()
    app.until_address_has("step=300").choose("Solver", "Newton's method")
    app.until_address_has("solver=newton").button("Last").click()
    app.rest().choose("Solver", "Gradient descent")
    expect(app.page.get_by_text("Step 300 of 300")).to_be_visible()


@pytest.mark.quick
def test_a_phone_opens_on_the_invitation_and_keeps_the_timeline_in_sight(new_app):
    app = new_app(viewport={"width": 390, "height": 844}, has_touch=True).open()
    expect(app.page.get_by_text("Press Play")).to_be_in_viewport(ratio=1)
    expect(app.view("regions")).to_be_in_viewport(ratio=1)
    app.view("confusion").scroll_into_view_if_needed()
    expect(app.button("Play")).to_be_in_viewport(ratio=1)
    app.page.get_by_role("slider", name="Step", exact=True).fill("300")
    expect(app.page.get_by_text("Step 300 of 300")).to_be_in_viewport()


def test_a_phone_shows_a_control_beside_the_picture_that_it_changes(new_app):
    app = new_app(**PHONE).open()
    sheet, solver = app.page.get_by_test_id("stSidebar"), app.menu("Solver")
    app.page.get_by_test_id("stExpandSidebarButton").tap()
    solver.tap()
    app.page.get_by_role("option", name="Newton's method").tap()
    app.until_address_has("solver=newton").button("Step forward").tap()
    app.until_address_has("step=1")
    expect(solver).to_be_in_viewport()
    expect(app.page.locator(".sl-message")).to_be_in_viewport(ratio=1)
    regions = app.view("regions").bounding_box()
    assert 0 < regions["y"] < regions["y"] + regions["height"] <= sheet.bounding_box()["y"]
    app.page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, main.scrollHeight)")
    last = app.view("confusion").bounding_box()
    assert last["y"] + last["height"] <= sheet.bounding_box()["y"] + 1
    app.button("Collapse sidebar").tap()
    expect(sheet).to_be_hidden()
    # An open sheet is remembered, and must not take the way out from a presentation.
    app.page.get_by_test_id("stExpandSidebarButton").tap()
    expect(sheet).to_be_visible()
    app.open("?present=true").button("Leave presentation").tap()
    expect(app.button("Present")).to_be_visible()


def test_columns_that_differ_only_at_the_end_are_named_in_full(app):
    names = [f"Length of the primary feather ({side} wing)" for side in ("left", "right")]
    rows = [f"{k % 7},{k % 5},{'ab'[k % 2]}" for k in range(20)]
    app.open().upload("\n".join([",".join([*names, "species"]), *rows]))
    chips = app.until_address_has("source=upload").page.locator("[data-tag] > span:first-child")
    expect(chips).to_have_text(names)
    assert chips.evaluate_all("all => all.every(chip => chip.scrollWidth <= chip.clientWidth)")
    expect(app.page.get_by_role("region", name="First rows")).to_contain_text(names[1])


def test_on_a_phone_a_knob_moves_and_a_swipe_across_its_track_scrolls(new_app):
    app = new_app(**PHONE).open()
    app.page.get_by_test_id("stExpandSidebarButton").tap()
    slider, sheet = (
        app.page.get_by_role("slider", name="Learning rate"),
        app.page.get_by_test_id("stSidebarContent"),
    )
    slider.evaluate("knob => knob.scrollIntoView({ block: 'center' })")
    box = slider.locator("../..").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    app.swipe((x, y), (-80, 0))
    chosen, top = app.until_address_has("rate=").page.url, sheet.evaluate("sheet => sheet.scrollTop")
    app.swipe((x + 90, y), (0, -80))
    app.page.wait_for_function("([sheet, top]) => sheet.scrollTop > top", arg=[sheet.element_handle(), top])
    assert app.rest().page.url == chosen
    app.page.set_viewport_size({"width": 740, "height": 390})
    assert app.page.locator(".sl-readout").evaluate("step => step.scrollWidth <= step.clientWidth")


def click_on(app, target):
    """Wherever that is on the screen, whatever lies over it."""
    box = target.bounding_box()
    app.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def choose_theme(app, name):
    app.page.get_by_test_id("stMainMenuButton").click()
    app.page.get_by_role("menuitemradio", name=name).click()
    expect(app.page.get_by_test_id("stApp")).to_have_css("color-scheme", name.lower())
    app.page.keyboard.press("Escape")


def test_all_of_a_card_is_its_button_and_the_theme_outlasts_a_reload_elsewhere(new_app):
    # A browser of its own, since the other tests share one storage.
    page = (app := new_app(viewport=WINDOW)).open().page
    choose_theme(app, "Dark")
    click_on(app, app.visit("Data").page.get_by_alt_text("Scatter plot of Rings"))
    app.until_address_has("source=rings").page.reload()
    expect(app.rest().page.get_by_test_id("stApp")).to_have_css("color-scheme", "dark")
    click_on(app, app.visit("Lessons").page.get_by_text("From scores to probabilities"))
    expect(page.locator(".sl-where")).to_contain_text("Softmax and overflow")
    choose_theme(app.rest(), "Light")
    page.wait_for_function("localStorage['stActiveTheme-/softmax-v2']?.includes('Light')")


def test_a_crowded_matrix_names_each_class_once_and_the_cutoff_stays_in_sight(app):
    rng = np.random.default_rng(0)
    rows = [f'{rng.normal()},"{BIRDS[k]}"' for k in [*range(11)] * 20]
    app.open("?solver=newton").upload("\n".join(["wing,species", *rows]))
    app.until_address_has("source=upload").button("Done").click()
    expect(app.page.locator(".sl-message")).to_contain_text("of the rows are right")
    app.rest().button("Present").click()
    confusion = app.until_address_has("present=true").view("confusion")
    expect(confusion.locator(".xtitle")).to_have_text("Predicted, same order")
    expect(confusion.locator(".ytick text")).to_have_count(11)
    app.page.keyboard.press("Escape")
    app.visit("Evaluate").tab("ROC and cutoff")
    assert app.figure("claimed", "plot._fullLayout.xaxis.range[1]") > 0.5

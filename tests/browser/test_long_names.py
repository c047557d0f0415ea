"""Long names of classes and columns stay readable and apart."""

from itertools import combinations

import numpy as np
from playwright.sync_api import expect

from tests.browser.harness import FEW

BIRDS = [f"Black-throated {colour} warbler" for colour in ("blue", "green", "grey")]
BIRDS += [f"{quarter} rough-winged swallow" for quarter in ("Northern", "Southern", "Eastern", "Western")]
BIRDS += [f"Spotted owl, population {number} of the north" for number in range(4)]


def test_long_names_stay_apart_and_log_ticks_do_not_collide(app):
    rng = np.random.default_rng(0)
    rows = [f'{k % 4 + rng.normal() / 9},{k // 4 + rng.normal() / 9},"{BIRDS[k]}"' for k in [*range(11)] * 5]
    app.open(f"?rate=1&{FEW}").upload("\n".join(["wing,beak,species", *rows]))
    app.until_address_has("source=upload").button("Done").click()
    app.rest().view("loss").get_by_role("button", name="Log").click()
    app.until_address_has("log=true")
    low, high = app.figure("loss", "plot._fullLayout.yaxis.range")
    ticks = [tick.bounding_box() for tick in app.view("loss").locator(".ytick text").all()]
    assert len(ticks) > 2 and high - low > 1
    assert all(abs(one["y"] - other["y"]) >= 13 for one, other in combinations(ticks, 2))
    app.button("Present").click()
    confusion = app.until_address_has("present=true").view("confusion")
    expect(confusion.locator(".xtitle")).to_have_text("Predicted, same order")
    expect(confusion.locator(".ytick text")).to_have_count(11)
    app.page.keyboard.press("Escape")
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


def test_columns_that_differ_only_at_the_end_are_named_in_full(app):
    names = [f"Length of the primary feather ({side} wing)" for side in ("left", "right")]
    rows = [f"{k % 7},{k % 5},{'ab'[k % 2]}" for k in range(20)]
    app.open(f"?{FEW}").upload("\n".join([",".join([*names, "species"]), *rows]))
    chips = app.until_address_has("source=upload").page.locator("[data-tag] > span:first-child")
    expect(chips).to_have_text(names)
    assert chips.evaluate_all("all => all.every(chip => chip.scrollWidth <= chip.clientWidth)")
    expect(app.page.get_by_role("region", name="First rows")).to_contain_text(names[1])


def test_with_one_feature_the_cutoff_stays_in_sight(player):
    rng = np.random.default_rng(0)
    rows = [f'{rng.normal()},"{BIRDS[k]}"' for k in [*range(11)] * 20]
    player.open(f"evaluate?tab=curves&solver=newton&{FEW}").upload("\n".join(["wing,species", *rows]))
    player.until_address_has("source=upload").button("Done").click()
    expect(player.button("Done")).to_have_count(0)
    assert player.rest().figure("claimed", "plot._fullLayout.xaxis.range[1]") > 0.5

"""The player's step and switches, with the keyboard, links and a change of solver."""

import re

from playwright.sync_api import expect

from tests.browser.harness import FEW


def test_the_end_of_a_short_run_keeps_the_place_in_a_long_one(player):
    player.open(f"?{FEW}").button("Last").click()
    player.until_address_has("step=300").choose("Solver", "Newton's method")
    player.until_address_has("solver=newton").button("Last").click()
    player.rest().choose("Solver", "Gradient descent")
    expect(player.page.get_by_text("Step 300 of 300")).to_be_visible()


def test_links_carry_the_players_switches_and_keep_embed(app, new_app):
    app.open("train?embed=true&classes=4&points=60")
    for name in ("Log", "Test", "Enlarge Loss"):
        app.button(name).click()
    app.until_address_has("enlarged=").until_address_has("rows=test")
    other = new_app().open(app.page.url.removeprefix(app.address + "/"))
    assert other.page.url.endswith("&embed=true") and "classes=4" in other.page.url
    assert other.figure("loss", "plot.layout.yaxis.type") == "log"
    other.button("Shrink Loss").click()
    expect(other.view("confusion")).to_contain_text("of 12)")


def test_keys_drive_the_player_after_the_mouse_and_the_control_after_tab(app):
    page = app.open(f"?{FEW}").page
    page.get_by_role("slider", name="Learning rate").click(position={"x": 60, "y": 8})
    rate = re.search("rate=[^&]*", app.until_address_has("rate=").page.url)[0]
    page.keyboard.press("End")
    assert rate in app.until_address_has("step=300").page.url
    app.choose("Data", "Iris")
    app.until_address_has("source=iris").page.keyboard.press("ArrowLeft")
    app.until_address_has("step=299").page.keyboard.press("Space")
    app.until_address_has("step=300")
    slider = page.get_by_role("slider", name="Learning rate")
    for _ in range(30):
        if not slider.evaluate("node => node === document.activeElement"):
            page.keyboard.press("Tab")
    page.keyboard.press("End")
    app.until_address_has("rate=100").page.keyboard.press("ArrowLeft")
    assert "step=300" in app.until_address_has("rate=70").page.url

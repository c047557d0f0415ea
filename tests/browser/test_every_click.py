"""Arriving by clicks, and going on after the action: controls stay true, and nothing is lost."""

import re
import sys
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from mlr_core.lab.settings.experiment import PAGES
from tests.browser.harness import PHONE, ROOT, serving
from tests.browser.walk import FILES, Walk

# Lets a test drop the connection, as a laptop's sleep does.
SLEEP = """window.WebSocket = class extends WebSocket {
    constructor(...parts) { super(...parts); window.link = this; }
};"""


def test_random_walk(app):
    assert len(Walk(app, seed=0).go(35).seen) > 10


def test_two_tables_through_every_page_and_a_reload(app):
    walk = Walk(app.open(), 0)
    for name, across in (("trees.csv", "width"), ("reordered.csv", "age")):
        app.upload(FILES[name], name)
        expect(app.view("regions").locator(".xtitle")).to_have_text(across)
        for title in [*PAGES.values()][::-1]:
            app.visit(title)
            walk.check()
    app.page.reload()
    expect(app.page.get_by_role("combobox", name="Data", exact=True)).to_have_value(
        "Your table: reordered.csv"
    )
    walk.check()


def test_a_click_on_the_heels_of_an_upload_loses_neither(app):
    walk = Walk(app.open("evaluate"), 0)
    for name, rows in [("wide.csv", "Test"), ("sheets.xlsx", "Train")] * 2:
        with app.page.expect_response("**/upload_file/**"):
            app.upload(FILES[name], name)
        app.page.get_by_role("radio", name=rows).dispatch_event("click")
        app.expect_chosen("Data", f"Your table: {name}")
        expect(app.rest().page.get_by_role("radio", name=rows)).to_be_checked()
        walk.check()


def make_things(app):
    """A drawing, a table with a chosen column, a typed matrix, and settings that the first link lacks."""
    app.visit("Data").tab("Draw").page.mouse.click(*app.on_screen("regions", 0, 0))
    expect(app.view("regions")).to_contain_text("301 points")
    app.rest().upload(FILES["trees.csv"], "trees.csv")
    app.until_address_has("source=upload").pick("Features", "width", "age")
    app.visit("Evaluate").tab("Type a matrix").page.get_by_role("textbox", name="Counts").fill("[9 1; 2 7]")
    app.button("Work out the scores").click()
    app.until_address_has("typed=").visit("Train").choose("Solver", "Newton's method")
    app.until_address_has("solver=newton")


def find_things(app):
    app.page.get_by_text("Model", exact=True).click()
    app.page.get_by_text("Standardise features").click()
    app.until_address_has("standardize=false")
    app.expect_chosen("Solver", "Newton's method")
    expect(app.view("regions").locator(".ytitle")).to_have_text("age")
    app.visit("Evaluate")
    expect(app.page.get_by_role("textbox", name="Counts")).to_have_value("[9 1; 2 7]")
    expect(app.page.get_by_role("region", name="Scores")).to_contain_text("Accuracy 0.8421")
    app.visit("Data").choose("Data", "Your drawing")
    expect(app.view("preview")).to_contain_text("301 rows")


def wait_until_restored(app):
    before = app.page.evaluate("softmaxLabTab.session")
    return lambda: app.page.wait_for_function("old => softmaxLabTab.session !== old", arg=before)


@pytest.mark.quick
def test_everything_survives_a_reload(app):
    make_things(app.open())
    app.page.reload()
    find_things(app.rest())


def test_everything_survives_a_sleep_and_a_restart(new_app):
    with serving(flags=["--server.disconnectedSessionTTL=0"]) as (address, _):
        (app := new_app(address)).page.add_init_script(SLEEP)
        make_things(app.open("?classes=4"))
        restored = wait_until_restored(app)
        app.page.evaluate("link.close()")
        restored()
        expect(app.rest().view("regions").locator(".ytitle")).to_have_text("age")
        app.visit("Practice").page.get_by_role("textbox", name="Your name").fill("Ann")
        restored = wait_until_restored(app)
    # This is typed while no server is running.
    app.page.locator("[name='A.0.0']").fill("4")
    with serving(port=urlsplit(address).port):
        restored()
        expect(app.rest().page.get_by_role("textbox", name="Your name")).to_have_value("Ann")
        app.page.reload()
        expect(app.page.locator("[name='A.0.0']")).to_have_value("4")
        find_things(app.rest().visit("Train"))


def test_a_table_too_large_to_keep_says_so(app):
    numbers = np.random.default_rng(0).integers(10**14, size=(9000, 45))
    rows = (",".join(map(str, row)) + f",{'ab'[n % 2]}\n" for n, row in enumerate(numbers))
    app.open().upload("".join(rows))
    expect(app.page.get_by_test_id("stAlert")).to_contain_text("over 2.5 MB compressed")
    app.page.reload()
    expect(app.page.get_by_test_id("stAlert")).to_contain_text("bring the data again")


def test_links_carry_the_players_switches_and_keep_embed(app, new_app):
    app.open("train?embed=true&classes=4")
    for name in ("Log", "Test", "Enlarge Loss"):
        app.button(name).click()
    app.until_address_has("enlarged=").until_address_has("rows=test")
    other = new_app().open(app.page.url.removeprefix(app.address + "/"))
    assert other.page.url.endswith("&embed=true") and "classes=4" in other.page.url
    assert other.figure("loss", "plot.layout.yaxis.type") == "log"
    other.button("Shrink Loss").click()
    expect(other.view("confusion")).to_contain_text("of 60)")


def test_keys_drive_the_player_after_the_mouse_and_the_control_after_tab(app):
    page = app.open().page
    page.get_by_role("group", name="Learning rate").click(position={"x": 60, "y": 15})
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


def test_on_a_phone_a_swipe_scrolls_and_the_menu_is_on_top(new_app):
    page = (app := new_app(**PHONE).open()).page
    app.swipe(app.on_screen("regions", 0, -4), (0, -180))
    page.wait_for_function("document.querySelector('[data-testid=stMain]').scrollTop > 100")
    page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
    # On its side, a small phone has the menu over the toolbar.
    page.set_viewport_size({"width": 390, "height": 320})
    page.get_by_test_id("stExpandSidebarButton").click()
    page.wait_for_function("""() => [...document.querySelectorAll('.st-key-toolbar button')].every(button => {
        const { x, y } = button.getBoundingClientRect();
        const top = document.elementFromPoint(x + 9, y + 9);
        return !button.checkVisibility() || top.closest('[data-testid=stSidebar]');
    })""")
    page.get_by_role("link", name="Softmax").click()
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")


def test_an_unexpected_error_gets_a_sentence_and_a_way_back(new_app):
    sabotage = (
        "from mlr_core.screens.one_step import curvature; del curvature.describe;"
        "from mlr_core.cli import main; main()"
    )
    with serving(command=[sys.executable, "-c", sabotage], folder=ROOT) as (address, _):
        (app := new_app(address).open()).upload(FILES["trees.csv"], "trees.csv")
        app.until_address_has("source=upload").visit("One step").tab("Curvature")
        expect(app.page.locator(".st-key-trouble")).to_contain_text("Your settings and data are kept")
        expect(app.page.get_by_text("AttributeError")).to_have_count(0)
        app.button("Go back to what worked").click()
        expect(app.view("network")).to_contain_text("oak")
        app.rest()

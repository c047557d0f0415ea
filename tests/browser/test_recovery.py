"""What a visitor has outlasts a reload, a sleep, a restart and an error."""

import sys
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.harness import FEW, ROOT, serving
from tests.browser.walk import FILES

# Lets a test drop the connection, as a laptop's sleep does.
SLEEP = """window.WebSocket = class extends WebSocket {
    constructor(...parts) { super(...parts); window.link = this; }
};"""


def make_things(app):
    """A drawing, a table with a chosen column, a typed matrix, and settings that the first link lacks."""
    app.visit("Data").tab("Draw").page.mouse.click(*app.on_screen("regions", 0, 0))
    expect(app.view("regions")).to_contain_text("31 points")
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
    expect(app.view("preview")).to_contain_text("31 rows")


def wait_until_restored(app):
    before = app.page.evaluate("softmaxLabTab.session")
    return lambda: app.page.wait_for_function("old => softmaxLabTab.session !== old", arg=before)


@pytest.mark.quick
def test_everything_survives_a_sleep_a_restart_and_a_reload(new_app):
    with serving(flags=["--server.disconnectedSessionTTL=0"]) as (address, _):
        app = new_app(address)
        app.page.add_init_script(SLEEP)
        make_things(app.open(f"?classes=4&{FEW}"))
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
    rng = np.random.default_rng(0)
    # A column of random text makes the file large, even compressed, and leaves the model small.
    rows = (f"{n % 7}.5,{n % 5}.5,{rng.bytes(10_000).hex()},{'ab'[n % 2]}\n" for n in range(300))
    app.open(f"?steps=1&{FEW}").upload("u,v,notes,kind\n" + "".join(rows))
    expect(app.page.get_by_test_id("stAlert")).to_contain_text("over 2.5 MB compressed")
    app.page.reload()
    expect(app.page.get_by_test_id("stAlert")).to_contain_text("bring the data again")


def test_an_unexpected_error_gets_a_sentence_and_a_way_back(new_app):
    sabotage = (
        "from mlr_core.screens.one_step import curvature; del curvature.describe;"
        "from mlr_core.cli import main; main()"
    )
    with serving(command=[sys.executable, "-c", sabotage], folder=ROOT) as (address, _):
        app = new_app(address).open(f"one-step?{FEW}")
        app.upload(FILES["trees.csv"], "trees.csv")
        app.until_address_has("source=upload").tab("Curvature")
        expect(app.page.locator(".st-key-trouble")).to_contain_text("Your settings and data are kept")
        expect(app.page.get_by_text("AttributeError")).to_have_count(0)
        app.button("Go back to what worked").click()
        expect(app.view("network")).to_contain_text("oak")
        app.rest()

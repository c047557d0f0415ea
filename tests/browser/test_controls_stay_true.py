"""After any clicks and uploads, each control shows the value that is in use."""

from playwright.sync_api import expect

from tests.browser.harness import FEW
from tests.browser.walk import FILES, Walk


def test_random_walk(app):
    assert len(Walk(app, seed=0).go(20).seen) > 10


def test_a_second_table_replaces_the_first_even_with_a_click_on_its_heels_and_outlasts_a_reload(app):
    walk = Walk(app.open(f"evaluate?{FEW}"), 0)
    for name, rows in [("sheets.xlsx", "Test"), ("trees.csv", "Train"), ("reordered.csv", "Test")]:
        with app.page.expect_response("**/upload_file/**"):
            app.upload(FILES[name], name)
        app.page.get_by_role("radio", name=rows).dispatch_event("click")
        app.expect_chosen("Data", f"Your table: {name}")
        expect(app.rest().page.get_by_role("radio", name=rows)).to_be_checked()
        walk.check()
    expect(app.visit("Train").view("regions").locator(".xtitle")).to_have_text("age")
    walk.check()
    app.page.reload()
    app.expect_chosen("Data", "Your table: reordered.csv")
    walk.check()

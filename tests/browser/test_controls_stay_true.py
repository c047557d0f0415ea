"""After any clicks and uploads, each control shows the value that is in use."""

from playwright.sync_api import expect

from tests.browser.harness import FEW
from tests.browser.walk import FILES, Walk


def test_random_walk(app):
    assert len(Walk(app, seed=0).go(20).seen) > 10


def test_a_second_table_replaces_the_first_on_other_pages_and_after_a_reload(app):
    walk = Walk(app.open(f"?{FEW}"), 0)
    for name, across in (("trees.csv", "width"), ("reordered.csv", "age")):
        app.upload(FILES[name], name)
        expect(app.view("regions").locator(".xtitle")).to_have_text(across)
        walk.check()
    app.visit("Data")
    walk.check()
    app.page.reload()
    expect(app.page.get_by_role("combobox", name="Data", exact=True)).to_have_value(
        "Your table: reordered.csv"
    )
    walk.check()


def test_a_click_on_the_heels_of_an_upload_loses_neither(app):
    walk = Walk(app.open(f"evaluate?{FEW}"), 0)
    for name, rows in [("wide.csv", "Test"), ("sheets.xlsx", "Train")]:
        with app.page.expect_response("**/upload_file/**"):
            app.upload(FILES[name], name)
        app.page.get_by_role("radio", name=rows).dispatch_event("click")
        app.expect_chosen("Data", f"Your table: {name}")
        expect(app.rest().page.get_by_role("radio", name=rows)).to_be_checked()
        walk.check()

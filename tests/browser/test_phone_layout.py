"""The app on a phone: what stays in sight, and what a touch does."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import FEW, PHONE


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
    app = new_app(**PHONE).open(f"?{FEW}")
    sheet = app.page.get_by_test_id("stSidebar")
    solver = app.menu("Solver")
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
    app.open(f"?present=true&{FEW}").button("Leave presentation").tap()
    expect(app.button("Present")).to_be_visible()


def test_on_a_phone_a_swipe_scrolls_unless_it_moves_a_knob_and_the_menu_is_on_top(new_app):
    app = new_app(**PHONE).open(f"?{FEW}")
    page = app.page
    page.get_by_test_id("stExpandSidebarButton").tap()
    slider = page.get_by_role("slider", name="Learning rate")
    sheet = page.get_by_test_id("stSidebarContent")
    slider.evaluate("knob => knob.scrollIntoView({ block: 'center' })")
    box = slider.bounding_box()
    x = box["x"] + box["width"] / 2
    y = box["y"] + box["height"] / 2
    app.swipe((x, y), (-80, 0))
    chosen = app.until_address_has("rate=").page.url
    top = sheet.evaluate("sheet => sheet.scrollTop")
    app.swipe((x + 90, y), (0, -80))
    page.wait_for_function("([sheet, top]) => sheet.scrollTop > top", arg=[sheet.element_handle(), top])
    assert app.rest().page.url == chosen
    app.button("Collapse sidebar").click()
    expect(sheet).to_be_hidden()

    app.swipe(app.on_screen("regions", 0, -4), (0, -180))
    page.wait_for_function("document.querySelector('[data-testid=stMain]').scrollTop > 100")
    page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")

    page.set_viewport_size({"width": 740, "height": 390})
    assert page.locator(".sl-readout").evaluate("step => step.scrollWidth <= step.clientWidth")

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

"""The theme outlasts a reload, on pages that are reached through their cards."""

from playwright.sync_api import expect

from tests.browser.harness import WINDOW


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
    app = new_app(viewport=WINDOW)
    page = app.open("softmax").page
    choose_theme(app, "Dark")
    click_on(app, app.visit("Data").page.locator("[class*=st-key-tile_]:has-text('Rings') img"))
    app.until_address_has("source=rings").page.reload()
    expect(app.rest().page.get_by_test_id("stApp")).to_have_css("color-scheme", "dark")
    click_on(app, app.visit("Lessons").page.get_by_text("From scores to probabilities"))
    expect(page.locator(".sl-where")).to_contain_text("Softmax and overflow")
    choose_theme(app.rest(), "Light")
    page.reload()
    expect(app.rest().page.get_by_test_id("stApp")).to_have_css("color-scheme", "light")

"""Every beat on the site, in Present and on a phone. test_lessons.py holds the app to the same check."""

import pytest
from playwright.sync_api import expect

from mlr_core.lab.lessons import file
from mlr_core.lab.lessons.catalog import Catalog, Place
from mlr_core.screens.blocks import Table
from tests.browser.fitting import misfits
from tests.browser.harness import PHONE, SMALLEST_TEXT
from tests.screens.viewer import Viewer

FIRST = file.built_in()[0]
COURSE = Catalog().course(Place(FIRST, 0))
WINDOWS = {
    "present": {},
    "upright": PHONE | {"viewport": {"width": 390, "height": 664}},
    "sideways": PHONE | {"viewport": {"width": 844, "height": 390}},
}


def query_of(place):
    return f"lesson={place.lesson.id}&beat={place.at + 1}"


def assert_has_the_apps_numbers(site, place):
    page, wanted = site.page, Viewer(query=query_of(place))
    cells = [cell for table in wanted.all(Table) for row in table.cells for cell in row]
    assert page.locator(".sl-table td").all_text_contents() == cells, page.url
    if any(board["message"] for board, _ in wanted.boards):
        assert page.locator(".sl-message").last.text_content().replace("\u200e", "") == wanted.message


@pytest.mark.parametrize("window", WINDOWS)
def test_every_beat_fits(new_site, window):
    ending = "&present=true" if window == "present" else ""
    site, faults = new_site(**WINDOWS[window]).open(f"?{query_of(COURSE[0])}{ending}"), []
    page = site.page
    for position, place in enumerate(COURSE):
        if window == "upright" and place.lesson is FIRST and position:
            site.button("Next").tap()
            expect(page.locator(".sl-lesson")).to_have_attribute("data-position", str(position))
            if place.beat.plays:
                page.keyboard.press("PageDown")
            expect(page.locator(".sl-lesson[data-playing]")).to_have_count(0)
        elif position:
            site.go(query_of(place) + ending)
        assert site.rest().page.locator(".sl-lesson").get_attribute("data-position") == str(position)
        faults += misfits(site, place)
        import os; os.environ.get("SHOTS") and page.screenshot(path=f"/tmp/fit-shots/{window}-{place.lesson.id}-{place.at+1}.png")
        if (smallest := page.evaluate(SMALLEST_TEXT)) < (18 if window == "present" else 13):
            faults.append(f"{query_of(place)} has text of {smallest} px")
        if window == "upright" and (place.lesson is FIRST or place.beat.says == "answer"):
            assert_has_the_apps_numbers(site, place)
            subject = page.locator(".sl-panel.sl-framed, .sl-marks-tables .sl-table").first
            if subject.count():
                expect(subject, page.url).to_be_in_viewport(ratio=0.3)
    assert not faults, "\n".join(faults)


def test_the_check_finds_each_kind_of_misfit(new_site):
    place = next(place for place in COURSE if "Drag the tip" in place.beat.text)
    site = new_site().open(f"?{query_of(place)}&present=true")
    for style, fault in (
        (".sl-panel { translate: 0 400px }", "px off the screen"),
        (".sl-plot > canvas { height: 40px !important }", "is 40 px high"),
        (".sl-words { width: 9em; overflow: hidden; white-space: nowrap }", "is clipped"),
        (".xtitle { translate: 0 300px }", "the axis title"),
        (".sl-lesson { translate: 0 200px }", "overlaps"),
        ("[data-arrow] { display: none }", "it names"),
    ):
        assert misfits(site.rest(), place) == []
        sheet = site.page.add_style_tag(content=style)
        assert fault in " ".join(misfits(site, place)), style
        sheet.evaluate("sheet => sheet.remove()")

"""The beats on the site, on a phone and in Present."""

from playwright.sync_api import expect

from mlr_core.lab.lessons import file
from mlr_core.lab.lessons.catalog import Catalog, Place
from mlr_core.screens.blocks import Table
from tests.browser.fitting import misfits
from tests.browser.harness import PHONE, SMALLEST_TEXT
from tests.screens.viewer import Viewer

FIRST = file.built_in()[0]
COURSE = Catalog().course(Place(FIRST, 0))
UPRIGHT, SIDEWAYS = {"width": 390, "height": 664}, {"width": 844, "height": 390}
IS_DRAWN_FOR = """({ width }) => innerWidth === width && [...document.querySelectorAll('.sl-figure')]
    .filter((plot) => plot.checkVisibility())
    .every((plot) => Math.abs(plot._fullLayout?.width - plot.parentNode.clientWidth) < 2)"""


def query_of(place):
    return f"lesson={place.lesson.id}&beat={place.at + 1}"


def faults_of(site, place, least_text):
    assert site.page.locator(".sl-lesson").get_attribute("data-position") == str(COURSE.index(place))
    smallest = site.page.evaluate(SMALLEST_TEXT)
    return misfits(site, place) + [f"{query_of(place)} has text of {smallest} px"] * (smallest < least_text)


def assert_has_the_apps_numbers(page, place):
    wanted = Viewer(query=query_of(place))
    tables = [block for block in wanted.body if isinstance(block, Table)]
    cells = [cell for table in tables for row in table.cells for cell in row]
    assert page.locator("#body .sl-table td").all_text_contents() == cells, page.url
    if any(board["message"] for board, _ in wanted.boards):
        assert page.locator(".sl-message").last.text_content().replace("\u200e", "") == wanted.message


def test_every_beat_fits_a_phone_both_ways_up_and_has_the_apps_numbers(new_site):
    site, faults = new_site(**PHONE | {"viewport": UPRIGHT}).open("lessons"), []
    page = site.page
    site.button(FIRST.title).tap()
    for position, place in enumerate(COURSE):
        if place.lesson is not FIRST:
            site.go(query_of(place))
        elif position:
            site.button("Next").tap()
        expect(page.locator(".sl-lesson")).to_have_attribute("data-position", str(position))
        if place.beat.plays and place.lesson is FIRST:
            page.keyboard.press("PageDown")
            expect(page.locator(".sl-lesson[data-playing]")).to_have_count(0)
        faults += faults_of(site.rest(), place, least_text=13)
        # Turning the phone costs less than computing the beat again. The next beat turns it back.
        page.set_viewport_size(turned := SIDEWAYS if page.viewport_size == UPRIGHT else UPRIGHT)
        page.wait_for_function(IS_DRAWN_FOR, arg=turned)
        faults += faults_of(site.rest(), place, least_text=13)
        if place.lesson is FIRST or place.beat.says == "answer":
            assert_has_the_apps_numbers(page, place)
            subject = page.locator(".sl-panel.sl-framed, .sl-marks-tables #body .sl-table").first
            if subject.count():
                expect(subject, page.url).to_be_in_viewport(ratio=0.3)
    assert not faults, "\n".join(faults)


def test_the_site_presents_with_large_text_and_the_check_finds_each_kind_of_misfit(player):
    """The hosts share the boards, and test_lessons.py presents every beat in the app."""
    site = player
    with_table = next(place for place in COURSE if place.beat.highlight == "tables")
    assert not faults_of(site.go(f"{query_of(with_table)}&present=true"), with_table, least_text=18)
    place = next(place for place in COURSE if "Drag the tip" in place.beat.text)
    assert_finds_each_kind_of_misfit(site.go(f"{query_of(place)}&present=true"), place)
    place = next(place for place in COURSE if place.beat.highlight == "eigenvalues")
    site.go(f"{query_of(place)}&present=true")
    sheet = site.page.add_style_tag(content=".heatmap-label text { letter-spacing: 1em }")
    faults = misfits(site, place)
    sheet.evaluate("sheet => sheet.remove()")
    assert "touch" in " ".join(faults)


def assert_finds_each_kind_of_misfit(site, place):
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

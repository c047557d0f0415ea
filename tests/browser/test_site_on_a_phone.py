"""The site on a phone: its controls, its screens, its beats and a finger."""

import random
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings import links
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.plots.theme import loss_text
from mlr_core.screens.blocks import Table
from tests.browser.fitting import COURSE, faults_of, query_of
from tests.browser.harness import FEW, PHONE, SMALLEST_TEXT
from tests.browser.test_arrows import centre, tip
from tests.browser.test_panels import assert_captions_are_whole_and_the_plot_holds_still
from tests.screens.viewer import SCREENS, Viewer

UPRIGHT, SIDEWAYS = {"width": 390, "height": 664}, {"width": 844, "height": 390}
IS_DRAWN_FOR = """({ width }) => innerWidth === width && [...document.querySelectorAll('.sl-figure')]
    .filter((plot) => plot.checkVisibility())
    .every((plot) => Math.abs(plot._fullLayout?.width - plot.parentNode.clientWidth) < 2)"""
SMALL_TARGETS = """() => [...document.querySelectorAll('button, select, summary, nav a, input, textarea')]
    .filter(node => node.checkVisibility({ opacityProperty: false }) && !node.closest('.sl-save, .modebar'))
    .map(node => [node, (node.closest('.switch, label') ?? node).getBoundingClientRect()])
    .filter(([, box]) => Math.min(box.width, box.height) < 43.5)
    .map(([node]) => node.outerHTML.slice(0, 90))"""
SHOWS_REGIONS_OR_LOSS = """() => ['regions', 'loss'].some((name) => {
    const { x, y, width, height } = document.querySelector(`[data-view=${name}]`).getBoundingClientRect();
    const isSeen = (share) => document.elementFromPoint(x + width / 2, y + share * height)
        ?.closest(`[data-view=${name}]`);
    return isSeen(0.25) && isSeen(0.75);
})"""


def test_each_control_changes_a_picture_beside_it(phone):
    rng, page = random.Random(0), phone.open().page
    expect(page.get_by_text("Press Play")).to_be_in_viewport(ratio=1)
    phone.go(FEW)
    for size in [{"width": 667, "height": 331}] * 3 + [PHONE["viewport"]] * 3:
        page.set_viewport_size(size)
        rng.choice(page.locator(".chooser [aria-pressed=false]").all()).tap()
        controls = page.locator(".chosen :is([type=range], [type=radio], [type=checkbox]):visible").all()
        if not controls:
            continue
        (control := rng.choice(controls)).scroll_into_view_if_needed()
        box = control.bounding_box()
        control.tap(position={"x": rng.uniform(0.1, 0.5) * box["width"], "y": box["height"] / 2})
        # A slider that the loss curve follows brings that curve into sight.
        phone.rest().page.wait_for_function(SHOWS_REGIONS_OR_LOSS)
        lab = Lab(links.from_query(dict(parse_qsl(urlsplit(page.url).query)))[0])
        expect(phone.view("loss")).to_contain_text(f"{loss_text(lab.run.losses[0])}")
    phone.go(FEW).page.get_by_role("button", name="Model").evaluate(
        "tab => tab.ariaPressed === 'true' || tab.click()"
    )
    phone.button("Help for L2 penalty").tap()
    expect(page.locator(".help:visible")).to_have_count(1)


def test_every_screen_fits_the_width_with_large_targets_and_text(phone):
    page = phone.page
    for name, tab in SCREENS:
        phone.go(f"page={name}&tab={tab}&student=1&steps=5&{FEW}")
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"], tab
        assert page.locator("main").evaluate("main => main.scrollWidth <= main.clientWidth"), tab
        assert page.evaluate(SMALL_TARGETS) == [] and page.evaluate(SMALLEST_TEXT) >= 13, tab


def assert_has_the_apps_numbers(page, place):
    wanted = Viewer(query=query_of(place))
    tables = [block for block in wanted.body if isinstance(block, Table)]
    cells = [cell for table in tables for row in table.cells for cell in row]
    assert page.locator("#body .sl-table td").all_text_contents() == cells, page.url
    if any(board["message"] for board, _ in wanted.boards):
        assert page.locator(".sl-message").last.text_content().replace("\u200e", "") == wanted.message


def fullest_beats():
    """Of the beats that show the same panels, the one whose bar needs most room."""

    def panels(place):
        return place.beat.page, place.beat.settings.tab, place.beat.panels

    def room(place):
        return len(place.beat.live), place.beat.asks is not None, len(place.beat.text)

    fullest = {panels(place): place for place in sorted(COURSE, key=room)}
    return sorted(fullest.values(), key=COURSE.index)


def test_beats_fit_both_ways_up_and_have_the_apps_numbers(phone):
    page, faults = phone.page, []
    page.set_viewport_size(UPRIGHT)
    phone.open("lessons").button(COURSE[0].lesson.title).tap()
    phone.button("Next").tap()
    expect(page.locator(".sl-lesson")).to_have_attribute("data-position", "1")
    for place in fullest_beats():
        faults += faults_of(phone.go(query_of(place)), place, least_text=13)
        # Turning the phone costs less than computing the beat again. The next beat turns it back.
        page.set_viewport_size(turned := SIDEWAYS if page.viewport_size == UPRIGHT else UPRIGHT)
        page.wait_for_function(IS_DRAWN_FOR, arg=turned)
        faults += faults_of(phone.rest(), place, least_text=13)
        assert_has_the_apps_numbers(page, place)
        subject = page.locator(".sl-panel.sl-framed, .sl-marks-tables #body .sl-table").first
        if subject.count():
            expect(subject, page.url).to_be_in_viewport(ratio=0.3)
    assert not faults, "\n".join(faults)


def test_captions_are_whole_and_the_plot_holds_still(phone):
    page = phone.open("?lesson=separable&beat=4").page
    page.locator(".sl-chooser").get_by_role("button", name="Loss").tap()
    assert_captions_are_whole_and_the_plot_holds_still(phone)


def test_of_two_tips_under_a_finger_the_nearer_moves(phone):
    phone.open("?arrows=true&start=given&weights=[[0,0,0],[1,1.2,-1],[1,1.2,0]]")
    phone.swipe(centre(tip(phone, 0)), (0, 60))
    expect(tip(phone, 0)).not_to_have_attribute("aria-valuetext", "1.00 and 1.00")
    expect(tip(phone, 1)).to_have_attribute("aria-valuetext", "1.20 and 1.20")


def test_a_finger_takes_a_point_sideways_and_scrolls_past_it_upwards(phone):
    phone.open("?points=30&step=300")
    X = Lab(Experiment(points=30)).training.X
    point = X[X[:, 0].argmin()]
    phone.swipe(phone.on_screen("regions", *point), (0, -30))
    phone.page.wait_for_function("document.querySelector('main').scrollTop > 0")
    assert "source=" not in phone.rest().page.url
    phone.swipe(phone.on_screen("regions", *point), (120, 10))
    phone.until_address_has("source=drawn").button("Undo").tap()
    expect(phone.button("Undo")).to_be_hidden()

"""One tour of every screen, in the app and on the site side by side."""

import re

from playwright.sync_api import expect

from mlr_core.lab.lessons import file
from mlr_core.lab.settings.experiment import PAGES
from mlr_core.screens.screen import tabs_of
from tests.browser.harness import FEW
from tests.browser.wcag import wcag_faults
from tests.screens.viewer import SCREENS

INKS = {"dark": re.compile(r"^rgb\(2\d\d,"), "light": re.compile(r"^rgb\(\d\d,")}
# These two pages have no kind of block or control that the others lack.
SPARED_FROM_AXE = ("learning-rate", "softmax")
# Both hosts keep a formula's source beside it.
SAYS = """() => {
    const page = document.querySelector('.st-key-page, #body');
    const all = (selector, read = (node) => node.textContent) => [...page.querySelectorAll(selector)]
        .filter(node => !node.closest('dialog, details:not([open]), [role=tablist], .help'))
        .map(read).map(text => text.trim());
    const app = (...names) => names.map(name => `[data-testid=${name}]`).join();
    return {
        sentences: all(`.sl-sentence, .sl-note, .sl-remark, .sl-heading, .sl-right, .sl-wrong, .sl-info,
            .sl-error, .card small, ${app('stAlert')} p`),
        tables: all('.sl-numbers :is(th, td), .sl-tables :is(caption, td)'),
        formulas: all('annotation'),
        boards: all('.sl-title, .sl-caption, .sl-message, .sl-readout, .legendtext, .sl-spoken td'),
        buttons: all(`button.button, ${app('stButton', 'stDownloadButton')} button,
            ${app('stPopoverButton')} p`,
            (node) => node.checkVisibility() ? node.ariaLabel || node.innerText : '').filter(Boolean),
        boxes: all('textarea:not([aria-hidden]), [type=number]', (node) => node.value),
    };
}"""


def use_theme(host, scheme):
    host.page.emulate_media(color_scheme=scheme)
    expect(host.page.locator("[data-testid=stApp], #body")).to_have_css("color", INKS[scheme])


def assert_say_the_same(app, site, tab):
    """Returns the number of texts that were compared."""
    if tab == "own":
        expect(site.page.get_by_text("Lessons are written in the Softmax Lab app")).to_be_visible()
        return 0
    wanted = app.rest().page.evaluate(SAYS)
    site.rest().page.wait_for_function(f"n => ({SAYS})().formulas.length === n", arg=len(wanted["formulas"]))
    said = site.page.evaluate(SAYS)
    if tab == "ready":
        # The site was built with lessons of a teacher's own.
        said = {kind: [text for text in said[kind] if text in wanted[kind]] for kind in said}
    assert said == wanted, app.page.url
    return sum(map(len, said.values()))


def test_the_two_hosts_say_the_same_and_their_pages_have_no_wcag_fault(app, new_site):
    site = new_site()
    compared, faults = 0, []
    for host in (app, site):
        host.open(f"?{FEW}&classes=2&steps=20&step=7&student=s1&l2=0.1")
    use_theme(site, "dark")
    for page, tab in SCREENS:
        tabs = tabs_of(page)
        is_first_tab = tab == next(iter(tabs))
        for host in (app, site):
            if not is_first_tab:
                host.tab(tabs[tab].title)
            elif page != "train":
                host.visit(PAGES[page])
            if is_first_tab and page not in SPARED_FROM_AXE:
                faults += wcag_faults(host.page)
        compared += assert_say_the_same(app, site, tab)
        # Halfway, the hosts swap themes, so that axe sees each host in both.
        if (page, tab) == SCREENS[len(SCREENS) // 2]:
            use_theme(app, "dark")
            use_theme(site, "light")
    for host in (app, site):
        host.visit("Lessons").page.get_by_role("tab", name="All lessons").click()
        host.button(file.built_in()[0].title).click()
        faults += wcag_faults(host.until_address_has("beat=1").page)
    assert not faults, "\n".join(faults)
    assert compared > 1000

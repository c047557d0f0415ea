"""What axe-core and a screen reader find."""

import itertools
import os
import re

import pytest
from playwright.sync_api import expect

from mlr_core.lab.computing.results import Lab
from mlr_core.lab.lessons import file
from mlr_core.lab.settings.experiment import Experiment

try:
    from axe_playwright_python.base import AXE_SCRIPT
except ImportError:
    AXE_SCRIPT = ""

WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
FAULTS = """async (runOnly) => {
    // A colour that is still changing has no contrast of its own.
    for (const change of document.getAnimations()) if (change instanceof CSSTransition) change.finish();
    // plotly's drawings are hidden from screen readers, and have thousands of nodes.
    const options = { runOnly, resultTypes: ['violations'], selectors: false, preload: false };
    const { violations } = await axe.run({ exclude: ['.main-svg'] }, options);
    return violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`));
}"""
UNSPOKEN = """() => [...document.querySelectorAll('.sl-panel')]
    .filter((panel) => panel.checkVisibility() && panel.querySelector('.sl-figure'))
    .filter((panel) => !panel.querySelector('.sl-spoken').textContent.trim())
    .map((panel) => `${panel.dataset.view} has no text for a screen reader`)"""
INKS = {"dark": re.compile(r"^rgb\(2\d\d,"), "light": re.compile(r"^rgb\(\d\d,")}
SMALL = "steps=20&points=60&student=s1"


@pytest.mark.skipif(not AXE_SCRIPT and not os.environ.get("CI"), reason="This needs axe-playwright-python.")
def test_the_main_pages_have_no_wcag_fault_in_either_theme_and_each_panel_has_a_text(either_player):
    host = either_player
    page, faults = host.open(f"?{SMALL}").page, []
    page.evaluate(AXE_SCRIPT)
    schemes = itertools.cycle(INKS)

    def check(name):
        """The pages take turns in the two themes."""
        found = page.evaluate(FAULTS, WCAG) + page.evaluate(UNSPOKEN)
        faults.extend(f"{name}: {fault}" for fault in found)
        page.emulate_media(color_scheme=(scheme := next(schemes)))
        expect(page.locator("[data-testid=stApp], #body")).to_have_css("color", INKS[scheme])

    for title in ("Train", "Data", "One step", "Evaluate", "Lessons", "Practice"):
        if title != "Train":
            host.visit(title)
        check(title)
    host.visit("Lessons").button(file.built_in()[0].title).click()
    host.until_address_has("beat=1")
    check("A beat")
    assert not faults, "\n".join(faults)


def test_a_matrix_reads_as_a_table_that_follows_the_step(player):
    table = player.open(f"?{SMALL}").view("confusion").get_by_role("table")
    lab = Lab(Experiment(steps=20, points=60))
    for button, step in (("Last", 20), ("First", 0)):
        player.button(button).click()
        expect(table.get_by_role("cell")).to_have_text(["", *map(str, lab.run.confusion(step).flat)])
    for role in ("rowheader", "columnheader"):
        expect(table.get_by_role(role)).to_have_text(list(lab.data.classes))
    assert "A chart of Mean loss against Step. It shows train, test." in player.view("loss").aria_snapshot()

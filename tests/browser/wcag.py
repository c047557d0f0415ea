"""What axe-core finds on a screen, and the panels that a screen reader cannot read."""

# Outside CI the test that uses axe is skipped, but it is still imported.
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


def wcag_faults(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    return [f"{page.url}: {fault}" for fault in page.evaluate(FAULTS, WCAG) + page.evaluate(UNSPOKEN)]

"""Whether the open beat fits its window."""

from mlr_core.lab.lessons import file
from mlr_core.lab.lessons.catalog import Catalog, Place
from tests.browser.harness import SMALLEST_TEXT

COURSE = Catalog().course(Place(file.built_in()[0], 0))
# Returns a sentence for each picture off the screen, clipped text and overlap.
MISFITS = """() => {
    const seen = (selector) => [...document.querySelectorAll(selector)]
        .filter((node) => node.checkVisibility({ visibilityProperty: true }) && !node.closest('.sl-spoken'));
    const box = (node) => node.getBoundingClientRect();
    const name = (node) => node.dataset.view ?? node.textContent.slice(0, 30);
    const main = box(document.querySelector('main, [data-testid=stMain]'));
    const [bottom, right] = [Math.min(main.bottom, innerHeight), Math.min(main.right, innerWidth)];
    const faults = [];
    for (const panel of seen('.sl-panel')) {
        const over = Math.max(box(panel).bottom - bottom, box(panel).right - right, -box(panel).top);
        if (over > 2) faults.push(`${name(panel)} is ${Math.round(over)} px off the screen`);
        const plot = panel.querySelector('.sl-figure') && panel.querySelector('.sl-plot > canvas');
        if (plot && box(plot).height < 60) faults.push(`${name(panel)} is ${box(plot).height} px high`);
        for (const title of panel.querySelectorAll('.xtitle, .ytitle')) {
            const [own, frame] = [box(title), box(panel)];
            const out = Math.max(own.right - frame.right, frame.left - own.left,
                own.bottom - frame.bottom, frame.top - own.top);
            if (out > 2 && own.width) faults.push(`the axis title ${name(title)} is clipped`);
        }
    }
    for (const text of seen('.sl-caption, .sl-title, .sl-message, .sl-words, .sl-readout, .sl-arrow-words')) {
        const isClipped = text.scrollHeight > text.clientHeight + 3
            || text.scrollWidth > text.clientWidth + 1;
        if (isClipped && text.clientWidth) faults.push(`${name(text)} is clipped`);
    }
    for (const matrix of seen('.heatmaplayer')) {
        const cells = [...matrix.querySelectorAll('.heatmap-label text')].map(box);
        const touches = (cell, at) => at && Math.abs(cell.top - cells[at - 1].top) < 2
            && cell.width && cell.left < cells[at - 1].right + 1;
        if (cells.some(touches)) faults.push(`the numbers of ${name(matrix.closest('.sl-panel'))} touch`);
    }
    const parts = seen(`.sl-panel, .sl-transport, .sl-message, .sl-lesson, .sl-table, footer, .control,
        [data-testid=stButton], .button:not(.control *)`);
    for (const [at, one] of parts.entries()) for (const other of parts.slice(at + 1)) {
        const [a, b] = [box(one), box(other)];
        const across = Math.min(a.right, b.right, right) - Math.max(a.left, b.left);
        const down = Math.min(a.bottom, b.bottom, bottom) - Math.max(a.top, b.top);
        // A phone's bar leaves a corner free for its buttons.
        const isApart = one.contains(other)
            || (one.matches('.sl-lesson') && other.closest('[data-name=lesson_buttons]'));
        if (across > 4 && down > 4 && !isApart) faults.push(`${name(one)} overlaps ${name(other)}`);
    }
    return faults;
}"""
_BUTTONS = ("Check", "Read more", "Close", "Restore", "Hand in", "Undo", "Present")
# What a text may ask for, and the element that it takes.
_HANDLES = {
    "slider": "[type=range]:not(.sl-track *), [data-bias]",
    "Drag the dot": "[data-landing]",
    "Drag the tip": "[data-arrow]",
    "drag the step": ".sl-track input",
    "Draw a digit": ".sl-paper",
}


def misfits(app, place):
    text = place.beat.plain_text
    named = [app.button(name) for name in _BUTTONS if f" {name}" in text]
    named += [app.page.locator(selector) for words, selector in _HANDLES.items() if words in text]
    faults = app.page.evaluate(MISFITS)
    faults += [f"it names {control}" for control in named if not control.filter(visible=True).count()]
    size = app.page.viewport_size
    return [f"{place.lesson.id} {place.at + 1} at {size['width']}: {fault}" for fault in faults]


def query_of(place):
    return f"lesson={place.lesson.id}&beat={place.at + 1}"


def faults_of(site, place, least_text):
    assert site.page.locator(".sl-lesson").get_attribute("data-position") == str(COURSE.index(place))
    smallest = site.page.evaluate(SMALLEST_TEXT)
    faults = misfits(site, place)
    if smallest < least_text:
        faults.append(f"{query_of(place)} has text of {smallest} px")
    return faults

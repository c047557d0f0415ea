"""A seeded random walk in one tab. For long ones: `python -m tests.browser.walk FIRST_SEED WALKS CLICKS`."""

import contextlib
import io
import random
import sys
import time
from collections import Counter

import openpyxl
from playwright.sync_api import Error as PlaywrightError

from tests.browser import truth
from tests.browser.harness import ROOT, App, chromium, serving


def _table(*names):
    columns = {
        "width": [f"{n % 7}.{n % 4}" for n in range(36)],
        "height": [str(n * n % 11) for n in range(36)],
        "age": [str(n % 5 + n // 12) for n in range(36)],
        "kind": [("ash", "<b>elm</b>", "oak")[n // 12] for n in range(36)],
        "sick": [("no", "yes")[n % 3 == 0] for n in range(36)],
    } | {f"m{k}": [str(n * k % 13 / 2) for n in range(35)] + ["NA"] for k in range(2, 8)}
    return [names, *zip(*(columns[name] for name in names), strict=True)]


def _csv(*names):
    return "".join(",".join(row) + "\n" for row in _table(*names)).encode()


def _workbook():
    book = openpyxl.Workbook()
    book.active.append(["Measured in spring"])
    for title, names in {"Trees": ("width", "height", "age", "kind"), "Health": ("sick", "m2", "m3")}.items():
        sheet = book.create_sheet(title)
        for row in _table(*names):
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


FILES = {
    "trees.csv": _csv("width", "height", "age", "kind"),
    "reordered.csv": _csv("age", "kind", "height", "width"),
    "asks.csv": _csv("sick", "width", "age", "kind"),
    "wide.csv": _csv("sick", "m2", "m3", "m4", "m5", "m6", "m7", "width", "age"),
    "sheets.xlsx": _workbook(),
    "one class.csv": b"a,b,kind\n1,2,x\n3,4,x\n",
    "empty.csv": b"\n",
    "answers.json": (ROOT / "tests/lab/fixtures/answers-v1.json").read_bytes(),
}
TEXTS = ["5 1\n2 7", "[1 0 0; 0 2 0; 1 1 3]", "0.5, -1, 2", "ash, elm", "1,000 2\n3", "", "1000 1001"]
KEYS = ["End", "Home", "ArrowRight", "ArrowLeft", "PageDown", "PageUp", "Escape"]
# By the seed. From the first screen alone, few walks would find these.
STARTS = ["", "?arrows=true", "?lesson=start&beat=7", "?lesson=challenges&beat=5", "?lesson=softmax&beat=2"]
STARTS += ["?lesson=softmax&beat=5", "practice", "?detail=along", "learning-rate?tab=landscape"]
# Beyond these shares of their sliders, runs take long enough to slow the walk.
REACH = {"Points": 0.45, "Classes": 0.5, "Steps": 0.65}
# The body has no height, so it never counts as visible.
_WHOLE_PAGE = "[data-testid=stApp]"
# Action: its weight, and what it is done to.
TARGETS = {
    "page": (6, "[data-testid=stHeader] a[href]"),
    "tab": (6, "[role=tab]"),
    "choice": (7, "[role=radio], label:has([role=switch]), .st-key-review [aria-pressed], [data-tag] button"),
    "menu": (7, "[role=combobox]"),
    "slider": (6, "[data-testid=stSlider] [role=group], .sl-track input, .sl-slider input"),
    "button": (6, "[data-testid=stButton] button:enabled, .sl-actions button"),
    "popover": (2, "[data-testid=stPopoverButton]"),
    "fold": (4, "summary"),
    "player": (3, ".sl-board button:not(.sl-play, .modebar-btn), .sl-lesson button:enabled"),
    "drag": (3, "[data-arrow], [data-bias], [data-landing], [data-start], .sl-slider input"),
    "point": (2, ".sl-plot:has(.sl-points)"),
    "term": (1, ".sl-term"),
    "chart": (2, ".sl-plot"),
    "number": (3, "[type=number]"),
    "text": (3, "textarea:not([aria-hidden]), [data-testid=stTextInput] input, .sl-worksheet input"),
    "upload": (2, "[class*=st-key-table_file], [class*=st-key-new_rows_file], [class*=st-key-answer_file]"),
    "key": (2, _WHOLE_PAGE),
    "back": (1, _WHOLE_PAGE),
    "reload": (0.5, _WHOLE_PAGE),
}
# Nobody can click what a popover or an enlarged panel covers.
_NAME_IF_IN_REACH = """(node) => {
    node.scrollIntoView({ block: 'nearest' });
    const { x, y, width, height } = node.getBoundingClientRect();
    const isCovered = !node.matches('body, [data-testid=stApp]')
        && !node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    return isCovered ? null : (node.ariaLabel ?? node.innerText.slice(0, 30));
}"""


class Walk:
    targets, popover = TARGETS, "[data-testid=stPopoverBody]"

    def __init__(self, app, seed):
        self.app, self.page, self.rng = app, app.page, random.Random(seed)
        self.start, self.trail, self.seen = STARTS[seed % len(STARTS)], [], Counter()

    def go(self, clicks):
        self.app.open(self.start)
        self.entries = self._history_index()
        idle = 0
        while (done := len(self.trail)) < clicks:
            self._act()
            if len(self.trail) > done:
                self.check()
                idle = 0
            else:
                idle += 1
            assert idle < 500, ("Nothing can be clicked.", self.page.url, self.trail[-12:])
        return self

    def check(self):
        """A click takes a moment to arrive, so the screen has a while to become true."""
        deadline, found = time.monotonic() + 30, ["The page never came to rest."]
        while found and time.monotonic() < deadline and not self.app.errors:
            with contextlib.suppress(PlaywrightError):
                self.app.rest()
                found = self.untruths()
        assert not found + self.app.errors, (found + self.app.errors, self.page.url, self.trail[-12:])

    def untruths(self):
        screen = self.page.evaluate(truth.READ_SCREEN)
        self.seen.update(screen["controls"].keys())
        return truth.untruths(screen, FILES)

    def _history_index(self):
        return self.page.evaluate("navigation.currentEntry.index")

    def _act(self):
        [action] = self.rng.choices(list(self.targets), [weight for weight, _ in self.targets.values()])
        if self.page.locator(".sl-qr:visible").count():
            return self.page.keyboard.press("Escape")
        scope = self.page.locator(f"{self.popover}:visible")
        if not scope.count():
            scope = self.page
        elif self.rng.random() < 0.06:
            return self.page.keyboard.press("Escape")
        targets = scope.locator(self.targets[action][1]).filter(visible=True)
        if not (count := targets.count()):
            return None
        target = targets.nth(self.rng.randrange(count))
        # The last click's rerun may still take the target away, as it may from a person.
        with contextlib.suppress(PlaywrightError):
            if (name := target.evaluate(_NAME_IF_IN_REACH, timeout=1000)) is None:
                return None
            detail = getattr(self, f"_{action}", self._click)(target, name)
            self.trail.append((action, name, detail))
        if self.page.locator("[role=combobox][aria-expanded=true]").count():
            self.page.keyboard.press("Escape")
        return None

    def _click(self, target, _, share=None):
        box = target.bounding_box(timeout=1000) or {"width": 0, "height": 0}
        at = share and {"x": share[0] * box["width"], "y": share[1] * box["height"]}
        target.click(position=at, timeout=2000)

    def _menu(self, target, name):
        self._click(target, name)
        options = self.page.get_by_role("option").and_(self.page.locator(":not(option)"))
        options.first.wait_for(timeout=2000)
        # A rerun may have closed the menu again.
        option = options.nth(self.rng.randrange(options.count() or 1))
        chosen = option.inner_text(timeout=1000)
        option.click(timeout=2000)
        return chosen

    def _slider(self, target, name):
        share = self.rng.uniform(0.02, REACH.get(name, 0.98))
        self._click(target, name, (share, 0.5))
        return share

    def _chart(self, target, name):
        self._click(target, name, (self.rng.uniform(0.3, 0.8), self.rng.uniform(0.3, 0.7)))

    def _drag(self, target, _):
        target.hover(timeout=2000)
        if not (box := target.bounding_box(timeout=1000)):
            return
        self.page.mouse.down()
        self.page.mouse.move(*(box[axis] + self.rng.uniform(-80, 80) for axis in "xy"), steps=3)
        self.page.mouse.up()

    def _point(self, target, _):
        marker = target.locator(".trace:not([class*=tracemoving]) .point").first
        if not (box := marker.bounding_box(timeout=1000)):
            return
        at = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
        self.page.mouse.move(*at)
        self.page.mouse.down()
        self.page.mouse.move(*(end + self.rng.uniform(-60, 60) for end in at), steps=3)
        self.page.mouse.up()

    def _number(self, target, _):
        self._click(target, _)
        target.fill(text := self.rng.choice(["", "1", "2", "7"]), timeout=1000)
        target.press("Enter", timeout=1000)
        target.blur(timeout=1000)
        return text

    def _text(self, target, _):
        target.fill(text := self.rng.choice(TEXTS), timeout=1000)
        target.blur(timeout=1000)
        return text

    def _upload(self, target, _):
        name = self.rng.choice(list(FILES))
        self.app.upload(FILES[name], name, target)
        return name

    def _key(self, *_):
        self.page.evaluate("document.activeElement.blur()")
        self.page.keyboard.press(key := self.rng.choice(KEYS))
        return key

    def _back(self, *_):
        if self._history_index() > self.entries:
            self.page.go_back()

    def _reload(self, *_):
        self.page.reload()


def report(walk, seed, clicks):
    try:
        walk.go(clicks)
        actions = dict(Counter(action for action, *_ in walk.trail))
        print(
            f"Seed {seed}: {clicks} actions, {len(walk.seen)} different controls, all true",
            actions,
            flush=True,
        )
    except AssertionError as failure:
        walk.page.screenshot(path=f"walk-{seed}.png")
        print(f"Seed {seed} failed, see walk-{seed}.png: {failure}", flush=True)
    walk.app.close()


if __name__ == "__main__":
    first, walks, clicks = map(int, sys.argv[1:])
    with chromium() as browser, serving(log=None) as (address, _):
        for seed in range(first, first + walks):
            report(Walk(App(browser, address), seed), seed, clicks)

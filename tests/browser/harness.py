"""A real server and a real browser, for the browser tests and the benchmarks."""

import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import expect, sync_playwright

from mlr_core.lab.settings.experiment import PAGES
from mlr_core.screens.screen import tabs_of

ROOT = Path(__file__).parents[2]
# The headless shell starts a page sooner, having no window to build.
_BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome"]
BROWSER = next(filter(None, map(shutil.which, _BROWSERS)), None)
# A test's page lives for seconds, and most of those go into compiling and collecting garbage. Tabs that
# share a process share what has been compiled.
_V8 = "--no-turbofan --no-flush-bytecode --min-semi-space-size=64 --initial-old-space-size=400"
SHORT_LIVED = [f"--js-flags={_V8}", "--process-per-site"]
# Where the site's Python runs only for a moment, optimising it costs more than it saves.
ONE_VISIT = [f"--js-flags={_V8} --no-wasm-tier-up --no-wasm-dynamic-tiering"]
WINDOW = {"width": 1366, "height": 768}
PHONE = {"viewport": {"width": 390, "height": 740}, "has_touch": True, "is_mobile": True}
PROJECTOR = {"width": 1280, "height": 720}
# plotly takes longer over the default 300 points than over all the other panels together.
FEW = "points=30"
TABS = {page: {name: tab.title for name, tab in tabs_of(page).items()} for page in PAGES}
AT_REST = """() =>
    document.querySelector('[data-test-script-state=notRunning] :is(.st-key-page, .st-key-trouble) *')
    && !document.querySelector('[data-stale=true], [data-testid=stSkeleton]')
    && !document.querySelector('.sl-board:not([data-state=resting])')
    && [...document.querySelectorAll('[class*=st-key-board_]')].every(n => n.querySelector('.sl-board'))"""
SITE_AT_REST = """() => document.querySelector('[data-live]:not([data-busy])')
    && !document.querySelector('.sl-board:not([data-state=resting])')"""
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll(':is([data-testid=stMain], main) *')]
    .filter(node => [...node.childNodes].some(child => child.nodeType === 3 && child.data.trim())
        && node.checkVisibility() && !node.closest('.katex, math, canvas, style, .sl-spoken'))
    .map(node => parseFloat(getComputedStyle(node).fontSize)))"""


@contextmanager
def serving(script=ROOT / "app.py", command=None, folder=ROOT, port=0, flags=(), log=subprocess.DEVNULL):
    """Yields the address and the process."""
    if not port:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
    command = command or [sys.executable, "-m", "streamlit", "run", str(script)]
    flags = [
        *flags,
        "--logger.enableRich=false",
        f"--server.port={port}",
        "--server.address=127.0.0.1",
        "--server.headless=true",
    ]
    process = subprocess.Popen([*command, *flags], cwd=folder, stdout=log, stderr=log)
    try:
        _wait_for(address := f"http://127.0.0.1:{port}", process)
        yield address, process
    finally:
        process.kill()
        process.wait()


def _wait_for(address, process):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        try:
            return direct.open(f"{address}/_stcore/health", timeout=5).close()
        except OSError:
            time.sleep(0.02)
    raise RuntimeError("The server did not start.")


@contextmanager
def chromium(flags=()):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER, args=flags)
        yield browser
        browser.close()


class App:
    """One visitor's tab, in a new context unless it is given a `profile` to share."""

    def __init__(self, browser, address, profile=None, **options):
        self.address, self.is_guest = address, profile is not None
        self.context = profile or browser.new_context(**{"viewport": WINDOW, **options})
        self.context.set_default_timeout(40_000)
        self.page = self.context.new_page()
        self.errors, self.requests, self.sent = [], [], []
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("websocket", lambda link: link.on("framesent", lambda frame: self.sent.append(frame)))

    def close(self):
        if self.is_guest:
            # A tab leaves its theme and its student's work behind.
            self.page.evaluate("() => { try { localStorage.clear(); } catch {} }")
        (self.page if self.is_guest else self.context).close()

    def open(self, path=""):
        self.page.goto(f"{self.address}/{path}")
        return self.rest()

    def rest(self):
        self.page.wait_for_function(AT_REST)
        return self

    def until_address_has(self, text):
        """The address is rewritten by the rerun that a change causes, so this waits for the change."""
        self.page.wait_for_function(
            "text => decodeURIComponent(location.href + '&').includes(text)", arg=text
        )
        return self.rest()

    def visit(self, title):
        link = self.page.get_by_role("link", name=title, exact=True)
        link.click()
        self.page.locator(f"a[aria-current=page]:has-text('{title}')").wait_for()
        return self.until_address_has("?v=1")

    def tab(self, title):
        self.page.get_by_role("tab", name=title).click()
        return self.until_address_has(
            "tab=" + next(tab for tabs in TABS.values() for tab in tabs if tabs[tab] == title)
        )

    def type(self, label, text, role="spinbutton"):
        box = self.page.get_by_role(role, name=label, exact=True)
        box.fill(text)
        box.press("Enter")
        box.blur()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def menu(self, name):
        return self.page.get_by_role("combobox", name=name, exact=True)

    def choose(self, menu, option):
        self._take(option, self.menu(menu).click)

    def _take(self, option, open_menu):
        # The rerun of the last change may still come, and close the menu.
        for is_last_try in (False, False, True):
            with suppress(() if is_last_try else PlaywrightError):
                open_menu()
                self.page.get_by_role("option", name=option, exact=True).click(timeout=10_000)
                break

    def expect_chosen(self, menu, option):
        expect(self.menu(menu)).to_have_value(option)

    def add_to(self, menu, option):
        box = self.page.get_by_test_id("stMultiSelect").get_by_role("combobox", name=menu)

        def search():
            box.fill("")
            box.fill(option)

        self._take(option, search)

    def pick(self, menu, *options):
        """Empty a menu of several, and choose these."""
        holder = self.page.get_by_test_id("stMultiSelect").filter(
            has=self.page.get_by_role("combobox", name=menu)
        )
        holder.get_by_role("button", name="Clear all").click()
        for count, option in enumerate(options):
            expect(
                self.rest().page.locator(holder_tags := "[data-testid=stMultiSelect] [data-tag]")
            ).to_have_count(count)
            self.add_to(menu, option)
        expect(self.page.locator(holder_tags)).to_have_count(len(options))
        self.page.keyboard.press("Escape")
        return self.rest()

    def swipe(self, start, by):
        touch = self.context.new_cdp_session(self.page)
        for kind, share in [("Start", 0), *(("Move", n / 9) for n in range(1, 10))]:
            at = {"x": start[0] + share * by[0], "y": start[1] + share * by[1]}
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [at]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def upload(self, text, name="table.csv", within=None):
        content = text.encode() if isinstance(text, str) else text
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        (within or self.page.get_by_test_id("stSidebar")).locator("input[type=file]").set_input_files(file)

    def download(self, name):
        with self.page.expect_download() as download:
            self.button(name).click()
        return Path(download.value.path()).read_bytes()

    @property
    def board(self):
        return self.page.locator(".sl-board").first

    def view(self, name):
        return self.page.locator(f"[data-view={name}]")

    def figure(self, view, expression):
        """Evaluates `expression` on the view's plotly element, `plot`."""
        return self.view(view).locator(".sl-figure").evaluate(f"plot => {expression}")

    def on_screen(self, view, x, y):
        """The window position of a point on a view's axes."""
        box = self.view(view).locator(".sl-figure").bounding_box()
        across, down = self.figure(
            view,
            f"[[plot._fullLayout.xaxis, {x}], [plot._fullLayout.yaxis, {y}]]"
            ".map(([a, v]) => a._offset + a.c2p(v))",
        )
        return box["x"] + across, box["y"] + down

    def hover_text(self, view, x, y):
        self.page.mouse.move(0, 0)
        self.view(view).locator(".hovertext").wait_for(state="detached")
        self.page.mouse.move(*self.on_screen(view, x, y), steps=3)
        self.view(view).locator(".hovertext").wait_for()
        return self.view(view).locator(".hovertext")


class Site(App):
    """A tab on the static site, which takes the app's paths."""

    def open(self, path=""):
        page, _, query = path.partition("?")
        self.page.goto(f"{self.address}/?{query}{f'&page={page}' if page else ''}")
        return self.rest()

    def go(self, query):
        """As the browser's Back does, with no reload."""
        script = (
            "query => { history.pushState(null, '', `?${query}`); dispatchEvent(new Event('popstate')); }"
        )
        self.page.evaluate(script, query)
        return self.rest()

    def rest(self):
        self.page.wait_for_function(SITE_AT_REST, timeout=90_000)
        return self

    def choose(self, menu, option):
        self.menu(menu).select_option(label=option)

    def upload(self, text, name="table.csv", within=None):
        super().upload(text, name, within or self.page.locator("#dock"))


class RunningSite(Site):
    """A tab whose Python has started already. It opens a path without a reload."""

    def start(self):
        super().open("softmax?tab=overflow")
        return self

    @contextmanager
    def lent(self):
        """Gives the tab to one test. Afterwards its window is restored, and it must have had no error."""
        window = self.page.viewport_size
        self.page.bring_to_front()
        yield
        self.page.mouse.up()
        self.clear()
        self.page.set_viewport_size(window)
        self.page.emulate_media(color_scheme="light")
        errors = self.errors.copy()
        self.errors.clear()
        assert errors == []

    def open(self, path=""):
        page, _, query = path.partition("?")
        return self.go(f"{query}&page={page}" if page else query)

    def clear(self):
        """Go to a screen with no board, so that the next screen begins with a new one."""
        self.open("softmax?tab=overflow")

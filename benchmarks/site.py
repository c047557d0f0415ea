"""The static site beside the app: `python -m benchmarks.site`."""

import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from benchmarks.player import changed_rate, frame_rate
from mlr_core.site.build import build
from tests.browser.harness import App, chromium, serving
from tests.browser.static import hosting


class Site(App):
    def rest(self):
        self.page.locator("[data-live]:not([data-busy]) [data-state=resting]").wait_for()
        return self


def seconds_until(browser: Browser, address: str, shown: str) -> float:
    """With an empty browser cache."""
    app, start = App(browser, address), time.perf_counter()
    app.page.goto(f"{address}/", wait_until="commit")
    app.page.wait_for_function("shown => document.querySelector(shown)", arg=shown)
    elapsed = time.perf_counter() - start
    app.close()
    return elapsed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        build(Path(folder), say=lambda _: None)
        with hosting(folder) as (site, sent), serving() as (served, _):
            seconds_until(browser, site, "[data-live]")
            before = sum(size for _, size in sent[: [path for path, _ in sent].index("/offline.js")])
            print(f"{before / 1e6:.2f} MB before the picture, {sum(dict(sent).values()) / 1e6:.1f} MB in all")
            rounds = [[seconds_until(browser, at, "[data-step]") for at in (site, served)] for _ in range(7)]
            ours, theirs = map(median, zip(*rounds, strict=True))
            print(f"First picture: {ours:.2f} s, the app {theirs:.2f} s, {ours / theirs:.2f}×")
            print(f"Live after {median(seconds_until(browser, site, '[data-live]') for _ in range(3)):.1f} s")
            ours = changed_rate(app := Site(browser, site))
            display = frame_rate(app.open(), False)[0]
            app.button("Play").click()
            print(f"Play: {frame_rate(app, False)[1] / display:.2f} of the display")
            app.close()
            theirs = changed_rate(App(browser, served))
            print(f"A changed rate: {ours:.0f} ms, the app {theirs:.0f} ms, {ours / theirs:.2f}×")

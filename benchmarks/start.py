"""From the command to the first picture, beside a bare page: `python -m benchmarks.start`."""

import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from tests.browser.harness import ROOT, App, chromium, serving


def first_picture(browser: Browser, script: Path, drawn: str) -> float:
    """With a new server and an empty browser cache."""
    app = App(browser, "")
    start = time.perf_counter()
    with serving(script) as (address, _):
        app.page.goto(address, wait_until="commit")
        app.page.wait_for_function("drawn => document.querySelector(drawn)", arg=drawn)
        elapsed = time.perf_counter() - start
        app.context.close()
    return elapsed


if __name__ == "__main__":
    pages = ((ROOT / "app.py", ".sl-board[data-step]"), (ROOT / "benchmarks/peers/bare_page.py", ".js-line"))
    with chromium() as browser:
        rounds = [[first_picture(browser, *page) for page in pages] for _ in range(15)]
    ours, bare = map(median, zip(*rounds, strict=True))
    print(f"All four views after {ours:.2f} s, the bare page's chart after {bare:.2f} s, {ours / bare:.2f}×")

"""The static site beside the app: `python -m benchmarks.site`."""

import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from benchmarks.player import changed_rate, frame_rate
from mlr_core.site import parts
from mlr_core.site.build import build
from tests.browser.harness import App, Site, chromium, serving
from tests.browser.static import hosting

PEER = Path(__file__).parent / "peers" / "bare_pyodide.html"


def build_peer(folder: Path) -> None:
    """Pyodide and numpy as their makers ship them."""
    folder.mkdir()
    shutil.copy(PEER, folder / "index.html")
    for part in parts.fetch_all(print):
        if part.name.startswith("numpy"):
            shutil.copy(part, folder / "numpy.whl")
        if part.name.startswith("pyodide"):
            shutil.unpack_archive(part, folder, "gztar", filter="data")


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
        build(Path(folder, "site"), say=lambda _: None)
        build_peer(Path(folder, "peer"))
        with (
            hosting(f"{folder}/site") as (site, sent),
            hosting(f"{folder}/peer") as (peer, _),
            serving() as (served, _),
        ):
            seconds_until(browser, peer, "[data-live]")
            seconds_until(browser, site, "[data-live]")
            before = sum(size for _, size in sent[: [path for path, _ in sent].index("/offline.js")])
            live = sum(size for path, size in sent if "highs" not in path)
            print(f"{before / 1e6:.2f} MB before the picture, {live / 1e6:.1f} MB before it is live")
            rounds = [[seconds_until(browser, at, "[data-step]") for at in (site, served)] for _ in range(7)]
            ours, theirs = map(median, zip(*rounds, strict=True))
            print(f"First picture: {ours:.2f} s, the app {theirs:.2f} s, {ours / theirs:.2f}×")
            rounds = [[seconds_until(browser, at, "[data-live]") for at in (site, peer)] for _ in range(7)]
            ours, theirs = map(median, zip(*rounds, strict=True))
            print(f"Live after {ours:.2f} s, Pyodide with numpy {theirs:.2f} s, {ours / theirs:.2f}×")
            ours = changed_rate(app := Site(browser, site))
            display = frame_rate(app.open(), False)[0]
            app.button("Play").click()
            print(f"Play: {frame_rate(app, False)[1] / display:.2f} of the display")
            app.close()
            theirs = changed_rate(App(browser, served))
            print(f"A changed rate: {ours:.0f} ms, the app {theirs:.0f} ms, {ours / theirs:.2f}×")

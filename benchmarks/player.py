"""Frame rates and the answer to a changed setting, beside the plain design: `python -m benchmarks.player`."""

import tempfile
from pathlib import Path
from statistics import median

from mlr_core.site.build import build
from tests.browser.harness import ROOT, App, Site, chromium, serving
from tests.browser.static import hosting

# Counts the frames, and those that showed a new step or new weights. With `scrub`, each frame moves an
# arrow's tip round a square, or else the slider.
_COUNT = """async (scrub) => {
    const frame = () => new Promise(requestAnimationFrame);
    const board = document.querySelector('.sl-board'), slider = board.querySelector('input');
    const tip = board.querySelector('[data-arrow]');
    const shown = () => tip ? board.querySelector('[data-view=loss] .sl-caption').textContent
        : board.dataset.step;
    let [frames, steps, last] = [0, 0, shown()];
    const start = await frame();
    for (let now = start; now - start < 4000; now = await frame()) {
        if (scrub && tip) {
            const key = `Arrow${['Right', 'Up', 'Left', 'Down'][Math.floor(frames / 15) % 4]}`;
            tip.dispatchEvent(new KeyboardEvent('keydown', { key }));
        } else if (scrub) {
            slider.value = (Number(slider.value) + 1) % (Number(slider.max) + 1);
            slider.dispatchEvent(new Event('input'));
        }
        frames++;
        steps += shown() !== last;
        last = shown();
    }
    return [frames / 4, steps / 4];
}"""
# Milliseconds from the next key press until `changed` holds and a frame has been painted.
_STOPWATCH = """(changed) => { window.lap = new Promise(done => addEventListener('keydown', async (key) => {
    const frame = () => new Promise(requestAnimationFrame);
    while (!eval(changed)) await frame();
    await frame();
    done(performance.now() - key.timeStamp);
}, { once: true, capture: true })); }"""
# The board names its run once every view shows it.
_ANOTHER_RUN = "document.querySelector('.sl-board').dataset.run !== '%s'"
_ANOTHER_LOSS = "document.querySelector('[data-view=loss] .sl-caption').textContent !== '%s'"
_SCENES = {
    "play, default": ("", False),
    "scrub, default": ("", True),
    "play, 5,000 points and 10 classes": ("?points=5000&classes=10", False),
    "move an arrow": ("?arrows=true", True),
    "move an arrow, 5,000 points and 10 classes": ("?arrows=true&points=5000&classes=10", True),
    "play, digits": ("?source=digits&standardize=false&l2=1&rate=1", False),
    "play, iris on four features": ("?source=iris&features=[0,1,2,3]", False),
    "play, race of four": ("learning-rate?tab=race", False),
    "play, race of four with 5,000 points and 10 classes": (
        "learning-rate?tab=race&points=5000&classes=10",
        False,
    ),
    "play, landscape": ("learning-rate?tab=landscape", False),
    "scrub the sweep": ("learning-rate", True),
}
# Holds the rate or a point for four seconds, and counts the frames in which the loss's caption or the
# sentence below the panels was new. In each frame the rate moves by two pixels. A point moves by eight,
# because less would often leave the four decimals of the loss as they were.
_DRAG = """async (held) => {
    const frame = () => new Promise(requestAnimationFrame);
    const board = document.querySelector('.sl-board');
    const shown = () => ['[data-view=loss] .sl-caption', '.sl-message']
        .map((selector) => board.querySelector(selector).textContent).join();
    const slider = document.querySelector('input[aria-label="Learning rate"]');
    const marker = board.querySelector('[data-view=regions] .trace:not([class*=tracemoving]) .point');
    const { x, y, width, height } = marker.getBoundingClientRect();
    const pointer = (kind, by) => marker.dispatchEvent(new PointerEvent(kind,
        { bubbles: true, isPrimary: true, buttons: 1,
            clientX: x + width / 2 - by, clientY: y + height / 2 }));
    const first = slider?.valueAsNumber;
    const stopsPerPixel = slider?.max / slider?.clientWidth;
    if (held === 'point') pointer('pointerdown', 0);
    let [frames, results, last] = [0, 0, shown()];
    const start = await frame();
    for (let now = start; now - start < 4000; now = await frame()) {
        const pixels = 4 + 2 * Math.abs(frames % 60 - 30);
        if (held === 'point') pointer('pointermove', 4 * pixels);
        else {
            slider.value = first + (pixels - 30) * stopsPerPixel;
            slider.dispatchEvent(new Event('input'));
        }
        frames++;
        results += shown() !== last;
        last = shown();
    }
    if (held === 'point') pointer('pointerup', 0);
    else slider.dispatchEvent(new Event('change'));
    return results / 4;
}"""
_DRAGS = {
    "the rate": ("", "rate"),
    "the rate, with the loss along the step": ("&detail=along", "rate"),
    "a point": ("", "point"),
    "the rate, 1,000 rows in 5 classes": ("&points=1000&classes=5", "rate"),
    "a point, 1,000 rows in 5 classes": ("&points=1000&classes=5", "point"),
    "the rate, Adam": ("&solver=adam", "rate"),
    "the rate, SGD": ("&solver=sgd", "rate"),
    "a point, Newton": ("&solver=newton", "point"),
    "the rate, 5,000 rows in 5 classes": ("&points=5000&classes=5", "rate"),
}


def frame_rate(app: App, scrub: bool) -> list[float]:
    return list(app.page.evaluate(_COUNT, scrub))


def frame_rates(app: App) -> None:
    display = frame_rate(app.open(), False)[0]
    print(f"Display: {display:.0f} frames a second")
    for name, (path, scrub) in _SCENES.items():
        app.open(path)
        if not scrub:
            app.button("Play").click()
        messages = len(app.sent)
        steps = frame_rate(app, scrub)[1]
        print(
            f"{name}: {steps:.0f} steps a second, {steps / display:.2f} of the display, "
            f"{len(app.sent) - messages} messages sent"
        )


def drags(app: App) -> None:
    display = frame_rate(app.open(), False)[0]
    for name, (query, held) in _DRAGS.items():
        results = app.open(f"?step=20{query}").page.evaluate(_DRAG, held)
        app.rest()
        share = f"{results / display:.2f} of the display"
        print(f"{type(app).__name__}, {name}: {results:.1f} results a second, {share}")


def lap(app: App, slider: str, changed: str) -> float:
    app.page.evaluate(_STOPWATCH, changed)
    app.page.get_by_role("slider", name=slider).press("ArrowRight")
    milliseconds: float = app.page.evaluate("window.lap")
    app.page.wait_for_timeout(700)
    return milliseconds


def changed_rate(app: App) -> float:
    """From the key to the first picture of the new run, which is the preview's."""
    caption = app.open("?step=50&rate=0.001").view("loss").locator(".sl-caption")
    return median(lap(app.rest(), "Learning rate", _ANOTHER_LOSS % caption.text_content()) for _ in range(15))


def first_picture(app: App, query: str) -> float:
    """From the menu to the finished picture. The seed is new each time, so that no cache has the run."""
    laps = []
    for seed in range(100, 107):
        app.open(f"?source=rings&seed={seed}")
        before = app.board.get_attribute("data-run")
        app.page.get_by_role("combobox", name="Data", exact=True).fill(query)
        app.page.get_by_role("option", name=query, exact=True).hover()
        app.page.evaluate(_STOPWATCH, _ANOTHER_RUN % before)
        app.page.keyboard.press("Enter")
        laps.append(app.page.evaluate("window.lap"))
    return float(median(laps))


def plain_step(app: App) -> float:
    app.page.goto(app.address)
    app.page.locator(".gtitle").nth(3).wait_for()
    changed = (
        "[...document.querySelectorAll('.gtitle')]"
        ".filter(title => title.textContent.endsWith('step %d')).length === 4"
    )
    return median(lap(app, "Step", changed % step) for step in range(1, 16))


if __name__ == "__main__":
    with chromium() as browser:
        with serving() as (address, _):
            frame_rates(app := App(browser, address))
            drags(app)
            ours = changed_rate(app)
            blobs, digits = (first_picture(app, name) for name in ("Blobs", "Handwritten digits"))
            print(f"First picture: blobs {blobs:.0f} ms, digits {digits:.0f} ms, {digits / blobs:.1f}×")
            app.context.close()
        with tempfile.TemporaryDirectory() as folder:
            build(Path(folder), say=lambda _: None)
            with hosting(folder) as (address, _):
                drags(site := Site(browser, address))
                site.context.close()
        with serving(ROOT / "benchmarks/peers/plain_design.py") as (address, _):
            plain = plain_step(App(browser, address))
    print(f"Plain design: {plain:.0f} ms a step, {1000 / plain:.1f} steps a second")
    print(f"A changed rate is painted after {ours:.0f} ms, {ours / plain:.2f} of that")

"""The Train page: stepping, and that the picture is the core's."""

import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from plotly import graph_objects

import mlr_core as mlr
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.settings.links import to_query
from mlr_core.plots import decision, theme
from tests.browser.harness import FEW, ROOT

CELLS = "plot.data[0].z.map(row => Array.from(row))"
CONTROLS_IN_SIGHT = """() => [...document.querySelectorAll('a[href], button, input, select, summary')]
    .filter(node => node.checkVisibility({ opacityProperty: true, visibilityProperty: true }))
    .filter(node => !node.matches('[type=file], [role=combobox] ~ button') && node.offsetWidth)
    .filter(node => node.getBoundingClientRect().bottom > 0)
    .map(node => node.ariaLabel ?? node.innerText)"""
COUNT_FRAMES = """() => {
    const request = window.requestAnimationFrame;
    window.framesAsked = 0;
    window.requestAnimationFrame = (callback) => { window.framesAsked++; return request(callback); };
    window.askedDuringTenFrames = async () => {
        const before = window.framesAsked;
        for (let frame = 0; frame < 10; frame++) await new Promise(request);
        return window.framesAsked - before;
    };
}"""

REGIONS = "document.querySelector('[data-view=regions] .sl-figure')"
CAPTIONS = "board => [...board.querySelectorAll('.sl-caption')].map(caption => caption.textContent)"
# What the board shows at the moment when one of its attributes changes.
KEEP_SKETCH = f"""(board, name) => {{
    const before = board.getAttribute(name);
    new MutationObserver(() => {{
        if (board.getAttribute(name) !== before) window.sketch ??= {{
            state: board.dataset.state,
            captions: ({CAPTIONS})(board),
            regions: board.querySelector('.sl-backdrop').toDataURL(),
        }};
    }}).observe(board, {{ attributeFilter: [name] }});
}}"""


def at_step(app, step):
    expect(app.board).to_have_attribute("data-step", str(step))


def rgb(colour):
    return np.array(list(bytes.fromhex(colour[1:])), dtype=float)


def past_step(app, step):
    app.page.wait_for_function(f"document.querySelector('.sl-board').dataset.step > {step}")


def test_plotlys_small_bundle_has_the_trace_types_in_use_and_is_cached(app, player):
    known = set(player.page.evaluate("Object.keys(Plotly.PlotSchema.get().traces)"))
    sources = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "mlr_core").rglob("*.py"))
    used = set(re.findall(r'"type": "(\w+)"', sources)) & set(
        graph_objects.Figure()._data_validator.class_strs_map
    )
    assert {"scatter", "heatmap"} <= used <= known and "scatter3d" not in known
    script = app.page.request.get(address := f"{app.address}/player/plotly.min.js")
    assert "Licensed under the MIT license" in script.text()[:200]
    assert app.page.request.get(address, headers={"if-none-match": script.headers["etag"]}).status == 304


@pytest.mark.quick
def test_the_opening_screen_asks_only_for_play(app):
    message = app.open().page.locator(".sl-message")
    expect(message).to_contain_text("Press Play")
    app.page.mouse.move(1200, 80)
    # Streamlit fades its button that closes the sidebar.
    expect(app.button("Collapse sidebar")).to_be_hidden()
    assert 15 < len(in_sight := app.page.evaluate(CONTROLS_IN_SIGHT)) <= 22, in_sight
    app.button("Play").click()
    expect(message).to_contain_text("Drag the learning rate up")


@pytest.mark.parametrize(("scheme", "inks"), [("light", {0, 255}), ("dark", {255})])
def test_numbers_on_dark_cells_are_light(player, scheme, inks):
    player.page.emulate_media(color_scheme=scheme)
    player.open("?step=300")
    fills = player.view("confusion").locator(".heatmap-label tspan")
    reds = fills.evaluate_all("all => all.map(text => +getComputedStyle(text).fill.match(/\\d+/)[0])")
    assert reds[::4] == [255] * 3 and set(reds) == inks


def test_the_weights_of_three_classes_show_their_numbers(player):
    labels = player.open("?detail=weights&step=40").view("hessian").locator(".heatmap-label text")
    expect(labels).to_have_text([f"{weight:.2f}" for weight in Lab(Experiment()).run.weights[40].flat])


def test_a_names_direction_does_not_reach_the_number_after_it(player):
    names = ["oak\u200f", "אלון", "\u202eelm"]
    player.open(f"?{FEW}").upload("".join(f"{n % 7}.5,{n % 5},{names[n % 3]}\n" for n in range(30)))
    player.until_address_has("source=upload").button("Done").click()
    player.rest().hover_text("regions", 3, 2.5)
    # In every line of text, the digits stand to the right of all the letters before them.
    wrong, checked = player.page.evaluate("""() => {
        const walker = document.createTreeWalker(document.querySelector('.hovertext'), NodeFilter.SHOW_TEXT);
        const box = (node, at) => {
            const range = new Range();
            range.setStart(node, at);
            range.setEnd(node, at + 1);
            return range.getBoundingClientRect();
        };
        const [wrong, checked] = [[], []];
        for (let node; (node = walker.nextNode()); )
            for (const match of node.data.matchAll(/(oak|אלון|elm)[^\\p{L}\\d]*\\d/gu)) {
                const [name, digit] = [box(node, match.index), box(node, match.index + match[0].length - 1)];
                checked.push(node.data);
                if (digit.top === name.top && digit.left < name.left) wrong.push(node.data);
            }
        return [wrong, checked];
    }""")
    assert len(checked) == 3 and wrong == []


@pytest.mark.quick
def test_buttons_keys_slider_and_loss_click_all_step(app):
    page = app.open(f"?{FEW}").page
    expect(app.board).to_have_attribute("data-last-step", "300")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollHeight <= main.clientHeight")
    for name, step in (("Step forward", 1), ("Last", 300), ("Step back", 299), ("First", 0)):
        app.button(name).click()
        at_step(app, step)
    for key, step in (("ArrowRight", 1), ("PageDown", 2), ("PageUp", 1), ("ArrowLeft", 0), ("End", 300)):
        page.keyboard.press(key)
        at_step(app, step)
    page.get_by_role("slider", name="Step", exact=True).fill("40")
    app.until_address_has("step=40&")
    page.mouse.click(*app.on_screen("loss", 150, 1))
    page.wait_for_function("Math.abs(document.querySelector('.sl-board').dataset.step - 150) <= 1")


def test_play_needs_no_server_and_space_is_left_alone_while_typing(app):
    page = app.open(f"?steps=1000&{FEW}").page
    sent = len(app.sent)
    page.keyboard.press("Space")
    past_step(app, 30)
    assert len(app.sent) == sent
    app.button("Pause").click()
    step = app.until_address_has("step=").board.get_attribute("data-step")
    page.get_by_text("Solver options").click()
    page.get_by_label("Exact learning rate", exact=True).click()
    for key in ("ArrowLeft", "Space"):
        page.keyboard.press(key)
    expect(app.button("Play")).to_be_visible()
    expect(page.locator(".sl-readout")).to_have_text(f"Step {step} of 1000")


@pytest.mark.quick
def test_a_changed_setting_keeps_the_step_and_the_plots(app):
    app.open("?step=120&points=60")
    app.view("regions").evaluate("panel => { panel.original = true; }")
    app.choose("Solver", "Newton's method")
    at_step(app, Lab(Experiment(solver="newton", points=60)).run.steps)
    expect(app.page.locator(".sl-message")).to_contain_text("at the optimum")
    expect(app.page.get_by_role("slider", name="Learning rate")).to_have_count(0)
    app.choose("Solver", "SGD")
    at_step(app, 120)
    assert app.view("regions").evaluate("panel => panel.original")


def test_a_previewed_rate_is_painted_as_the_cores_run_is(player):
    player.open("?points=45&rate=0.01&step=50").board.evaluate(KEEP_SKETCH, "data-state")
    player.page.get_by_role("slider", name="Learning rate").focus()
    player.page.keyboard.down("ArrowRight")
    sketch = player.page.wait_for_function("window.sketch").json_value()
    player.page.keyboard.up("ArrowRight")
    player.until_address_has("rate=0.015&")
    assert sketch["state"] == "moving"
    assert theme.loss_text(Lab(Experiment(points=45, rate=0.015)).run.losses[50]) in sketch["captions"][1]

    player.clear()
    player.page.evaluate("delete window.sketch")
    player.open("?points=45&rate=0.015&step=49").board.evaluate(KEEP_SKETCH, "data-state")
    player.page.keyboard.press("ArrowRight")
    at_step(player, 50)
    assert hash(sketch["regions"]) == hash(player.page.evaluate("window.sketch.regions"))


@pytest.mark.parametrize(
    ("path", "least"), [("?source=penguins", 65), ("one-step?classes=20&tab=gradient", 182)]
)
def test_panels_outlast_being_squeezed(player, path, least):
    def until_high(height):
        player.page.wait_for_function(f"{REGIONS}.layout.height === {height}")

    before = player.open(path).figure("regions", "plot.layout.height")
    squeeze = player.page.add_style_tag(content=".sl-plot { flex: none !important; height: 30px !important }")
    until_high(least)
    squeeze.evaluate("node => node.remove()")
    until_high(before)
    assert player.rest().errors == []


def test_a_crowd_of_points_looks_the_same_in_motion(player):
    regions = player.open("?points=5000&classes=4&steps=2&rate=0.00001").view("regions").locator(".sl-plot")
    resting = regions.screenshot()
    player.page.get_by_role("slider", name="Step", exact=True).hover()
    player.page.mouse.down()
    expect(regions.locator(".sl-crowd")).to_be_visible()
    pictures = [Image.open(io.BytesIO(shot)).convert("RGB") for shot in (resting, regions.screenshot())]
    still, moving = (np.asarray(picture.reduce(6), dtype=float) for picture in pictures)
    assert np.abs(still - moving).max(axis=2).mean() < 3


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"classes": 5, "basis": "poly3", "standardize": False, "rate": 0.001, "steps": 60},
        {"source": "rings", "basis": "bumps3", "solver": "sgd", "rate": 3, "steps": 60},
    ],
)
def test_what_is_painted_in_motion_and_at_rest_is_the_cores(player, settings):
    experiment = Experiment(points=45, **settings)
    lab, page = Lab(experiment), player.open("?" + to_query(experiment)).page
    box = page.get_by_role("slider", name="Step", exact=True).bounding_box()
    page.mouse.move(box["x"] + 0.4 * box["width"], box["y"] + 10)
    page.mouse.down()
    past_step(player, 0)
    step = int(player.board.get_attribute("data-step"))
    assert player.board.get_attribute("data-state") == "moving"
    moving = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    page.mouse.up()
    player.until_address_has(f"step={step}&")
    resting = Image.open(io.BytesIO(page.screenshot())).convert("RGB")

    spots = np.random.default_rng(0).uniform(lab.data.X.min(axis=0), lab.data.X.max(axis=0), (40, 2))
    probabilities = mlr.Run(lab.run).predict_proba(spots, step)
    leads = np.diff(np.sort(probabilities)[:, -2:])
    colours = np.array([rgb(theme.colour(label)) for label in probabilities.argmax(axis=1)])
    expected = 255 + decision.SHADE * leads * (colours - 255)
    pixels = [player.on_screen("regions", *spot) for spot in spots]
    hessian, confusion = lab.run.hessian(step), lab.run.confusion(step)
    for picture in (moving, resting):
        # A few spots fall on a point or a boundary.
        off = np.abs([picture.getpixel(pixel) for pixel in pixels] - expected).max(axis=1)
        assert np.mean(off < 6) > 0.75
    for view, cells in (("hessian", [(0, 0), (0, 1), (1, 4)]), ("confusion", [(0, 0), (0, 1), (1, 0)])):
        for row, column in cells:
            pixel = player.on_screen(
                view, column + 0.3 * (view == "confusion"), row + 0.3 * (view == "confusion")
            )
            assert moving.getpixel(pixel) == pytest.approx(resting.getpixel(pixel), abs=4)
    assert player.figure("hessian", CELLS) == pytest.approx(hessian, rel=1e-5, abs=1e-9)
    assert player.figure("confusion", CELLS) == confusion.tolist()
    rings, batch = (player.figure("regions", f"plot.data.find(t => t.uid === 'moving{n}').x") for n in (1, 0))
    assert sorted(rings) == sorted(lab.data.X[mlr.Run(lab.run).predict(lab.data.X, step) != lab.data.y, 0])
    assert sorted(batch) == (
        [] if experiment.solver == "gd" else sorted(lab.training.X[lab.run.batch(step), 0])
    )
    point = lab.training.X[lab.training.X[:, 0].argmax()]
    expect(player.hover_text("regions", *point)).to_contain_text(
        f"B: {mlr.Run(lab.run).predict_proba(point, step)[0, 1]:.4f}"
    )


def test_a_large_hessian_says_which_step_it_shows_and_is_exact_on_pause(player):
    experiment = Experiment(classes=10, basis="poly2", steps=1000, points=60)
    player.open("?" + to_query(experiment)).button("Play").click()
    expect(player.view("hessian")).to_contain_text("showing step")
    player.page.get_by_role("slider", name="Step", exact=True).fill("7")
    player.until_address_has("step=7&")
    expect(player.view("hessian")).not_to_contain_text("showing step")
    assert player.rest().figure("hessian", CELLS) == pytest.approx(
        Lab(experiment).run.hessian(7), rel=1e-5, abs=1e-9
    )


def test_continuing_keeps_the_earlier_part_and_marks_the_change(player):
    player.open("?step=20").button("Continue from this step").click()
    player.until_address_has("earlier=").choose("Solver", "Newton's method")
    expect(player.view("loss").locator(".shape-label-text")).to_contain_text("Newton")
    losses = player.figure("loss", "Array.from(plot.data[0].y)")
    assert losses[:21] == pytest.approx(Lab(Experiment()).run.losses[:21])
    assert len(losses) < 32


def test_enlarging_resizing_zooming_and_theme_leave_the_canvas_in_place(player):
    page = player.open(f"?steps=1000&{FEW}").page
    player.button("Play").click()

    def aligned():
        page.wait_for_function("""() => [...document.querySelectorAll('.sl-plot')].every(host => {
            if (!host.clientWidth) return true;
            const [a, b] = ['canvas', '.nsewdrag'].map(s => host.querySelector(s).getBoundingClientRect());
            const fills = Math.abs(host.querySelector('.main-svg').clientWidth - host.clientWidth) < 2;
            return fills && ['x', 'y', 'width', 'height'].every(side => Math.abs(a[side] - b[side]) < 1.5);
        })""")

    page.set_viewport_size({"width": 1100, "height": 700})
    aligned()
    player.button("Enlarge Decision regions").click()
    expect(player.view("loss")).to_be_hidden()
    aligned()
    player.figure("regions", "void Plotly.relayout(plot, {'xaxis.range': [0, 2], 'yaxis.range': [0, 2]})")
    page.keyboard.press("Escape")
    page.emulate_media(color_scheme="dark")
    page.wait_for_function("/^rgb\\(2\\d\\d/.test(document.querySelector('.sl-figure').layout.font.color)")
    aligned()
    assert player.figure("regions", "plot.layout.xaxis.range") == [0, 2]
    expect(player.button("Pause")).to_be_visible()


def test_leaving_or_reloading_during_play_keeps_settings_and_stops_the_timer(app):
    page = app.open("?steps=1000&rate=0.2&points=60").page
    page.evaluate(COUNT_FRAMES)
    app.button("Play").click()
    past_step(app, 10)
    assert page.evaluate("askedDuringTenFrames()") >= 9
    app.visit("Lessons")
    page.wait_for_function(
        "askedDuringTenFrames().then(count => { window.quiet = count === 0; }) && window.quiet"
    )
    expect(page.locator("canvas")).to_have_count(0)
    app.visit("Train")
    past_step(app, 10)
    app.button("Play").click()
    page.reload()
    expect(app.board).to_have_attribute(
        "data-last-step", str(Lab(Experiment(steps=1000, rate=0.2, points=60)).run.steps)
    )
    app.until_address_has("rate=0.2&")


def test_a_heavy_run_shows_progress_spares_others_and_gives_way(app, new_app):
    app.page.goto(f"{app.address}/?points=100000&steps=3000&classes=4&rate=0.0001")
    expect(app.page.get_by_test_id("stProgress")).to_contain_text("Training")
    expect(new_app().open(f"?{FEW}").board).to_have_attribute("data-last-step", "300")
    expect(app.page.get_by_test_id("stProgress")).to_be_visible()
    app.choose("Data", "Iris")
    expect(app.view("regions")).to_contain_text("setosa")
    expect(app.page.get_by_test_id("stProgress")).to_have_count(0)

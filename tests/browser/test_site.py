"""The built site, from a subfolder of a static host. Building it needs npm and pip, and once the internet."""

import shutil
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from mlr_core.lab.computing.results import Lab
from mlr_core.lab.exports import saved
from mlr_core.lab.lessons import file
from mlr_core.lab.settings import links
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.settings.run import RunSettings
from mlr_core.screens.train.board import verdict
from mlr_core.site.build import build
from tests.browser.conftest import require
from tests.browser.firefox import FIREFOX, firefox
from tests.browser.harness import ROOT
from tests.browser.static import hosting

pytestmark = pytest.mark.long
OWN = file.load((ROOT / "tests/lab/fixtures/lessons-v1.toml").read_bytes())
IDLE = """() => document.querySelector('[data-live]:not([data-busy])')
    && !document.querySelector('#refusal[hidden] ~ #board .sl-board:not([data-state=resting])')"""
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def built(browser, tmp_path_factory):
    require(shutil.which("npm"), "npm")
    build(folder := tmp_path_factory.mktemp("host") / "course" / "lab", OWN, lambda _: None)
    return folder


@pytest.fixture(scope="module")
def site(built):
    with hosting(built.parents[1]) as (address, _):
        yield f"{address}/course/lab"


def live(app, query=None):
    if query is not None:
        app.page.goto(f"{app.address}/?{query}")
    app.page.wait_for_function(IDLE, timeout=90_000)
    return app.page


def assert_shows(app, lab):
    page = live(app)
    shown = float(app.view("loss").locator(".sl-caption").inner_text().split(" · test")[0].split()[-1])
    assert shown == pytest.approx(lab.run.losses[lab.step], rel=1e-6, abs=1e-9), page.url
    is_opening = not lab.step and lab.experiment.values_of(RunSettings) == vars(RunSettings())
    expect(page.locator(".sl-message")).to_contain_text("Press Play" if is_opening else verdict(lab))


def seeded(seed):
    rng = np.random.default_rng(seed)
    choices = {
        "source": [
            "blobs",
            "stretched",
            "line",
            "rings",
            "spirals",
            "checkerboard",
            "worked",
            "iris",
            "penguins",
        ],
        "solver": ["gd", "sgd", "adam", "newton"],
        "basis": ["linear", "linear", "poly2", "bumps3"],
        "noise": [0.3, 1.5],
        "l2": [0, 0, 1],
        "loss": ["cross_entropy", "cross_entropy", "one_vs_rest"],
        "balanced": [False, True],
        "imbalance": [1, 4],
        "classes": [2, 3, 5],
        "rate": [0.03, 0.3],
        "step": [0, 7, 300],
        "seed": range(100),
    }
    return Experiment(**{name: options[rng.integers(len(options))] for name, options in choices.items()})


def test_a_link_or_a_saved_file_gives_the_apps_loss_and_verdict(new_app, site):
    # The first needs the linear program to be called separable.
    first = Lab(Experiment(classes=10, noise=2, basis="bumps4", test_share=0, standardize=False, step=20))
    app = new_app(site, offline=False)
    live(app, links.to_query(first.experiment))
    assert_shows(app, first)
    labs = [Lab(seeded(seed)) for seed in range(30)]
    assert first.problem.separable and 5 < sum(lab.problem.separable for lab in labs) < 25
    for lab in labs:
        content = {"name": "saved.json", "mimeType": "application/json", "buffer": saved.save(lab, "train")}
        app.page.locator("#file").set_input_files(content)
        expect(app.page).to_have_url(f"{site}/?{links.to_query(lab.experiment)}")
        assert_shows(app, lab)


def test_on_a_phone_each_control_changes_a_picture_beside_it(new_app, site):
    app, rng = new_app(site, **PHONE), np.random.default_rng(0)
    page = live(app, "")
    for _ in range(25):
        tabs = page.locator(".tabs button")
        tabs.nth(int(rng.integers(tabs.count()))).tap()
        controls = page.locator(".chosen :is([type=range], [type=radio], [type=checkbox])")
        (control := controls.nth(int(rng.integers(controls.count())))).scroll_into_view_if_needed()
        box = control.bounding_box()
        assert box["height"] >= 44 or control.get_attribute("role") == "switch"
        control.tap(position={"x": rng.uniform(0.1, 0.5) * box["width"], "y": box["height"] / 2})
        expect(live(app).locator("[data-view=regions]")).to_be_in_viewport(ratio=0.95)
        lab = Lab(links.from_query(dict(parse_qsl(urlsplit(page.url).query)))[0])
        expect(app.view("loss")).to_contain_text(f"{lab.run.losses[0]:#.7g}")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    app.button("Share").tap()
    expect(page.get_by_role("img", name="QR code")).to_be_visible()


def test_lessons_drawing_racing_and_giving_up_long_work(new_app, site):
    app = new_app(site, offline=False)
    page = live(app, "points=30000")
    expect(page.locator("#refusal")).to_contain_text("over 10,000 rows")
    page.get_by_role("combobox", name="Data").select_option(label="Iris")
    live(app).get_by_role("combobox", name="Data").select_option(label="Handwritten digits")
    expect(page.locator("#note")).to_contain_text("…")
    page.get_by_role("combobox", name="Data").select_option(label="Iris")
    expect(live(app).locator("[data-view=regions]")).to_contain_text("setosa")
    for screen, view in (
        ("How much L2?", "paths"),
        ("Calibration", "reliability"),
        ("Sweep", "distance"),
        ("Landscape", "landscape"),
        ("Race", "results"),
    ):
        app.button(screen).click()
        expect(app.view(view)).to_be_visible()
    page.get_by_role("region", name="Run 1").get_by_role("radio", name="Adam").check()
    expect(app.view("results")).to_contain_text("1. Adam")
    app.button("Draw").click()
    live(app).locator(".sl-brush").click()
    expect(app.view("regions")).to_contain_text("151 points")
    app.button("Lessons").click()
    page.get_by_text("Ash or <b>elm</b>?").click()
    expect(app.view("confusion").locator(".sl-caption")).to_be_hidden()
    live(app).keyboard.press("PageDown")
    expect(app.view("confusion").get_by_text("(6 of 6)")).to_be_visible()
    live(app).reload()
    live(app).get_by_role("button", name="Close the lesson").click()
    app.button("Draw").click()
    expect(app.view("regions")).to_contain_text("151 points")


def test_it_works_offline_after_one_visit_until_it_is_rebuilt(new_app, built, tmp_path):
    shutil.copytree(built, tmp_path / "lab")
    with hosting(tmp_path) as (address, sent):
        app = new_app(f"{address}/lab", offline=False)
        live(app, "")
        assert sum(size for _, size in sent[: [path for path, _ in sent].index("/lab/offline.js")]) < 1e6
        build(tmp_path / "lab", [OWN[0].changed(title="Oak or yew?")], lambda _: None)
        live(app, "tab=ready")
    page = live(app, "source=iris&step=9")
    assert_shows(app, Lab(Experiment(source="iris", step=9)))
    app.button("Lessons").click()
    expect(page.get_by_text("Oak or yew?")).to_be_visible()
    assert len(page.evaluate("caches.keys()")) == 1


def test_without_python_the_recordings_play_and_a_sentence_says_why(new_app, built, tmp_path):
    app = new_app(built.as_uri(), offline=True)
    app.page.goto(f"{app.address}/index.html")
    expect(app.page.locator("#note")).to_contain_text("put the folder on a web host")
    app.button("Last").click()
    expect(app.board).to_have_attribute("data-step", "300")
    app.button("Lessons").click()
    app.page.get_by_text("Why scaling matters").click()
    app.button("Step forward").click()
    expect(app.view("landscape")).to_be_visible()

    shutil.copytree(built, tmp_path / "lab", ignore=shutil.ignore_patterns("packages.zip"))
    with hosting(tmp_path) as (address, _):
        app = new_app(f"{address}/lab", offline=False)
        app.page.goto(f"{app.address}/")
        expect(app.page.locator("#note")).to_contain_text("Python could not start")
        app.button("Last").click()
        expect(app.board).to_have_attribute("data-step", "300")
        assert "packages.zip is missing" in app.errors.pop()


def test_the_site_and_the_apps_player_in_firefox(site, address):
    require(FIREFOX, "Firefox")
    lab = Lab(Experiment(source="iris", steps=20, step=20))
    with firefox() as tab:
        for base, ready in ((site, "[data-live]"), (address, ".st-key-page")):
            tab.open(f"{base}/?source=iris&steps=20")
            tab.click(f"{ready} [data-last-step='20'] [aria-label=Play]")
            caption = tab.text("[data-step='20'][data-state=resting] [data-view=loss] .sl-caption")
            assert f"train {lab.run.losses[-1]:#.7g}" in caption
            assert tab.text(".sl-message") == verdict(lab)
            assert tab.until("document.querySelectorAll('[data-view=regions] .point').length") >= 150
            before = tab.until("document.querySelector('.sl-board').dataset.run")
            tab.click("#dock [aria-label='Learning rate'], [class*=st-key-rate-] [role=group]", 0.7)
            tab.text(f"[data-step='20'][data-state=resting]:not([data-run='{before}'])")
        assert tab.errors == []

"""The built site, from a subfolder of a static host."""

import gzip
import io

import numpy as np
import pytest
import xlwt
from playwright.sync_api import expect

from mlr_core.lab.computing.results import Lab
from mlr_core.lab.exports import saved
from mlr_core.lab.settings import links
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.settings.run import RunSettings
from mlr_core.plots.theme import loss_text
from mlr_core.screens.train.board import verdict
from tests.browser.conftest import require
from tests.browser.firefox import FIREFOX, firefox
from tests.browser.harness import FEW
from tests.browser.site_walk import SiteWalk
from tests.browser.walk import FILES


def assert_shows(app, lab):
    page = app.rest().page
    shown = float(app.view("loss").locator(".sl-caption").inner_text().split(" · test")[0].split()[-1])
    assert shown == pytest.approx(lab.run.losses[lab.step], abs=5.1e-5), page.url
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


def test_a_link_or_a_saved_file_gives_the_apps_loss_and_verdict(player):
    # The first needs the linear program to be called separable.
    first = Lab(Experiment(classes=10, noise=2, basis="bumps4", test_share=0, standardize=False, step=20))
    site = player.open(f"?{links.to_query(first.experiment)}")
    assert_shows(site, first)
    labs = [Lab(seeded(seed)) for seed in range(2)]
    assert first.problem.separable and not all(lab.problem.separable for lab in labs)
    for lab in labs:
        site.upload(saved.save(lab, "train"), "saved.json")
        expect(site.page).to_have_url(f"{site.address}/?{links.to_query(lab.experiment)}")
        assert_shows(site, lab)


def test_tables_are_read_in_the_browser_and_never_sent(new_site):
    site = new_site().open(f"data?{FEW}")
    page, methods = site.page, set()

    def note_method(request):
        methods.add(request.method)

    # The context also sees what the site's service worker asks for.
    site.context.on("request", note_method)
    page.get_by_text("Paste cells").click()
    page.get_by_role("textbox", name="Cells copied").fill(
        "".join(f"{n},5\t{n % 4}\t{'ab'[n % 2]}\n" for n in range(9))
    )
    site.button("Use these cells").click()
    expect(page.get_by_text("“pasted cells”: 9 rows in 2 classes")).to_be_visible()
    site.upload(gzip.compress(b"@attribute x numeric\n@attribute c {a,b}\n@data\n1,a\n2,b\n"), "r.arff.gz")
    expect(page.get_by_text("“r.arff.gz”: 2 rows in 2 classes")).to_be_visible()
    site.upload(b"<stata_dta><header>", "r.dta")
    expect(page.get_by_role("alert").filter(visible=True)).to_contain_text(
        "Stata files cannot be read in the"
    )
    book = xlwt.Workbook()
    sheet = book.add_sheet("Old")
    for at, cell in enumerate(["u", "c", 1.5, "a", 2.5, "b", 3.5, "a"]):
        sheet.write(*divmod(at, 2), cell)
    book.save(content := io.BytesIO())
    site.upload(content.getvalue(), "old.xls")
    expect(page.get_by_text("“old.xls”: 3 rows in 2 classes")).to_be_visible()
    site.upload(FILES["trees.csv"], "trees.csv")
    page.get_by_role("group", name="Features").get_by_text("age").click(force=True)
    expect(site.view("preview")).to_contain_text("36 rows")
    site.rest().page.reload()
    expect(site.rest().page.get_by_role("combobox", name="Data")).to_contain_text("Your table: trees.csv")
    site.context.remove_listener("request", note_method)
    assert site.button("Download CSV").is_enabled() and methods == {"GET"}
    assert site.download("Download CSV").decode("utf-8-sig").count(",") == 3 * 37


def test_drawing_own_lessons_and_giving_up_long_work(new_site):
    site = new_site().open("?points=100000&steps=3000")
    page = site.page
    expect(page.get_by_role("alert").filter(visible=True)).to_contain_text("The app allows this much")
    site.choose("Data", "Iris")
    site.rest().choose("Data", "Handwritten digits")
    expect(page.locator("#note")).to_contain_text("…")
    site.choose("Data", "Iris")
    expect(site.rest().view("regions")).to_contain_text("setosa")
    site.visit("Data").tab("Draw").page.locator(".sl-brush").click()
    expect(site.view("regions")).to_contain_text("151 points")
    site.visit("Lessons").tab("All lessons").button("Ash or <b>elm</b>?").click()
    expect(site.view("confusion").locator(".sl-caption")).to_be_hidden()
    site.rest().page.keyboard.press("PageDown")
    expect(site.view("confusion").get_by_text("(6 of 6)")).to_be_visible()
    site.rest().button("Close").click()
    site.visit("Data").tab("Draw")
    expect(site.view("regions")).to_contain_text("151 points")
    page.go_back()
    expect(page.get_by_role("tab", name="All lessons")).to_be_visible()


def test_the_picture_follows_a_slider_that_is_still_held(player):
    site = player.open("?step=50&rate=0.001")
    slider = site.page.get_by_role("slider", name="Learning rate")
    box = slider.bounding_box()
    slider.hover()
    site.page.mouse.down()
    for share in (0.4, 0.6):
        site.page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        run = Lab(Experiment(rate=float(slider.get_attribute("aria-valuetext")))).run
        expect(site.view("loss")).to_contain_text(f"train {loss_text(run.losses[50])}")


def test_random_walk(new_site):
    assert len(SiteWalk(new_site(), seed=1).go(20).seen) > 10


def test_the_site_plays_and_trains_in_firefox(site_address):
    require(FIREFOX, "Firefox")
    lab = Lab(Experiment(source="iris", steps=20, step=20))
    with firefox() as tab:
        tab.open(f"{site_address}/?source=iris&steps=20")
        tab.click("[data-live] [data-last-step='20'] [aria-label=Play]")
        caption = tab.text("[data-step='20'][data-state=resting] [data-view=loss] .sl-caption")
        assert f"train {loss_text(lab.run.losses[-1])}" in caption
        assert tab.text(".sl-message") == verdict(lab)
        assert tab.until("document.querySelectorAll('[data-view=regions] .point').length") >= 150
        before = tab.until("document.querySelector('.sl-board').dataset.run")
        tab.click("input[type=range][aria-label='Learning rate']", 0.7)
        tab.text(f"[data-step='20'][data-state=resting]:not([data-run='{before}'])")
        assert tab.errors == []

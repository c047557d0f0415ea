"""What a panel says, on the screen and on a slide, and what a lesson frames."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from mlr_core.lab.lessons import file
from mlr_core.lab.lessons.lesson import Beat, Lesson
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.playback.board import board
from mlr_core.playback.page import standalone
from mlr_core.playback.panel import Panel
from mlr_core.plots import matrices
from tests.browser.harness import FEW, PROJECTOR
from tests.browser.test_lessons import saved

BIRDS = ["Black-throated blue warbler", "Northern mockingbird", "Wren & robin"]
# A font's box is a little taller than a line, and holds no ink there.
CUT_CAPTIONS = """() => [...document.querySelectorAll('.sl-caption')]
    .filter(node => node.scrollWidth > node.clientWidth || node.scrollHeight > node.clientHeight + 1)
    .map(node => node.textContent)"""
# The page's last statement, before which its board is in reach.
LAST_STATEMENT = "board.goTo(parts.step);"


def show(app, kind, choice, script=""):
    """One panel on a page with no server."""
    page = standalone(board([Panel("only", "Title", kind).showing(choice)]), 0, {}).decode()
    assert LAST_STATEMENT in page
    app.page.set_content(page.replace(LAST_STATEMENT, script + LAST_STATEMENT))
    expect(app.board).to_have_attribute("data-state", "resting")


def texts_of(svg):
    return ["".join(node.itertext()) for node in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.mark.parametrize(
    "figure",
    [
        matrices.confusion(np.eye(3, dtype=int), BIRDS),
        matrices.hessian(np.eye(6), BIRDS, ["1", "x"]),
    ],
)
def test_a_saved_matrix_has_whole_names_where_a_small_one_cuts_them(new_app, figure):
    app = new_app(viewport={"width": 300, "height": 400})
    show(app, "matrix", {"figure": figure})
    assert "…" in app.figure("only", "plot.layout.yaxis.ticktext[0]")
    assert set(BIRDS) <= set(texts_of(saved(app, "only", "SVG")))


def test_a_slide_has_the_scene_and_the_whole_note_but_no_hint(new_app):
    app, note = new_app(viewport={"width": 800, "height": 600}), " ".join(map(str, range(1000, 1050)))
    choice = {"figure": matrices.jacobian(np.eye(2)), "note": note, "hint": "click a cell"}
    show(app, "matrix", choice, 'board.scene = "step 12, test rows";')
    expect(app.page.locator(".sl-caption")).to_have_text(f"{note} · click a cell")
    assert app.page.evaluate(CUT_CAPTIONS) == []
    svg = saved(app, "only", "SVG")
    assert "".join(texts_of(svg)).startswith(f"Title, step 12, test rows{note}")
    assert b"click" not in svg
    app.page.set_content(svg.decode())
    ends = app.page.locator("svg > text").evaluate_all("lines => lines.map(line => line.getBBox().width)")
    assert max(ends) < 888


def test_captions_are_whole_and_the_plot_holds_still_in_present(player):
    player.page.set_viewport_size(PROJECTOR)
    assert_captions_are_whole_and_the_plot_holds_still(player.open("?lesson=separable&beat=4&present=true"))


def assert_captions_are_whole_and_the_plot_holds_still(app):
    expect(app.board).to_have_attribute("data-step", "7")
    expect(app.view("loss").locator(".sl-caption")).to_have_text(re.compile(r"^train .* · test\s[\d.]+$"))
    assert app.rest().page.evaluate(CUT_CAPTIONS) == []
    height = app.view("loss").locator(".sl-plot").bounding_box()["height"]
    app.page.get_by_role("slider", name="Step", exact=True).fill("0")
    expect(app.board).to_have_attribute("data-step", "0")
    assert app.rest().page.evaluate(CUT_CAPTIONS) == []
    assert app.view("loss").locator(".sl-plot").bounding_box()["height"] == height


def gold_around(app, selector):
    """Pixels of the frame's colour, for each pixel of the element's width."""
    box = app.page.locator(selector).first.bounding_box()
    clip = {"x": box["x"], "y": box["y"] - 5, "width": box["width"], "height": box["height"] + 10}
    picture = np.array(Image.open(io.BytesIO(app.page.screenshot(clip=clip))).convert("RGB"))
    return (picture == (0xF2, 0xC2, 0)).all(axis=2).sum() / box["width"]


def test_a_beat_frames_tables_formulas_and_the_verdict(app):
    targets = [
        ("gradient", "tables", ".sl-table"),
        ("gradient", "formulas", "[data-testid=stMarkdown]:has(.katex)"),
        ("gradient", "verdict", ".sl-sentence"),
        # This tab's only sentence is a note.
        ("forward", "verdict", ".sl-note"),
    ]
    beats = [
        Beat(page="one-step", settings=Experiment(tab=tab, points=30), highlight=highlight, text=selector)
        for tab, highlight, selector in targets
    ]
    app.open(f"?{FEW}").upload(file.dump([Lesson(id="frames", title="Frames", beats=beats)]))
    app.until_address_has("tab=own").button("Preview").click()
    for number, (_, highlight, selector) in enumerate(targets, start=1):
        app.until_address_has(f"beat={number}&")
        assert gold_around(app, f".st-key-page {selector}") > 3, highlight
        app.page.keyboard.press("PageDown")


def test_a_beat_frames_a_table_that_is_a_panel(new_app):
    app = new_app(viewport={"width": 600, "height": 300})
    staging = 'board.setStaging({ hide: [], panels: [], highlight: "tables" });'
    show(app, "table", {"rows": [["Fit"], ["Now"]]}, staging)
    assert gold_around(app, ".sl-panel") > 3

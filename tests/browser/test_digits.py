"""Handwritten digits: the weights as images, and the drawing pad."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings.experiment import Experiment
from tests.browser.handwriting import HELD_OUT, TUNING, drawings
from tests.browser.harness import PHONE

# Small and off-centre, as people draw.
STROKES = {
    "0": [(0.3 + 0.13 * np.sin(turn), 0.35 - 0.2 * np.cos(turn)) for turn in np.linspace(0, 6.3, 12)],
    "7": [(0.4, 0.4), (0.8, 0.4), (0.55, 0.9)],
}


def draw(app, points):
    box = app.page.get_by_role("img", name="Drawing pad").bounding_box()
    for index, (x, y) in enumerate(points):
        app.page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
        if not index:
            app.page.mouse.down()


def test_digits_sharpen_read_the_pen_and_show_a_cells_images(player):
    player.open().choose("Data", "Handwritten digits")
    expect(player.page.locator(".sl-message")).to_contain_text("Good")
    player.button("Last").click()
    player.until_address_has("step=300")
    lab = Lab(Experiment().with_source("digits"))
    image_of_one = player.figure(
        "regions", "plot.data[0].z.slice(2, 10).map(row => Array.from(row.slice(9, 17)))"
    )
    assert image_of_one == pytest.approx(lab.run.weights[-1][1:, 1].reshape(8, 8), abs=1e-5)
    for digit, points in STROKES.items():
        player.button("Clear").click()
        draw(player, points)
        expect(player.view("pad").get_by_role("status")).to_have_text(f"reads {digit}")
        player.page.mouse.up()
    bars = player.view("pad").locator(".sl-bars").inner_text()
    player.button("First").click()
    expect(player.view("pad").locator(".sl-bars")).not_to_have_text(bars, use_inner_text=True)
    player.button("Last").click()
    player.until_address_has("step=300").hover_text("confusion", 1, 8)
    player.page.mouse.click(*player.on_screen("confusion", 1, 8))
    expect(player.view("pad").locator(".sl-images canvas")).to_have_count(int(lab.run.confusion()[8, 1]))
    player.button("Back to drawing").click()
    expect(player.view("pad").get_by_role("status")).to_have_text("reads 7")


def pixels_of(app, drawn):
    script = """async (drawn) => {
        const { toPixels } = await import("./player/model/pen.js");
        return JSON.stringify(JSON.parse(drawn).map((strokes) => [...toPixels(strokes)]));
    }"""
    return np.array(json.loads(app.page.evaluate(script, json.dumps(drawn)))) / 16


def test_the_pen_prepares_styles_that_it_was_not_tuned_on(app):
    app.page.goto(f"{app.address}/_stcore/health")
    weights = Lab(Experiment().with_source("digits")).run.weights[-1]
    for styles, least in ((TUNING, 0.84), (HELD_OUT, 0.8)):
        pixels = pixels_of(
            app, [strokes for path in styles.values() for strokes in drawings(path, 20, seed=1)]
        )
        read = (pixels @ weights[1:] + weights[0]).argmax(axis=1)
        assert np.mean(read == np.repeat([int(name[0]) for name in styles], 20)) > least
    dot = [[[50, 50]]]
    dash = [[[20, 50], [200, 51]]]
    assert pixels_of(app, [dot, dash]).any(axis=1).all()


def test_a_drawing_shows_its_nearest_training_images_even_on_a_phone(new_app):
    app = new_app(**PHONE).open("?source=digits&standardize=false&steps=10")
    nearest = app.view("pad").get_by_text("Nearest training images")
    expect(nearest).to_be_hidden()
    app.view("pad").scroll_into_view_if_needed()
    draw(app, STROKES["7"])
    [pixels] = pixels_of(app, [[(320 * np.array(STROKES["7"])).tolist()]])
    rows = Lab(Experiment().with_source("digits")).training
    closest = np.argsort(((rows.X - pixels) ** 2).sum(axis=1), kind="stable")[:3]
    expect(nearest.locator("b")).to_have_text([rows.classes[label] for label in rows.y[closest]])
    expect(nearest).to_be_in_viewport(ratio=1)

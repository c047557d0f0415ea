"""Hands on the weights, and terms that explain themselves."""

import json
import re
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

import mlr_core as mlr
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings import links
from mlr_core.plots.theme import loss_text
from tests.browser.harness import PHONE


def centre(target):
    box = target.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def tip(app, k):
    return app.page.locator(f"[data-arrow='{k}']")


def lab_of(app):
    parameters = dict(parse_qsl(urlsplit(app.page.url).query))
    return Lab(links.from_query(parameters)[0])


def captions(app):
    return [app.view(name).locator(".sl-caption").inner_text() for name in ("loss", "confusion")]


def ghost_ends(app):
    paths = app.page.locator(".sl-ghost-line").evaluate_all("all => all.map(path => path.getAttribute('d'))")
    return np.array([json.loads(f"[{re.match('M.*?L(.*?)M', path)[1]}]") for path in paths])


@pytest.mark.quick
def test_an_arrow_is_dragged_and_training_goes_on_from_there(app):
    page = app.open("?step=40").page
    app.button("Arrows").click()
    expect(page.locator("[data-arrow]")).to_have_count(3)
    before, others = captions(app.rest()), centre(tip(app, 1))
    page.mouse.move(*(start := centre(tip(app, 0))))
    page.mouse.down()
    page.mouse.move(*(end := np.add(start, [90, -70])), steps=4)
    held, ghosts = captions(app), ghost_ends(app)
    assert held[0] != before[0] and held[1] != before[1] and "weights=" not in page.url
    page.mouse.up()
    lab = lab_of(app.until_address_has("start=given"))
    expect(app.board).to_have_attribute("data-step", "0")
    run = mlr.fit(lab.training, mlr.GradientDescent(0.03), standardize=True, init=lab.experiment.weights)
    assert (
        held[0].startswith(f"train {run.losses[0]:.4f}") and f"({run.confusion(0).trace()} of 240)" in held[1]
    )
    assert [*centre(tip(app, 0)), *centre(tip(app, 1))] == pytest.approx([*end, *others], abs=1)
    best = mlr.fit(lab.training).losses[-1]
    expect(app.view("regions")).to_contain_text(f"Loss {run.losses[0]:.4f}. At the optimum it is {best:.4f}.")
    end = centre(tip(app, 0))
    app.button("Step forward").click()
    expect(app.until_address_has("step=1").view("loss")).to_contain_text(f"train {run.losses[1]:.4f}")
    corner = page.locator(".sl-arrows").bounding_box()
    ghost = ghosts[0] + [corner["x"], corner["y"]] - end
    moved = centre(tip(app, 0)) - end
    assert moved / np.hypot(*moved) == pytest.approx(ghost / np.hypot(*ghost), abs=0.1)


@pytest.mark.parametrize(
    ("query", "least", "most"),
    [("step=0", 43, 45), ("step=300", 43, 45), ("rate=100&step=0", 45, 9999), ("rate=3&step=300", 0, 1)],
)
def test_the_dashed_arrows_can_be_seen_until_the_optimum(player, query, least, most):
    corner = player.open(f"?arrows=true&{query}").page.locator(".sl-arrows").bounding_box()
    tips = np.array([centre(tip(player, k)) for k in range(3)]) - [corner["x"], corner["y"]]
    assert least <= np.hypot(*(ghost_ends(player) - tips).T).max() < most


def test_keys_move_tips_and_biases_and_the_browsers_numbers_are_the_cores(new_app):
    # The clock is replaced for a whole browser, so this one is the test's own.
    app = new_app(offline=False)
    query = "source=penguins&standardize=false&rate=1e-5&l2=3&reduction=sum&loss=one_vs_rest&balanced=true"
    page = app.open(f"?arrows=true&{query}").page
    page.clock.install()
    page.clock.pause_at(2**32)
    for handle, key in ((tip(app, 1), "Shift+ArrowLeft"), (page.locator("[data-bias='0']"), "ArrowUp")):
        place = centre(handle)
        handle.press(key)
        page.clock.run_for(20)
        assert centre(handle) - place == pytest.approx([-20, 0] if "Left" in key else [0, -4], abs=0.6)
    held, ghosts = captions(app), ghost_ends(app)
    page.clock.resume()
    lab = lab_of(app.until_address_has("start=given"))
    assert captions(app) == held and loss_text(lab.run.losses[0]) in held[0]
    assert ghost_ends(app) == pytest.approx(ghosts, abs=0.01)
    # On the screen, two classes' boundary is at right angles to the line between their tips.
    slopes = np.subtract(*lab.problem.features.in_data_units(lab.run.weights[0])[1:, :2].T)
    along = np.subtract(
        *(
            app.on_screen("regions", *(lab.data.X[0] + way * slopes[::-1] * [1, -1] / np.abs(slopes).min()))
            for way in (0, 1)
        )
    )
    between = centre(tip(app, 0)) - centre(tip(app, 1))
    assert along @ between / np.hypot(*along) / np.hypot(*between) == pytest.approx(0, abs=0.02)


def test_a_chosen_point_shows_its_numbers_and_its_pull(player):
    lab = lab_of(player.open("?arrows=true&step=9"))
    row = lab.training.X[:, 0].argmin()
    player.hover_text("regions", *lab.training.X[row])
    player.page.mouse.click(*player.on_screen("regions", *lab.training.X[row]))
    y = mlr.Run(lab.run).predict_proba(lab.training.X[row], 9)[0]
    loss = -np.log(y[lab.training.y[row]])
    words, X = player.page.locator(".sl-arrow-words"), lab.training.X
    x = (X[row] - X.mean(axis=0)) / X.std(axis=0)
    expect(words).to_contain_text(f"Probabilities: A {y[0]:.2f}, B {y[1]:.2f}, C {y[2]:.2f}")
    expect(words).to_contain_text(f"has loss {loss:.2f}: {loss / 240 / lab.run.losses[9]:.1%} of all")
    errors = y - np.eye(3)[lab.training.y[row]]
    expect(words).to_contain_text(
        "Errors y − t: A {:.2f}, B {:.2f}, C {:.2f}".format(*errors).replace("-", "−")
    )
    own = errors[lab.training.y[row]]
    product = "standardised x: {:.2f} × ({:.2f}, {:.2f}) = ({:.2f}, {:.2f})".format(own, *x, *(own * x))
    expect(words).to_contain_text(product.replace("-", "−"))
    expect(player.page.locator(".sl-pull-line[d^=M]")).to_have_count(3)


def test_a_finger_drags_an_arrow_in_the_first_lesson_and_a_tap_explains_a_term(new_app):
    app = new_app(**PHONE).open()
    app.page.get_by_text("multiclass logistic regression").tap()
    expect(app.page.get_by_role("tooltip")).to_contain_text("multinomial")
    expect(app.page.get_by_role("tooltip")).to_be_in_viewport(ratio=1)
    app.button("Start here").tap()
    expect(tip(app.until_address_has("lesson=start"), 0)).to_be_in_viewport()
    start = centre(tip(app, 0))
    app.swipe(start, (120, 20))
    expect(app.button("Restore")).to_be_visible()
    assert (
        lab_of(app.rest()).experiment.weights[1][0] > 0 and round(tip(app, 0).bounding_box()["width"]) == 44
    )
    app.page.get_by_text("Decision regions").focus()
    expect(app.page.get_by_role("tooltip")).to_contain_text("coloured by the class")


def test_an_old_link_lands_on_its_tabs_present_page(app):
    expect(app.open("learning-rate?v=1&tab=penalty&points=45").view("paths")).to_be_visible()
    assert "/evaluate?" in app.page.url
    expect(app.visit("Learning rate").view("distance")).to_be_visible()

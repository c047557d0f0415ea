"""The rate, a point and the start follow the hand."""

import random
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings import links
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.plots.theme import loss_text
from mlr_core.screens.train.board import train_board
from mlr_core.training.analysis.along_step import AlongStep
from tests.browser.test_arrows import centre
from tests.screens.viewer import Viewer

PREVIEW = """async ([board, changes]) => {
    const { decode } = await import('/player/board/payload.js');
    const { problemFor } = await import('/player/dragging/preview.js');
    const { alongStep } = await import('/player/dragging/along-step.js');
    const { descend } = await import('/player/model/descent.js');
    const { preview } = decode(board);
    const descent = { ...preview.runs[0].descent };
    for (const { name, value } of changes) descent[name] = value;
    const { objectives: { Train, Test }, start } = problemFor(preview, changes);
    const run = { ...descend(Train, start, descent, preview.stopping), ...descent };
    const along = alongStep(Train, run, preview.along);
    return {
        losses: run.losses,
        weights: run.weights.map((each) => [...each]),
        testLoss: Test.loss(run.weights[5]),
        confusion: [...Train.confusion(run.weights[5])],
        lengths: [...preview.along.lengths],
        along: ['loss', 'parabola'].map((name) => [...along[`along ${name}`](1)]),
    };
}"""


def experiment_of(app):
    parameters = dict(parse_qsl(urlsplit(app.page.url).query))
    return links.from_query({name: value for name, value in parameters.items() if name != "page"})[0]


def hold(app, start, end):
    app.page.mouse.move(*start)
    app.page.mouse.down()
    app.page.mouse.move(*end, steps=4)


def hold_rate(app, share):
    slider = app.page.get_by_role("slider", name="Learning rate")
    box = slider.bounding_box()
    hold(app, centre(slider), (box["x"] + share * box["width"], centre(slider)[1]))
    return float(slider.get_attribute("aria-valuetext"))


def loss_caption(app):
    return app.view("loss").locator(".sl-caption")


def test_the_preview_is_the_cores_run(app):
    page = app.page
    page.goto(f"{app.address}/_stcore/health")
    for seed in range(6):
        rng = random.Random(seed)
        settings = Experiment(
            points=60,
            data_seed=seed,
            detail="along",
            noise=2.5,
            classes=rng.choice([2, 3, 5]),
            basis=rng.choice(["linear", "poly2", "bumps3"]),
            loss=rng.choice(["cross_entropy", "one_vs_rest", "squared"]),
            reduction=rng.choice(["mean", "sum"]),
            start=rng.choice(["random", "zeros"]),
            standardize=rng.random() < 0.7,
            balanced=rng.random() < 0.3,
            imbalance=2,
        )
        viewer = Viewer(query=links.to_query(settings))
        board = train_board(viewer.visitor.lab).json
        move = {"part": rng.choice(["Train", "Train", "Test"]), "row": 3, "to": [4.5, -5.5]}
        viewer.send("player", "move", move | {"drag": "1"}).visitor.change(l2=rng.choice([0, 2.0]))
        rate = 0.4 * viewer.visitor.lab.problem.safe_rate
        viewer.visitor.change(rate=rate, momentum=rng.choice([0, 0.6]))
        lab = viewer.visitor.lab
        changes = [
            {"name": name, "value": getattr(lab.experiment, name)} for name in ("rate", "momentum", "l2")
        ]
        preview = page.evaluate(PREVIEW, [board, [*changes, {"name": "point", "value": move}]])

        # A moved point or another penalty shifts the rule for stopping a little.
        steps = min(len(preview["losses"]), len(lab.run.losses))
        assert steps >= 0.9 * len(lab.run.losses), seed
        assert preview["losses"][:steps] == pytest.approx(lab.run.losses[:steps], rel=1e-9), seed
        assert np.ravel(preview["weights"][:steps]) == pytest.approx(
            lab.run.weights[:steps].ravel(), abs=1e-9
        )
        on_test = lab.problem.objective_on(lab.test).evaluate(lab.run.weights[5]).loss
        assert preview["testLoss"] == pytest.approx(on_test * lab.problem.objective.unit, rel=1e-9)
        assert preview["confusion"] == lab.run.confusion(5).ravel().tolist()
        along, lengths = AlongStep(lab.run, 1), np.array(preview["lengths"])
        wanted = np.array([along.change(lengths), along.parabola(lengths)]) / along.depth
        assert np.array(preview["along"]) == pytest.approx(wanted, rel=1e-6, abs=1e-7), seed


def test_a_teacher_drags_the_rate_and_a_point_without_leaving_present(app):
    page = app.open("?step=40&points=60&present=true").page
    axis = app.figure("loss", "plot._fullLayout.yaxis.range")
    rate = hold_rate(app, 0.72)
    lab = Lab(Experiment(points=60, rate=rate))
    expect(loss_caption(app)).to_contain_text(f"train {lab.run.losses[40]:.4f}")
    expect(app.view("confusion")).to_contain_text(f"({lab.run.confusion(40).trace()} of 48)")
    expect(app.board).to_contain_text(
        f"the loss is {loss_text(lab.run.losses[-1])} after {lab.run.steps} steps"
    )
    assert "rate=" not in page.url and app.figure("loss", "plot._fullLayout.yaxis.range") == axis
    page.mouse.up()
    assert experiment_of(app.until_address_has("rate=")).rate == rate

    before = loss_caption(app).inner_text()
    point = lab.training.X[lab.training.X[:, 0].argmax()]
    ranges = "[plot._fullLayout.xaxis.range, plot._fullLayout.yaxis.range]"
    axes = app.figure("regions", ranges)
    hold(app, app.on_screen("regions", *point), app.on_screen("regions", -3, 2))
    expect(loss_caption(app)).not_to_have_text(before)
    page.evaluate("() => new Promise(requestAnimationFrame)")
    held = loss_caption(app).inner_text()
    assert centre(page.locator("[data-point]")) == pytest.approx(app.on_screen("regions", -3, 2), abs=2)
    page.mouse.up()
    assert loss_caption(app.until_address_has("source=drawn")).inner_text() == held
    assert app.figure("regions", ranges) == axes
    expect(app.view("regions").locator(".hovertext")).to_have_count(0)
    expect(page.locator(".sl-points canvas")).to_be_visible()
    app.button("Undo").click()
    expect(loss_caption(app)).to_have_text(before)
    expect(page.locator(".sl-points canvas")).to_be_hidden()
    assert experiment_of(app.rest()).source == "blobs"

    app.view("hessian").get_by_role("button", name="Along").click()
    expect(app.view("hessian")).to_contain_text("parabola: lowest at")
    app.choose("Solver", "Adam")
    app.until_address_has("solver=adam")
    rate = hold_rate(app, 0.45)
    by_adam = Lab(Experiment(points=60, rate=rate, solver="adam")).run
    # The mouse is still down, and only the core can run Adam.
    expect(loss_caption(app)).to_contain_text(f"train {by_adam.losses[40]:.4f}")
    page.mouse.up()
    assert experiment_of(app.rest()).rate == rate


def test_a_preview_that_overflows_says_so_and_keys_move_the_landing_point(player):
    page = player.open("?loss=squared&detail=along&rate=0.3").page
    hold_rate(player, 0.99)
    expect(player.board).to_contain_text("the loss overflows after")
    player.page.mouse.move(*centre(page.get_by_role("slider", name="Learning rate")))
    page.mouse.up()
    rate = experiment_of(player.rest()).rate
    landing = page.locator("[data-landing]")
    for _ in range(3):
        landing.press("Shift+ArrowRight")
    held = float(landing.get_attribute("aria-valuetext").split()[-1])
    run = Lab(experiment_of(player.until_address_has(f"rate={held}"))).run
    assert held > rate
    expect(player.view("hessian")).to_contain_text(f"{run.losses[0]:.4f} → {run.losses[1]:.4f}")


def test_the_start_follows_the_hand_and_a_slider_changes_the_chosen_run(app):
    page = app.open("learning-rate?tab=landscape&points=60&race_step=5").page
    start = page.locator("[data-start]")
    # Across the middle of the picture, where it must not flip.
    end = 1.4 * centre(app.view("landscape").locator("canvas").first) - 0.4 * centre(start)
    hold(app, centre(start), end)
    # The core follows during the drag, because one of the runs is Newton's.
    page.wait_for_url("**start=given**")
    assert centre(start) == pytest.approx(end, abs=1)
    held = start.get_attribute("aria-valuetext")
    page.mouse.up()
    expect(app.rest().page.locator("[data-start]")).to_have_attribute("aria-valuetext", held)
    # plotly centres a square plot anew at each drawing, which shifts it by up to 1.5 pixels.
    assert centre(start) == pytest.approx(end, abs=2)
    page.get_by_role("radio", name="2", exact=True).click()
    app.until_address_has("racer=1")
    page.get_by_role("slider", name="Momentum").press("ArrowRight")
    assert [run.momentum for run in experiment_of(app.until_address_has("racers=")).racers] == [
        0,
        0.01,
        0,
        0,
    ]


def test_on_draw_a_drag_moves_a_point_and_adds_none(player):
    X = Lab(Experiment(points=30)).data.X
    player.open("data?tab=draw&points=30")
    hold(player, player.on_screen("regions", *X[0]), player.on_screen("regions", 1, 1))
    player.page.mouse.up()
    player.until_address_has("source=drawn")
    lines = player.download("Download drawing").decode("utf-8-sig").splitlines()
    drawn = np.genfromtxt(lines, delimiter=",")[1:, :2]
    assert drawn[0] == pytest.approx([1, 1], abs=0.05) and drawn[1:] == pytest.approx(X[1:])
    player.button("Undo").click()
    expect(player.button("Undo")).to_be_disabled()

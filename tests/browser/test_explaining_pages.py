"""Learning rate, One step, Softmax and Evaluate."""

import csv
import io

import pytest
from playwright.sync_api import expect
from sklearn.metrics import confusion_matrix

import mlr_core as mlr
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.plots.theme import decimals
from mlr_core.screens.learning_rate.race import runs_of

WORKED = "source=worked&reduction=sum&standardize=false&test_share=0&start=zeros"


def cells(app, name):
    return app.page.get_by_role("region", name=name, exact=True).locator("td")


def test_the_sweep_moves_through_all_four_verdicts_and_hands_its_rate_to_train(app):
    slider = app.open("learning-rate").board.get_by_role("slider", name="Learning rate")
    expect(app.page.locator(".sl-marks")).to_contain_text("edge 12.4")
    for rung, verdict in (
        (0, "Slow"),
        (22, "Good"),
        (32, "Overshoots"),
        (38, "Bounces"),
    ):
        slider.fill(str(rung))
        expect(app.page.locator(".sl-message")).to_contain_text(verdict)
    rate = app.until_address_has("rung=38").page.locator(".sl-readout").inner_text().removeprefix("η = ")
    app.button("Watch this rate on Train").click()
    expect(app.page.locator(".sl-message")).to_contain_text("The rate is above the edge, 12.4")
    app.until_address_has(f"rate={rate}")


def test_a_racer_can_be_changed_and_its_path_advances_on_the_landscape(app):
    page = app.open("learning-rate?tab=race&race_step=5").page
    app.button("Run 1").click()
    page.get_by_role("radio", name="SGD").click()
    expect(app.view("run0")).to_contain_text("1. SGD")
    page.keyboard.press("Escape")
    app.button("Passes").click()
    expect(app.view("race").locator(".xtitle")).to_have_text("Passes over the data")
    assert app.figure("race", "[plot.data[0].x[24], plot.data[1].x[24]]") == [1, 24]
    page.get_by_role("tab", name="Landscape").click()
    expect(app.view("landscape")).to_contain_text("projection")
    app.rest().button("Step forward").click()
    assert app.until_address_has("race_step=6").figure("landscape", "plot.data[2].x.length") == 7


def test_the_local_edge_is_a_click_away_and_adam_has_its_own_arithmetic(app):
    app.open("?source=iris&standardize=false&rate=0.3&start=zeros&test_share=0").button("Edge").click()
    expect(app.view("hessian")).to_contain_text("loss rises")
    edges, rises = app.until_address_has("detail=edge").figure(
        "hessian", "[Array.from(plot.data[0].y), plot.data[2].x.length]"
    )
    assert min(edges) < 0.3 < max(edges) and rises == 151
    app.page.get_by_role("radio", name="Adam").click()
    expect(app.view("hessian")).to_contain_text("rank 6 of 9")
    app.visit("One step").tab("Gradient").page.get_by_role("radio", name="3 · Change").click()
    expect(cells(app, "Term")).to_have_count(18)
    expect(cells(app, "Change").last).to_have_text("0.3000")


def test_all_four_results_fit_when_presented_at_720_lines(new_app):
    app = new_app(viewport={"width": 1280, "height": 720}).open(
        "learning-rate?tab=race&present=true&race_step=3"
    )
    assert app.page.locator(".sl-rows").evaluate(
        "n => n.scrollHeight <= n.clientHeight && n.scrollWidth <= n.clientWidth"
    )
    expect(app.view("run0")).to_contain_text(f"loss {runs_of(Lab(Experiment()))[0].losses[3]:#.6g}")


def test_the_worked_example_digit_for_digit(app):
    app.open(f"one-step?{WORKED}&tab=gradient").page.get_by_role("radio", name="2 · All points").click()
    published = "0.0000 0.0000 0.0000 19.7000 1.2000 −20.9000 −21.4667 −2.2667 23.7333"
    expect(cells(app, "Gradient")).to_have_text(published.split())
    expect(cells(app, "Sum")).to_have_count(0)
    app.tab("Curvature")
    expect(app.page.get_by_text("λ = 281.6900, 281.6900, 123.8649")).to_be_visible()
    expect(app.page.get_by_label("Point n")).to_have_count(0)
    app.button("Code").click()
    expect(app.page.get_by_test_id("stCode")).to_contain_text("def hessian(W: Matrix, Phi: Matrix)")
    for value in (
        "3.3333",
        "18.1333",
        "16.8889",
        "135.5022",
        "50.9067",
        "131.5378",
        "−67.7511",
        "rank 6 of 9",
    ):
        expect(app.view("hessian")).to_contain_text(value)


def test_one_step_follows_train_and_a_clicked_point(app):
    lab = Lab(Experiment())
    app.open().page.get_by_role("slider", name="Step", exact=True).fill("9")
    app.until_address_has("step=9&").visit("One step")
    app.page.keyboard.press("PageDown")
    expect(cells(app, "Weights")).to_have_text([decimals(weight) for weight in lab.run.weights[10].ravel()])
    row = lab.training.X[:, 0].argmin()
    app.rest().hover_text("regions", *lab.training.X[row])
    app.page.mouse.click(*app.on_screen("regions", *lab.training.X[row]))
    expect(app.view("network")).to_contain_text(
        f"{mlr.Run(lab.run).predict_proba(lab.training.X[row], 10)[0, 1]:.4f}B"
    )
    expect(app.visit("Train").board).to_have_attribute("data-step", "10")


def test_pasted_weights_become_the_start(app):
    box = app.open(f"one-step?{WORKED}&tab=weights").page.get_by_role("textbox", name="Edit or paste W")
    box.fill("1 2\n3 4")
    app.button("Start training from these").click()
    expect(app.page.get_by_test_id("stAlert")).to_contain_text("W is 3 × 3")
    box.fill("(0.4709, 0.5486, 0.1839), (−2.5932, 6.0889, −2.3215), (3.2777, −1.2836, 0.0483)")
    app.button("Start training from these").click()
    expect(app.view("regions")).to_contain_text("loss 404.2327")


def test_softmax_ignores_a_constant_and_the_naive_formula_overflows(app):
    expect(cells(app.open("softmax?offset=7"), "Softmax").nth(6)).to_have_text("0.7054")
    app.page.get_by_role("slider", name="Activation a₂").press("ArrowRight")
    expect(cells(app, "Softmax").nth(1)).to_have_text("8.1000")
    app.page.get_by_role("tab", name="Overflow").click()
    expect(cells(app, "As printed").nth(2)).to_have_text("nan")
    expect(cells(app, "Shifted").nth(2)).to_have_text("0.6866")


@pytest.mark.parametrize(
    ("rows", "hover", "first_row"),
    [
        ("true", "True: CatPredicted: Fish1", ["4", "1", "1"]),
        ("predicted", "Predicted: CatTrue: Fish6", ["4", "6", "3"]),
    ],
)
def test_text_hover_and_download_agree_in_both_orientations(app, rows, hover, first_row):
    app.open(f"evaluate?tab=typed&matrix_rows={rows}")
    assert app.view("confusion").locator(".heatmap-label text").all_text_contents()[:3] == first_row
    expect(app.view("confusion").locator(".ytitle")).to_have_text(rows.capitalize())
    expect(app.hover_text("confusion", 1, 0)).to_have_text(hover)
    header, first, *_ = csv.reader(io.StringIO(app.download("Matrix as CSV").decode("utf-8-sig")))
    assert header[0].startswith(f"{rows} \\") and first == ["Cat", *first_row]
    expect(cells(app, "Scores").first).to_have_text("0.3077")


def test_a_typed_matrix_is_checked_and_its_gaps_explained(app):
    box = app.open("evaluate?tab=typed").page.get_by_role("textbox", name="Counts")
    box.fill("3 0\n-2 0")
    app.button("Work out the scores").click()
    expect(app.page.get_by_test_id("stAlert")).to_contain_text("negative")
    box.fill("3 0\n2 0")
    app.page.get_by_role("textbox", name="Class names").fill("=1+1\n<b>x</b>")
    app.button("Work out the scores").click()
    expect(app.page.get_by_text("“<b>x</b>” is never predicted")).to_be_visible()
    saved = app.rest().download("Scores as CSV").decode("utf-8-sig").splitlines()
    assert saved[1].startswith('"\'=1+1",0.6,1.0') and saved[2].startswith('"<b>x</b>","undefined",0.0')


def test_a_clicked_cell_highlights_its_points(app):
    app.open("evaluate?step=100&matrix_rows=predicted").hover_text("confusion", 2, 0)
    app.page.mouse.click(*app.on_screen("confusion", 2, 0))
    count = Lab(Experiment()).run.confusion(100)[2, 0]
    expect(app.view("regions")).to_contain_text(f"{count} with true C, predicted A")
    assert (
        app.rest().figure("regions", "plot.data.find(trace => trace.name === 'in the cell').x.length")
        == count
    )


@pytest.mark.parametrize(("classes", "name"), [(2, "A"), (4, "C")])
def test_the_cutoff_moves_boundary_matrix_and_curves_together(app, classes, name):
    app.open(f"?classes={classes}&noise=2.5&imbalance=4").visit("Evaluate").tab("ROC and cutoff")
    expect(app.page.locator(".sl-readout")).to_have_text("Step 300 of 300")
    app.choose("Class against the rest", name)
    app.until_address_has("positive=").button("Best sensitivity + specificity").click()
    cutoff = float(
        app.until_address_has("cutoff=")
        .page.get_by_role("slider", name="Cutoff")
        .get_attribute("aria-valuetext")
    )
    expect(app.view("claimed")).to_contain_text(f"{name} where y ≥ {cutoff}")
    lab, label = Lab(Experiment(classes=classes, noise=2.5, imbalance=4)), "ABC".index(name)
    said = mlr.Run(lab.run).predict_proba(lab.training.X)[:, label] >= cutoff
    (tn, fp), (fn, tp) = counts = confusion_matrix(lab.training.y == label, said).tolist()
    assert app.rest().figure("confusion", "plot.data[0].z.map(row => Array.from(row))") == counts
    assert app.figure("roc", "[plot.data.at(-1).x[0], plot.data.at(-1).y[0]]") == pytest.approx(
        [fp / (fp + tn), tp / (tp + fn)]
    )
    expect(app.view("roc")).to_contain_text(
        f"sensitivity {tp / (tp + fn):.4f} · specificity {tn / (tn + fp):.4f}"
    )
    assert app.figure("claimed", "plot.data[1].x.length") == fp + fn


def test_evaluate_opens_at_the_end_plays_and_keeps_a_chosen_start(app):
    scores = app.open().visit("Evaluate").page.get_by_role("region", name="Scores")
    expect(scores).to_contain_text("Accuracy 0.8417")
    app.button("First").click()
    expect(scores).to_contain_text("Accuracy 0.3667")
    app.until_address_has("step=0&").page.reload()
    expect(app.rest().page.locator(".sl-readout")).to_have_text("Step 0 of 300")
    app.page.get_by_label("Speed").select_option("¼×")
    app.button("Play").click()
    expect(scores).not_to_contain_text("Accuracy 0.3667")
    expect(app.button("Pause")).to_be_visible()


def test_two_classes_take_a_single_w_print_small_values_and_say_when_the_run_differs(app):
    page = app.open("?classes=2&solver=newton&l2=1").visit("One step").tab("Weights").page
    page.get_by_role("textbox", name="Edit or paste W").fill("np.array([−0.5, 0.000005, 1])")
    app.button("Start training from these").click()
    app.until_address_has("start=given").tab("Sigmoid form")
    assert cells(app, "IRLS step").all_inner_texts()[::5] == ["−0.5000", "5.00e−6", "1.0000"]
    expect(page.get_by_text("differs, because it has an L2 penalty of 1")).to_be_visible()
    app.button("Code").click()
    expect(page.get_by_test_id("stCode")).to_contain_text("H = Phi.T @ R @ Phi")


def test_typed_activations_that_overflow_only_in_their_sum(app):
    app.open("softmax?overflow_offset=700").tab("Overflow").type("Activations", "9.5, 9, 8", "textbox")
    expect(app.page.get_by_text("makes every y zero")).to_be_visible()
    expect(app.page.get_by_role("slider", name="Activation a₂")).to_have_attribute("aria-valuetext", "9")


@pytest.mark.parametrize(("classes", "hint"), [(3, False), (11, True)])
def test_a_table_fades_while_it_has_more_to_scroll_to(app, classes, hint):
    table = app.open(f"one-step?classes={classes}").page.get_by_role("region", name="Weights", exact=True)
    hint_is = "([node, wanted]) => getComputedStyle(node).maskImage.includes('56px') === wanted"
    app.page.wait_for_function(hint_is, arg=[table.element_handle(), hint])
    table.evaluate("node => node.scrollTo(node.scrollWidth, 0)")
    app.page.wait_for_function(hint_is, arg=[table.element_handle(), False])

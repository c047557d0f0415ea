"""One step and Softmax."""

import numpy as np
import pytest
from scipy.special import softmax

from mlr_core.lab.practice.kinds import exercise_for
from mlr_core.plots.theme import decimals
from mlr_core.screens.blocks import Component
from tests.screens.viewer import Viewer

WORKED = "source=worked&reduction=sum&standardize=false&test_share=0&start=zeros"


def numbers(cells):
    return np.array([float(cell.replace("−", "-")) for cell in cells])


def test_forward_gives_each_matrix_under_its_own_name():
    viewer = Viewer("one-step", "step=9&point=4&standardize=false")
    table, lab = viewer.table("Rows"), viewer.visitor.lab
    rows = [int(name) - 1 for name in table.rows]
    phi, T = np.c_[np.ones(len(rows)), lab.training.X[rows]], np.eye(3)[lab.training.y[rows]]
    A = phi @ lab.run.weights[9]
    wanted = {
        "Φ": phi,
        "T": T,
        "A": A,
        "Y": softmax(A, axis=1),
        "l": -np.log(softmax(A, axis=1)[T == 1, None]),
    }
    shown = numbers(viewer.cells("Rows")).reshape(len(rows), -1)
    assert rows[0] == 4
    for symbol, values in wanted.items():
        assert shown[:, [name[0] == symbol.lower() for name in table.columns]] == pytest.approx(
            values, abs=6e-5
        ), symbol
    network = str(viewer.panel("network")["figure"])
    assert network.index(decimals(A[0, 1])) < network.index(f"{wanted['Y'][0, 1]:.4f}")


def test_the_worked_example_digit_for_digit():
    viewer = Viewer("one-step", f"{WORKED}&tab=gradient").set("Calculation", "2 · All points")
    published = "0.0000 0.0000 0.0000 19.7000 1.2000 −20.9000 −21.4667 −2.2667 23.7333"
    assert viewer.cells("Gradient") == published.split() and viewer.cells("Sum") == []
    assert "λ = 281.6900, 281.6900, 123.8649" in viewer.tab("Curvature").text
    assert "Point n" not in viewer.text and "def hessian(W: Matrix, Phi: Matrix)" in viewer.text
    hessian = str(viewer.panel("hessian"))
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
        assert value in hessian


def test_adam_has_its_own_arithmetic():
    viewer = Viewer(
        "one-step", "source=iris&standardize=false&rate=0.3&start=zeros&test_share=0&tab=gradient"
    )
    viewer.set("Solver", "Adam").set("Calculation", "3 · Change")
    assert len(viewer.cells("Term")) == 18 and viewer.cells("Change")[-1] == "0.3000"


def test_pasted_weights_become_the_start():
    viewer = Viewer("one-step", f"{WORKED}&tab=weights")
    assert (
        "W is 3 × 3" in viewer.type("Edit or paste W", "1 2\n3 4").click("Start training from these").errors
    )
    viewer.type(
        "Edit or paste W", "(0.4709, 0.5486, 0.1839), (−2.5932, 6.0889, −2.3215), (3.2777, −1.2836, 0.0483)"
    )
    assert viewer.click("Start training from these").panel("regions")["note"] == "loss 404.2327"
    assert not viewer.errors


def test_typed_weights_outlast_a_change_of_step_until_they_are_discarded():
    viewer = Viewer("one-step", "tab=weights").type("Edit or paste W", "1 2 3").send("stepper", "step", 300)
    assert viewer.box("Edit or paste W").text == "1 2 3"
    shown = viewer.click("Show this step's W").box("Edit or paste W").text.split()
    assert numbers(shown) == pytest.approx(viewer.visitor.lab.run.weights[300].ravel())


def test_two_classes_take_a_single_w_print_small_values_and_say_when_the_run_differs():
    viewer = Viewer("one-step", "classes=2&solver=newton&l2=1&tab=weights")
    viewer.type("Edit or paste W", "np.array([−0.5, 0.000005, 1])").click("Start training from these")
    assert viewer.tab("Two classes").cells("IRLS step")[::5] == ["−0.5000", "5.00e−6", "1.0000"]
    assert (
        "differs, because it has an L2 penalty of 1" in viewer.text and "H = Phi.T @ R @ Phi" in viewer.text
    )


def test_softmax_ignores_a_constant_and_the_naive_formula_overflows():
    viewer = Viewer("softmax", "offset=7")
    assert viewer.cells("Softmax")[6] == "0.7054"
    assert viewer.set("Activation a₂", 1.1).cells("Softmax")[1] == "8.1000"
    assert viewer.tab("Overflow").cells("As printed")[2] == "nan" and viewer.cells("Shifted")[2] == "0.6866"


def test_typed_activations_that_overflow_only_in_their_sum():
    viewer = Viewer("softmax", "overflow_offset=700&tab=overflow").type("Activations", "9.5, 9, 8")
    assert "makes every y zero" in viewer.text and viewer.shows("Activation a₂") == "9"


def solve(viewer):
    return viewer.fill({}, wants_solution=True)


def test_the_newton_solution_shows_each_number_of_the_exercise():
    viewer, answers = (
        solve(Viewer("practice", "student=s1&exercise=newton")),
        exercise_for("newton", "s1").answers,
    )
    for table, values in (
        ("Rows", [answers[name][-1, 0] for name in "ayR"]),
        ("Inverse", np.linalg.inv(answers["H"]).ravel()),
        ("IRLS step", [answers["g"][0, 0], answers["next"][0, 0]]),
    ):
        assert set(map(decimals, values)) <= set(viewer.cells(table))
    for change in (
        lambda: viewer.send("stepper", "step", 1),
        lambda: viewer.set("Standardise features", True),
    ):
        assert "this is not the worked solution" in change().text
        assert "The worked solution for “s1”" in viewer.click("Restore").text
        assert viewer.visitor.lab.step == 0 and decimals(answers["g"][0, 0]) in viewer.cells("IRLS step")
    assert 'name="H.0.0"' in viewer.click("Back to the exercise").all(Component)[0].state["html"]


def test_a_class_list_gives_sheets_and_a_key():
    viewer = Viewer("practice", "tab=class").type("Class list", "S1234\nS1235").click("Make the sheets")
    assert viewer.download("Sheets to print").count(b"<article>") == 2
    assert viewer.download("Key as CSV").count(b"\n") == 3

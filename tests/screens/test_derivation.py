"""One step › Derivation."""

import numpy as np
import pytest

from mlr_core import textbook
from mlr_core.lab.settings.experiment import DERIVATION_LINES
from tests.screens.test_model_pages import numbers
from tests.screens.viewer import Viewer


def test_each_line_of_the_derivation_has_numbers_that_a_difference_quotient_confirms():
    viewer = Viewer("one-step", "tab=derivation&point=5&step=3&standardize=false")
    lab = viewer.visitor.lab
    rows = []
    phi = np.r_[1, lab.training.X[5]][None]
    t = np.eye(3)[lab.training.y[[5]]]
    W = lab.run.weights[3]
    for line in range(1, DERIVATION_LINES + 1):
        rows.append(
            numbers(viewer.cells("This line's numbers")).reshape(
                len(viewer.table("This line's numbers").rows), -1
            )
        )
        assert viewer.text.count("\n(") == line - 1
        assert viewer.button("Next line").is_enabled == (line < DERIVATION_LINES)
        viewer = viewer.click("Next line") if line < DERIVATION_LINES else viewer
    nudges = 1e-6 * np.eye(9).reshape(9, 3, 3)
    slopes = [
        (textbook.loss(W + nudge, phi, t) - textbook.loss(W - nudge, phi, t)) / 2e-6 for nudge in nudges
    ]
    assert (
        rows[3][1, 0]
        == pytest.approx(textbook.loss(W, phi, t), abs=1e-4)
        == pytest.approx(-np.log(rows[2][2].prod()), abs=0.01)
    )
    assert rows[4][2].sum() * rows[5][1] == pytest.approx(slopes[:3], abs=2e-3)
    assert rows[6][2] == pytest.approx(slopes[:3], abs=1e-4)
    assert rows[7][1:].ravel() == pytest.approx(slopes, abs=1e-4)


@pytest.mark.parametrize(
    ("query", "has_z"), [("", True), ("standardize=false", False), ("basis=bumps3", False)]
)
def test_z_is_explained_where_it_is_used(query, has_z):
    viewer = Viewer("one-step", f"tab=derivation&line=8&{query}")
    assert ("A z is a standardised feature." in viewer.text) == has_z

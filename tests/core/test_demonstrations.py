"""Softmax on one point, and the ways of computing it that go wrong."""

import numpy as np
import pytest

from mlr_core.model import demonstrations


def test_only_cross_entropy_still_pulls_on_a_confidently_wrong_point():
    values = np.linspace(-10, 10, 2001)
    entropy, squared = demonstrations.pulls(np.array([0.0, 1.0, -1.0]), 0, values)
    for pull in (entropy, squared):
        assert pull.slopes == pytest.approx(np.gradient(pull.losses, values), abs=1e-4)
    assert (entropy.slopes[0], squared.slopes[0]) == pytest.approx((-1, 0), abs=1e-4)


@pytest.mark.parametrize(
    ("offset", "works"), [(0, True), (690, True), (700, False), (-700, True), (-740, False)]
)
def test_the_printed_formula_is_judged_by_its_result(offset, works):
    assert (demonstrations.printed_error(np.array([9.5, 9, 8]) + offset - 8 * (offset < 0)) < 1e-12) == works

"""The options that fit, replay, cross_validate and rate_limits share."""

import pydoc

import numpy as np
import pytest

import mlr_core as mlr

DATA = mlr.generate(points=30, noise=3)
CALLS = {
    mlr.fit: [DATA],
    mlr.replay: [DATA, [np.ones((3, 3))]],
    mlr.cross_validate: [DATA],
    mlr.rate_limits: [DATA],
}
DEFAULTS = {
    "l2": 0.0,
    "reduction": "mean",
    "standardize": False,
    "basis": None,
    "loss": "cross_entropy",
    "class_weight": None,
}


@pytest.mark.parametrize("function", CALLS)
def test_help_shows_each_option_with_its_default(function):
    text = pydoc.render_doc(function, renderer=pydoc.plaintext)
    assert f"{function.__name__}(data" in text.replace("\n", "").replace("    ", "")
    for name, default in DEFAULTS.items():
        # The l2 of cross_validate is a list of penalties, which its signature shows.
        is_own = (function, name) == (mlr.cross_validate, "l2")
        assert (f"{name}={default!r}" in text) != is_own
    assert "GaussianBumps(grid)" in text


def test_the_defaults_in_the_help_are_those_in_use():
    assert (mlr.fit(DATA, **DEFAULTS).weights == mlr.fit(DATA).weights).all()


@pytest.mark.parametrize("function", CALLS)
@pytest.mark.parametrize("name", ["standardise", "max_weights", "options"])
def test_an_unknown_option_is_named(function, name):
    with pytest.raises(TypeError, match=rf"{function.__name__}\(\) got an unexpected keyword .*'{name}'"):
        function(*CALLS[function], **{name: True})


def test_a_warning_points_at_the_callers_line():
    data = mlr.Dataset(DATA.X, [*DATA.y[:-1], "wren"])
    with pytest.warns(UserWarning, match="wren") as caught:
        mlr.cross_validate(data, [1])
    assert caught[0].filename == __file__

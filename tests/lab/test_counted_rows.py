"""Rows that each stand for several points."""

import pytest

import mlr_core as mlr
from mlr_core import plots
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.explanations.coefficients import coefficient_table
from mlr_core.lab.settings.experiment import Experiment


def test_counted_rows_are_counted_in_the_caveat_and_sized_in_the_picture():
    data = mlr.Dataset([[0, 0], [0, 0], [1, 1], [1, 1]], list("abab"), counts=[90, 10, 10, 90])
    lab = Lab(Experiment(source="upload"), {"upload": data})
    assert "These come from 160 of the 200 rows" in " ".join(coefficient_table(lab).caveats)
    many, few = next(trace for trace in plots.regions(mlr.fit(data)).data if trace.name == "a").marker.size
    assert many - 3 == pytest.approx(3 * (few - 3))

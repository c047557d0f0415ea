"""More than two features, drawn in the plane of their activations."""

import pytest

from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings.experiment import Experiment


def test_all_of_iris_moves_in_the_plane_of_activations_and_shows_its_weights(player):
    player.open("?source=iris&features=[2,3,0,1]").button("Last").click()
    player.until_address_has("step=300").button("W").click()
    run = Lab(Experiment(source="iris", features=[2, 3, 0, 1])).run
    activations = run.activations_t(run.problem.data.X[run.problem.data.y == 1], 300)
    across = player.until_address_has("detail=").figure(
        "regions", "plot.data.find(t => t.name === 'versicolor').x"
    )
    assert across == pytest.approx(activations[1] - activations[0])
    assert player.figure("hessian", "plot.data[0].z.map(row => Array.from(row))") == pytest.approx(
        run.weights[300]
    )

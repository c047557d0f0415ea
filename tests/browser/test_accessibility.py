"""What a screen reader finds in a panel."""

from playwright.sync_api import expect

from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings.experiment import Experiment


def test_a_matrix_reads_as_a_table_that_follows_the_step(player):
    table = player.open("?steps=20&points=60").view("confusion").get_by_role("table")
    lab = Lab(Experiment(steps=20, points=60))
    for button, step in (("Last", 20), ("First", 0)):
        player.button(button).click()
        expect(table.get_by_role("cell")).to_have_text(["", *map(str, lab.run.confusion(step).flat)])
    for role in ("rowheader", "columnheader"):
        expect(table.get_by_role(role)).to_have_text(list(lab.data.classes))
    assert "A chart of Mean loss against Step. It shows train, test." in player.view("loss").aria_snapshot()

"""Learning rate: sweep many rates, race a few, and see the valley that they descend."""

from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Button, Parts, row
from mlr_core.screens.inputs import setting
from mlr_core.screens.learning_rate import racers
from mlr_core.screens.learning_rate.race import landscape_board, race_board
from mlr_core.screens.learning_rate.sweep import sweep_board, sweep_of, watching
from mlr_core.screens.players import player
from mlr_core.screens.sidebar.training import problem_controls
from mlr_core.screens.tabs import Tabs

tabs = Tabs(problem_controls)


def _sweep_controls(visitor: Visitor) -> Parts:
    def watch() -> None:
        visitor.change(**watching(visitor.lab))
        visitor.navigation.destination = "train"

    yield from problem_controls(visitor, with_momentum=True)
    yield Button("Watch this rate on Train", watch, "Step through the chosen run.")


@tabs.add("sweep", "Sweep", _sweep_controls)
def sweep(visitor: Visitor) -> Parts:
    lab = visitor.lab
    rung = visitor.experiment.rung
    step = sweep_of(lab).best if rung is None else rung
    yield player(visitor, "sweep", sweep_board(lab), follows="rung", step=step)


@tabs.add("race", "Race", racers.controls, racers.controls_in_present)
def race(visitor: Visitor) -> Parts:
    yield player(visitor, "race", race_board(visitor.lab), follows="race_step")


@tabs.add("landscape", "Landscape", racers.controls, racers.controls_in_present)
def landscape(visitor: Visitor) -> Parts:
    def start_from(weights: list[list[float]]) -> None:
        visitor.change(start="given", weights=weights)

    yield row(setting(visitor, "plane", is_labelled=False), role="setup")
    content = landscape_board(visitor.lab)
    yield player(visitor, "landscape", content, follows="race_step", listeners={"weights": start_from})

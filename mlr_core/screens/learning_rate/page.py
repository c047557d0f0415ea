"""Learning rate: sweep many rates, race a few, and see the valley that they descend."""

from functools import partial
from typing import Any

from mlr_core.lab.settings.experiment import MAX_RACERS
from mlr_core.lab.settings.run import SolverSettings
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Button, Fold, Parts, row
from mlr_core.screens.inputs import setting
from mlr_core.screens.learning_rate.race import landscape_board, race_board, racers
from mlr_core.screens.learning_rate.sweep import sweep_board, sweep_of, watching
from mlr_core.screens.players import player
from mlr_core.screens.sidebar.choices import control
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


@tabs.add("race", "Race")
def race(visitor: Visitor) -> Parts:
    yield row(*_racers(visitor), role="setup")
    yield player(visitor, "race", race_board(visitor.lab), follows="race_step")


@tabs.add("landscape", "Landscape")
def landscape(visitor: Visitor) -> Parts:
    plane = row(setting(visitor, "plane", is_labelled=False), role="far_end")
    yield row(*_racers(visitor), plane, role="setup")
    yield player(visitor, "landscape", landscape_board(visitor.lab), follows="race_step")


def _racers(visitor: Visitor) -> Parts:
    entries = racers(visitor.lab)
    for index in range(len(entries)):
        yield Fold(f"Run {index + 1}", partial(_racer, visitor, index), "menu", "Change this run's solver.")
    if len(entries) < MAX_RACERS:
        added = (*entries, entries[0].changed(solver="sgd"))
        yield Button("Add a run", partial(visitor.change, racers=added), "Up to four runs can race.")
    if visitor.experiment.racers:
        explained = "Go back to too small, about right, too large and Newton."
        yield Button("Reset", partial(visitor.change, racers=()), explained)


def _racer(visitor: Visitor, index: int) -> Parts:
    def change(**changes: Any) -> None:
        now = racers(visitor.lab)
        visitor.change(racers=[e.changed(**changes) if at == index else e for at, e in enumerate(now)])

    entries = racers(visitor.lab)
    for name in SolverSettings.model_fields:
        kind: dict[str, Any] = {"kind": "box"} if name == "rate" else {}
        yield control(visitor, name, entries[index], change, key=f"racer_{index}_{name}", **kind)
    for limit in ("steps", "newton_steps"):
        as_this_run = visitor.experiment.changed(solver=entries[index].solver)
        yield control(visitor, limit, as_this_run, key=f"limit_{index}_{limit}")
    others = entries[:index] + entries[index + 1 :]
    remove = partial(visitor.change, racers=others)
    yield Button("Remove", remove, "Take this run out.", f"remove_{index}", is_enabled=bool(others))

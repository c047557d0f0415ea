"""The controls of a race: choose one of its runs, and change that."""

from functools import partial
from typing import Any

from mlr_core.data.dataset import DataError
from mlr_core.lab.settings.experiment import MAX_RACERS
from mlr_core.lab.settings.run import SolverSettings
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Button, Fold, Parts, Setting, row, stack
from mlr_core.screens.inputs import setting
from mlr_core.screens.learning_rate.race import racers
from mlr_core.screens.sidebar.choices import control
from mlr_core.screens.sidebar.training import problem_controls, rate_in_present

_ALWAYS_SHOWN = ("solver", "rate", "momentum")


class _ChosenRun:
    def __init__(self, visitor: Visitor) -> None:
        self.visitor = visitor
        self.all = racers(visitor.lab)
        self.index = min(visitor.experiment.racer, len(self.all) - 1)
        self.settings = self.all[self.index]

    def change(self, **changes: Any) -> None:
        # An earlier event may have changed the runs since this screen was described.
        now = racers(self.visitor.lab)
        changed = [run.changed(**changes) if index == self.index else run for index, run in enumerate(now)]
        self.visitor.change(racers=changed)

    def chooser(self, key: str = "racer", is_labelled: bool = True) -> Setting | None:
        titles = {
            index: str(index + 1) if is_labelled else f"Run {index + 1}" for index in range(len(self.all))
        }
        return setting(
            self.visitor, "racer", key=key, value=self.index, titles=titles, is_labelled=is_labelled
        )

    def control(self, name: str, prefix: str = "", **facts: Any) -> Setting | None:
        key = f"{prefix}racer_{self.index}_{name}"
        return control(self.visitor, name, self.settings, self.change, key=key, run=self.index, **facts)


def _chosen_run(visitor: Visitor) -> _ChosenRun | None:
    """None if the data or the model are refused. The default rates depend on them."""
    try:
        return _ChosenRun(visitor)
    except DataError:
        return None


def controls(visitor: Visitor) -> Parts:
    data, *others = problem_controls(visitor)
    yield data
    if chosen := _chosen_run(visitor):
        yield stack(
            chosen.chooser(),
            *(chosen.control(name, help="") for name in _ALWAYS_SHOWN),
            row(*_buttons(chosen)),
            role="main_controls",
            title="Runs",
        )
        yield Fold("This run's options", partial(_options, chosen))
    yield from others


def _buttons(chosen: _ChosenRun) -> Parts:
    visitor = chosen.visitor
    count = len(chosen.all)
    add = partial(visitor.change, racers=(*chosen.all, chosen.all[0].changed(solver="sgd")), racer=count)
    yield Button("Add", add, "Add a run. Up to four can race.", is_enabled=count < MAX_RACERS)
    others = chosen.all[: chosen.index] + chosen.all[chosen.index + 1 :]
    yield Button("Remove", partial(visitor.change, racers=others), "Take this run out.", is_enabled=count > 1)
    explained = "Go back to too small, about right, too large and Newton."
    yield Button(
        "Reset", partial(visitor.change, racers=()), explained, is_enabled=bool(visitor.experiment.racers)
    )


def _options(chosen: _ChosenRun) -> Parts:
    yield chosen.control("rate", "exact_", kind="box", label="Exact learning rate")
    for name in SolverSettings.model_fields:
        if name not in _ALWAYS_SHOWN:
            yield chosen.control(name)
    if chosen.settings.uses_hessian:
        yield control(chosen.visitor, "newton_steps", chosen.visitor.experiment.changed(solver="newton"))


def controls_in_present(visitor: Visitor) -> Parts:
    if chosen := _chosen_run(visitor):
        yield rate_in_present(visitor, chosen.control("rate", "present_", help=""), chosen.settings)
        yield chosen.chooser("present_racer", is_labelled=False)

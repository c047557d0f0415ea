"""From declared settings to the site's controls, which web/controls.js draws."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from mlr_core.data.dataset import DataError
from mlr_core.data.limits import MAX_CLASSES
from mlr_core.lab.boards.calibration import best_temperature, chosen_class
from mlr_core.lab.boards.penalty import adopting
from mlr_core.lab.boards.race import racers
from mlr_core.lab.boards.sweep import watching
from mlr_core.lab.declaration import Settings, declared
from mlr_core.lab.easel import Easel
from mlr_core.lab.experiment import MAX_RACERS
from mlr_core.lab.lessons import giving
from mlr_core.lab.offers import change_racer, offered
from mlr_core.lab.settings import BUILT_IN, SolverSettings, Source
from mlr_core.lab.visitor import Visitor

MOST_ROWS = 10_000
_SOLVER = ("solver", "rate", "damped", "in_batches", "batch", "momentum", "decay", "beta1", "beta2")
_SIZES = ("classes", "noise", "imbalance", "data_seed", "test_share")
_MODEL = ("basis", "l2", "standardize", "loss", "balanced", "reduction")


@dataclass
class Form:
    """The controls of one screen in their groups, and what each does."""

    visitor: Visitor
    groups: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    actions: dict[str, Callable[[Any], None]] = field(default_factory=dict)

    def control(
        self,
        group: str,
        name: str,
        of: Settings | None = None,
        change: Any = None,
        value: Any = None,
        **overrides: Any,
    ) -> None:
        of, change = of or self.visitor.experiment, change or self.visitor.change
        if not declared(type(of), name).applies(of):
            return
        shown = replace(declared(type(of), name), **offered(name, self.visitor) | overrides)
        value = getattr(of, name) if value is None else value
        values = shown.stops(value) if shown.kind == "slider" else list(shown.titles)
        facts = {fact: getattr(shown, fact) for fact in ("kind", "label", "help", "least", "most")}
        facts |= {"value": value, "values": values, "titles": list(map(shown.title, values))}
        self._add(group, facts, lambda new: change(**{name: new}))

    def controls(self, group: str, *names: str, **common: Any) -> None:
        for name in names:
            self.control(group, name, **common)

    def button(self, group: str, label: str, action: Callable[[], None]) -> None:
        self._add(group, {"kind": "button", "label": label, "help": ""}, lambda _: action())

    def _add(self, group: str, facts: dict[str, Any], action: Callable[[Any], None]) -> None:
        self.actions[key := f"{group}/{facts['label']}"] = action
        self.groups.setdefault(group, []).append(facts | {"key": key})


def form_for(visitor: Visitor, screen: str) -> Form:
    form = Form(visitor)
    if place := visitor.place:
        form.controls("Lesson", *place.beat.live)
        if giving.has_strayed(visitor, place):
            form.button("Lesson", "Restore", partial(visitor.open_beat, place))
        form.button("Lesson", "Close the lesson", visitor.close_lesson)
    if screen == "lessons":
        return form
    if screen == "refused":
        _data(form)
        return form
    {"train": _train, "draw": _draw, "sweep": _sweep, "penalty": _penalty, "calibration": _calibration}.get(
        screen, _race
    )(form)
    if screen != "draw":
        _data(form)
    form.controls("Model", *_MODEL)
    if screen == "train":
        form.button("Model", "Pin this run", lambda: visitor.change(**visitor.lab.pinning()))
        if visitor.experiment.pinned:
            form.button("Model", "Unpin", partial(visitor.change, pinned=None))
    if screen not in ("draw", "penalty"):
        e = (
            visitor.experiment
            if screen in ("train", "calibration")
            else visitor.experiment.changed(solver="gd")
        )
        form.controls("Length", "steps", "newton_steps", "start", "seed", of=e)
    return form


def _train(form: Form) -> None:
    form.controls("Training", *_SOLVER)
    if form.visitor.experiment.earlier:
        form.button("Training", "Use these from the start", partial(form.visitor.change, earlier=()))


def _sweep(form: Form) -> None:
    visitor = form.visitor
    form.control("Sweep", "momentum", visitor.experiment.changed(solver="gd"))

    def watch() -> None:
        visitor.change(**watching(visitor.lab), tab="first")
        visitor.destination = "train"

    form.button("Sweep", "Watch this rate on Train", watch)


def _penalty(form: Form) -> None:
    visitor = form.visitor
    form.control("Ladder", "l2", label="L2 in use")
    form.button("Ladder", "Use the best", lambda: visitor.change(**adopting(visitor.lab)))


def _calibration(form: Form) -> None:
    visitor = form.visitor

    def choose(calibrated: int) -> None:
        visitor.change(calibrated=None if calibrated < 0 else calibrated)

    def temper() -> None:
        visitor.change(temperature=best_temperature(visitor.lab.at_end_unless_chosen()))

    form.controls("Calibration", "temperature", *["rows"] * bool(visitor.lab.test))
    form.control(
        "Calibration",
        "calibrated",
        change=choose,
        value=-1 if (k := chosen_class(visitor.lab)) is None else k,
    )
    form.button("Calibration", "Best temperature", temper)
    _train(form)


def _race(form: Form) -> None:
    visitor = form.visitor
    try:
        entries = racers(visitor.lab)
    except DataError:
        # The board's place says why.
        return
    for index, entry in enumerate(entries):
        form.controls(
            group := f"Run {index + 1}", *_SOLVER, of=entry, change=partial(change_racer, visitor, index)
        )
        if entry.uses_hessian:
            form.control(group, "newton_steps", visitor.experiment.changed(solver=entry.solver))
        if others := entries[:index] + entries[index + 1 :]:
            form.button(group, "Remove this run", partial(visitor.change, racers=others))
    if len(entries) < MAX_RACERS:
        form.button(
            group, "Add a run", partial(visitor.change, racers=(*entries, SolverSettings(solver="sgd")))
        )
    if visitor.experiment.tab == "landscape":
        form.control("Plane", "plane")


def _draw(form: Form) -> None:
    easel = Easel(form.visitor)
    form.control("Draw", "tool")
    form.control("Draw", "brush", value=easel.label, titles=dict(enumerate(easel.sketch.classes)))
    if len(easel.sketch.classes) < MAX_CLASSES:
        form.button("Draw", "New class", easel.add_class)
    form.button("Draw", "Undo", easel.undo)
    form.button("Draw", "Blank plane", easel.clear)

    def start_from(source: Source) -> None:
        if source in BUILT_IN or source in form.visitor.own:
            form.visitor.choose_source(source)
            easel.take_chosen_data()

    titles = {
        name: title for name, title in offered("source", form.visitor)["titles"].items() if name != "digits"
    }
    shown = "drawn" if form.visitor.drawing.current else form.visitor.experiment.source
    titles.setdefault(shown, "Your drawing")
    form.control("Dataset", "source", change=start_from, value=shown, titles=titles, label="Draw on")


def _data(form: Form) -> None:
    visitor, e = form.visitor, form.visitor.experiment
    form.control("Dataset", "source", change=visitor.choose_source)
    form.control("Dataset", "features", value=e.measurements)
    form.control("Dataset", "points", rungs=[n for n in declared(type(e), "points").rungs if n <= MOST_ROWS])
    form.controls("Dataset", *_SIZES, *["pca"] * e.pca)

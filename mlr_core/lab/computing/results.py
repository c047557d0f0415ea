"""From an Experiment to data, a problem and runs. Each is computed once for its settings."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.components import columns, principal_components
from mlr_core.data.dataset import Dataset
from mlr_core.data.generators import SHAPES, generate
from mlr_core.data.samples import sample
from mlr_core.data.sampling import split
from mlr_core.lab.computing.budgets import MAX_WEIGHTS, refuse_if_heavy, solver_work, work
from mlr_core.lab.computing.cache import ResultCache
from mlr_core.lab.practice.kinds import exercise_for
from mlr_core.lab.settings.declaration import Settings
from mlr_core.lab.settings.experiment import MAX_RACERS, Experiment
from mlr_core.lab.settings.run import (
    LAST_STEP,
    OWN_SOURCES,
    DataSettings,
    EarlierLeg,
    Pinned,
    ProblemSettings,
    RunSettings,
    SolverSettings,
)
from mlr_core.model.basis import LINEAR, Basis, GaussianBumps, Polynomial, count_functions
from mlr_core.training.problem import Problem, build_problem
from mlr_core.training.solvers.optimum import OPTIMUM_STEPS
from mlr_core.training.trajectory import Trajectory, train

_FLOAT_BYTES = 8
_USUAL_NEWTON_STEPS = 10
# This much `work` takes about a tenth of a second.
_QUICK_WORK = 1e8

Value = TypeVar("Value")

BASES: dict[str, Basis] = {"linear": LINEAR}
BASES |= {f"poly{n}": Polynomial(n) for n in range(2, 7)} | {f"bumps{n}": GaussianBumps(n) for n in (3, 4, 5)}
_OF_THE_DATA = {*DataSettings.model_fields, "test_share"}


@dataclass(frozen=True)
class Lab:
    """`own` holds the visitor's uploaded and drawn data, by source."""

    experiment: Experiment
    own: Mapping[str, Dataset] = field(default_factory=dict)
    cache: ResultCache = field(default_factory=ResultCache)

    def cached(
        self, kind: str, scope: type[Settings], compute: Callable[[], Value], *extra: Hashable
    ) -> Value:
        """`compute()`, which may depend only on the settings in `scope` and on `extra`."""
        key = (*self.experiment.values_of(scope).values(), *extra)
        bytes_of: Callable[[Value], int] | None = self._bytes_held
        if self.experiment.source in OWN_SOURCES:
            # Nothing made from a visitor's own data is ever put where another could be given it.
            key = (self.own[self.experiment.source], key)
            bytes_of = None
        return self.cache.recall(kind, key, compute, bytes_of)

    def _bytes_held(self, value: Any) -> int:
        """An upper estimate. Nearly every result keeps its problem alive, so that is counted each time."""
        if isinstance(value, Dataset):
            return value.X.nbytes + value.y.nbytes + 2000
        rows = len(self.data)
        classes = len(self.data.classes)
        functions = count_functions(BASES[self.experiment.basis], self.data.X.shape[1])
        weights = functions * classes
        # A problem has Φ, T and a few more numbers for each row, and a Hessian. It keeps two forms of each.
        floats = 2 * (rows * (functions + classes + 4) + weights**2)
        problem = _FLOAT_BYTES * floats + 20_000
        steps = self.experiment.steps + sum(leg.steps for leg in self.experiment.earlier)
        # A step keeps its weights, up to two arrays of the solver's state, and some small objects.
        step = 3 * _FLOAT_BYTES * weights + 300
        runs = 0 if isinstance(value, Problem | tuple) else MAX_RACERS * steps * step
        return problem + runs + len(getattr(value, "json", ""))

    @property
    def data(self) -> Dataset:
        return self.cached("data", DataSettings, self._make_data)

    def _make_data(self) -> Dataset:
        e = self.experiment
        if e.source in OWN_SOURCES:
            return self.own[e.source]
        if e.source == "exercise":
            return exercise_for(e.exercise, e.student).data or sample("worked")
        if e.source in SHAPES:
            sizes = {"classes": e.classes, "points": e.points, "seed": e.data_seed}
            return generate(e.source, noise=e.noise, imbalance=e.imbalance, **sizes)
        whole = sample(e.source)
        if not e.has_measurements:
            return whole
        return principal_components(whole) if e.pca else columns(whole, *e.measurements)

    def build_problem(self, data: Dataset) -> Problem:
        e = self.experiment
        problem = build_problem(
            data,
            l2=e.l2,
            reduction=e.reduction,
            standardize=e.standardize,
            basis=BASES[e.basis],
            loss=e.loss,
            class_weight="balanced" if e.balanced else None,
            max_weights=MAX_WEIGHTS,
        )
        # Every page needs the optimum, if only for its verdict.
        refuse_if_heavy(work(problem, OPTIMUM_STEPS, hessians=True), "Finding the optimum", "the rows")
        return problem

    @property
    def _split(self) -> tuple[Dataset, Dataset | None]:
        share = self.experiment.test_share
        return self.cached("split", DataSettings, lambda: split(self.data, share), share)

    @property
    def training(self) -> Dataset:
        return self._split[0]

    @property
    def test(self) -> Dataset | None:
        return self._split[1]

    @property
    def has_images(self) -> bool:
        return self.experiment.source == "digits"

    @property
    def is_quick(self) -> bool:
        """If not, a page shows its picture first, and its verdict when that is ready."""
        finding_the_optimum = work(self.problem, _USUAL_NEWTON_STEPS, hessians=True)
        return finding_the_optimum + self.work < _QUICK_WORK

    @property
    def scored(self) -> Dataset:
        """The rows that Evaluate looks at."""
        return (self.experiment.rows == "test" and self.test) or self.training

    @property
    def scored_name(self) -> str:
        return "test rows" if self.scored is self.test else "training rows"

    @property
    def scene(self) -> str:
        """What a saved picture of the scored rows shows."""
        return f"{self.scored_name}, step {self.step}"

    @property
    def problem(self) -> Problem:
        return self.cached("problem", ProblemSettings, lambda: self.build_problem(self.training))

    @property
    def given_weights_fit(self) -> bool:
        size, classes = self.problem.objective.shape
        return [len(row) for row in self.experiment.weights] == [classes] * size

    @property
    def start(self) -> Floats:
        if self.experiment.start == "random":
            return self.problem.random_weights(self.experiment.seed, alike=self.has_images)
        if self.experiment.start == "given" and self.given_weights_fit:
            return np.array(self.experiment.weights)
        return np.zeros(self.problem.objective.shape)

    def max_steps_for(self, settings: SolverSettings) -> int:
        return self.experiment.newton_steps if settings.uses_hessian else self.experiment.steps

    def run_with(self, settings: SolverSettings, steps: int | None = None) -> Trajectory:
        solver = settings.build_solver(self.experiment.seed)
        return train(self.problem, solver, self.start, steps or self.max_steps_for(settings))

    @property
    def run(self) -> Trajectory:
        return self.cached("run", RunSettings, self._make_run)

    @property
    def legs(self) -> list[tuple[SolverSettings, int]]:
        e = self.experiment
        return [*((leg, leg.steps) for leg in e.earlier), (e, self.max_steps_for(e))]

    @property
    def work(self) -> float:
        return sum(solver_work(self.problem, steps, leg.solver_class) for leg, steps in self.legs)

    def refuse_heavy_run(self) -> None:
        refuse_if_heavy(self.work, "This run")

    def trying(self, **changes: Any) -> "Lab":
        return Lab(self.experiment.changed(**changes), self.own, self.cache.fork())

    def _make_run(self) -> Trajectory:
        self.refuse_heavy_run()
        first, *later = self.legs
        run = self.run_with(*first)
        for settings, steps in later:
            run = run.resumed(settings.build_solver(self.experiment.seed), steps)
        return run

    @property
    def step(self) -> int:
        """Where Train is paused. The setting may lie beyond the end of a run that has since got shorter."""
        return min(self.experiment.step, self.run.steps)

    def at_end_unless_chosen(self) -> "Lab":
        if self.experiment.step or self.experiment.at_start:
            return self
        return replace(self, experiment=self.experiment.changed(step=self.run.steps))

    def changes_to_pin(self) -> dict[str, Any]:
        """The changes that pin this fit: at the paused step, or with none chosen, at its end."""
        step = self.at_end_unless_chosen().step
        own = {k: v for k, v in self.experiment.values_of(RunSettings).items() if k not in _OF_THE_DATA}
        # A finished fit is to be compared with finished fits, however many steps they take.
        return {"pinned": Pinned(**own, step=step), "step": LAST_STEP if step == self.run.steps else step}

    @property
    def pinned(self) -> "Lab | None":
        if not (pin := self.experiment.pinned):
            return None
        settings = self.experiment.changed(
            **{k: v for k, v in vars(pin).items() if k not in _OF_THE_DATA}, pinned=None
        )
        return Lab(settings, self.own, self.cache.recall("pinned cache", None, ResultCache, None))

    def changes_to_continue(self) -> dict[str, Any]:
        """The changes that keep the steps up to the pause. The chosen solver takes over from there."""
        e = self.experiment
        watched = self.trying(**vars(e.watched)) if e.watched else self
        # A leg can end before its budget does, so the run itself says how long each was.
        legs = [
            EarlierLeg(**settings.values_of(SolverSettings), steps=steps)
            for (settings, _), leg in zip(watched.legs, watched.run.legs, strict=True)
            if (steps := min(len(leg.history.taken), watched.step - leg.first_step)) > 0
        ]
        return {"earlier": legs, "step": watched.step}


def cached(scope: type[Settings], *also: str) -> Callable[[Callable[[Lab], Value]], Callable[[Lab], Value]]:
    """Remember a function of a lab that depends only on the settings in `scope`, and those named."""

    def remembering(compute: Callable[[Lab], Value]) -> Callable[[Lab], Value]:
        return lambda lab: lab.cached(
            compute.__name__, scope, lambda: compute(lab), *(getattr(lab.experiment, name) for name in also)
        )

    return remembering

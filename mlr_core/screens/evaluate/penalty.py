"""A ladder of L2 penalties on the player's timeline: one position a penalty."""

import numpy as np

from mlr_core.data.dataset import DataError, class_totals
from mlr_core.lab import panels
from mlr_core.lab.computing.budgets import refuse_if_heavy, solver_work
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings.experiment import PENALTIES
from mlr_core.lab.settings.run import ProblemSettings
from mlr_core.playback.board import Board, board, timeline
from mlr_core.playback.spec import Choice, Mover
from mlr_core.plots import choosing, theme
from mlr_core.screens.panels import digits
from mlr_core.screens.panels.regions import points_for, regions_choice, title_for
from mlr_core.training.analysis.measures import losses_at
from mlr_core.training.solvers.optimum import quicker_newton
from mlr_core.training.tuning.cross_validation import Ladder, along_ladder, on_lone_classes

_FOLDS = 5


def _unpenalised(lab: Lab) -> Lab:
    """The lab without L2. The ladder is cached for this lab, so adopting a penalty computes nothing anew."""
    return Lab(lab.experiment.changed(l2=0), lab.own, lab.cache)


def _folds(lab: Lab) -> int:
    return min(_FOLDS, int(class_totals(lab.training).sum()))


def ladder_of(lab: Lab) -> Ladder:
    plain = _unpenalised(lab)

    def climb() -> Ladder:
        if class_totals(plain.training).max() < 2:
            raise DataError("Cross-validation needs a class with two training rows. Lower the test share.")
        # A fit that starts from the weights of the neighbouring penalty takes about three Newton steps.
        each = solver_work(plain.problem, 3, quicker_newton(plain.problem.objective.shape, l2=1))
        refuse_if_heavy(len(PENALTIES) * (1 + _FOLDS) * each, "The ladder", "the rows")
        return along_ladder(plain.training, plain.build_problem, PENALTIES, _folds(plain))

    return plain.cached("ladder", ProblemSettings, climb)


def best_rung(lab: Lab) -> int:
    """The position of the penalty with the least cross-validated loss. A tie goes to the largest penalty."""
    losses = ladder_of(lab).loss
    return int(np.flatnonzero(losses <= losses.min() * (1 + 1e-9))[-1])


def penalty_board(lab: Lab) -> Board:
    plain = _unpenalised(lab)
    return plain.cached("penalty board", ProblemSettings, lambda: _board(plain))


def _board(lab: Lab) -> Board:
    problem = lab.problem
    ladder = ladder_of(lab)
    best = best_rung(lab)
    penalties = np.array(PENALTIES)
    training = losses_at(problem.scoring, ladder.weights)
    rungs = np.arange(len(penalties))
    if lab.has_images:
        title = digits.TITLE
        regions = digits.weight_images(problem, "weights", across=4)
        # All positions share one colour scale, so that the images fade as the weights shrink.
        regions["peak"] = float(np.abs(ladder.weights[:, 1:]).max())
    else:
        title = title_for(problem)
        regions = regions_choice(problem, points_for(problem), "weights", ladder.weights[max(best - 2, 0) :])
    cursor: Mover = {"kind": "cursor", "x": penalties, "colour": theme.INK}
    curves: Choice = {
        "figure": choosing.validation(penalties, training, ladder.loss, best),
        "movers": [
            cursor,
            {"kind": "dot", "trace": 0, "colour": theme.BLUE},
            {"kind": "dot", "trace": 1, "colour": theme.RED},
        ],
        "caption": "scores",
    }
    paths, note = choosing.paths(penalties, ladder.weights, problem.data.classes, problem.features.names)
    shown_panels = [
        panels.REGIONS.showing(regions, title=title),
        panels.VALIDATION.showing(curves, title="Loss"),
        panels.PATHS.showing({"figure": paths, "movers": [cursor], "note": note}),
    ]
    lone = on_lone_classes(problem.data)
    scores = [
        f"training {a:.4f} · cross-validated {b:.4f}" for a, b in zip(training, ladder.loss, strict=True)
    ]
    readouts = [f"L2 = {l2:g}" for l2 in PENALTIES]
    return board(
        shown_panels,
        frames={
            "weights": {"steps": rungs, "values": ladder.weights},
            "scores": {"steps": rungs, "values": scores},
        },
        timeline=timeline(len(rungs) - 1, "Penalty on the ladder") | {"readouts": readouts},
        message=[
            f"{_verdict(ladder, rung, best)} In {_folds(lab)} folds of the training rows, "
            f"L2 = {PENALTIES[rung]:g} gets {share:.1%} of those held out right. {lone}".strip()
            for rung, share in enumerate(ladder.accuracy)
        ],
    )


def _verdict(ladder: Ladder, rung: int, best: int) -> str:
    if rung == best and best in (0, len(PENALTIES) - 1):
        further = "larger" if best else "smaller"
        return f"L2 = {PENALTIES[best]:g} is the best, but the ladder ends here: a {further} one may win."
    if rung == best:
        return f"L2 = {PENALTIES[best]:g} is the best on this ladder."
    if ladder.loss[rung] < 1.02 * ladder.loss[best]:
        return f"About as good as the best, L2 = {PENALTIES[best]:g}."
    fault = "Too little: the model learns noise" if rung < best else "Too much: the model is too flat"
    return f"{fault}, and L2 = {PENALTIES[best]:g} does better."

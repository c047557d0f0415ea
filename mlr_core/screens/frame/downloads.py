"""Files to take home."""

from functools import partial

from mlr_core.lab.computing.results import Lab
from mlr_core.lab.exports import history, keras_script, saved, script
from mlr_core.lab.settings.run import BUILT_IN
from mlr_core.lab.sharing import shared_experiment
from mlr_core.lab.visitor import Visitor
from mlr_core.playback.page import standalone
from mlr_core.screens.blocks import FileOut
from mlr_core.screens.train import pinned
from mlr_core.screens.train.board import Extras, four_views, verdict


def player_html(lab: Lab) -> bytes:
    # With no server to ask for exact frames, the file carries many times what the app sends at once.
    board = four_views(lab.run, lab.test, verdict(lab), allowance=12, extras=Extras(pinned.comparison(lab)))
    views = {name: getattr(lab.experiment, name) for name in board.switches}
    data = BUILT_IN.get(lab.experiment.source, f"{len(lab.data):,} rows in {len(lab.data.classes)} classes")
    solvers = ", then ".join(leg.solver.name for leg in lab.run.legs)
    return standalone(board, lab.step, views, f"{data} · {solvers}")


def downloads(visitor: Visitor, has_run: bool = True) -> list[FileOut]:
    lab = visitor.lab
    shared = Lab(shared_experiment(visitor), lab.own, visitor.cache.fork())
    return [
        FileOut(
            "Save experiment",
            "experiment.json",
            partial(saved.save, shared, visitor.navigation.page, visitor.own.table_name),
            "Settings and data, to open here again.",
        ),
        FileOut(
            "Player as HTML",
            "player.html",
            partial(player_html, lab),
            "One file that plays offline, for slides or a course site.",
            has_run,
        ),
        FileOut(
            "History as CSV",
            "history.csv",
            lambda: history.history_csv(lab.run, lab.test),
            "Loss, gradient norm, accuracy and weights at each step.",
            has_run,
        ),
        FileOut(
            "Python script",
            "reproduce.py",
            lambda: script.numpy_script(lab.run),
            "This run in plain numpy, compared with scikit-learn.",
            has_run,
        ),
        FileOut(
            "Keras script",
            "reproduce_in_keras.py",
            lambda: keras_script.keras_script(lab.run),
            keras_script.why_no_script(lab) or "This run in Keras, from the same weights.",
            has_run and not keras_script.why_no_script(lab),
        ),
    ]

"""Files to take home."""

from collections.abc import Callable

from mlr_core.data.dataset import DataError
from mlr_core.lab.boards.train import board_of, verdict
from mlr_core.lab.experiment import Page
from mlr_core.lab.exports import history, saved, script
from mlr_core.lab.results import Lab
from mlr_core.lab.settings import BUILT_IN
from mlr_core.player.page import standalone


def player_html(lab: Lab) -> bytes:
    # With no server to ask for exact frames, the file carries many times what the app sends at once.
    board = board_of(lab, verdict(lab), True, allowance=12)
    views = {name: getattr(lab.experiment, name) for name in board.switches}
    data = BUILT_IN.get(lab.experiment.source, f"{len(lab.data):,} rows in {len(lab.data.classes)} classes")
    return standalone(
        board, lab.step, views, f"{data} · {', then '.join(leg.solver.name for leg in lab.run.legs)}"
    )


def why_no_run(lab: Lab) -> str:
    """Empty if these settings give a run to export."""
    try:
        lab.refuse_heavy_run()
    except DataError as error:
        return str(error)
    return ""


def offers(
    lab: Lab, page: Page, table_name: str = ""
) -> list[tuple[str, str, str, Callable[[], str | bytes]]]:
    """Each file's title, name, purpose and maker."""
    return [
        (
            "Save experiment",
            "experiment.json",
            "Settings and data, to open here again.",
            lambda: saved.save(lab, page, table_name),
        ),
        (
            "Player as HTML",
            "player.html",
            "One file that plays offline, for slides or a course site.",
            lambda: player_html(lab),
        ),
        (
            "History as CSV",
            "history.csv",
            "Loss, gradient norm, accuracy and weights at each step.",
            lambda: history.history_csv(lab.run, lab.test),
        ),
        (
            "Python script",
            "reproduce.py",
            "This run in plain numpy, compared with scikit-learn.",
            lambda: script.numpy_script(lab.run),
        ),
    ]

"""The player in a notebook."""

import html
import os
from dataclasses import dataclass
from pathlib import Path

from mlr_core.data.dataset import DataError, Dataset, are_same
from mlr_core.data.new_rows import labelled
from mlr_core.data.new_rows.sources import FileOptions
from mlr_core.training.run import Run, require_run

# The largest page that a cell's output may hold.
_MOST_BYTES = 2_450_000
_MOST_RUNS = 4
# Shares of the app's budget for frames, tried in turn until the page fits. The page cannot ask the kernel
# for missing frames, so a thinned panel says which step it shows.
_ALLOWANCES = (1, 0.4, 0.15, 0.04)


@dataclass(frozen=True, repr=False)
class NotebookPlayer:
    _page: str

    def _repr_html_(self) -> str:
        """The player goes in an iframe, so that it shares neither keys nor styles with the notebook."""
        frame = 'title="Softmax Lab player" style="width: 100%; height: 580px; border: 0"'
        return f'<div><iframe {frame} srcdoc="{html.escape(self._page)}"></iframe></div>'

    def __repr__(self) -> str:
        return (
            'A Softmax Lab player. It shows in a trusted notebook, and .save("run.html") writes it to a file.'
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """One HTML file that plays offline."""
        Path(path).write_text(self._page, encoding="utf-8")


def player(run: Run, *rivals: Run, test: Dataset | None = None) -> NotebookPlayer:
    """Train's four views of a run, or a race against up to three rivals on the same data."""
    # These modules are imported late, because they take longer than all the rest of the library.
    from mlr_core.lab.explanations.verdicts import notebook_verdict
    from mlr_core.playback.page import standalone
    from mlr_core.screens.learning_rate.race import side_by_side
    from mlr_core.screens.train.board import four_views

    runs = [require_run(each) for each in (run, *rivals)]
    first, *others = runs
    if len(runs) > _MOST_RUNS:
        raise DataError(f"{len(runs)} runs were given. A race has room for {_MOST_RUNS}.")
    for number, other in enumerate(others, start=2):
        if not are_same(other.problem.data, first.problem.data):
            raise DataError(f"Run {number} was trained on other data than run 1. Race runs on the same rows.")
    test = None if test is None else labelled(test, first.problem.data, FileOptions())
    for allowance in _ALLOWANCES:
        if others:
            board = side_by_side(runs, test, allowance)
        else:
            board = four_views(first, test, notebook_verdict(first), allowance=allowance)
        page = standalone(board, 0, {}).decode()
        if len(page) <= _MOST_BYTES:
            return NotebookPlayer(page)
    raise DataError("This run is too large for a notebook's output. Use fewer steps, such as every tenth.")

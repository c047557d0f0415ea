"""A confusion matrix with its scores and their arithmetic, whether it comes from a run or was typed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import streamlit as st

from mlr_core import metrics
from mlr_core.arrays import Ints
from mlr_core.data.writing import to_csv
from mlr_core.lab import arithmetic
from mlr_core.lab.experiment import Experiment
from mlr_core.plots import matrices, theme
from mlr_core.plots.names import shortened
from mlr_core.plots.theme import Figure
from mlr_core.ui import markup, session
from mlr_core.ui.component import chart
from mlr_core.ui.widgets import control


def class_titles(classes: Sequence[str]) -> list[str]:
    """For a narrow menu, beside the averages."""
    return [f"Class {name}" if len(name) <= 7 else name for name in shortened(classes, 13)]


@dataclass(frozen=True)
class Scoring:
    """`counts` always has the true classes as rows. Only what is shown gets transposed."""

    counts: Ints
    classes: Sequence[str]
    e: Experiment

    @property
    def focus(self) -> int:
        return min(self.e.focus, len(self.classes) - 1)

    @property
    def true_rows(self) -> bool:
        return self.e.matrix_rows == "true"

    def figure(self) -> Figure:
        shares = None
        if self.e.normalise != "counts":
            values, defined = metrics.normalised(self.counts, self.e.normalise)
            shares = values, np.where(defined, np.char.mod("%.2f", values), "0/0").tolist()
        return matrices.confusion(self.counts, self.classes, true_rows=self.true_rows, shares=shares)

    def matrix(self, height: str) -> None:
        """The matrix, with the chosen score's cells outlined. A click chooses a cell."""
        figure, label = self.figure(), self.focus if self.e.average == "class" else None
        top, bottom = (
            m if self.true_rows else m.T for m in metrics.cells_used(self.e.score, len(self.classes), label)
        )
        for cells, dash in () if session.hides("numbers") else ((bottom & ~top, "dot"), (top, "solid")):
            figure["layout"]["shapes"] += [theme.inner_box(x, y, dash) for y, x in np.argwhere(cells)]

        def choose(cell: list[int]) -> None:
            true, predicted = cell if self.true_rows else cell[::-1]
            session.change(cell=None if self.e.cell == (true, predicted) else (true, predicted))

        scale = "" if self.e.normalise == "counts" else f"÷ {self.e.normalise} · "
        chart(
            figure,
            "confusion",
            "Confusion",
            height,
            f"{scale}solid: numerator · dotted: rest of denominator",
            "matrix",
            click=choose,
        )

    def explanation(self) -> None:
        e, bare = self.e, {"label_visibility": "collapsed"}

        def choose(average: int | str) -> None:
            of_class = isinstance(average, int)
            session.change(**{"average": "class", "focus": average} if of_class else {"average": average})

        with st.container(horizontal=True, gap="xsmall"):
            control("score", style=bare | {"size": "small"})
            if e.score != "accuracy":
                titles: dict[int | str, str] = dict(enumerate(class_titles(self.classes)))
                titles |= {kind: kind.capitalize() for kind in metrics.AVERAGES}
                value = self.focus if e.average == "class" else e.average
                control("average", change=choose, value=value, titles=titles, style=bare | {"width": 145})
        worked = arithmetic.formula(self.counts, e.score, e.average, self.focus)
        st.latex(
            rf"\text{{{arithmetic.NAMES[e.score]}}} = \text{{?}}" if session.hides("numbers") else worked
        )
        markup.say(arithmetic.meaning(e.score, e.average, self.classes[self.focus]), "sl-note")

    def table(self) -> None:
        e, frame = self.e, metrics.scores(self.counts, self.classes)
        cells, reasons = frame.to_numpy(dtype=object), arithmetic.undefined(self.counts, self.classes)
        for at in reasons:
            cells[at] = "undefined"
        row = self.focus if e.average == "class" else len(self.classes) + metrics.AVERAGES.index(e.average)
        marked = [(row, metrics.SCORES.index(e.score))] if e.score in metrics.SCORES else []
        names = [*(arithmetic.NAMES[score] for score in metrics.SCORES), "Support"]
        corner = "" if session.hides("numbers") else f"Accuracy {metrics.accuracy(self.counts):.4f}"
        markup.table(cells, list(frame.index), names, corner=corner, marked=marked, name="Scores", visible=8)
        if reasons:
            why = "; ".join(list(reasons.values())[:3]) + ("; and so on" if len(reasons) > 3 else "")
            markup.say(f"0/0 is undefined, and counts as 0 in the averages: {why}.", "sl-note")
        with st.container(horizontal=True):
            scores = to_csv(
                ["class", *frame.columns],
                [[name, *line] for name, line in zip(frame.index, cells, strict=True)],
            )
            st.download_button(
                "Scores as CSV",
                scores,
                "scores.csv",
                "text/csv",
                on_click="ignore",
                help="This table, in full precision.",
            )
            st.download_button(
                "Matrix as CSV",
                self._matrix_csv(),
                "confusion.csv",
                "text/csv",
                on_click="ignore",
                help="The matrix as it is shown.",
            )

    def _matrix_csv(self) -> bytes:
        rows, columns = ("true", "predicted") if self.true_rows else ("predicted", "true")
        scale = "" if self.e.normalise == "counts" else f" (shares of each {self.e.normalise} class)"
        trace = self.figure()["data"][0]
        values = np.where(np.array(trace["text"]) == "0/0", "undefined", trace["z"].astype(object))
        return to_csv(
            [f"{rows} \\ {columns}{scale}", *self.classes],
            [[n, *row] for n, row in zip(self.classes, values, strict=True)],
        )

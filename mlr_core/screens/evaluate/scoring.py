"""A confusion matrix with its scores and their arithmetic, whether it comes from a run or was typed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from mlr_core import metrics
from mlr_core.arrays import Ints
from mlr_core.data.writing import to_csv
from mlr_core.lab import panels
from mlr_core.lab.explanations import arithmetic
from mlr_core.lab.lessons.presenting import hides
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.visitor import Visitor
from mlr_core.plots import matrices, theme
from mlr_core.plots.names import shortened
from mlr_core.plots.theme import Figure
from mlr_core.screens.blocks import FileOut, Formula, Parts, Setting, Text, row
from mlr_core.screens.inputs import setting
from mlr_core.screens.numbers import table
from mlr_core.screens.players import chart


def class_titles(classes: Sequence[str]) -> list[str]:
    """Short titles for the classes, for the narrow menu that also lists the averages."""
    return [f"Class {name}" if len(name) <= 7 else name for name in shortened(classes, 13)]


@dataclass(frozen=True)
class Scoring:
    """`counts` always has the true classes as rows. Only what is shown gets transposed."""

    visitor: Visitor
    counts: Ints
    classes: Sequence[str]
    scene: str = ""

    @property
    def e(self) -> Experiment:
        return self.visitor.experiment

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

    def matrix(self) -> Parts:
        """The matrix with the chosen score's cells outlined, and that score's arithmetic."""
        e = self.e
        visitor = self.visitor
        figure = self.figure()
        notes = [] if e.normalise == "counts" else [f"÷ {e.normalise}"]
        formula = rf"\text{{{arithmetic.NAMES[e.score]}}} = \text{{?}}"
        if not hides(visitor, "numbers"):
            formula = arithmetic.formula(self.counts, e.score, e.average, self.focus)
            focus = self.focus if e.average == "class" else None
            numerator, denominator = metrics.cells_used(e.score, len(self.classes), focus)
            for cells, dash in ((denominator & ~numerator, "dot"), (numerator, "solid")):
                places = np.argwhere(cells if self.true_rows else cells.T)
                figure["layout"]["shapes"] += [theme.inner_box(x, y, dash) for y, x in places]
            notes.append("solid: numerator · dotted: rest of denominator")
        yield chart(
            visitor,
            panels.CONFUSION,
            figure,
            " · ".join(notes),
            scene=self.scene,
            is_result=e.tab != "typed",
            click=self._choose,
        )
        yield row(setting(visitor, "score", is_labelled=False), self._average_menu())
        yield Formula(formula, is_display=True)
        yield Text(arithmetic.meaning(e.score, e.average, self.classes[self.focus]), "note")

    def _choose(self, cell: list[int]) -> None:
        true, predicted = cell if self.true_rows else cell[::-1]
        self.visitor.change(cell=None if self.e.cell == (true, predicted) else (true, predicted))

    def _average_menu(self) -> Setting | None:
        def choose(average: int | str) -> None:
            if isinstance(average, int):
                self.visitor.change(average="class", focus=average)
            else:
                self.visitor.change(average=average)

        if self.e.score == "accuracy":
            return None
        titles: dict[int | str, str] = dict(enumerate(class_titles(self.classes)))
        titles |= {kind: kind.capitalize() for kind in metrics.AVERAGES}
        value = self.focus if self.e.average == "class" else self.e.average
        return setting(self.visitor, "average", change=choose, value=value, titles=titles, is_labelled=False)

    def table(self) -> Parts:
        e = self.e
        scores = metrics.score_columns(self.counts)
        cells = np.array([[float(value) for value in column] for column in scores.values()], dtype=object).T
        cells[:, -1] = [int(support) for support in scores["support"]]
        reasons = arithmetic.undefined(self.counts, self.classes)
        for at in reasons:
            cells[at] = "undefined"
        names = [*self.classes, *metrics.AVERAGES]
        chosen = self.focus if e.average == "class" else len(self.classes) + metrics.AVERAGES.index(e.average)
        yield table(
            self.visitor,
            "Scores",
            cells,
            names,
            [*(arithmetic.NAMES[score] for score in metrics.SCORES), "Support"],
            corner="" if hides(self.visitor, "numbers") else f"Accuracy {metrics.accuracy(self.counts):.4f}",
            marked=[(chosen, metrics.SCORES.index(e.score))] if e.score in metrics.SCORES else [],
            visible=8,
        )
        if reasons:
            why = "; ".join(list(reasons.values())[:3]) + ("; and so on" if len(reasons) > 3 else "")
            yield Text(f"0/0 is undefined, and counts as 0 in the averages: {why}.", "note")
        lines = [[name, *line] for name, line in zip(names, cells, strict=True)]
        yield row(
            FileOut(
                "Scores as CSV",
                "scores.csv",
                partial(to_csv, ["class", *scores], lines),
                "This table, in full precision.",
            ),
            FileOut("Matrix as CSV", "confusion.csv", self._matrix_csv, "The matrix as it is shown."),
        )

    def _matrix_csv(self) -> bytes:
        rows, columns = ("true", "predicted") if self.true_rows else ("predicted", "true")
        scale = "" if self.e.normalise == "counts" else f" (shares of each {self.e.normalise} class)"
        trace = self.figure()["data"][0]
        values = np.where(np.array(trace["text"]) == "0/0", "undefined", trace["z"].astype(object))
        return to_csv(
            [f"{rows} \\ {columns}{scale}", *self.classes],
            [[name, *line] for name, line in zip(self.classes, values, strict=True)],
        )

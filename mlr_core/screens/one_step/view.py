"""What the tabs have in common: the step, the followed point, and ways to show matrices."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlr_core.arrays import Floats, Ints
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.visitor import Visitor
from mlr_core.playback.panel import Panel
from mlr_core.playback.spec import Choice
from mlr_core.plots.points import highlight, pointer, shown
from mlr_core.plots.theme import Figure, Trace, padded_range
from mlr_core.screens import numbers
from mlr_core.screens.blocks import SHORT_TABLE, Formula, Parts, Player, Table
from mlr_core.screens.inputs import setting
from mlr_core.screens.panels.regions import locate, still_regions
from mlr_core.screens.players import chart, player
from mlr_core.training.analysis.walkthrough import Walkthrough

_MOST_ROWS = 100


@dataclass(frozen=True)
class StepView:
    visitor: Visitor
    lab: Lab
    numbers: Walkthrough

    @classmethod
    def of(cls, visitor: Visitor) -> "StepView":
        lab = visitor.lab
        return cls(visitor, lab, Walkthrough(lab.run, lab.step))

    @property
    def point(self) -> int:
        return min(self.lab.experiment.point, len(self.lab.training) - 1)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.lab.training.classes

    @property
    def terms(self) -> list[str]:
        return self.lab.problem.features.names

    @property
    def meaning_of_z(self) -> str:
        """A sentence that explains the letter z, with a leading space. It is "" if no term uses z."""
        return " A z is a standardised feature." if self.terms[-1].startswith("z") else ""

    @property
    def link(self) -> str:
        return self.numbers.objective.loss.link

    @property
    def nabla(self) -> str:
        """E is the plain sum, so a mean or a penalised loss needs another name."""
        objective = self.numbers.objective
        return r"\nabla \text{loss}" if objective.averaged or objective.l2 else r"\nabla E"

    @property
    def s(self) -> str:
        """LaTeX for a row's weight, where rows have any."""
        return "" if self.numbers.objective.row_weights is None else r"s_n\,"

    @property
    def conventions(self) -> str:
        e = self.lab.experiment
        text = f"{e.reduction.capitalize()} over {len(self.lab.training):,} rows"
        if self.s:
            text += f" with weights s that sum to {self.numbers.objective.total:,.0f}"
        if e.basis.startswith("bumps"):
            text += ", bumps g on a grid"
        else:
            text += ", standardised features z" if e.standardize else ", raw features x"
        return f"{text}, L2 = {e.l2:g}" if e.l2 else text

    @property
    def scene(self) -> str:
        return f"training rows, step {self.lab.step}"

    def point_input(self) -> Parts:
        yield Formula("Point n")
        yield setting(
            self.visitor,
            "point",
            change=lambda point: self.visitor.change(point=point - 1),
            value=self.point + 1,
            least=1,
            most=len(self.lab.training),
            is_labelled=False,
        )

    def tex(self, value: float) -> str:
        return numbers.tex(self.visitor, value)

    def table(
        self, name: str, values: ArrayLike, rows: Sequence[str], columns: Sequence[str], **facts: Any
    ) -> Table:
        return numbers.table(self.visitor, name, values, rows, columns, **facts)

    def chart(self, panel: Panel, figure: Figure, note: str, title: str = "", hint: str = "") -> Player:
        return chart(self.visitor, panel, figure, note, title=title, hint=hint, scene=self.scene)

    def matrix(
        self, formula: str, values: Floats, name: str, visible: int = 6, heading_length: int = 10
    ) -> Parts:
        """An M×K matrix under its formula. A long matrix shows `visible` rows, and the rest scroll."""
        yield Formula(f"${formula}$")
        yield self.table(
            name,
            self.numbers.tidy(values),
            self.terms,
            self.classes,
            visible=self.rows_of_weights(visible),
            heading_length=heading_length,
            given=self.terms if name == "Weights" else (),
        )

    def rows_of_weights(self, visible: int = 6) -> int:
        return len(self.terms) if len(self.terms) <= SHORT_TABLE else visible

    def locate(self, rows: Ints | list[int]) -> Floats:
        training = self.lab.training
        return locate(self.lab.problem, training.X[rows], training.y[rows], self.numbers.here.weights)

    def regions(
        self, note: str, *under: Trace, follow: bool = False, sizes: Floats | None = None, legend: bool = True
    ) -> Player:
        """With `follow`, the followed point is marked, and a click chooses another."""
        points = shown(self.lab.training)
        annotations = []
        options: Choice = {}
        if follow:
            at = self.locate([self.point])[0]
            name = f"point {self.point + 1}"
            ranges = [padded_range(axis) for axis in self.locate(points.rows).T]
            size = 22 if sizes is None else sizes[self.point] + 8
            under = (*under, highlight(at[None], name, size))
            annotations.append(pointer(at, name, ranges))
            options = {"clicks": "point", "hint": "" if note else "choose a point to follow it"}
        board = still_regions(
            self.lab.problem,
            points,
            self.numbers.here.weights,
            "Regions",
            under=under,
            annotations=annotations,
            note=note,
            sizes=sizes,
            legend=legend,
            options=options,
        )

        def choose(member: list[int]) -> None:
            self.visitor.change(point=int(points.rows[member[0]]))

        return player(self.visitor, "points", board, scene=self.scene, listeners={"click": choose})

    def rows(self, blocks: Mapping[str, Floats], usual: int) -> Table:
        """N×K or N×M matrices side by side. A table that scrolls begins at the followed point."""
        count = len(self.lab.training)
        # A short table shows all its rows, except in Present, where the text is too large for that.
        visible = count if count <= SHORT_TABLE else usual
        if self.lab.experiment.present:
            visible = min(count, usual, 10)
        first = self.point if count > visible else 0
        order = (first + np.arange(min(count, _MOST_ROWS))) % count
        names = []
        given = []
        columns = []
        if (row_weights := self.numbers.objective.row_weights) is not None:
            blocks = {"s": row_weights, **blocks}
        for symbol, block in blocks.items():
            if block.ndim == 1:
                labels: Sequence[str] = [""]
            elif symbol == "Φ":
                labels = self.terms
            else:
                labels = self.classes
            # The matrix A holds each point's a. So its column for class A is headed a(A), and not A(A).
            own_names = [f"{symbol.lower()}({label})" if label else symbol for label in labels]
            names += own_names
            if symbol in ("Φ", "T", "t", "y", "s"):
                given += own_names
            # Targets are shown as whole numbers.
            number_type = int if symbol in ("T", "t") else float
            columns += np.atleast_2d(block[order].T).astype(number_type).tolist()
        followed = order.tolist().index(self.point)
        return self.table(
            "Rows",
            list(zip(*columns, strict=True)),
            [str(row + 1) for row in order],
            names,
            corner="n",
            marked=[(followed, column) for column in range(len(names))],
            visible=visible,
            given=given,
        )

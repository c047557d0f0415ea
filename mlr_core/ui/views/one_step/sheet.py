"""What the tabs have in common: the step, the followed point, and ways to show matrices."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from mlr_core.arrays import Floats, Ints
from mlr_core.lab.boards.regions import locate, still_regions
from mlr_core.lab.results import Lab
from mlr_core.plots.points import highlight, pointer, shown
from mlr_core.plots.theme import Trace, padded_range
from mlr_core.training.walkthrough import Walkthrough
from mlr_core.ui import component, markup, session, widgets

FULL_HEIGHT = "calc(var(--sl-room) - 6.8rem)"
_MOST_ROWS = 100


@dataclass(frozen=True)
class Sheet:
    lab: Lab
    numbers: Walkthrough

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
        scaling = "standardised features z" if e.standardize else "raw features x"
        features = "bumps g on a grid" if e.basis.startswith("bumps") else scaling
        penalty = f", L2 = {e.l2:g}" if e.l2 else ""
        weights = f" with weights s that sum to {self.numbers.objective.total:,.0f}" * bool(self.s)
        return (
            f"{e.reduction.capitalize()} over {len(self.lab.training):,} rows{weights}, {features}{penalty}"
        )

    def point_input(self) -> None:
        st.markdown("Point n", width="content")
        widgets.control(
            "point",
            change=lambda point: session.change(point=point - 1),
            value=self.point + 1,
            least=1,
            most=len(self.lab.training),
            style={"width": 130, "label_visibility": "collapsed"},
        )

    def matrix(
        self, formula: str, values: Floats, name: str, visible: int = 6, heading_length: int = 10
    ) -> None:
        """An M×K matrix under its formula. Of one too long to show whole, `visible` rows are."""
        st.markdown(f"${formula}$")
        markup.table(
            self.numbers.tidy(values),
            self.terms,
            self.classes,
            name=name,
            visible=self.rows_of_weights(visible),
            heading_length=heading_length,
            given=self.terms * (name == "Weights"),
        )

    def rows_of_weights(self, visible: int = 6) -> int:
        return len(self.terms) if len(self.terms) <= markup.SHORT_TABLE else visible

    def locate(self, rows: Ints | list[int]) -> Floats:
        training = self.lab.training
        return locate(self.lab.problem, training.X[rows], training.y[rows], self.numbers.here.weights)

    def regions(self, height: str, note: str, *under: Trace, follow: bool = False, **style: Any) -> None:
        """With `follow`, the followed point is marked, and a click chooses another."""
        points, at, name = shown(self.lab.training), self.locate([self.point])[0], f"n = {self.point + 1}"
        if follow:
            ranges = [padded_range(axis) for axis in self.locate(points.rows).T]
            size = style["sizes"][self.point] + 8 if "sizes" in style else 22
            under = (*under, highlight(at[None], f"point {self.point + 1}", size))
            style |= {"annotations": [pointer(at, name, ranges)], "clicks": "point"}
            style["hint"] = "" if note else "click a point to follow it"
        weights = self.numbers.here.weights
        board = still_regions(self.lab.problem, points, weights, "Regions", under=under, note=note, **style)
        component.show(
            board, "points", height, click=lambda at: session.change(point=int(points.rows[at[0]]))
        )

    def visible_rows(self, usual: int) -> int:
        """All of a short table's, unless the text is too large for that."""
        rows = len(self.lab.training)
        if self.lab.experiment.present:
            return min(rows, usual, 10)
        return rows if rows <= markup.SHORT_TABLE else usual

    def rows(self, blocks: Mapping[str, Floats], usual: int) -> None:
        """N×K or N×M matrices side by side. A table that scrolls begins at the followed point."""
        count, visible = len(self.lab.training), self.visible_rows(usual)
        order = (np.arange(min(count, _MOST_ROWS)) + self.point * (count > visible)) % count
        names, columns = [], []
        if (row_weights := self.numbers.objective.row_weights) is not None:
            blocks = {"s": row_weights, **blocks}
        for symbol, block in blocks.items():
            labels = [""] if block.ndim == 1 else self.terms if symbol == "Φ" else self.classes
            names += [f"{symbol}[{label}]" if label else symbol for label in labels]
            columns += np.atleast_2d(block[order].T).astype(int if symbol in "Tt" else float).tolist()
        followed = order.tolist().index(self.point)
        markup.table(
            list(zip(*columns, strict=True)),
            [str(row + 1) for row in order],
            names,
            corner="n",
            marked=[(followed, column) for column in range(len(names))],
            name="Rows",
            visible=visible,
            given=[name for name in names if name[0] in "ΦTtys"],
        )

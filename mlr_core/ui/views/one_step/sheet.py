"""What the tabs have in common: the step, the followed point, and ways to show matrices."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from mlr_core.arrays import Floats
from mlr_core.plots.points import highlight, pointer, shown
from mlr_core.plots.theme import Trace
from mlr_core.training.walkthrough import Walkthrough
from mlr_core.ui import session, widgets
from mlr_core.ui.boards.regions import still_regions
from mlr_core.ui.lab import Lab
from mlr_core.ui.player import component

FULL_HEIGHT = "calc(var(--sl-room) - 6.6rem)"
_MOST_ROWS = 1000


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
    def probabilities(self) -> bool:
        return self.numbers.objective.loss.gives_probabilities

    @property
    def conventions(self) -> str:
        e = self.lab.experiment
        scaling = "standardised features z" if e.standardize else "raw features x"
        features = "bumps g on a grid" if e.basis.startswith("bumps") else scaling
        penalty = f", L2 = {e.l2:g}" if e.l2 else ""
        return f"{e.reduction.capitalize()} over {len(self.lab.training):,} rows, {features}{penalty}"

    def point_input(self) -> None:
        tie = widgets.tied("point", self.point + 1, lambda number: session.change(point=number - 1))
        st.markdown("Point n", width="content", help="The training row to follow. Or click it on the plot.")
        st.number_input("Point n", 1, len(self.lab.training), width=130, label_visibility="collapsed", **tie)

    def matrix(self, formula: str, values: Floats, name: str) -> None:
        """An M×K matrix under its formula."""
        st.markdown(f"${formula}$")
        widgets.table(values, self.terms, self.classes, name=name)

    def regions(self, height: str, note: str, *under: Trace, **style: Any) -> None:
        training = self.lab.training
        points, followed = shown(training), highlight(training.X[[self.point]], f"point {self.point + 1}", 22)
        weights, arrow = (
            self.numbers.here.weights,
            pointer(training.X[self.point], f"n = {self.point + 1}", points.ranges),
        )
        board = still_regions(
            self.lab.problem,
            points,
            weights,
            "Regions",
            under=(*under, followed),
            annotations=[arrow],
            note=note,
            clicks="point",
            **style,
        )
        component.show(
            board, "points", height, click=lambda at: session.change(point=int(points.rows[at[0]]))
        )

    def rows(self, blocks: Mapping[str, Floats], visible: int) -> None:
        """N×K or N×M matrices side by side, from the followed point on."""
        order = (np.arange(min(len(self.lab.training), _MOST_ROWS)) + self.point) % len(self.lab.training)
        columns = {}
        for symbol, block in blocks.items():
            names = [""] if block.ndim == 1 else self.terms if symbol == "Φ" else self.classes
            for name, values in zip(names, np.atleast_2d(block[order].T), strict=True):
                columns[f"{symbol}[{name}]" if name else symbol] = values
        formats = {
            name: st.column_config.NumberColumn(format="%d" if name.startswith(("T[", "t")) else "%.4f")
            for name in columns
        }
        frame = pd.DataFrame(columns, index=pd.Index(order + 1, name="n"))
        row_height, header_height = 26, 37
        if self.lab.experiment.present:
            row_height, header_height, visible = 30, 47, visible - 1
        st.dataframe(
            frame, height=header_height + visible * row_height, column_config=formats, row_height=row_height
        )

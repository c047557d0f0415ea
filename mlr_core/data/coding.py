"""How a table's columns become features. It is made when the table is read, and a fit keeps it."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from mlr_core.arrays import Floats, Ints


class Column(NamedTuple):
    """A column of numbers has no `levels`. A category's first level is its reference."""

    name: str
    levels: tuple[str, ...] = ()

    @property
    def features(self) -> list[str]:
        """A category has a 0/1 feature for each level but the reference, which the intercept stands for."""
        return [f"{self.name}={level}" for level in self.levels[1:]] if self.levels else [self.name]

    def indicators(self, positions: Ints) -> Floats:
        return np.equal.outer(positions, np.arange(1, len(self.levels))).astype(np.float64)

    def positions(self, indicators: Floats) -> Ints:
        """Each row's place in `levels`."""
        found: Ints = (indicators @ np.arange(1, len(self.levels))).astype(np.intp)
        return found


class Coding(NamedTuple):
    """`missing` has the table's own ways to write “no answer”, such as 99."""

    columns: tuple[Column, ...]
    missing: tuple[str, ...] = ()

    @classmethod
    def of_numbers(cls, names: Iterable[str]) -> "Coding":
        return cls(tuple(map(Column, names)))

    @property
    def features(self) -> list[str]:
        return [feature for column in self.columns for feature in column.features]

    @property
    def categories(self) -> list[Column]:
        return [column for column in self.columns if column.levels]

    @property
    def spans(self) -> list[tuple[Column, slice]]:
        """Each column with its features' positions."""
        spans, start = [], 0
        for column in self.columns:
            spans.append((column, slice(start, start + len(column.features))))
            start += len(column.features)
        return spans

    def decoded(self, X: Floats) -> list[list[str] | list[float]]:
        """The table's own columns again."""
        columns: list[list[str] | list[float]] = []
        for column, span in self.spans:
            if column.levels:
                columns.append([column.levels[at] for at in column.positions(X[:, span]).tolist()])
            else:
                columns.append(X[:, span.start].tolist())
        return columns

"""A table's recipe: how its text became features. It is made from the training table, and fits keep it."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

import numpy as np

from mlr_core.arrays import Floats, Ints


class Column(NamedTuple):
    """One of the table's columns. It has `levels` if it is a category, and the first is the reference."""

    name: str
    levels: tuple[str, ...] = ()

    @property
    def features(self) -> list[str]:
        """A category has a 0/1 feature for each level but the reference, which the intercept stands for."""
        return [f"{self.name}={level}" for level in self.levels[1:]] if self.levels else [self.name]

    def indicators(self, positions: Ints) -> Floats:
        """The 0/1 features of rows that have these positions in `levels`."""
        return np.equal.outer(positions, np.arange(1, len(self.levels))).astype(np.float64)

    def positions(self, indicators: Floats) -> Ints:
        """Each row's position in `levels`, from its 0/1 features."""
        found: Ints = (indicators @ np.arange(1, len(self.levels))).astype(np.intp)
        return found


class Layout(NamedTuple):
    """Where the training table stood in its file, by line."""

    # A digest of all the cells, by which the training file is known when it comes again.
    fingerprint: str
    header_lines: tuple[int, ...]
    # The lines of the first and the last row of data.
    data_lines: tuple[int, int]
    width: int
    # True if each row began with a name that had no heading, as R writes them.
    has_row_names: bool


class Recipe(NamedTuple):
    """All that is needed to read new rows as the training table was read, but for the label's name.

    The Dataset holds that, as `label_name`.
    """

    columns: tuple[Column, ...]
    # False where the columns are only numbered, as those of an array or of a table with no header are.
    is_named: bool = True
    # The table's own ways to write “no answer”, such as 99: in every column, and in some by their names.
    missing: tuple[str, ...] = ()
    missing_in: Mapping[str, tuple[str, ...]] = {}
    # One column that says how often each row occurs, or one such column for each class.
    count_columns: tuple[str, ...] = ()
    # The encoding is empty unless a person chose one.
    encoding: str = ""
    # The separator is empty unless the table was delimited text.
    separator: str = ""
    # The decimal mark of each column of numbers whose table showed one.
    decimals: Mapping[str, Literal[".", ","]] = {}
    layout: Layout | None = None

    @classmethod
    def of_numbers(cls, names: Iterable[str], is_named: bool = True) -> "Recipe":
        return cls(tuple(map(Column, names)), is_named)

    def missing_for(self, name: str) -> tuple[str, ...]:
        return (*self.missing, *self.missing_in.get(name, ()))

    @property
    def features(self) -> list[str]:
        return [feature for column in self.columns for feature in column.features]

    @property
    def categories(self) -> list[Column]:
        return [column for column in self.columns if column.levels]

    @property
    def spans(self) -> list[tuple[Column, slice]]:
        """Each column with its features' positions."""
        spans = []
        start = 0
        for column in self.columns:
            spans.append((column, slice(start, start + len(column.features))))
            start += len(column.features)
        return spans

    def decoded(self, X: Floats) -> list[list[str] | list[float]]:
        """The table's own columns for these features, with each category as words again."""
        columns: list[list[str] | list[float]] = []
        for column, span in self.spans:
            if column.levels:
                columns.append([column.levels[at] for at in column.positions(X[:, span]).tolist()])
            else:
                columns.append(X[:, span.start].tolist())
        return columns


def numbered_column(position: int) -> str:
    """The name of a column that has no heading."""
    return f"Column {position + 1}"

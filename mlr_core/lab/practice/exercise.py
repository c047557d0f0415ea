"""An exercise is a chain of tables, each of which follows from those before it."""

import hashlib
import math
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mlr_core.arrays import Floats, lazy
from mlr_core.data.dataset import Dataset

Values = Mapping[str, Floats]
Rule = Callable[[Values], Any]


@dataclass(frozen=True)
class ExerciseTable:
    """A table with a `rule` is for the student to fill in. Any other is given.

    A rule computes the table from the earlier ones. `mistakes` maps a remark to the wrong rule that earns it.
    """

    name: str
    title: str
    rows: Sequence[str]
    columns: Sequence[str]
    rule: Rule | None = None
    mistakes: Mapping[str, Rule] = field(default_factory=dict)

    @np.errstate(all="ignore")
    def by(self, rule: Rule, values: Values) -> Floats:
        return np.asarray(rule(values), dtype=np.float64).reshape(len(self.rows), len(self.columns))

    def cell(self, row: int, column: int) -> str:
        return f"{self.name}.{row}.{column}"


@dataclass(frozen=True)
class Exercise:
    """The worked solution is the page `page`, opened with the settings in `solution`."""

    task: str
    given: Values
    tables: Sequence[ExerciseTable]
    page: Any
    solution: Mapping[str, Any]
    data: Dataset | None = None

    @lazy
    def cells_to_fill(self) -> list[str]:
        return [
            table.cell(row, column)
            for table in self.tables
            if table.rule
            for row, column in np.ndindex(len(table.rows), len(table.columns))
        ]

    @lazy
    def answers(self) -> Values:
        values = dict(self.given)
        for table in self.tables:
            if table.rule:
                values[table.name] = table.by(table.rule, values)
        return values


def normalised(text: str) -> str:
    """The text with case and spacing normalised, so that "Ann  Lee" and "ann lee" are the same student."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


class Dice:
    """Whole numbers that depend on a text alone. numpy does not promise its streams across versions."""

    def __init__(self, text: str) -> None:
        self._ending = f" {text}".encode()
        self._rolls = 0

    def pick(self, options: Sequence[float], *shape: int) -> Floats:
        first = self._rolls
        self._rolls = self._rolls + math.prod(shape)
        picks = []
        for roll in range(first, self._rolls):
            digest = hashlib.sha256(b"%d%s" % (roll, self._ending)).digest()
            picks.append(options[int.from_bytes(digest[:4]) % len(options)])
        return np.array(picks, dtype=np.float64).reshape(shape)

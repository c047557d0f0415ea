"""Numbers in tables and formulas. While a lesson hides them, each is a question mark."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlr_core.lab.lessons.presenting import hides
from mlr_core.lab.visitor import Visitor
from mlr_core.plots.names import shortened
from mlr_core.plots.theme import decimals
from mlr_core.screens.blocks import Table


def table(
    visitor: Visitor,
    name: str,
    values: ArrayLike,
    rows: Sequence[str],
    columns: Sequence[str],
    *,
    given: Collection[str] = (),
    forms: Mapping[str, Callable[[float], str]] | None = None,
    heading_length: int = 14,
    **facts: Any,
) -> Table:
    """A table of numbers to four decimals, unless `forms` has another format for a column.

    The rows and columns named in `given` are the inputs of a calculation, so a lesson never hides them.
    """
    is_hiding = hides(visitor, "numbers")

    def text(value: object, row: str, column: str) -> str:
        if not isinstance(value, float):
            return str(value)
        if is_hiding and row not in given and column not in given:
            return "?"
        return (forms or {}).get(column, decimals)(value)

    cells = [
        [text(value, row, column) for column, value in zip(columns, line, strict=True)]
        for row, line in zip(rows, np.asarray(values, dtype=object), strict=True)
    ]
    return Table(name, cells, rows, columns, shortened(columns, heading_length), **facts)


def tex(visitor: Visitor, value: float) -> str:
    """A number for LaTeX, to four decimals."""
    return rf"\text{{{'?' if hides(visitor, 'numbers') else decimals(value)}}}"


def tex_exp(visitor: Visitor, logarithm: float) -> str:
    """exp(logarithm) for LaTeX, even where it is too small for a float."""
    power, rest = divmod(logarithm / np.log(10), 1)
    if power > -4 or hides(visitor, "numbers"):
        return tex(visitor, float(np.exp(logarithm)))
    return rf"{10**rest:.3f} \times 10^{{{power:.0f}}}" if power > -1e9 else "0"

"""What a table says about its own columns: types and roles, and labels spread over 0/1 columns."""

import itertools
import re
from collections.abc import Sequence

import numpy as np

from mlr_core.arrays import Mask
from mlr_core.data.reading.grid import Grid

_TYPE = re.compile(r"[cdst]|continuous|discrete|string|text|time|numeric|categorical")
_ROLE = re.compile(r"(class|meta|ignore|weight|[cmiw])?( ?\w++=\S++)*+")
_PREFIX = re.compile(r"(?=\w)([cmiw]?)([CDST]?)#(.+)")
_ROLES = {"c": "label", "w": "counts"}
_ZERO_OR_ONE = {"0": 0, "1": 1, "0.0": 0, "1.0": 1, "false": 0, "true": 1, f"{0:.18e}": 0, f"{1:.18e}": 1}


def _is_type_row(cells: Sequence[str]) -> bool:
    """A discrete column may list its values in place of its type."""
    known = sum(bool(_TYPE.fullmatch(cell)) for cell in cells)
    return known >= 2 and all(not cell or " " in cell or _TYPE.fullmatch(cell) for cell in cells)


def _is_role_row(cells: Sequence[str]) -> bool:
    return all(map(_ROLE.fullmatch, cells))


def rows_below_header(grid: Grid, first: int) -> list[int]:
    """The rows from `first` on that describe the columns: Orange's types and roles, or those of Qualtrics."""
    rows = [grid.row(row) for row in range(first, min(first + 2, len(grid)))]
    if rows and _is_type_row(rows[0]):
        return [first, first + 1] if len(rows) > 1 and _is_role_row(rows[1]) else [first]
    # Qualtrics has a row with each question's text, and then one with its id.
    is_from_qualtrics = len(rows) == 2 and rows[1][0].startswith('{"ImportId"')
    return [first, first + 1] if is_from_qualtrics else []


def bare(heading: str) -> str:
    """Without Orange's prefix, or the comment sign that numpy puts before a header."""
    prefixed = _PREFIX.fullmatch(heading)
    return prefixed[3] if prefixed else heading.removeprefix("# ")


def roles(names: list[str], rows: Sequence[Sequence[str]]) -> tuple[list[str], list[str]]:
    """The names without Orange's prefixes, and their roles: "label", "counts", "aside" (no feature) or ""."""
    rows = rows if rows and _is_type_row(rows[0]) else []
    kinds, marks = [*rows, [""] * len(names), [""] * len(names)][:2]
    bare_names, found = [], []
    for name, kind, mark in zip(names, kinds, marks, strict=True):
        if prefixed := _PREFIX.fullmatch(name):
            mark, kind, name = prefixed.groups()
        role = "" if "=" in mark.partition(" ")[0] else mark[:1]
        bare_names.append(name)
        is_aside = role or kind[:1] not in "cCn"
        found.append(_ROLES.get(role, "aside" if is_aside else ""))
    return bare_names, found


def one_hot_label(cells: Grid, names: Sequence[str]) -> tuple[tuple[int, ...], list[str]]:
    """The last neighbouring columns that have exactly one 1 in every row, and the name of that 1."""

    def is_binary(column: int, most: int | None = None) -> bool:
        return all(cell.lower() in _ZERO_OR_ONE for cell in set(cells.column(column, most)))

    def bits(column: int) -> Mask:
        return np.array([_ZERO_OR_ONE[cell.lower()] for cell in cells.column(column)], dtype=bool)

    groups = itertools.groupby(range(len(names)), lambda column: is_binary(column, 20) and is_binary(column))
    for run in reversed([list(run) for binary, run in groups if binary]):
        ones = np.column_stack([bits(column) for column in run])
        # A 0/1 feature may stand beside the label's columns, on either side.
        for order in (slice(None, None, -1), slice(None)):
            complete = np.flatnonzero((ones[:, order].cumsum(axis=1) == 1).all(axis=0))
            if len(complete) and complete[0]:
                members = sorted(run[order][: complete[0] + 1])
                chosen = ones[:, [run.index(column) for column in members]].argmax(axis=1)
                return tuple(members), [names[members[position]] for position in chosen.tolist()]
    return (), []

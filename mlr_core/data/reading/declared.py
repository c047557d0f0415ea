"""What a table says about its own columns: Orange's types and roles, and labels spread over 0/1 columns."""

import itertools
import re
from collections.abc import Sequence

import numpy as np

from mlr_core.arrays import Mask
from mlr_core.data.reading.grid import Grid

_TYPE = re.compile(r"[cdst]|continuous|discrete|string|text|time|numeric|categorical")
_ROLE = re.compile(r"(class|meta|ignore|weight|[cmiw])?( ?\w++=\S++)*+")
_PREFIX = re.compile(r"(?=\w)([cmi]?)([CDST]?)#(.+)")
_ZERO_OR_ONE = {"0": 0, "1": 1, "0.0": 0, "1.0": 1, "false": 0, "true": 1, f"{0:.18e}": 0, f"{1:.18e}": 1}


def is_type_row(cells: Sequence[str]) -> bool:
    """A discrete column may list its values in place of its type."""
    known = sum(bool(_TYPE.fullmatch(cell)) for cell in cells)
    return known >= 2 and all(not cell or " " in cell or _TYPE.fullmatch(cell) for cell in cells)


def is_role_row(cells: Sequence[str]) -> bool:
    return all(map(_ROLE.fullmatch, cells))


def roles(names: list[str], rows: Sequence[Sequence[str]]) -> tuple[list[str], list[str]]:
    """The names without Orange's prefixes, and for each "label", "aside" (not a measurement) or ""."""
    kinds, marks = [*rows, [""] * len(names), [""] * len(names)][:2]
    bare, found = [], []
    for name, kind, mark in zip(names, kinds, marks, strict=True):
        if prefixed := _PREFIX.fullmatch(name):
            mark, kind, name = prefixed.groups()
        role = "" if "=" in mark.partition(" ")[0] else mark[:1]
        bare.append(name)
        found.append("label" if role == "c" else "aside" if role or kind[:1] not in "cCn" else "")
    return bare, found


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

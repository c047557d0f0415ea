"""What a table says about its own columns: Orange's types and roles, and labels spread over 0/1 columns."""

import itertools
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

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


def one_hot_label(
    cells: pd.DataFrame, names: Sequence[str]
) -> tuple[tuple[int, ...], "pd.Series[str]"] | None:
    """The last neighbouring columns that have exactly one 1 in every row, and the name of that 1."""

    first_rows = cells.head(20).to_numpy()

    def is_binary(column: int) -> bool:
        if any(cell.lower() not in _ZERO_OR_ONE for cell in first_rows[:, column]):
            return False
        return bool(cells[column].str.lower().isin(_ZERO_OR_ONE).all())

    runs = [list(run) for binary, run in itertools.groupby(range(len(names)), is_binary) if binary]
    for run in reversed(runs):
        ones = np.column_stack([cells[column].str.lower().map(_ZERO_OR_ONE) for column in run])
        # A 0/1 feature may stand beside the label's columns, on either side.
        for order in (slice(None, None, -1), slice(None)):
            complete = np.flatnonzero((ones[:, order].cumsum(axis=1) == 1).all(axis=0))
            if len(complete) and complete[0]:
                members = sorted(run[order][: complete[0] + 1])
                chosen = ones[:, [run.index(column) for column in members]].argmax(axis=1)
                titles = np.array([names[column] for column in members], dtype=object)
                return tuple(members), pd.Series(titles[chosen], index=cells.index, dtype="string")
    return None

"""What a table says about its own columns: types and roles, and labels spread over 0/1 columns."""

import itertools
import re
from collections.abc import Sequence

import numpy as np

from mlr_core.arrays import Mask
from mlr_core.data.reading.grid import Grid

# Orange's files have rows of types and of roles below the header, or a prefix such as cD# on each name.
_TYPE = re.compile(r"[cdst]|continuous|discrete|string|text|time|numeric|categorical")
_ROLE = re.compile(r"(class|meta|ignore|weight|[cmiw])?( ?\w++=\S++)*+")
_PREFIX = re.compile(r"(?=\w)([cmiw]?)([CDST]?)#(.+)")
_ROLES = {"c": "label", "w": "counts"}
# The last spelling of each is that of numpy's savetxt.
_ZEROS = {"0", "0.0", "false", f"{0:.18e}"}
_ONES = {"1", "1.0", "true", f"{1:.18e}"}


def _is_type_row(cells: Sequence[str]) -> bool:
    """Whether these are Orange's types. A discrete column may list its values in place of its type."""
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
    """A heading without Orange's prefix, or the comment sign that numpy puts before a header."""
    prefixed = _PREFIX.fullmatch(heading)
    return prefixed[3] if prefixed else heading.removeprefix("# ")


def roles(names: list[str], rows: Sequence[Sequence[str]]) -> tuple[list[str], list[str]]:
    """The names without Orange's prefixes, and their roles: "label", "counts", "aside" (no feature) or ""."""
    rows = rows if rows and _is_type_row(rows[0]) else []
    blank = [""] * len(names)
    kinds = rows[0] if rows else blank
    marks = rows[1] if len(rows) > 1 else blank
    bare_names = []
    found = []
    for name, kind, mark in zip(names, kinds, marks, strict=True):
        if prefixed := _PREFIX.fullmatch(name):
            mark, kind, name = prefixed.groups()
        # A cell of roles may begin with an attribute such as unit=cm, and then it names no role.
        role = "" if "=" in mark.partition(" ")[0] else mark[:1]
        bare_names.append(name)
        is_continuous_or_untyped = kind[:1] in ("", "c", "C", "n")
        is_aside = role or not is_continuous_or_untyped
        found.append(_ROLES.get(role, "aside" if is_aside else ""))
    return bare_names, found


def one_hot_label(cells: Grid, names: Sequence[str]) -> tuple[tuple[int, ...], list[str]]:
    """The last neighbouring columns that have exactly one 1 in every row, and each row's column name."""
    for run in reversed(_binary_runs(cells, len(names))):
        ones = np.column_stack([_are_ones(cells.column(column)) for column in run])
        positions = list(range(len(run)))
        # A 0/1 feature may stand beside the label's columns, so they are gathered from each end in turn.
        for order in (positions[::-1], positions):
            is_complete = (ones[:, order].cumsum(axis=1) == 1).all(axis=0)
            size = int(is_complete.argmax()) + 1
            if is_complete.any() and size > 1:
                members = sorted(order[:size])
                columns = tuple(run[member] for member in members)
                chosen = ones[:, members].argmax(axis=1)
                return columns, [names[columns[at]] for at in chosen.tolist()]
    return (), []


def _binary_runs(cells: Grid, width: int) -> list[list[int]]:
    """The groups of neighbouring columns that hold only zeros and ones."""

    def is_binary(column: int) -> bool:
        # The first few cells rule out most columns, without the cost of unpacking them all.
        return _are_binary(cells.column(column, 20)) and _are_binary(cells.column(column))

    return [list(run) for binary, run in itertools.groupby(range(width), is_binary) if binary]


def _are_binary(cells: list[str]) -> bool:
    return {cell.lower() for cell in set(cells)} <= _ZEROS | _ONES


def _are_ones(cells: list[str]) -> Mask:
    return np.array([cell.lower() in _ONES for cell in cells], dtype=bool)

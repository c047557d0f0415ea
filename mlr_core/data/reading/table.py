"""Finding the table in a grid of cells: what is title, header, data and footnote."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mlr_core.arrays import Mask, lazy
from mlr_core.data.dataset import DataError
from mlr_core.data.limits import check_shape
from mlr_core.data.reading import declared
from mlr_core.data.reading.numbers import is_number
from mlr_core.data.reading.survey import Survey, find_header, no_numbers, orange_rows
from mlr_core.data.wording import describe_lines
from mlr_core.data.writing import unguarded


@dataclass(frozen=True, eq=False)
class Table:
    """Text cells in columns 0, 1, …, indexed by their line in the file.

    `places` are the columns' positions in the grid. After them may come one more column: the label that
    the `one_hot` columns spell out. `roles` are those that the file declares.
    """

    cells: pd.DataFrame
    names: tuple[str, ...]
    numeric: tuple[int, ...]
    header_lines: tuple[int, ...]
    notes: tuple[str, ...]
    places: tuple[int, ...]
    roles: tuple[str, ...]
    one_hot: tuple[int, ...]
    origin: dict[Any, Any]

    @lazy
    def distinct(self) -> list[int]:
        """The number of different cells in each column."""
        return [len(cells.array.unique()) for _, cells in self.cells.items()]


def find_table(grid: pd.DataFrame, header: bool | None = None, header_line: int | None = None) -> Table:
    """`header` says whether the table's first row is a header, or `header_line` which is (0: none)."""
    if grid.empty:
        raise DataError("This sheet is empty. Choose the one that holds the table.")
    if grid.attrs.get("padded"):
        _refuse_gaps(grid)
    survey = Survey(grid)
    if header_line and header_line in grid.index:
        headings, first = [at := grid.index.tolist().index(header_line)], at + 1
    else:
        headings, first = find_header(survey, False if header_line == 0 else header)
    type_rows = orange_rows(survey, first) if headings else []
    first += len(type_rows)
    end = int(np.flatnonzero(survey.is_data).max(initial=survey.full_rows[-1])) + 1
    while end > first + 1 and survey.is_summary(end - 1):
        end -= 1
    if first >= end:
        raise DataError(no_numbers(1))

    body, filled = survey.cells.iloc[first:end], survey.filled[first:end]
    # A heading that is merged down both rows of a header stands in each.
    joined = (" ".join(dict.fromkeys(parts)) for parts in survey.cells.iloc[headings].to_numpy().T)
    names = [" ".join(name.removesuffix(" -").split()) for name in joined]
    skipped = {
        "above the table": grid.index[: min([*headings, first])],
        "of types and roles": grid.index[type_rows],
        "below the table": grid.index[end:],
    }
    notes = [
        f"Skipped {describe_lines(list(lines))} {where}." for where, lines in skipped.items() if len(lines)
    ]
    if headings:
        width = int(grid.iloc[headings[-1]].count())
        names = _aligned(
            _uncommented(names, filled), width, body, filled, bool(grid.attrs.get("padded")), notes
        )
    _refuse_long_rows(grid.iloc[first:end], names, filled)
    names, roles = declared.roles(names, survey.cells.iloc[type_rows].to_numpy().tolist())
    used = [c for c in range(grid.shape[1]) if names[c] or filled[:, c].any()]
    check_shape(len(body), len(used))
    numbers, words = (kind[first:end, used].sum(axis=0) for kind in (survey.number, survey.word))
    cells, titles = (
        body[used].set_axis(range(len(used)), axis=1),
        _distinct([unguarded(names[c]) for c in used]),
    )
    one_hot, spelled_out = declared.one_hot_label(cells, titles) or ((), None)
    if spelled_out is not None:
        cells = pd.concat([cells, spelled_out.rename(len(used))], axis=1)
        titles += (" / ".join(titles[column] for column in one_hot),)
    return Table(
        cells=cells,
        names=titles,
        numeric=tuple(np.flatnonzero(numbers > words).tolist()),
        header_lines=tuple(grid.index[headings]),
        notes=tuple(notes),
        places=tuple(used),
        roles=tuple(roles[c] for c in used),
        one_hot=one_hot,
        origin=dict(grid.attrs),
    )


def _row_width(filled: Mask) -> int:
    return int(np.flatnonzero(filled.mean(axis=0) > 0.5).max(initial=0)) + 1


def _uncommented(names: list[str], filled: Mask) -> list[str]:
    """numpy and MATLAB put a comment sign before the header. A column can also be named “#”."""
    if names[0] in ("#", "%", "//") and sum(map(bool, names)) > _row_width(filled):
        return [*names[1:], ""]
    return [re.sub(r"^# (?=\S+$)", "", names[0]), *names[1:]]


def _aligned(
    names: list[str], header_width: int, body: pd.DataFrame, filled: Mask, padded: bool, notes: list[str]
) -> list[str]:
    """Match a header that is shorter or longer than its rows."""
    row_width = _row_width(filled)
    if padded and (count := sum(map(bool, names))) > row_width:
        notes.append(
            f"The header has {count} words for {row_width} columns, so the columns are numbered instead. Put "
            "quotes around any name with a space in it."
        )
        return [""] * len(names)
    if header_width >= row_width:
        return names
    # R's write.table gives the column of row names no heading at all.
    if (
        header_width == row_width - 1
        and body[0].is_unique
        and not body[0].str.fullmatch(r"-?[0-9]*[.,][0-9]+").any()
    ):
        return ["", *names[:-1]]
    raise DataError(
        f"The header has {header_width} names but the rows have {row_width} cells. Name every column; "
        "if numbers have decimal commas, separate the columns with semicolons."
    )


def _refuse_long_rows(rows: pd.DataFrame, names: list[str], filled: Mask) -> None:
    """An extra separator moves the cells after it into the wrong columns."""
    widths = rows.notna().sum(axis=1)
    usual = int(widths.mode().max())
    width = max([usual, *(column + 1 for column, name in enumerate(names) if name)])
    too_long = rows.index[np.flatnonzero(filled[:, width:].any(axis=1))]
    if len(too_long):
        raise DataError(
            f"Line {too_long[0]} has {widths[too_long[0]]} cells where the table has {width}. Remove the "
            "extra separator, or put quotes around the cell that contains it."
        )


def _distinct(names: list[str]) -> tuple[str, ...]:
    named = [name or f"Column {position + 1}" for position, name in enumerate(names)]
    return tuple(
        f"{name} ({position + 1})" if name in named[:position] else name
        for position, name in enumerate(named)
    )


def _refuse_gaps(grid: pd.DataFrame) -> None:
    """Between columns aligned by padding, an empty cell leaves no trace of which one it was."""
    widths = grid.notna().sum(axis=1)
    usual = widths.mode().max()
    for line, row in grid[widths.between(2, usual - 1)].iterrows():
        if 2 * sum(map(is_number, row.dropna())) >= row.count() and line != grid.index[0]:
            raise DataError(
                f"Line {line} has {row.count()} cells where the others have {usual}, and spaces do not "
                "show which is missing. Write NA in the gap, or save the table as CSV."
            )

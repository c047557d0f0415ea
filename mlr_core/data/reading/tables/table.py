"""Finding the table in a grid of cells: what is title, header, data and footnote."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mlr_core.arrays import Mask, lazy
from mlr_core.data.dataset import DataError
from mlr_core.data.labels import named
from mlr_core.data.limits import check_shape
from mlr_core.data.number_grammar import is_number
from mlr_core.data.reading.grid import Grid
from mlr_core.data.reading.tables import declared
from mlr_core.data.reading.tables.survey import ONLY_A_HEADER, CellKinds, Survey, cell_kinds, find_header
from mlr_core.data.recipe import Layout, numbered_column
from mlr_core.data.wording import describe_lines
from mlr_core.data.writing import unguarded


@dataclass(frozen=True, eq=False)
class TextTable:
    """The rows of data, as text, and what is known of their columns.

    `places` are the columns' positions in the grid. After them may come one more column: the label that
    the `one_hot` columns spell out. `roles` and `levels` are those that the file declares.
    """

    cells: Grid
    names: tuple[str, ...]
    numeric: tuple[int, ...]
    notes: tuple[str, ...]
    places: tuple[int, ...]
    roles: tuple[str, ...]
    one_hot: tuple[int, ...]
    layout: Layout
    levels: Mapping[int, tuple[str, ...]]

    @property
    def header_lines(self) -> tuple[int, ...]:
        return self.layout.header_lines

    @property
    def lines(self) -> list[int]:
        return self.cells.lines

    def row(self, position: int) -> list[str]:
        return self.cells.row(position)

    def position(self, column: str | int) -> int:
        """The position of a column that is given by its name or its number."""
        # Negative numbers count from the last real column, and pass over a DataFrame's index.
        width = len(self.places) - self.cells.index_width
        if not isinstance(column, str):
            if not -width <= column < len(self.names):
                raise DataError(f"There is no column {column}. Choose from 0 to {width - 1}.")
            return int(column) + width if column < 0 else int(column)
        if (found := named(self.names, column)) is None:
            raise DataError(f"There is no column “{column}”. Choose one of: {', '.join(self.names[:30])}.")
        return found

    @lazy
    def distinct(self) -> list[int]:
        """The number of different cells in each column."""
        return [len(set(self.cells.column(column))) for column in range(self.cells.width)]


def find_table(grid: Grid, header: bool | None = None, header_line: int | None = None) -> TextTable:
    """Find the header and the rows of data.

    `header` can say whether there is a header. `header_line` can give its line, or 0 for none.
    """
    if not grid:
        raise DataError("This sheet is empty. Choose the one that holds the table.")
    survey = Survey(grid)
    if grid.is_typed and header is None and header_line is None:
        header_line = grid.lines[0]
    if header_line and header_line in grid.lines:
        header_row = grid.lines.index(header_line)
        headings = [header_row]
        first = header_row + 1
    else:
        headings, first = find_header(survey, False if header_line == 0 else header)
    type_rows = declared.rows_below_header(grid, first) if headings else []
    start = first + len(type_rows)
    last_row_of_data = np.flatnonzero(survey.is_data).max(initial=survey.full_rows[-1])
    end = int(last_row_of_data) + 1
    while end > start + 1 and survey.is_summary(end - 1):
        end -= 1
    if start >= end:
        raise DataError(ONLY_A_HEADER)
    return table_at(grid, headings, start, end, kinds=survey.kinds)


def headings_in(grid: Grid, rows: list[int]) -> list[str]:
    """The names that these rows give the columns together."""
    heading_rows = [grid.row(row) for row in rows] or [[""] * grid.width]
    # A heading that is merged down both rows of a header stands in each.
    joined = (" ".join(dict.fromkeys(parts)) for parts in zip(*heading_rows, strict=True))
    return [" ".join(name.removesuffix(" -").split()) for name in joined]


def table_at(
    grid: Grid,
    headings: list[int],
    first: int,
    end: int,
    may_have_row_names: bool = True,
    kinds: CellKinds | None = None,
) -> TextTable:
    """The table with these rows as its header, and with the rows from `first` up to `end` as its data."""
    if grid.padded:
        _refuse_gaps(grid)
    kinds = kinds or cell_kinds(grid)
    type_rows = list(range(headings[-1] + 1, first)) if headings else []
    body = grid.between(first, end)
    filled = kinds.filled[first:end]
    names = headings_in(grid, headings)
    skipped = {
        "above the table": grid.lines[: min([*headings, first])],
        "of types and roles": [grid.lines[row] for row in type_rows],
        "below the table": grid.lines[end:],
    }
    notes = [f"Skipped {describe_lines(lines)} {where}." for where, lines in skipped.items() if lines]
    has_row_names = False
    if headings:
        names = _uncommented(names, filled)
        header_width = grid.row_widths[headings[-1]]
        has_row_names = may_have_row_names and _has_row_names(header_width, body, filled)
        names = ["", *names[:-1]] if has_row_names else _aligned(names, header_width, body, filled, notes)
    _refuse_long_rows(body, names, filled)
    names, roles = declared.roles(names, [grid.row(row) for row in type_rows])
    used = [c for c in range(grid.width) if names[c] or filled[:, c].any()]
    check_shape(len(body), len(used))
    numbers = kinds.number[first:end, used].sum(axis=0)
    words = kinds.word[first:end, used].sum(axis=0)
    cells = body.only(used)
    titles = _distinct([unguarded(names[c]) for c in used])
    one_hot, spelled_out = declared.one_hot_label(cells, titles)
    if one_hot:
        cells = cells.with_column(spelled_out)
        titles += (" / ".join(titles[column] for column in one_hot),)
    layout = Layout(
        fingerprint=grid.fingerprint,
        header_lines=tuple(grid.lines[row] for row in headings),
        data_lines=(body.lines[0], body.lines[-1]),
        width=len(used),
        has_row_names=has_row_names,
    )
    return TextTable(
        cells=cells,
        names=titles,
        numeric=tuple(np.flatnonzero(numbers > words).tolist()),
        notes=tuple(notes),
        places=tuple(used),
        roles=tuple(roles[c] for c in used),
        one_hot=one_hot,
        layout=layout,
        levels={column: grid.levels[place] for column, place in enumerate(used) if place in grid.levels},
    )


def _row_width(filled: Mask) -> int:
    """The number of columns up to the last one that most rows fill."""
    mostly_filled = np.flatnonzero(filled.mean(axis=0) > 0.5)
    return int(mostly_filled.max(initial=0)) + 1


def _uncommented(names: list[str], filled: Mask) -> list[str]:
    """Drop the comment sign that numpy and MATLAB put before a header, unless it names a column."""
    if names[0] in ("#", "%", "//") and sum(map(bool, names)) > _row_width(filled):
        return [*names[1:], ""]
    return [re.sub(r"^# (?=\S+$)", "", names[0]), *names[1:]]


def _has_row_names(header_width: int, body: Grid, filled: Mask) -> bool:
    """Whether the rows begin with names that have no heading, as R's write.table writes them."""
    if header_width != _row_width(filled) - 1:
        return False
    first_cells = body.column(0)
    has_fractions = any(map(re.compile(r"-?[0-9]*[.,][0-9]+").fullmatch, first_cells))
    return len(set(first_cells)) == len(body) and not has_fractions


def _aligned(names: list[str], header_width: int, body: Grid, filled: Mask, notes: list[str]) -> list[str]:
    """Match a header that is shorter or longer than its rows."""
    row_width = _row_width(filled)
    if body.padded and (count := sum(map(bool, names))) > row_width:
        notes.append(
            f"The header has {count} words for {row_width} columns, so the columns are numbered instead. Put "
            "quotes around any name with a space in it."
        )
        return [""] * len(names)
    if header_width >= row_width:
        return names
    raise DataError(
        f"The header has {header_width} names but the rows have {row_width} cells. Name every column; "
        "if numbers have decimal commas, separate the columns with semicolons."
    )


def _usual_width(grid: Grid) -> int:
    """The commonest number of cells in a row. Of two that are equally common, it is the larger."""
    counts = np.bincount(grid.row_widths)
    return int(np.flatnonzero(counts == counts.max())[-1])


def _refuse_long_rows(rows: Grid, names: list[str], filled: Mask) -> None:
    """Refuse a row with an extra separator, which moves the cells after it into the wrong columns."""
    width = max([_usual_width(rows), *(column + 1 for column, name in enumerate(names) if name)])
    too_long = np.flatnonzero(filled[:, width:].any(axis=1))
    if len(too_long):
        line = rows.lines[too_long[0]]
        count = rows.row_widths[too_long[0]]
        raise DataError(
            f"Line {line} has {count} cells where the table has {width}. Remove the "
            "extra separator, or put quotes around the cell that contains it."
        )


def _distinct(names: list[str]) -> tuple[str, ...]:
    """Number the columns that have no name, and add its position to each name that comes again."""
    filled = [name or numbered_column(position) for position, name in enumerate(names)]
    # Going backwards leaves each name with its first position.
    first = {name: position for position, name in reversed(list(enumerate(filled)))}
    return tuple(
        name if first[name] == position else f"{name} ({position + 1})"
        for position, name in enumerate(filled)
    )


def _refuse_gaps(grid: Grid) -> None:
    """Refuse a short row among columns aligned by padding, where nothing shows which cell is empty."""
    usual = _usual_width(grid)
    for row, count in enumerate(grid.row_widths.tolist()):
        if row and 2 <= count < usual and 2 * sum(map(is_number, grid.row(row))) >= count:
            raise DataError(
                f"Line {grid.lines[row]} has {count} cells where the others have {usual}, and spaces do not "
                "show which is missing. Write NA in the gap, or save the table as CSV."
            )

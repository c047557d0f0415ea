"""Finding the new rows in a file. The names of the fit's columns show where they are, so nothing is guessed.

Every line below the header is a row. Only the training file itself has its totals and footnotes skipped.
"""

from dataclasses import replace
from typing import NamedTuple

from mlr_core.data.dataset import DataError, Dataset, recipe_of
from mlr_core.data.labels import identity
from mlr_core.data.new_rows.sources import Columns, FileOptions
from mlr_core.data.number_grammar import DecimalMark, is_number
from mlr_core.data.reading.files.delimited import Expected
from mlr_core.data.reading.files.sheets import Sheets, read_sheets
from mlr_core.data.reading.grid import Grid, to_grid
from mlr_core.data.reading.numbers import MISSING
from mlr_core.data.reading.tables import declared
from mlr_core.data.reading.tables.table import TextTable, headings_in, table_at
from mlr_core.data.recipe import Recipe
from mlr_core.data.wording import quoted

# The header is looked for among this many rows.
_TOP_ROWS = 100


class _Header(NamedTuple):
    # How many of the fit's columns these rows name.
    matches: int
    rows: list[int]


def read(content: bytes, trained_on: Dataset, encoding: str | None = None) -> Sheets:
    recipe = recipe_of(trained_on)
    names = [
        *(column.name for column in recipe.columns),
        *recipe.count_columns,
        trained_on.label_name or "class",
    ]
    expected = Expected(frozenset(map(identity, names)), recipe.separator, recipe.encoding)
    return read_sheets(content, encoding, expected)


def columns_in(sheets: Sheets, trained_on: Dataset, options: FileOptions) -> Columns:
    recipe = recipe_of(trained_on)
    sheet = sheets.named(options.sheet) if options.sheet is not None else _sheet_for(sheets, recipe)
    grid = sheets.grids[sheet]
    if isinstance(grid, DataError):
        raise grid
    is_training_file = _is_training_table(grid, recipe)
    table = _as_in_training(grid, recipe) if is_training_file else _below_the_header(grid, recipe)

    def decimal(name: str) -> DecimalMark | None:
        in_training = recipe.decimals.get(name) if is_training_file else None
        return options.decimal or grid.decimal or in_training

    empty_lines = set(grid.empty_lines)
    return Columns(
        names=table.names[: len(table.places)],
        is_named=bool(table.header_lines),
        rows=len(table.cells),
        values=table.cells.column,
        decimal=decimal,
        lines=table.lines,
        separator=grid.separator if grid.width > 1 else recipe.separator,
        sheet=sheet,
        empty_rows=[row for row, line in enumerate(table.lines) if line in empty_lines],
    )


def _is_training_table(grid: Grid, recipe: Recipe) -> bool:
    return recipe.layout is not None and recipe.layout.fingerprint == grid.fingerprint


def _sheet_for(sheets: Sheets, recipe: Recipe) -> str:
    """The training sheet itself, or else the sheet that names most of the fit's columns."""
    grids = {name: grid for name, grid in sheets.grids.items() if isinstance(grid, Grid) and grid}
    for name, grid in grids.items():
        if _is_training_table(grid, recipe):
            return name
    visible = [name for name in grids if name not in sheets.hidden]
    matches = {name: _header_of(grids[name], recipe).matches for name in visible or grids}
    best = [name for name in matches if matches[name] == max(matches.values())]
    if len(best) > 1 and matches[best[0]] == len(recipe.columns):
        raise DataError(f"The sheets {quoted(best)} all have the fit's columns. Choose the sheet.")
    return next((name for name in sheets.likeliest_first() if name in best), sheets.named(None))


def _as_in_training(grid: Grid, recipe: Recipe) -> TextTable:
    assert recipe.layout
    header = [grid.lines.index(line) for line in recipe.layout.header_lines]
    first, last = map(grid.lines.index, recipe.layout.data_lines)
    return table_at(grid, header, first, last + 1)


def _below_the_header(grid: Grid, recipe: Recipe) -> TextTable:
    if not grid:
        raise DataError("This sheet is empty. Choose the one that holds the new rows.")
    header = _header_of(grid, recipe).rows
    if not header and _has_other_names(grid, recipe):
        header = [0]
    first = header[-1] + 1 if header else 0
    if header:
        first += len(declared.rows_below_header(grid, first))
    grid = _with_empty_rows(grid, grid.lines[first - 1] if first else grid.lines[0])
    if first == len(grid):
        raise DataError("There is only a header, with no rows to predict. Add a row for each point.")
    may_have_row_names = recipe.layout is not None and recipe.layout.has_row_names
    return table_at(grid, header, first, len(grid), may_have_row_names)


def _header_of(grid: Grid, recipe: Recipe) -> _Header:
    """The row that names most of the fit's columns. A row of units may be part of the names."""
    wanted = {identity(column.name) for column in recipe.columns}
    best = _Header(0, [])
    for row in range(min(len(grid), _TOP_ROWS)):
        is_last = row == len(grid) - 1
        candidates = [[row]] if is_last else [[row], [row, row + 1]]
        for rows in candidates:
            headings = headings_in(grid, rows)
            matches = len(wanted.intersection(identity(declared.bare(heading)) for heading in headings))
            # A title may consist of one of the names.
            is_title = grid.width > 1 and sum(map(bool, headings)) == 1 and _repeats_below(grid, row, wanted)
            if matches > best.matches and not is_title:
                best = _Header(matches, rows)
        if best.matches == len(wanted):
            break
    return best


def _repeats_below(grid: Grid, row: int, names: set[str]) -> bool:
    return row + 1 < len(grid) and not names.isdisjoint(map(identity, grid.row(row + 1)))


def _has_other_names(grid: Grid, recipe: Recipe) -> bool:
    """Whether the first row is a header of other names: it has no number, no gap and no known level."""
    levels = {identity(level) for column in recipe.columns for level in column.levels}
    cells = [cell for cell in grid.row(0) if cell]
    return not any(is_number(cell) or cell in MISSING or identity(cell) in levels for cell in cells)


def _with_empty_rows(grid: Grid, after_line: int) -> Grid:
    """Put the empty rows back, as rows of gaps. Without them, later predictions would shift up."""
    empty = [line for line in grid.empty_lines if line > after_line]
    if not empty:
        return grid
    width = max(1, int(grid.row_widths[grid.lines.index(after_line)]))
    rows = {line: grid.row(at)[: grid.row_widths[at]] for at, line in enumerate(grid.lines)}
    rows |= dict.fromkeys(empty, ["NA"] * width)
    return replace(to_grid(sorted(rows.items()), grid.separator, grid.padded), decimal=grid.decimal)

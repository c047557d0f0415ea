"""A file's sheets and a person's choices, to data. The rest is guessed, and each guess is named."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mlr_core.data.dataset import DataError, Dataset, with_notes
from mlr_core.data.limits import MAX_CODED_VALUES
from mlr_core.data.number_grammar import DecimalMark
from mlr_core.data.reading import guessing
from mlr_core.data.reading.files.sheets import Sheets
from mlr_core.data.reading.grid import Grid
from mlr_core.data.reading.selection import Plan, Selection, select
from mlr_core.data.reading.tables.table import TextTable, find_table
from mlr_core.data.wording import describe_lines, quoted


class Choices(NamedTuple):
    """What a person has chosen about a table. Whatever is None will be guessed."""

    sheet: str | int | None = None
    header: bool | None = None
    # The header's line in the file, or 0 to say that there is no header.
    header_line: int | None = None
    label: str | int | None = None
    features: Sequence[str | int] | None = None
    decimal: DecimalMark | None = None
    merge_spellings: bool = True
    left_out: Sequence[str] = ()
    max_features: int | None = 2
    counts: Sequence[str | int] = ()
    categories: Sequence[str | int] = ()
    reference: Mapping[Any, str] = {}
    missing: tuple[str, ...] = ()
    missing_in: Mapping[Any, tuple[str, ...]] = {}
    classes: Sequence[object] | None = None
    most_values: int = MAX_CODED_VALUES


@dataclass
class Interpretation:
    """What was found in a sheet. If the reading stopped short of a `selection`, `fault` says why."""

    sheet: str
    grid: Grid | None = None
    table: TextTable | None = None
    label: int | None = None
    features: list[int] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)
    # Where the label is not plain, the columns that could be it. `label` is then the first of them.
    candidates: list[int] = field(default_factory=list)
    plan: Plan | None = None
    guesses: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    selection: Selection | None = None
    fault: DataError | None = None

    @property
    def data(self) -> Dataset:
        if self.selection is None:
            raise self.fault or DataError("There are no data.")
        return with_notes(self.selection.data, [*self.remarks, *self.guesses])


def interpret(sheets: Sheets, choices: Choices, known: Interpretation | None = None) -> Interpretation:
    """Read the chosen sheet, or else the likeliest one that gives data.

    `known` is an earlier result for the same sheet and header, which spares finding the table again.
    """
    if choices.sheet is not None or len(sheets.grids) == 1:
        return _of_sheet(sheets, sheets.named(choices.sheet), choices, known)
    tries = (_of_sheet(sheets, name, choices, None) for name in sheets.likeliest_first())
    found = next(tries)
    if not found.selection:
        # If no other sheet gives data either, the likeliest one's fault is reported.
        found = next((other for other in tries if other.selection), found)
    others = [name for name in sheets.grids if name != found.sheet]
    found.guesses.insert(0, f"Guessed the sheet: “{found.sheet}”. There is also {quoted(others)}.")
    found.remarks += [str(sheets.grids[name]) for name in others if isinstance(sheets.grids[name], DataError)]
    return found


def _of_sheet(sheets: Sheets, sheet: str, choices: Choices, known: Interpretation | None) -> Interpretation:
    found = Interpretation(sheet, remarks=list(sheets.notes))
    try:
        if isinstance(grid := sheets.grids[sheet], DataError):
            raise grid
        found.grid = grid
        table = (
            known.table if known and known.table else find_table(grid, choices.header, choices.header_line)
        )
        found.table = table
        if choices.header is None and choices.header_line is None and not grid.is_typed:
            lines = describe_lines(table.header_lines) if table.header_lines else "there is none"
            found.guesses.append(f"Guessed the header: {lines}.")
        found.remarks += table.notes
        found.plan = _choose_columns(found, table, choices)._replace(encoding=sheets.encoding)
        found.selection = select(table, found.plan)
        found.remarks += found.selection.data.notes
    except DataError as fault:
        # The traceback is dropped, because it would keep all the reader's local variables in memory.
        found.fault = fault.with_traceback(None)
    return found


def _choose_columns(found: Interpretation, table: TextTable, choices: Choices) -> Plan:
    """Find or guess the columns' roles. Each goes into `found` at once, so a later fault does not lose it."""
    found.features = [table.position(feature) for feature in choices.features or ()]
    found.counts = list(dict.fromkeys(map(table.position, choices.counts)))
    if not found.counts:
        declared = [column for column, role in enumerate(table.roles) if role == "counts"]
        found.counts = [column for column in declared[:1] if column not in found.features]
    references = {table.position(column): level for column, level in choices.reference.items()}
    categories = [*map(table.position, choices.categories), *references]
    if len(found.counts) > 1:
        if choices.label is not None:
            raise DataError("Several columns of counts name the classes themselves. Leave the label out.")
    elif choices.label is None:
        taken = [*found.features, *found.counts, *categories]
        found.label, found.candidates, note = guessing.guess_label(table, taken)
        found.guesses.append(note)
    else:
        found.label = table.position(choices.label)
    if choices.features is None:
        most = choices.max_features
        found.features, note = guessing.guess_features(table, found.label, most, found.counts, categories)
        found.guesses.append(note)
    if not found.counts:
        found.remarks += guessing.on_counts(table, found.label)
    return Plan(
        features=found.features,
        label=found.label,
        counts=found.counts,
        categories=categories,
        references=references,
        missing=choices.missing,
        missing_in={table.position(column): codes for column, codes in choices.missing_in.items()},
        classes=choices.classes,
        left_out=choices.left_out,
        decimal=choices.decimal,
        merge_spellings=choices.merge_spellings,
        most_values=choices.most_values,
    )

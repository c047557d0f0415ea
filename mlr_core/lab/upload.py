"""An uploaded table and the choices made about it."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from mlr_core.arrays import lazy
from mlr_core.data.components import principal_components
from mlr_core.data.dataset import DataError, Dataset
from mlr_core.data.reading.guessing import guess_label, measurements
from mlr_core.data.reading.selection import Selection, select
from mlr_core.data.reading.sheets import Sheets, read_sheets
from mlr_core.data.reading.table import Table, find_table
from mlr_core.lab.declaration import Control, Settings
from mlr_core.lab.settings import ACROSS, COMPONENTS, UP

MOST_COMPARED = 6


class Reading(Settings):
    sheet: Annotated[str, Control("menu", "Sheet", "The sheet with the table.")]
    header: Annotated[
        bool,
        Control(
            "switch",
            "First row is a header",
            "Turn this off if the table's first row is a point like the others.",
        ),
    ]
    label: Annotated[int, Control("menu", "Label", "The column that names each row's class.")]
    across: Annotated[int, replace(ACROSS, applies=lambda reading: not reading.pca)]
    up: Annotated[int, replace(UP, applies=lambda reading: not reading.pca)]
    decimal: Annotated[
        Literal["auto", ".", ","],
        Control(
            "buttons",
            "Decimal mark",
            "Needed only where a number such as 1,234 could be read in two ways.",
            {"auto": "Auto", ".": "Point", ",": "Comma"},
        ),
    ] = "auto"
    pca: Annotated[bool, COMPONENTS] = False
    compared: Annotated[
        list[int] | None, Control("several", "Columns to compare", "The matrix has room for six.")
    ] = None


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    content: bytes
    sheets: Sheets
    table: Table
    reading: Reading

    @lazy
    def measurements(self) -> list[int]:
        return measurements(self.table, self.reading.label)

    @lazy
    def selection(self) -> Selection:
        """The two features in use. Raises a DataError if these choices give no data."""
        if self.reading.pca:
            wide = self._select(self.measurements)
            return wide._replace(data=principal_components(wide.data))
        return self._select([self.reading.across, self.reading.up])

    def some(self, columns: list[int]) -> Dataset:
        return self._select(columns).data

    def _select(self, columns: list[int]) -> Selection:
        decimal = self.reading.decimal
        return select(self.table, columns, self.reading.label, None if decimal == "auto" else decimal)

    def changed(self, **changes: Any) -> "Upload":
        now = self.reading
        if changes.keys() & {"sheet", "header"}:
            table = _table(self.sheets, sheet := changes.get("sheet", now.sheet), changes.get("header"))
            return replace(self, table=table, reading=_guessed(table, sheet).changed(decimal=now.decimal))
        if (label := changes.get("label")) is not None:
            # A feature that becomes the label gives way to the next measurement.
            wanted = dict.fromkeys([now.across, now.up, *_features(self.table, label)])
            across, up = [column for column in wanted if column != label][:2]
            changes |= {"across": across, "up": up, "compared": None}
        return replace(self, reading=now.changed(**changes))


def open_upload(name: str, content: bytes, reading: Reading | None = None) -> Upload:
    sheets = read_sheets(content)
    sheet = reading.sheet if reading else sheets.choose(None)
    table = _table(sheets, sheet, None)
    if reading and reading.header != table.has_header:
        table = _table(sheets, sheet, reading.header)
    return Upload(name, content, sheets, table, reading or _guessed(table, sheet))


def _table(sheets: Sheets, sheet: str, header: bool | None) -> Table:
    table = find_table(sheets.grids[sheet], header)
    return replace(table, notes=sheets.notes + table.notes)


def _guessed(table: Table, sheet: str) -> Reading:
    across, up = _features(table, label := guess_label(table))
    return Reading(sheet=sheet, header=table.has_header, label=label, across=across, up=up)


def _features(table: Table, label: int) -> tuple[int, int]:
    columns = measurements(table, label)
    if len(columns) < 2:
        found = f"only “{table.names[columns[0]]}”" if columns else "none"
        raise DataError(
            f"The app needs two numeric features besides the label “{table.names[label]}”, and the table has "
            f"{found}. Add a numeric column, or fit it with the mlr_core library."
        )
    return columns[0], columns[1]

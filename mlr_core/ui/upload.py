"""An uploaded table and the choices made about it. No Streamlit here."""

from dataclasses import dataclass, replace

from mlr_core.arrays import lazy
from mlr_core.data.components import principal_components
from mlr_core.data.dataset import DataError, Dataset
from mlr_core.data.guessing import guess_label, measurements
from mlr_core.data.numbers import Decimal
from mlr_core.data.selection import Selection, select
from mlr_core.data.sheets import Sheets, read_sheets
from mlr_core.data.table import Table, find_table


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    sheets: Sheets
    sheet: str
    table: Table
    label: int
    across: int
    up: int
    decimal: Decimal | None = None
    pca: bool = False

    @lazy
    def measurements(self) -> list[int]:
        return measurements(self.table, self.label)

    @lazy
    def selection(self) -> Selection:
        """The two features in use. Raises a DataError if these choices give no data."""
        if self.pca:
            return self.wide._replace(data=principal_components(self.wide.data))
        return select(self.table, [self.across, self.up], self.label, self.decimal)

    @lazy
    def wide(self) -> Selection:
        return select(self.table, self.measurements, self.label, self.decimal)

    def some(self, columns: list[int]) -> Dataset:
        return select(self.table, columns, self.label, self.decimal).data

    def with_label(self, label: int) -> "Upload":
        """A feature that becomes the label gives way to the next measurement."""
        wanted = dict.fromkeys([self.across, self.up, *_features(self.table, label)])
        across, up = [column for column in wanted if column != label][:2]
        return replace(self, label=label, across=across, up=up)


def open_upload(name: str, content: bytes) -> Upload:
    sheets = read_sheets(content)
    return with_guesses(name, sheets, sheets.choose(None))


def with_guesses(name: str, sheets: Sheets, sheet: str, header: bool | None = None) -> Upload:
    table = find_table(sheets.grids[sheet], header)
    table = replace(table, notes=sheets.notes + table.notes)
    label = guess_label(table)
    return Upload(name, sheets, sheet, table, label, *_features(table, label))


def _features(table: Table, label: int) -> tuple[int, int]:
    columns = measurements(table, label)
    if len(columns) < 2:
        found = f"only “{table.names[columns[0]]}”" if columns else "none"
        raise DataError(
            f"The app needs two numeric features besides the label “{table.names[label]}”, and the table has "
            f"{found}. Add a numeric column, or fit it with the mlr_core library."
        )
    return columns[0], columns[1]

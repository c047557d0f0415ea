"""A file of rows to predict, and the choices made about it."""

from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from mlr_core.data.dataset import DataError, Dataset, recipe_of
from mlr_core.data.new_rows.features import Coded, coded
from mlr_core.data.new_rows.sources import Columns, FileOptions
from mlr_core.lab.computing.cache import ResultCache
from mlr_core.lab.own_data.controls import DECIMAL_MARK, ENCODING
from mlr_core.lab.settings.declaration import Control, Settings

if TYPE_CHECKING:
    from mlr_core.data.reading.files.sheets import Sheets

# This many rows × features take 80 MB of a server's memory.
_MOST_VALUES = 10_000_000


class NewRowsChoices(Settings):
    """How a file of new rows is written. The defaults follow the training table's recipe."""

    encoding: Annotated[str, ENCODING] = ""
    decimal: Annotated[Literal["auto", ".", ","], DECIMAL_MARK] = "auto"
    sheet: Annotated[str | None, Control("menu", "Sheet", "The sheet with the new rows.")] = None


class NewRows(NamedTuple):
    name: str
    content: bytes
    choices: NewRowsChoices

    def read(self, trained_on: Dataset) -> "Sheets | DataError":
        """Split the file into cells. This is the slow part, which a server does in a process of its own."""
        from mlr_core.data.new_rows import files

        try:
            return files.read(self.content, trained_on, self.choices.encoding or None)
        except DataError as fault:
            return fault.with_traceback(None)

    def sheets(
        self, trained_on: Dataset, cache: ResultCache, known: "Sheets | DataError | None" = None
    ) -> "Sheets | DataError":
        """The result of `read`, cached until the file or the training table's recipe changes.

        `known` is a result that `read` has already given in another process.
        """
        key = self.content, self.choices.encoding, recipe_of(trained_on)
        return cache.recall("sheets of new rows", key, lambda: known or self.read(trained_on), None)

    def coded(self, trained_on: Dataset, cache: ResultCache) -> tuple[Columns, Coded]:
        """The file's columns, and the features that the fit needs from them."""
        from mlr_core.data.new_rows import files

        sheets = self.sheets(trained_on, cache)
        if isinstance(sheets, DataError):
            raise DataError(str(sheets))
        decimal = self.choices.decimal
        options = FileOptions(None if decimal == "auto" else decimal, sheet=self.choices.sheet)

        def code() -> tuple[Columns, Coded]:
            columns = files.columns_in(sheets, trained_on, options)
            return columns, coded(columns, trained_on, _MOST_VALUES)

        return cache.recall("new rows", (*sheets.grids.values(), options, trained_on), code, None)

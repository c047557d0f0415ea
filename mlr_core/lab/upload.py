"""An uploaded table and the choices made about it."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from mlr_core.arrays import lazy
from mlr_core.data.components import principal_components
from mlr_core.data.dataset import DataError, Dataset
from mlr_core.data.limits import MAX_CLASSES
from mlr_core.data.reading.guessing import count_classes, label_columns, measurements
from mlr_core.data.reading.interpretation import Choices, Interpretation, interpret
from mlr_core.data.reading.labels import class_names
from mlr_core.data.reading.selection import select
from mlr_core.data.reading.sheets import Sheets, read_sheets
from mlr_core.lab.budgets import MAX_VALUES
from mlr_core.lab.declaration import Control, Settings
from mlr_core.lab.exports import saved
from mlr_core.lab.settings import COMPONENTS

MOST_COMPARED = 6
_ENCODINGS = {
    "": "UTF-8 or Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "koi8-r": "Cyrillic (KOI8)",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "gb18030": "Chinese (GBK)",
    "cp950": "Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "euc-jp": "Japanese (EUC)",
    "cp949": "Korean",
    "mac-roman": "Old Mac",
    "cp850": "DOS",
    "utf-16-le": "UTF-16",
}


class Reading(Settings):
    """In the order in which they matter: changing one forgets those after it. None means a guess."""

    encoding: Annotated[
        str, Control("menu", "Encoding", "If names look wrong, choose the file's script.", _ENCODINGS)
    ] = ""
    sheet: Annotated[str | None, Control("menu", "Sheet", "The sheet with the table.")] = None
    header: Annotated[
        int | None,
        Control("menu", "Header row", "The line that names the columns. Those above it are skipped."),
    ] = None
    label: Annotated[int | None, Control("menu", "Label", "The column that names each row's class.")] = None
    left_out: Annotated[
        list[str],
        Control("toggles", "Classes in use", "Click a class to leave its rows out, or to bring them back."),
    ] = []  # noqa: RUF012 - pydantic copies it
    counts: Annotated[
        int | None,
        Control("menu", "Counts", "A column that says how often each row occurs, as in grouped data."),
    ] = None
    features: Annotated[
        list[int] | None,
        Control(
            "several", "Features", "The columns to learn from: one, two or many. Text becomes 0/1 columns."
        ),
    ] = None
    pca: Annotated[bool, COMPONENTS] = False
    compared: Annotated[
        list[int] | None, Control("several", "Columns to compare", "The matrix has room for six.")
    ] = None
    decimal: Annotated[
        Literal["auto", ".", ","],
        Control(
            "menu",
            "Decimal mark",
            "Needed only where a number such as 1,234 could be read in two ways.",
            {"auto": "Auto", ".": "Point", ",": "Comma"},
        ),
    ] = "auto"
    merge: Annotated[
        bool,
        Control(
            "switch", "Merge spellings", "Count “Oak” and “oak ” as one class, where that looks like a slip."
        ),
    ] = True


@dataclass(frozen=True, eq=False)
class Upload:
    """A file that is not even text in this encoding has the reason in place of its `sheets`."""

    name: str
    content: bytes
    sheets: Sheets | DataError
    reading: Reading
    found: Interpretation

    @lazy
    def measurements(self) -> list[int]:
        table, label = self.found.table, self.found.label
        return measurements(table, label, self.found.counts) if table and label is not None else []

    @lazy
    def classes(self) -> dict[str, int]:
        """Each class's rows, left out or not. Empty if there are far too many to list."""
        table, label = self.found.table, self.found.label
        if table is None or label is None or count_classes(table, label) > 2 * MAX_CLASSES:
            return {}
        counts = table.cells[label].map(class_names(table.cells[label], self.reading.merge)[0]).value_counts()
        return {str(name): count for name, count in sorted(counts.items())}

    @lazy
    def data(self) -> Dataset:
        """Raises a DataError if these choices give none."""
        data = (
            principal_components(self.some(self.measurements))
            if self.reading.pca and len(self.measurements) > 1
            else self.found.data
        )
        if data.X.shape[1] > (most := MAX_VALUES // len(data)):
            raise DataError(f"Rows × features may be up to {MAX_VALUES:,}. Choose at most {most} features.")
        return data

    def some(self, columns: list[int]) -> Dataset:
        if self.found.table is None or self.found.label is None:
            return self.found.data
        choices = _choices(self.reading)
        options = choices.decimal, choices.merge_spellings, choices.left_out, self.found.counts
        return select(self.found.table, columns, self.found.label, *options).data

    def changed(self, **changes: Any) -> "Upload":
        now, found = self.reading, self.found
        if "encoding" in changes:
            return open_upload(self.name, self.content, Reading(**changes, decimal=now.decimal))
        if changes.keys() & {"sheet", "header"}:
            reading = Reading(**{"sheet": found.sheet, **changes}, encoding=now.encoding, decimal=now.decimal)
            return replace(self, reading=reading, found=_interpret(self.sheets, reading, None))
        # What is on the screen stays, though it was only a guess.
        shown = {"sheet": found.sheet or None, "label": found.label}
        if found.table and "label" in changes:
            stays = not set(found.features) & {*label_columns(found.table, changes["label"])}
            shown |= {"features": now.features if stays else None, "left_out": [], "compared": None}  # type: ignore[dict-item]
        if "counts" in changes and changes["counts"] in found.features:
            shown["features"] = None
        if "label" in changes and changes["label"] == now.counts:
            shown["counts"] = None
        if "features" in changes:
            changes = {"pca": False, **changes}
        reading = now.changed(**shown | changes)
        return replace(self, reading=reading, found=_interpret(self.sheets, reading, found))


def _choices(reading: Reading) -> Choices:
    decimal = None if reading.decimal == "auto" else reading.decimal
    r = reading
    return Choices(
        r.sheet or None, None, r.header, r.label, r.features, decimal, r.merge, r.left_out, 2, r.counts
    )


def _interpret(sheets: Sheets | DataError, reading: Reading, known: Interpretation | None) -> Interpretation:
    if isinstance(sheets, DataError):
        return Interpretation("", fault=sheets)
    return interpret(sheets, _choices(reading), known)


def open_upload(name: str, content: bytes, reading: Reading | None = None) -> Upload:
    reading = reading or Reading()
    sheets: Sheets | DataError
    try:
        sheets = read_sheets(content, reading.encoding or None)
    except DataError as fault:
        sheets = fault.with_traceback(None)
    return Upload(name, content, sheets, reading, _interpret(sheets, reading, None))


def open_file(name: str, content: bytes) -> Upload | saved.Opened:
    """The uploader takes saved experiments too."""
    if content.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{") and saved.FORMAT.encode() in content:
        return saved.load(content)
    return open_upload(name, content)

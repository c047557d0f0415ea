"""An uploaded table and the choices made about it."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

import numpy as np

from mlr_core.arrays import lazy
from mlr_core.data.components import principal_components
from mlr_core.data.dataset import DataError, Dataset, labels_of, recipe_of
from mlr_core.data.limits import MAX_CLASSES
from mlr_core.data.reading.files.sheets import Sheets, read_sheets
from mlr_core.data.reading.guessing import class_names, count_classes, label_columns, measurements
from mlr_core.data.reading.interpretation import Choices, Interpretation, interpret
from mlr_core.data.reading.selection import select
from mlr_core.lab.computing.budgets import MAX_VALUES
from mlr_core.lab.own_data.controls import DECIMAL_MARK, ENCODING
from mlr_core.lab.settings.declaration import Control, Settings
from mlr_core.lab.settings.run import COMPONENTS


class Reading(Settings):
    """The choices that a person has made about a table. Whatever is None will be guessed."""

    encoding: Annotated[str, ENCODING] = ""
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
        list[int],
        Control(
            "several",
            "Counts",
            "One column that says how often each row occurs, or how much it weighs. Or a column of counts "
            "for each class.",
        ),
    ] = []  # noqa: RUF012
    categories: Annotated[
        list[int],
        Control(
            "several", "Codes for categories", "Features whose numbers are names, such as regions 1 to 4."
        ),
    ] = []  # noqa: RUF012
    reference: Annotated[
        dict[int, str],
        Control("menu", "Reference level", "The category's other levels are compared with this one."),
    ] = {}  # noqa: RUF012
    missing: tuple[str, ...] = ()
    missing_in: Annotated[
        dict[int, tuple[str, ...]],
        Control(
            "several",
            "Columns with missing values of their own",
            "For a code such as 99 that is a true value in another column. Each column gets a box.",
        ),
    ] = {}  # noqa: RUF012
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
    decimal: Annotated[Literal["auto", ".", ","], DECIMAL_MARK] = "auto"
    merge: Annotated[
        bool,
        Control(
            "switch",
            "Merge spellings",
            "Count “Oak” and “oak ” as one class, where that looks like a typing error.",
        ),
    ] = True


@dataclass(frozen=True, eq=False)
class Upload:
    """A file, the choices about it, and what was found in it.

    A file that cannot be read at all has the reason in place of its `sheets`.
    """

    name: str
    content: bytes
    sheets: Sheets | DataError
    reading: Reading
    found: Interpretation
    # The choices that were made on other sheets, by the sheet's name.
    elsewhere: Mapping[str, Reading] = field(default_factory=dict)

    @lazy
    def measurements(self) -> list[int]:
        table = self.found.table
        label = self.found.label
        return measurements(table, label, self.found.counts) if table and self.found.plan else []

    @lazy
    def classes(self) -> dict[str, int]:
        """How many complete rows each class has, left out or not. It is empty for far too many classes."""
        if self.found.selection:
            return self.found.selection.usable
        table = self.found.table
        label = self.found.label
        if table is None or label is None or count_classes(table, label) > 2 * MAX_CLASSES:
            return {}
        cells = table.cells.column(label)
        name_of, _ = class_names(cells, self.reading.merge)
        return dict(sorted(Counter(name_of[cell] for cell in cells if cell in name_of).items()))

    @lazy
    def data(self) -> Dataset:
        """The data that these choices give. If they give none, it raises a DataError."""
        data = self.found.data
        if len(data.classes) > MAX_CLASSES:
            raise DataError(
                f"“{data.label_name}” has {len(data.classes)} classes, and the app shows up to "
                f"{MAX_CLASSES}. Leave some out, or use the library."
            )
        if self.reading.pca and data.X.shape[1] > 1:
            data = principal_components(data)
        if data.X.shape[1] > (most := MAX_VALUES // len(data)):
            raise DataError(f"Rows × features may be up to {MAX_VALUES:,}. Choose at most {most} features.")
        return data

    def some(self, columns: list[int]) -> Dataset:
        """These columns as data for a matrix of pairs, which shows a category by the number of its level."""
        table = self.found.table
        plan = self.found.plan
        if not table or not plan:
            return self.found.data
        data = select(table, plan._replace(features=columns, categories=(), references={})).data
        recipe = recipe_of(data)
        values = []
        for column, span in recipe.spans:
            values.append(column.positions(data.X[:, span]) if column.levels else data.X[:, span.start])
        names = [column.name for column in recipe.columns]
        return Dataset(np.transpose(values), labels_of(data), names, counts=data.counts)

    def changed(self, **changes: Any) -> "Upload":
        """The same file, read with some other choices."""
        if changes.keys() & {"encoding", "sheet", "header"}:
            return self._read_again(**changes)
        changes = self._implied_by(changes) | changes
        reading = self.reading.changed(**changes)
        if "features" in changes:
            # Only a feature can be a category, or have a reference level.
            features = reading.features or ()
            categories = [column for column in reading.categories if column in features]
            reference = {column: level for column, level in reading.reference.items() if column in features}
            reading = reading.changed(categories=categories, reference=reference)
        return replace(self, reading=reading, found=_interpret(self.sheets, reading, self.found))

    def _implied_by(self, changes: dict[str, Any]) -> dict[str, Any]:
        """The other choices that must change with these, so that no column has two roles."""
        now = self.reading
        found = self.found
        # The sheet and the label on the screen stay, even if they were only guessed.
        implied: dict[str, Any] = {"sheet": found.sheet or None, "label": found.label}
        counts = changes.get("counts", ())
        is_label_still_open = found.candidates and not changes.keys() & {"label", "features", "left_out"}
        # Several columns of counts name the classes themselves, so they need no label.
        if is_label_still_open or len(counts) > 1:
            implied["label"] = None
        if found.table and "label" in changes:
            implied["features"] = self._features_without(label_columns(found.table, changes["label"]))
            implied["left_out"] = []
            implied["compared"] = None
        if set(counts) & set(found.features):
            implied["features"] = self._features_without(counts)
        if "label" in changes and (changes["label"] in now.counts or len(now.counts) > 1):
            implied["counts"] = []
        if "features" in changes:
            implied["pca"] = False
        return implied

    def _features_without(self, columns: Collection[int]) -> list[int] | None:
        """The chosen features but for these columns. If none is left, None has them guessed again."""
        if self.reading.features is None:
            return None
        return [column for column in self.reading.features if column not in columns] or None

    def _read_again(self, **changes: Any) -> "Upload":
        """Find the table anew, for another encoding, sheet or header, and keep the choices that still fit."""
        now = self.reading
        sheets = self.sheets
        common: dict[str, Any] = {"encoding": now.encoding, "decimal": now.decimal, "merge": now.merge}
        if "sheet" in changes:
            elsewhere = {**self.elsewhere, self.found.sheet: now.changed(sheet=self.found.sheet)}
            reading = elsewhere.get(changes["sheet"]) or Reading(**common | changes)
        else:
            elsewhere = dict(self.elsewhere)
            common |= {"sheet": self.found.sheet or None, "header": now.header}
            reading = Reading(**common | changes)
        if "encoding" in changes:
            sheets = _sheets(self.content, reading.encoding)
        fresh = Upload(self.name, self.content, sheets, reading, _interpret(sheets, reading, None), elsewhere)
        if changes.get("sheet") in self.elsewhere:
            return fresh
        return self._carried_to(fresh, by_name="sheet" in changes)

    def _carried_to(self, fresh: "Upload", by_name: bool) -> "Upload":
        """Move the choices of columns to a table that was just found, unless they do not work there."""
        old = self.found.table
        new = fresh.found.table
        now = self.reading
        if not old or not new or now.label is None:
            return fresh
        if by_name:
            place = {at: new.names.index(name) for at, name in enumerate(old.names) if name in new.names}
        else:
            place = {
                at: new.places.index(column) for at, column in enumerate(old.places) if column in new.places
            }
        features = now.features or ()
        chosen = {now.label, *features, *now.counts, *now.categories, *now.reference, *now.missing_in}
        if not chosen <= place.keys():
            return fresh
        reading = fresh.reading.changed(
            label=place[now.label],
            counts=[place[column] for column in now.counts],
            categories=[place[column] for column in now.categories],
            reference={place[column]: level for column, level in now.reference.items()},
            missing=now.missing,
            missing_in={place[column]: codes for column, codes in now.missing_in.items()},
            features=now.features and [place[column] for column in now.features],
            left_out=now.left_out,
            pca=now.pca,
        )
        carried = replace(fresh, reading=reading, found=_interpret(fresh.sheets, reading, fresh.found))
        return carried if carried.found.selection or not fresh.found.selection else fresh


def _choices(reading: Reading) -> Choices:
    """The choices as the reader takes them. For principal components it must give all the measurements."""
    return Choices(
        sheet=reading.sheet or None,
        header_line=reading.header,
        label=reading.label,
        features=None if reading.pca else reading.features,
        decimal=None if reading.decimal == "auto" else reading.decimal,
        merge_spellings=reading.merge,
        left_out=reading.left_out,
        max_features=None if reading.pca else 2,
        counts=reading.counts,
        categories=reading.categories,
        reference=reading.reference,
        missing=reading.missing,
        missing_in=reading.missing_in,
        most_values=MAX_VALUES,
    )


def _interpret(sheets: Sheets | DataError, reading: Reading, known: Interpretation | None) -> Interpretation:
    if isinstance(sheets, DataError):
        return Interpretation("", fault=sheets)
    return interpret(sheets, _choices(reading), known)


def _sheets(content: bytes, encoding: str) -> Sheets | DataError:
    try:
        return read_sheets(content, encoding or None)
    except DataError as fault:
        return fault.with_traceback(None)


def open_upload(name: str, content: bytes, reading: Reading | None = None) -> Upload:
    reading = reading or Reading()
    sheets = _sheets(content, reading.encoding)
    return Upload(name, content, sheets, reading, _interpret(sheets, reading, None))

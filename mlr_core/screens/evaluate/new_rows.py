"""Predictions for a file of new rows, and for the data in use."""

from functools import partial
from typing import Any

import numpy as np

from mlr_core.data.dataset import DataError, recipe_of
from mlr_core.data.new_rows.matching import matched
from mlr_core.data.new_rows.sources import Columns
from mlr_core.data.wording import count_rows, quoted
from mlr_core.lab import files
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.explanations.coefficients import on_the_fit
from mlr_core.lab.exports.predictions import new_rows_csv, predictions_csv
from mlr_core.lab.own_data.controls import ENCODING
from mlr_core.lab.own_data.new_rows import NewRows, NewRowsChoices
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import FileIn, FileOut, Fold, Parts, Text, row, stack
from mlr_core.screens.evaluate.coefficients import refit_button
from mlr_core.screens.inputs import attempt, fault, setting
from mlr_core.screens.numbers import table


def prediction_files(visitor: Visitor, lab: Lab) -> Parts:
    def receive(name: str, content: bytes) -> None:
        attempt(visitor, "new_rows", partial(files.bring_new_rows, visitor, name, content))

    explained = "A table with the same column names, in any order. It needs no classes."
    yield FileIn("new_rows_file", "Predict a file of new rows", explained, receive)
    yield fault(visitor, "new_rows")
    yield stack(*_new_rows(visitor, lab))
    yield stack(*_on_the_fit(visitor, lab))
    explained = "Each row of the data with its predicted class and its probabilities, at this step."
    yield FileOut(
        "Predictions for the data in use", "predictions.csv", partial(predictions_csv, lab), explained
    )


def _on_the_fit(visitor: Visitor, lab: Lab) -> Parts:
    """For someone who may take the predictions away and rely on them."""
    if (visitor.own.new_rows or visitor.experiment.source == "upload") and (caveats := on_the_fit(lab)):
        yield Text(" ".join(caveats), "remark")
        yield refit_button(visitor)


def _new_rows(visitor: Visitor, lab: Lab) -> Parts:
    if not (file := visitor.own.new_rows) or "new_rows" in visitor.forms.faults:
        return
    try:
        rows, coded = file.coded(lab.data, visitor.cache)
    except DataError as error:
        yield Text(f"“{file.name}”: {error}", "error")
        yield _how_it_is_read(visitor, lab, file, None)
        return
    predicted = f"{rows.rows - len(coded.faults):,} of {count_rows(rows.rows)} predicted."
    yield Text(f"“{file.name}”: {predicted}{_on_the_columns(rows, lab)}", "note")
    if coded.faults:
        first = min(coded.faults)
        yield Text(
            f"{rows.place(first)}, {coded.faults[first]}. The download gives each row's reason.", "remark"
        )
    labels = np.delete(lab.run.activations_t(coded.X, lab.step).argmax(axis=0), list(coded.faults))
    totals = np.bincount(labels, minlength=len(lab.data.classes)).tolist()
    yield table(visitor, "New rows", [totals], ["Rows predicted as"], lab.data.classes, heading_length=10)
    explained = "The file's rows, with their predicted classes and probabilities at this step."
    yield FileOut(
        "Predictions for the new rows",
        "new-predictions.csv",
        partial(new_rows_csv, lab, rows, coded),
        explained,
    )
    yield _how_it_is_read(visitor, lab, file, rows)


def _on_the_columns(rows: Columns, lab: Lab) -> str:
    """Says so if the columns were taken by their order."""
    if rows.is_named and recipe_of(lab.data).is_named:
        return ""
    recipe, places = matched(rows, lab.data)
    given = [rows.names[at] for at in places]
    wanted = [column.name for column in recipe.columns]
    return "" if given == wanted else f" By their order, {quoted(given)} stand for {quoted(wanted)}."


def _how_it_is_read(visitor: Visitor, lab: Lab, file: NewRows, rows: Columns | None) -> Fold:
    """It opens by itself when the file cannot be read, and stays open once a choice is made."""

    def choose(**changes: Any) -> None:
        changed = file._replace(choices=file.choices.changed(**changes))
        if "encoding" in changes:
            files.read_new_rows(visitor, changed)
        else:
            visitor.own.new_rows = changed

    def menus() -> Parts:
        menu = partial(setting, visitor, of=file.choices, change=choose)
        sheets = file.sheets(lab.data, visitor.cache)
        if isinstance(sheets, DataError) or "" in sheets.grids:
            titles = {**ENCODING.titles, "": "Auto"}
            yield menu("encoding", key="new_rows_encoding", titles=titles)
        else:
            sheet = rows.sheet if rows else file.choices.sheet or ""
            titles = ({} if sheet else {"": "Choose…"}) | {name: name for name in sheets.grids}
            yield menu("sheet", key="new_rows_sheet", value=sheet, titles=titles)
        yield menu("decimal", key="new_rows_decimal")

    note = Text(
        "Auto reads it as the training table was read, unless it is plainly in another style.", "note"
    )
    is_open = rows is None or file.choices != NewRowsChoices()
    return Fold("How the file is read", lambda: [row(*menus()), note], is_open=is_open)

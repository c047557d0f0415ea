"""Predictions for a file of new rows, and for the data in use."""

from functools import partial
from itertools import islice
from typing import Any

from mlr_core.data.dataset import DataError, recipe_of
from mlr_core.data.new_rows.features import Coded, describe_faults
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
from mlr_core.model.softmax import softmax
from mlr_core.plots.names import shortened
from mlr_core.screens.blocks import FileIn, FileOut, Fold, Parts, Table, Text, row, stack
from mlr_core.screens.evaluate.coefficients import refit_button
from mlr_core.screens.inputs import attempt, fault, setting
from mlr_core.screens.numbers import table

# The tab has room for this many predictions. The download has them all.
_ROWS_SHOWN = 3


def new_rows_file(visitor: Visitor, lab: Lab) -> Parts:
    def receive(name: str, content: bytes) -> None:
        attempt(visitor, "new_rows", partial(files.bring_new_rows, visitor, name, content))

    explained = "A table with the same column names, in any order. It needs no classes."
    yield FileIn("new_rows_file", "Predict a file of new rows", explained, receive)
    yield fault(visitor, "new_rows")
    yield stack(*_new_rows(visitor, lab))


def data_in_use(visitor: Visitor, lab: Lab) -> Parts:
    """The download for the data in use, and a warning if the fit is unfinished or leaves rows out."""
    # Only someone who brings their own rows is likely to rely on the predictions.
    has_own_rows = visitor.own.new_rows or visitor.experiment.source == "upload"
    caveats = on_the_fit(lab) if has_own_rows else []
    yield stack(Text(" ".join(caveats), "remark") if caveats else None)
    download = FileOut(
        "Download predictions for the data in use",
        "predictions.csv",
        partial(predictions_csv, lab),
        "Each row of the data with its predicted class and its probabilities, at this step.",
    )
    yield row(refit_button(visitor, lab) if caveats else None, download)


def _new_rows(visitor: Visitor, lab: Lab) -> Parts:
    file = visitor.own.new_rows
    if not file or "new_rows" in visitor.forms.faults:
        return
    try:
        rows, coded = file.coded(lab.data, visitor.cache)
    except DataError as error:
        yield Text(f"“{file.name}”: {error}", "error")
        yield _how_it_is_read(visitor, lab, file, None)
        return
    predicted = f"{rows.rows - len(coded.faults):,} of {count_rows(rows.rows)} predicted."
    yield Text(f"“{file.name}”: {predicted}{_on_the_columns(rows, lab)}", "note")
    yield _first_predictions(visitor, lab, rows, coded)
    if coded.faults:
        yield Text(describe_faults(rows, coded.faults), "remark")
    yield FileOut(
        "Download predictions for the new rows",
        "new-predictions.csv",
        partial(new_rows_csv, lab, rows, coded),
        "Every row of the file, with its class and probabilities at this step, or why it has none.",
    )
    yield _how_it_is_read(visitor, lab, file, rows)


def _first_predictions(visitor: Visitor, lab: Lab, rows: Columns, coded: Coded) -> Table | None:
    """The predicted class of the first few usable rows, with its probability."""
    usable = (position for position in range(rows.rows) if position not in coded.faults)
    shown = list(islice(usable, _ROWS_SHOWN))
    if not shown:
        return None
    loss = lab.problem.objective.loss
    activations_t = lab.run.activations_t(coded.X[shown], lab.step)
    if loss.gives_probabilities:
        heading = "Probability"
        outputs_t = softmax(loss.logits_t(activations_t), axis=0)
    else:
        heading = "Output"
        outputs_t = activations_t
    classes = shortened(lab.data.classes, 20)
    cells: list[Any] = []
    for at, winner in enumerate(activations_t.argmax(axis=0)):
        cells.append([classes[winner], float(outputs_t[winner, at])])
    names = [rows.row_name(position).capitalize() for position in shown]
    corner = "First rows" if len(shown) + len(coded.faults) < rows.rows else ""
    return table(visitor, "New rows", cells, names, ["Predicted", heading], corner=corner)


def _on_the_columns(rows: Columns, lab: Lab) -> str:
    """A sentence on which column stands for which, if the columns were matched by their order."""
    if rows.is_named and recipe_of(lab.data).is_named:
        return ""
    recipe, places = matched(rows, lab.data)
    given = [rows.names[at] for at in places]
    wanted = [column.name for column in recipe.columns]
    return "" if given == wanted else f" By their order, {quoted(given)} stand for {quoted(wanted)}."


def _how_it_is_read(visitor: Visitor, lab: Lab, file: NewRows, rows: Columns | None) -> Fold:
    """The menus for the file's style. They open if it cannot be read, and stay open after a choice."""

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
            titles = {name: name for name in sheets.grids}
            if not sheet:
                titles = {"": "Choose…"} | titles
            yield menu("sheet", key="new_rows_sheet", value=sheet, titles=titles)
        yield menu("decimal", key="new_rows_decimal")

    note = Text("Auto reads it as the training table was read, and asks if a number is in doubt.", "note")
    is_open = rows is None or file.choices != NewRowsChoices()
    return Fold("How the file is read", lambda: [row(*menus()), note], is_open=is_open)

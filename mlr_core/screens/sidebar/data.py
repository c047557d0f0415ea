"""Choosing the data, or bringing a table."""

from functools import partial

from mlr_core.data.dataset import class_totals
from mlr_core.data.limits import MAX_ROWS
from mlr_core.data.samples import CREDITS
from mlr_core.data.wording import counted
from mlr_core.lab import files
from mlr_core.lab.own_data.choosing import begin_review, bring_back, choose_source, under_review
from mlr_core.lab.storage import drawing, tab
from mlr_core.lab.visitor import Visitor
from mlr_core.plots.names import shortened
from mlr_core.screens.blocks import Button, FileIn, Fold, Group, Parts, Text, stack
from mlr_core.screens.inputs import Draft
from mlr_core.screens.sidebar.choices import control


def data_controls(visitor: Visitor, in_full: bool = False) -> Group:
    formats = f"CSV, Excel, ARFF, Stata or Parquet, of up to {MAX_ROWS:,} rows. Or a file from the lab."
    return stack(
        control(visitor, "source", change=partial(choose_source, visitor), help=""),
        FileIn("table_file", "Upload a table", formats if in_full else "", partial(files.bring, visitor)),
        Fold("Paste cells", partial(_paste_box, visitor)) if in_full else None,
        stack(*_notes(visitor, in_full)),
        stack(*_own_data(visitor)),
        Fold("Data options", partial(_options, visitor), is_open=in_full),
        title="Data",
    )


def _options(visitor: Visitor) -> Parts:
    def choose_features(features: list[int]) -> None:
        if features:
            visitor.change(features=features)

    for name in ("classes", "points", "noise", "imbalance", "data_seed"):
        yield control(visitor, name)
    e = visitor.experiment
    yield control(visitor, "features", change=choose_features, key="measurements", value=e.measurements)
    if e.pca and e.has_measurements:
        yield control(visitor, "pca", key="pca_in_use")
    yield control(visitor, "test_share")


def _paste_box(visitor: Visitor) -> Parts:
    draft = Draft(visitor, "pasted")

    conventions = visitor.experiment.example_conventions

    def discard_if_used() -> None:
        # Whoever pastes points over the worked example has an exercise like it.
        visitor.change(**conventions)
        if under_review(visitor) and not visitor.own.pending_upload:
            draft.discard()

    def use() -> None:
        files.bring(visitor, "pasted cells", draft.text.encode(errors="replace"), then=discard_if_used)

    box = draft.box("Cells copied from a spreadsheet", "With or without their header.", lines=3, wraps=False)
    yield Group("form", [box, Button("Use these cells", use, "Or press Ctrl+Enter.")], "cells")


def _notes(visitor: Visitor, with_credit: bool) -> Parts:
    source = visitor.experiment.source
    warning_of = {"upload": tab.table_warning, "drawn": drawing.warning}.get(source)
    if warning_of and (warning := warning_of(visitor)):
        yield Text(warning, "warning")
    if source == "upload" and visitor.own.upload:
        # The review shows every remark. An outlier spoils every picture, so its remark also shows here.
        on_outliers = (note for note in visitor.own.upload.found.remarks if "far from" in note)
        yield from (Text(note, "note") for note in on_outliers if not visitor.own.is_reviewing)
    elif source in visitor.own.datasets and not visitor.own.datasets[source].label_name:
        # Data with a label's name came from a table, whose review has already shown these notes.
        yield from (Text(note, "note") for note in visitor.own.datasets[source].notes)
    elif with_credit and source in CREDITS:
        yield Text(CREDITS[source], "note")


def _own_data(visitor: Visitor) -> Parts:
    source = visitor.experiment.source
    upload = visitor.own.upload
    if source == "upload" and upload and under_review(visitor) is not upload:
        notes = f" ({counted(len(upload.found.remarks), 'note')})" if upload.found.remarks else ""
        explained = "See and change how your table was read."
        yield Button(f"Columns and classes{notes}", partial(begin_review, visitor), explained)
    if source == "upload" and not upload:
        yield Text("Only the columns in use were saved. To choose others, upload the table again.", "note")
    if source == "upload" and not under_review(visitor):
        yield from ways_back(visitor)
    if source in visitor.own.datasets and not under_review(visitor) and (note := on_test_rows(visitor)):
        yield Text(note, "note")


def ways_back(visitor: Visitor) -> list[Button]:
    return [
        Button(
            f"Back to {shortened([table.name], 24)[0] or 'the earlier table'}",
            partial(bring_back, visitor, table),
            "Use that table again, as you had it.",
            f"back_{number}",
        )
        for number, table in enumerate(visitor.own.earlier_tables)
    ]


def on_test_rows(visitor: Visitor) -> str:
    lab = visitor.lab
    if not lab.test:
        return ""
    training = class_totals(lab.training).sum()
    test = class_totals(lab.test).sum()
    return f"Training uses {training:,} of the {training + test:,} rows. The rest are the test share."

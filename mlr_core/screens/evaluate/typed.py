"""Evaluate › Type a matrix: the scores of a confusion matrix that someone typed or pasted."""

from functools import partial

from mlr_core.data.dataset import DataError
from mlr_core.data.limits import MAX_CLASSES
from mlr_core.data.typed import format_matrix, parse_names
from mlr_core.data.typed_counts import parse_counts
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.visitor import Visitor
from mlr_core.metrics import checked_confusion
from mlr_core.screens.blocks import Button, Group, Parts, Text, columns, stack
from mlr_core.screens.evaluate.scoring import Scoring
from mlr_core.screens.inputs import Draft, attempt, fault


def describe(visitor: Visitor) -> Parts:
    e = visitor.experiment
    refusal = None
    try:
        counts = checked_confusion(e.typed)
    except DataError as error:
        refusal = Text(f"{error} The example is shown in its place.", "error")
        counts = checked_confusion(Experiment().typed)
    # Classes without a name are numbered. There are more numbers than needed, as a name may equal one.
    numbered = [f"Class {number}" for number in range(len(e.typed_classes) + 1, 3 * MAX_CLASSES)]
    names = list(dict.fromkeys([*e.typed_classes, *numbered]))
    scoring = Scoring(visitor, counts, names[: len(counts)])
    yield columns(scoring.matrix(), [*_editor(scoring), *scoring.table()], shares=[4, 5], role="result_first")
    yield refusal


def _read(counts_text: str, names_text: str, rows: str) -> tuple[dict[str, object], list[str]]:
    """The settings that the two boxes stand for, and what to tell the person about them."""
    cells, labels, remarks, stated_rows = parse_counts(counts_text)
    if stated_rows:
        rows = stated_rows
        remarks = [*remarks, f"The words around the counts say that the rows are the {rows} classes."]
    else:
        remarks = [*remarks, f"The rows are taken as the {rows} classes. If they are not, change “Rows are”."]
    counts = checked_confusion(cells)
    if len(counts) > MAX_CLASSES:
        raise DataError(f"The matrix has {len(counts)} classes. Keep it to {MAX_CLASSES}.")
    names, on_names = parse_names("\n".join(labels) or names_text, len(counts))
    by_true_class = counts if rows == "true" else counts.T
    typed = tuple(map(tuple, by_true_class.tolist()))
    return {"typed": typed, "typed_classes": names, "matrix_rows": rows}, remarks + on_names


def set_rows(visitor: Visitor, matrix_rows: str) -> None:
    """Change the switch “Rows are”.

    If bare counts are in sight in their box, they stay as they were typed and get the other meaning. In
    every other case the scores stay, and the text in the box is transposed to match.
    """
    before = visitor.experiment
    draft = Draft(visitor, "counts")
    visitor.change(matrix_rows=matrix_rows)
    if not draft.is_typed:
        return
    try:
        settings, _ = _read(draft.text, "", before.matrix_rows)
    except DataError:
        return
    was_scored = settings["typed"] == before.typed
    if not was_scored:
        return
    in_the_box = parse_counts(draft.text)
    if before.tab == "typed" and not in_the_box.rows:
        settings, _ = _read(draft.text, "", matrix_rows)
        visitor.change(typed=settings["typed"])
    else:
        draft.keep(format_matrix(in_the_box.counts.T))


def _editor(scoring: Scoring) -> Parts:
    visitor = scoring.visitor
    e = scoring.e
    shown = scoring.counts if scoring.true_rows else scoring.counts.T
    counts = Draft(visitor, "counts", format_matrix(shown.astype(float)))
    names = Draft(visitor, "names", "\n".join(scoring.classes))

    def apply() -> None:
        # The names stay as they were written, so that a remark on their number stays true.
        names.keep("\n".join(parse_counts(counts.text).labels) or names.text)
        settings, _ = _read(counts.text, names.text, visitor.experiment.matrix_rows)
        visitor.change(**settings)

    explained = "Whole numbers with spaces between them, pasted cells, or [5 1; 2 7]."
    boxes = columns(
        [counts.box(f"Counts: a line for each {e.matrix_rows} class", explained, lines=5, wraps=False)],
        [names.box("Class names", "In the matrix's order, on lines or between commas.", lines=5)],
        shares=[3, 2],
    )
    work_out = partial(
        attempt, visitor, "counts", apply, "The scores are still those of the last good matrix."
    )
    button = Button("Work out the scores", work_out, "Or press Ctrl+Enter.", weight="primary")
    yield Group("form", [boxes, button], "counts")
    yield fault(visitor, "counts")
    is_remarked = (counts.is_typed or names.is_typed) and "counts" not in visitor.forms.faults
    remarks = _remarks(counts.text, names.text, e) if is_remarked else []
    yield stack(*(Text(remark, "remark") for remark in remarks))


def _remarks(counts_text: str, names_text: str, e: Experiment) -> list[str]:
    try:
        settings, remarks = _read(counts_text, names_text, e.matrix_rows)
        are_in_use = all(getattr(e, name) == value for name, value in settings.items())
        if are_in_use:
            return remarks
    except DataError:
        pass
    return ["The scores are not yet those of what you typed."]

"""How a table was read: its first rows, what was guessed, and menus to change it."""

from collections.abc import Callable
from functools import partial

from mlr_core.data.dataset import DataError, class_totals, copies, in_class_order, recipe_of
from mlr_core.data.limits import MAX_LEVELS
from mlr_core.data.number_grammar import AmbiguousNumber, readings
from mlr_core.data.reading.files.formats import format_of
from mlr_core.data.reading.grid import Grid
from mlr_core.data.reading.guessing import free_columns, label_columns
from mlr_core.data.wording import count_rows
from mlr_core.lab import files
from mlr_core.lab.own_data.choosing import end_review
from mlr_core.lab.own_data.upload import Upload
from mlr_core.lab.visitor import Visitor
from mlr_core.plots.names import shortened
from mlr_core.screens.blocks import Button, Fold, Group, Parts, Table, Text, TextBox, row, stack
from mlr_core.screens.inputs import Draft, setting
from mlr_core.screens.sidebar.data import on_test_rows, ways_back

_PREVIEW_ROWS = 4
_PREVIEW_ROWS_ABOVE = 3
_PREVIEW_COLUMNS = 40
_LONGEST_CELL = 48
# The menu for the header offers this many of the file's first lines.
_HEADER_CHOICES = 40
# The question about the label has a button for this many candidates.
_MOST_OFFERED = 6


def review(visitor: Visitor, upload: Upload) -> Group:
    found = upload.found
    fault = visitor.forms.faults.get("table")
    notes = list(found.guesses)
    if fault:
        heading = f"“{upload.name}”"
        buttons = [Button("Keep the earlier data", partial(end_review, visitor))]
    else:
        heading = f"“{upload.name}”: {_size(upload)} in {len(upload.data.classes)} classes"
        buttons = [*ways_back(visitor), Button("Done", partial(end_review, visitor), weight="primary")]
        notes += [_on_more_features(upload), on_test_rows(visitor)]
    parts = [
        row(Text(heading, "heading"), row(*buttons, name="review_buttons", role="far_end")),
        stack(Text(fault, "error") if fault else None, name="table_refusal"),
        row(*_decimal_answers(visitor, upload), *_label_question(visitor, upload), name="label_question"),
        row(*_menus(visitor, upload)),
        _preview(upload, found.grid) if found.grid else None,
        row(*_classes(visitor, upload)),
        _codes_fold(visitor, upload) if found.table else None,
        *(Text(remark, "remark") for remark in found.remarks),
        Text(" ".join(notes), "note"),
    ]
    return Group("box", parts, "review")


def _size(upload: Upload) -> str:
    if copies(upload.data) is None:
        return count_rows(len(upload.data))
    return f"{class_totals(upload.data).sum():,} counted points"


def _on_more_features(upload: Upload) -> str:
    """A hint that there are more columns, while the features are still only guessed."""
    found = upload.found
    if not found.table or upload.reading.features is not None:
        return ""
    unused = set(free_columns(found.table, found.label, found.counts)) - set(found.features)
    return "Add more under Features: words work too." if unused else ""


def _decimal_answers(visitor: Visitor, upload: Upload) -> Parts:
    """A button for each meaning of the number at which the reading stopped."""
    fault = upload.found.fault
    if isinstance(fault, AmbiguousNumber):
        for mark, meaning in readings(fault.cell).items():
            choose = partial(files.choose, visitor, upload, decimal=mark)
            yield Button(f"Read {fault.cell} as {meaning}", choose, weight="primary")


def _label_question(visitor: Visitor, upload: Upload) -> Parts:
    found = upload.found
    if not (found.table and found.candidates):
        return
    offered = found.candidates[:_MOST_OFFERED]
    names = shortened([found.table.names[column] for column in offered], 24)
    question = f"Which column holds the class that you want to predict? For now it is “{names[0]}”."
    if len(offered) < len(found.candidates):
        question += " The Label menu has more."
    if set(found.candidates) <= set(found.table.numeric):
        question += " If each class has a column of counts, choose those under Counts."
    yield Text(question, "remark")
    for column, name in zip(offered, names, strict=True):
        yield Button(name, partial(files.choose, visitor, upload, label=column), key=f"label_{column}")


def _codes_fold(visitor: Visitor, upload: Upload) -> Fold:
    reading = upload.reading
    is_in_use = any(
        [reading.counts, reading.categories, reading.reference, reading.missing, reading.missing_in]
    )
    return Fold(
        "Counts, categories and missing values",
        lambda: [row(*_codes(visitor, upload)), row(*_missing_values(visitor, upload))],
        is_open=is_in_use or not upload.found.selection,
    )


def _codes(visitor: Visitor, upload: Upload) -> Parts:
    found = upload.found
    table = upload.found.table
    reading = upload.reading
    assert table
    choose = partial(files.choose, visitor, upload)
    menu = partial(setting, visitor, of=reading, change=choose)

    def set_reference(column: int, reference: str) -> None:
        choose(reference=reading.reference | {column: reference})

    def set_categories(categories: list[int]) -> None:
        dropped = set(reading.categories) - set(categories)
        choose(
            categories=categories,
            reference={column: level for column, level in reading.reference.items() if column not in dropped},
        )

    yield menu(
        "counts", key="counts_column", value=found.counts, titles={c: table.names[c] for c in table.numeric}
    )
    coded = [c for c in found.features if c in table.numeric and table.distinct[c] <= MAX_LEVELS]
    if titles := {column: table.names[column] for column in (*coded, *reading.categories)}:
        yield menu("categories", change=set_categories, titles=titles)
    for column in recipe_of(found.selection.data).categories if found.selection else ():
        at = table.position(column.name)
        yield menu(
            "reference",
            change=partial(set_reference, at),
            key=f"reference_{at}",
            label=f"Reference level of {shortened([column.name], 16)[0]}",
            value=column.levels[0],
            titles={level: level for level in in_class_order(column.levels)},
        )


def _missing_values(visitor: Visitor, upload: Upload) -> Parts:
    found = upload.found
    reading = upload.reading
    assert found.table
    names = found.table.names
    choose = partial(files.choose, visitor, upload)

    def box(
        key: str, label: str, where: str, codes: tuple[str, ...], take: Callable[[list[str]], None]
    ) -> TextBox:
        draft = Draft(visitor, key, ", ".join(codes))

        def use() -> None:
            take(draft.text.replace(",", " ").replace(";", " ").split())
            draft.discard()

        explained = f"Values that mean “no answer” {where}. Their rows are dropped. Press Enter to use them."
        return draft.box(label, explained, use, placeholder="such as 99")

    def set_codes(column: int, codes: list[str]) -> None:
        choose(missing_in=reading.missing_in | {column: codes})

    def set_columns(missing_in: list[int]) -> None:
        choose(missing_in={column: reading.missing_in.get(column, ()) for column in missing_in})

    yield box(
        "missing", "Missing values", "in every column", reading.missing, lambda codes: choose(missing=codes)
    )
    in_use = {*found.features, *reading.missing_in}
    if found.label is not None:
        in_use.add(found.label)
    titles = {column: names[column] for column in sorted(in_use)}
    yield setting(visitor, "missing_in", reading, set_columns, value=list(reading.missing_in), titles=titles)
    for column, codes in reading.missing_in.items():
        label = f"Missing values in {shortened([names[column]], 16)[0]}"
        yield box(f"missing_{column}", label, "in this column only", codes, partial(set_codes, column))


def _menus(visitor: Visitor, upload: Upload) -> Parts:
    found = upload.found
    table = upload.found.table
    reading = upload.reading
    choose = partial(files.choose, visitor, upload)
    menu = partial(setting, visitor, of=reading, change=choose)
    if isinstance(upload.sheets, DataError) or "" in upload.sheets.grids:
        if format_of(upload.content) in ("", "gzip", "bz2", "lzma") or upload.name.endswith(".zip"):
            yield menu("encoding")
    else:
        hidden = upload.sheets.hidden
        titles = {name: f"{name} (hidden)" if name in hidden else name for name in upload.sheets.grids}
        yield menu("sheet", value=found.sheet, titles=titles)
    if not found.grid:
        return
    line = table.header_lines[0] if table and table.header_lines else reading.header or 0
    lines = sorted({*found.grid.lines[:_HEADER_CHOICES], line} - {0})
    yield menu("header", value=line, titles={0: "None"} | {n: f"Line {n}" for n in lines})
    if table:
        names = dict(enumerate(table.names))
        if found.label is None:
            names = {-1: "The counts' headings" if len(found.counts) > 1 else "Choose…"} | names
        yield menu("label", value=-1 if found.label is None else found.label, titles=names)
        free = sorted({*free_columns(table, found.label, found.counts), *found.features})
        if not reading.pca:
            yield menu("features", value=found.features, titles={column: names[column] for column in free})
    yield menu("decimal")


def _classes(visitor: Visitor, upload: Upload) -> Parts:
    reading = upload.reading
    classes = upload.classes
    choose = partial(files.choose, visitor, upload)

    def keep(left_out: list[str]) -> None:
        # The control is named after the field `left_out`, but its value is the classes that are in use.
        choose(left_out=[name for name in classes if name not in left_out])

    if classes:
        short = dict(zip(classes, shortened(list(classes), 32), strict=True))
        titles = {name: f"{short[name]} ({count_rows(rows)})" for name, rows in classes.items()}
        in_use = [name for name in classes if name not in reading.left_out]
        yield setting(visitor, "left_out", reading, keep, value=in_use, titles=titles)
    if not reading.merge or any(remark.startswith("Merged") for remark in upload.found.remarks):
        yield setting(visitor, "merge", reading, choose)
    if reading.pca:
        yield setting(visitor, "pca", reading, choose, key="column_pca_in_use")


def _roles(upload: Upload) -> dict[int, str]:
    """The role of each column that is in use, by its position in the file."""
    found = upload.found
    table = upload.found.table
    if not table:
        return {}
    roles = {table.places[column]: "feature" for column in found.features if column < len(table.places)}
    if found.label is not None:
        roles |= {table.places[column]: "label" for column in label_columns(table, found.label)}
    return roles | {table.places[column]: "counts" for column in found.counts}


def _preview(upload: Upload, grid: Grid) -> Table:
    """The file from just above its header, with the header, the label and the features marked."""
    table = upload.found.table
    roles = _roles(upload)
    header = table.header_lines if table else ()
    first_row = grid.lines.index(table.lines[0]) if table else 1
    columns = sorted({*range(min(grid.width, _PREVIEW_COLUMNS)), *roles})
    names = []
    cells = []
    row_roles = []
    for position in range(max(first_row - _PREVIEW_ROWS_ABOVE, 0), min(first_row + _PREVIEW_ROWS, len(grid))):
        line = grid.lines[position]
        texts = dict(enumerate(grid.row(position)))
        if table and header and line == header[-1]:
            # The reader may have moved a name past a comment sign or an unnamed first column.
            texts |= dict(zip(table.places, table.names, strict=False))
        is_skipped = table and not table.lines[0] <= line <= table.lines[-1]
        if line in header:
            row_roles.append("header")
        else:
            row_roles.append("skipped" if is_skipped else "")
        names.append(f"{line} {row_roles[-1]}")
        cells.append([_cut(texts[column]) for column in columns])
    marks = [roles.get(column, "") for column in columns]
    return Table("First rows", cells, names, marks, marks, "Line", kind="preview", row_roles=row_roles)


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"

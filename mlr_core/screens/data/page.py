"""Data: choose, bring or draw the points that every page uses."""

from functools import cache, partial

from mlr_core.data.dataset import class_totals, labels_of
from mlr_core.data.limits import MAX_CLASSES
from mlr_core.data.writing import dataset_csv
from mlr_core.lab import panels
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.own_data.choosing import choose_source
from mlr_core.lab.own_data.editor import DrawingEditor
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.settings.run import BUILT_IN, Source
from mlr_core.lab.visitor import Visitor
from mlr_core.plots.thumbnails import of_digits, thumbnail
from mlr_core.screens.blocks import Button, FileOut, Parts, Table, Text, columns, grid, row
from mlr_core.screens.data.drawing import drawing_board
from mlr_core.screens.data.overview import overview
from mlr_core.screens.data.pairs import pairs
from mlr_core.screens.inputs import setting
from mlr_core.screens.numbers import table
from mlr_core.screens.players import chart, player
from mlr_core.screens.sidebar.data import data_controls
from mlr_core.screens.sidebar.training import model_fold
from mlr_core.screens.tabs import Tabs

_MOST_ROWS = 2000
_MOST_COLUMNS = 30

tabs = Tabs(lambda visitor: [data_controls(visitor, in_full=True)])


@tabs.add("gallery", "Gallery")
def gallery(visitor: Visitor) -> Parts:
    cards = [
        Button(
            title,
            partial(choose_source, visitor, source),
            weight="primary" if source == visitor.experiment.source else "secondary",
            image=_thumbnail(source),
        )
        for source, title in BUILT_IN.items()
    ]
    yield columns([grid(cards, "gallery", least_width=105, most_columns=4)], _preview(visitor))


@tabs.add("table", "Table")
def rows(visitor: Visitor) -> Parts:
    yield columns(_rows(visitor), _preview(visitor))


@tabs.add("columns", "Pairs of columns")
def pairs_of_columns(visitor: Visitor) -> Parts:
    yield columns(pairs(visitor), _preview(visitor))


@tabs.add("draw", "Draw", lambda visitor: [data_controls(visitor, in_full=True), model_fold(visitor)])
def draw(visitor: Visitor) -> Parts:
    editor = DrawingEditor(visitor)
    sketch = editor.sketch
    data = editor.sketch.dataset()
    has_room = len(sketch.classes) < MAX_CLASSES
    has_past = len(visitor.own.drawing.sketches) > 1
    yield row(
        setting(visitor, "tool"),
        setting(visitor, "brush", value=editor.label, titles=dict(enumerate(sketch.classes))),
        Button("New class", editor.add_class, "Add a class to draw with.", is_enabled=has_room),
        Button("Undo", editor.undo, "Take back the last stroke or move.", is_enabled=has_past),
        Button("Blank plane", editor.clear, "Start again. Undo brings the points back."),
        FileOut(
            "Download drawing",
            "drawing.csv",
            lambda: dataset_csv(data) if data else b"",
            "The points as a CSV table, once two classes have some.",
            is_enabled=bool(data),
        ),
        _button_for_chosen_data(editor),
        role="tools",
    )
    content = drawing_board(visitor.lab, sketch, editor.brush, editor.is_aside)
    yield player(visitor, "canvas", content, listeners={"strokes": editor.receive, "move": editor.move})


def _button_for_chosen_data(editor: DrawingEditor) -> Button | None:
    if not editor.is_aside or editor.visitor.lab.data.X.shape[1] != 2:
        return None
    explained = "Draw on the data that the other pages use. Undo brings your drawing back."
    return Button("Use the chosen data", editor.take_chosen_data, explained)


@cache
def _thumbnail(source: Source) -> str:
    lab = Lab(Experiment(noise=1).with_source(source))
    return of_digits(lab.data) if lab.has_images else thumbnail(lab.data)


def _preview(visitor: Visitor) -> Parts:
    lab = visitor.lab
    data = lab.data
    (figure, note) = overview(lab)
    yield chart(visitor, panels.PREVIEW, figure, note, title=f"{len(data):,} rows")
    parts = {"Training": lab.training, "Test": lab.test, "All": data}
    counts = {name: class_totals(part) for name, part in parts.items() if part}
    yield table(visitor, "Class counts", list(counts.values()), list(counts), data.classes, corner="Class")
    explained = "The features and the class of every row in use."
    yield FileOut("Download CSV", "data.csv", partial(dataset_csv, data), explained)


def _rows(visitor: Visitor) -> Parts:
    e = visitor.experiment
    data = visitor.lab.data
    found = visitor.own.upload.found if e.source == "upload" and visitor.own.upload else None
    cells: list[list[str | float]]
    if found and (read := found.table) and found.selection:
        dropped = found.selection.dropped
        chosen = sorted({found.label or 0, *found.features, *range(min(len(read.names), _MOST_COLUMNS))})
        positions = range(len(read.lines))
        if dropped:
            yield setting(visitor, "only_dropped", label=f"Only the {len(dropped):,} dropped")
        shown = (
            [at for at in positions if read.lines[at] in dropped] if dropped and e.only_dropped else positions
        )
        lines = [read.lines[at] for at in shown[:_MOST_ROWS]]
        total = len(shown)
        corner = "Line"
        names = [read.names[column] for column in chosen]
        cells = [[whole[column] for column in chosen] for whole in map(read.row, shown[:_MOST_ROWS])]
        if dropped:
            names.insert(0, "Dropped")
            for line, own in zip(lines, cells, strict=True):
                own.insert(0, f"✗ {dropped[line]}" if line in dropped else "")
    else:
        lines = list(range(1, min(len(data), _MOST_ROWS) + 1))
        total = len(data)
        corner = "Row"
        names = [*data.feature_names, "class"]
        cells = [
            [*point, label]
            for point, label in zip(data.X[:_MOST_ROWS].tolist(), labels_of(data), strict=False)
        ]
    yield Table("Rows", cells, list(map(str, lines)), names, names, corner, visible=26, kind="data")
    if total > _MOST_ROWS:
        yield Text(f"The first {_MOST_ROWS:,} of {total:,} rows.", "note")

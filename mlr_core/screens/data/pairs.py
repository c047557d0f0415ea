"""Every pair of a table's columns, to choose two by a click."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from mlr_core.data.dataset import Dataset
from mlr_core.data.samples import sample
from mlr_core.data.wording import count_rows
from mlr_core.lab import files, panels
from mlr_core.lab.own_data.choosing import choose_source
from mlr_core.lab.visitor import Visitor
from mlr_core.plots.points import scatter_matrix
from mlr_core.screens.blocks import Button, Parts, Player, Text
from mlr_core.screens.inputs import setting
from mlr_core.screens.players import chart

if TYPE_CHECKING:
    from mlr_core.lab.own_data.upload import Upload

_MOST_COMPARED = 6


def pairs(visitor: Visitor) -> Parts:
    e = visitor.experiment
    upload = visitor.own.upload

    def use(pair: list[int]) -> None:
        visitor.change(across=pair[0], up=pair[1], features=(), pca=False)

    if e.has_measurements:
        yield setting(visitor, "pca")
        yield _matrix(visitor, sample(e.source), [0, 1, 2, 3], [] if e.pca else e.measurements, use)
    elif e.source == "upload" and upload and len(upload.measurements) > 2:
        yield from _of_table(visitor, upload)
    else:
        yield Text(
            "Pairs of columns are for Iris, the penguins, or your own table of three features or more.",
            "info",
        )
        yield Button("Use iris", partial(choose_source, visitor, "iris"))


def _of_table(visitor: Visitor, upload: "Upload") -> Parts:
    shown = upload.measurements
    reading = upload.reading
    choose = partial(files.choose, visitor, upload, quietly=True)
    if len(shown) > _MOST_COMPARED and upload.found.table:
        titles = {column: upload.found.table.names[column] for column in shown}
        shown = shown[:5] if reading.compared is None else reading.compared
        yield setting(visitor, "compared", reading, choose, value=shown, titles=titles, most=_MOST_COMPARED)
    if len(shown) < 2:
        yield Text("Choose at least two columns to compare.", "info")
        return
    data = visitor.cache.recall("wide", (upload, *shown), lambda: upload.some(shown), None)
    lacking = len(upload.data) - len(data)
    if lacking > 0:
        yield Text(f"Not drawn here: {count_rows(lacking)} with a gap in one of these columns.", "note")
    yield setting(visitor, "pca", reading, choose, key="column_pca")
    in_use = [] if reading.pca else upload.found.features
    yield _matrix(visitor, data, shown, in_use, lambda pair: choose(features=pair))


def _matrix(
    visitor: Visitor, data: Dataset, ids: list[int], in_use: list[int], use: Callable[[list[int]], None]
) -> Player:
    """`ids` says which column of the whole table each of the data's features is."""

    def pick(cell: list[int]) -> None:
        row, column = cell[:2]
        if row != column:
            use([ids[column], ids[row]])

    is_marked = len(in_use) == 2 and set(in_use) <= set(ids)
    figure, note = scatter_matrix(data, (ids.index(in_use[0]), ids.index(in_use[1])) if is_marked else None)
    return chart(visitor, panels.PAIRS, figure, note, hint="click a pair to use it", click=pick)

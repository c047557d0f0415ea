"""The Data page's tabs for choosing and checking data."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
import pandas as pd
import streamlit as st

from mlr_core.data.dataset import Dataset, class_totals, labels_of
from mlr_core.data.samples import sample
from mlr_core.data.wording import count_rows
from mlr_core.data.writing import dataset_csv
from mlr_core.lab.boards.overview import overview
from mlr_core.lab.experiment import Experiment
from mlr_core.lab.results import Lab
from mlr_core.lab.settings import BUILT_IN, WIDE_SAMPLES, Source
from mlr_core.lab.upload import MOST_COMPARED, Reading
from mlr_core.plots.points import scatter_matrix
from mlr_core.plots.thumbnails import of_digits, thumbnail
from mlr_core.ui import markup, session
from mlr_core.ui.component import chart
from mlr_core.ui.controls import own_table
from mlr_core.ui.turns import in_turn
from mlr_core.ui.widgets import control

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 2000, 30
_TALL = "calc(var(--sl-room) - 8rem)"


def preview(lab: Lab) -> None:
    data, (figure, note) = lab.data, overview(lab)
    chart(figure, "preview", f"{len(data):,} rows", "calc(var(--sl-room) - 15.5rem)", note)
    counts = {"Training": class_totals(lab.training)} | ({"Test": class_totals(lab.test)} if lab.test else {})
    markup.table(
        [*counts.values(), class_totals(data)],
        [*counts, "All"],
        data.classes,
        corner="Class",
        name="Class counts",
    )
    explained = "The features and the class of every row in use."
    st.download_button(
        "Download CSV",
        in_turn(lambda: dataset_csv(data)),
        "data.csv",
        "text/csv",
        on_click="ignore",
        help=explained,
    )


@cache
def _thumbnail(source: Source) -> str:
    lab = Lab(Experiment(noise=1).with_source(source))
    return of_digits(lab.data) if lab.has_images else thumbnail(lab.data)


def gallery(lab: Lab) -> None:
    with st.container(key="gallery"), st.grid(4, min_column_width=105, gap="small"):
        for source, name in BUILT_IN.items():
            with st.container():
                st.image(_thumbnail(source), width="stretch", alt=f"Scatter plot of {name}")
                chosen = source == lab.experiment.source
                st.button(
                    name,
                    type="primary" if chosen else "secondary",
                    width="stretch",
                    on_click=session.visitor().choose_source,
                    args=(source,),
                )


def table(lab: Lab) -> None:
    upload = session.visitor().upload
    if lab.experiment.source == "upload" and upload and (found := upload.found).table and found.selection:
        dropped, cells = found.selection.dropped, found.table.cells
        used = [found.label or 0, *found.features]
        columns = sorted({*used, *range(min(cells.width, _PREVIEW_COLUMNS))})
        if len(dropped):
            control("only_dropped", label=f"Only the {len(dropped):,} dropped")
        only_dropped = dropped and lab.experiment.only_dropped
        rows = [at for at, line in enumerate(cells.lines) if line in dropped or not only_dropped]
        lines = [cells.lines[at] for at in rows[:_PREVIEW_ROWS]]
        shown = list(map(cells.only(columns).row, rows[:_PREVIEW_ROWS]))
        frame = pd.DataFrame(shown, lines, [found.table.names[c] for c in columns])
        if len(dropped):
            # The space keeps this heading apart from the table's own, which are trimmed.
            frame.insert(0, "Dropped ", [f"✗ {dropped[line]}" if line in dropped else "" for line in lines])
        frame, total = frame.rename_axis("Line"), len(rows)
    else:
        frame, total = _as_frame(lab.data), len(lab.data)
    st.dataframe(frame, height=520)
    if total > _PREVIEW_ROWS:
        st.caption(f"The first {_PREVIEW_ROWS:,} of {total:,} rows.")


def _as_frame(data: Dataset) -> pd.DataFrame:
    names = [name + " " * data.feature_names[:at].count(name) for at, name in enumerate(data.feature_names)]
    frame = pd.DataFrame(data.X[:_PREVIEW_ROWS], columns=names)
    frame["class "] = labels_of(data)[:_PREVIEW_ROWS]
    return frame.set_index(np.arange(1, len(frame) + 1)).rename_axis("Row")


def columns(lab: Lab) -> None:
    e, upload = lab.experiment, session.visitor().upload
    if e.source in WIDE_SAMPLES:
        _pair_picker(sample(e.source), [0, 1, 2, 3], e.measurements, e, _use_pair, session.change)
    elif e.source == "upload" and upload and (read := upload.found.table) and len(upload.measurements) > 2:
        offered, reading, choose = (
            upload.measurements,
            upload.reading,
            partial(own_table.choose, upload, quietly=True),
        )
        if len(offered) > MOST_COMPARED:
            titles = {column: read.names[column] for column in offered}
            offered = offered[:5] if reading.compared is None else reading.compared
            control("compared", reading, choose, value=offered, titles=titles, most=MOST_COMPARED)
        if len(offered) < 2:
            st.info("Choose at least two columns to compare.")
            return
        key = (upload, *offered)
        data = session.visitor().memory.recall("wide", key, lambda: upload.some(offered), None)
        if (lacking := len(upload.data) - len(data)) > 0:
            markup.say(
                f"Not drawn here: {count_rows(lacking)} with a gap in one of these columns.", "sl-note"
            )
        _pair_picker(
            data, offered, upload.found.features, reading, lambda pair: choose(features=pair), choose
        )
    else:
        st.info(
            "Pairs of columns are for Iris, the penguins, or a table of your own with three features or more."
        )
        st.button("Use iris", on_click=session.visitor().choose_source, args=("iris",))


def _use_pair(pair: list[int]) -> None:
    session.change(across=pair[0], up=pair[1], features=(), pca=False)


def _pair_picker(
    data: Dataset,
    ids: list[int],
    pair: list[int],
    of: Experiment | Reading,
    use: Callable[[list[int]], None],
    change: Callable[..., None],
) -> None:
    """`ids` says which column of the whole table each of the data's features is."""

    def pick(cell: list[int]) -> None:
        if cell[0] != cell[1]:
            use([ids[cell[1]], ids[cell[0]]])

    control("pca", of, change, key="pca" if isinstance(of, Experiment) else "column_pca")
    is_marked = not of.pca and len(pair) == 2 and set(pair) <= set(ids)
    chosen = (ids.index(pair[0]), ids.index(pair[1])) if is_marked else None
    figure, note = scatter_matrix(data, chosen)
    chart(
        figure,
        "pairs",
        "Pairs of columns",
        "calc(var(--sl-room) - 10rem)" if len(ids) > 4 else _TALL,
        note,
        hint="click a pair to use it",
        click=pick,
    )

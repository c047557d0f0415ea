"""Choosing the data."""

import streamlit as st

from mlr_core.data.generators import SHAPES
from mlr_core.data.limits import MAX_CLASSES
from mlr_core.data.samples import CREDITS, sample
from mlr_core.ui import session, widgets
from mlr_core.ui.controls import own_table
from mlr_core.ui.experiment import Source
from mlr_core.ui.widgets import setting

BUILT_IN: dict[Source, str] = {
    "blobs": "Blobs",
    "stretched": "Stretched blobs",
    "line": "Blobs on a line",
    "rings": "Rings",
    "spirals": "Spirals",
    "checkerboard": "Checkerboard",
    "worked": "15-point example",
    "iris": "Iris",
    "penguins": "Palmer penguins",
}
WIDE_SAMPLES = ("iris", "penguins")
_SIZES = (20, 30, 45, 60, 100, 150, 300, 600, 1000, 3000, 5000, 10_000, 30_000, 100_000, 200_000)


def source_menu() -> None:
    state = session.visitor()
    own: dict[Source, str] = {"upload": "Your table", "drawn": "Your drawing"}
    options = {**BUILT_IN, **{source: name for source, name in own.items() if source in state.own}}
    tie = widgets.tied("source", state.experiment.source, session.choose_source)
    widgets.menu("Data", options, tie, "Every page uses these data. The Data page shows them all.")


def options() -> None:
    """The settings that apply to the chosen data."""
    source = session.experiment().source
    if source in SHAPES:
        st.slider("Classes", 2, MAX_CLASSES, help="The number of classes, K.", **setting("classes"))
        widgets.ladder("Points", _SIZES, setting("points"), "The number of rows, in all classes together.")
        st.slider(
            "Noise", 0.0, 5.0, step=0.1, help="More noise makes the classes overlap.", **setting("noise")
        )
        imbalance = "How many times larger the first class is than the last."
        st.slider("Imbalance", 1.0, 20.0, step=0.5, help=imbalance, **setting("imbalance"))
        st.number_input("Data seed", 0, 9999, help="Another seed draws other points.", **setting("data_seed"))
    elif source in WIDE_SAMPLES:
        names, off = dict(enumerate(sample(source).feature_names)), session.experiment().pca
        widgets.menu("Feature across", names, setting("across"), "The horizontal axis.", disabled=off)
        widgets.menu("Feature up", names, setting("up"), "The vertical axis.", disabled=off)
    held_out = "The share of each class that is kept out of training, to test on."
    st.slider("Test share", 0.0, 0.5, step=0.05, format="percent", help=held_out, **setting("test_share"))


def _notes(with_credit: bool) -> tuple[str, ...]:
    state = session.visitor()
    source = state.experiment.source
    if source in state.own:
        return state.own[source].notes
    return (CREDITS[source],) if with_credit and source in CREDITS else ()


def in_sidebar(in_full: bool = False) -> None:
    state = session.visitor()
    source_menu()
    own_table.uploader()
    if in_full:
        own_table.paste_box()
    with st.container():
        if state.upload_error:
            widgets.error(state.upload_error)
        for note in _notes(in_full):
            widgets.say(note, "sl-note")
    with st.container():
        if state.upload and (state.experiment.source == "upload" or state.upload_error):
            with st.expander("Columns", expanded=True):
                own_table.column_choices(state.upload)
                own_table.reading_choices(state.upload)
    widgets.folded("Data options", options, expanded=in_full)

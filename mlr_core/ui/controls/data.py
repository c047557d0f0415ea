"""Choosing the data."""

import streamlit as st

from mlr_core.data.samples import CREDITS, sample
from mlr_core.lab.settings import BUILT_IN, WIDE_SAMPLES, Source
from mlr_core.ui import keeper, markup, session, widgets
from mlr_core.ui.controls import own_table
from mlr_core.ui.widgets import control


def source_menu() -> None:
    state = session.visitor()
    table = f"Your table: {state.upload.name}" if state.upload else "Your table"
    own: dict[Source, str] = {"upload": table, "drawn": "Your drawing"}
    titles = BUILT_IN | {source: name for source, name in own.items() if source in state.own}
    if state.experiment.source == "lesson" or (state.place and state.place.beat.data):
        titles["lesson"] = "The lesson's data"
    control("source", change=state.choose_source, titles=titles)


def options() -> None:
    """The settings that apply to the chosen data."""
    for name in ("classes", "points", "noise", "imbalance", "data_seed"):
        control(name)
    if (source := session.experiment().source) in WIDE_SAMPLES:
        control(
            "features",
            change=lambda features: session.change(features=features) if features else None,
            key="measurements",
            value=session.experiment().measurements,
            titles=dict(enumerate(sample(source).feature_names)),
        )
        if session.experiment().pca:
            control("pca", key="pca_in_use")
    control("test_share")


def _notes(with_credit: bool) -> tuple[str, ...]:
    state = session.visitor()
    source = state.experiment.source
    if source == "upload" and state.upload:
        # The review has them all. A wild value spoils every picture, so that one stays in sight.
        return tuple(
            note for note in state.upload.found.remarks if "far from" in note and not state.is_reviewing
        )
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
        if warning := keeper.warning(
            {"upload": "table", "drawn": "drawing"}.get(state.experiment.source, "")
        ):
            st.warning(warning)
        for note in _notes(in_full):
            markup.say(note, "sl-note")
    with st.container():
        if state.experiment.source == "upload" and state.upload:
            own_table.summary(state.upload)
    widgets.folded("Data options", options, expanded=in_full)

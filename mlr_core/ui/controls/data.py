"""Choosing the data."""

import streamlit as st

from mlr_core.data.samples import CREDITS
from mlr_core.lab.settings import WIDE_SAMPLES
from mlr_core.ui import keeper, markup, session, widgets
from mlr_core.ui.controls import own_table
from mlr_core.ui.widgets import control


def source_menu() -> None:
    control("source", change=session.visitor().choose_source)


def options() -> None:
    """The settings that apply to the chosen data."""
    for name in ("classes", "points", "noise", "imbalance", "data_seed"):
        control(name)
    if session.experiment().source in WIDE_SAMPLES:
        control(
            "features",
            change=lambda features: session.change(features=features) if features else None,
            key="measurements",
            value=session.experiment().measurements,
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
        is_reviewed = state.is_reviewing and (state.attempt or state.upload)
        if state.experiment.source == "upload" and not is_reviewed:
            own_table.ways_back("sidebar")
        if state.experiment.source in state.own and not is_reviewed and (note := own_table.on_test_rows()):
            markup.say(note, "sl-note")
    widgets.folded("Data options", options, expanded=in_full)

"""One visitor's state, which outlives reruns and page changes."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import streamlit as st

from mlr_core.data.dataset import Dataset
from mlr_core.ui import links
from mlr_core.ui.cache import Memory
from mlr_core.ui.experiment import OWN_SOURCES, Experiment, Page, Source
from mlr_core.ui.lab import Lab

if TYPE_CHECKING:
    from mlr_core.ui.upload import Upload


@dataclass
class Visitor:
    experiment: Experiment
    # Shown at the top of the page until dismissed.
    notices: list[str]
    own: dict[str, Dataset] = field(default_factory=dict)
    upload: "Upload | None" = None
    upload_error: str = ""
    memory: Memory = field(default_factory=Memory)
    page: Page = "train"
    # A callback cannot change the page, so it leaves this for the shell.
    destination: Page | None = None


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state.visitor = _arrive()
    state: Visitor = st.session_state.visitor
    return state


def _arrive() -> Visitor:
    experiment, notices = links.from_query(st.query_params.to_dict())
    if experiment.source in OWN_SOURCES:
        notices.append(
            "This link was made with uploaded or drawn data, which a link does not hold. Its settings are "
            "shown on generated data: upload the file again, or open the saved experiment."
        )
        experiment = experiment.changed(source="blobs")
    return Visitor(experiment, notices)


def experiment() -> Experiment:
    return visitor().experiment


def lab() -> Lab:
    state = visitor()
    return Lab(state.experiment, dict(state.own), state.memory)


def change(**changes: Any) -> None:
    visitor().experiment = experiment().changed(**changes)


def choose_source(source: Source) -> None:
    visitor().experiment = experiment().with_source(source)


def use_own(source: Source, data: Dataset) -> None:
    visitor().own[source] = data
    choose_source(source)


def go_to(page: Page, **changes: Any) -> None:
    change(**changes)
    visitor().destination = page

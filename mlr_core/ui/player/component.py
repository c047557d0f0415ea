"""Showing boards in Streamlit."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from mlr_core.plots.theme import Figure
from mlr_core.ui import session
from mlr_core.ui.player.assets import PLOTLY, SCRIPTS, TOKENS
from mlr_core.ui.player.board import Board, board, panel

_LOADER = """
const address = (path) => new URL(path, location.href).href;
const load = (tag, source) =>
  new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement(tag), source, { onload, onerror })));
window.softmaxLab ??= Promise.all([
  import(address("%(scripts)s/streamlit.js")),
  load("script", { src: address("%(plotly)s/plotly.min.js") }),
  load("link", { rel: "stylesheet", href: address("%(scripts)s/player.css") }),
]).then(([bridge]) => bridge);

export default function (component) {
  // Streamlit's own way to set the query would add a history entry for every step.
  if (component.data.query) return void history.replaceState(history.state, "", `?${component.data.query}`);
  window.softmaxLab.then((bridge) => bridge.update(component));
  return () => window.softmaxLab.then((bridge) => bridge.remove(component.parentElement));
}
"""


@cache
def _stamp(folder: Path) -> str:
    """Browsers cache these files, so a changed one must get a new address."""
    return f"{max(int(file.stat().st_mtime) for file in folder.iterdir()):x}"


def _serve(name: str, folder: Path) -> str:
    # A declared component is never mounted here: declaring it is what makes Streamlit serve its folder.
    return "component/" + declare_component(f"{name}_{_stamp(folder)}", path=folder).name


def _mount(key: str, data: dict[str, Any], **callbacks: Any) -> None:
    if "player_component" not in st.session_state:
        loader = _LOADER % {"scripts": _serve("scripts", SCRIPTS), "plotly": _serve("plotly", PLOTLY.parent)}
        st.session_state.player_component = st.components.v2.component(
            "softmax_lab", js=loader, isolate_styles=False
        )
    st.session_state.player_component(key=key, data=data, **callbacks)


def set_address(query: str, page: str) -> None:
    """Also starts plotly.js loading, while Python is still training. A new `page` has lost the query."""
    _mount("address", {"query": query, "page": page})


def show(
    content: Board,
    key: str,
    height: str,
    *,
    follows: str | None = None,
    step: int | None = None,
    **listeners: Callable[[Any], None],
) -> None:
    """`height` is a CSS length. The timeline is tied to the Experiment's field `follows`, now at `step`.

    `listeners` take what the browser sends: `click` or `strokes`.
    """
    key = f"board_{key}"
    # Flat, because Streamlit imports pandas to inspect a nested value, and the first picture would wait.
    data: dict[str, Any] = {"key": key, "id": content.id, "board": content.json, **TOKENS}
    data |= {"height": height, "presenting": session.experiment().present}
    if follows:
        step = getattr(session.experiment(), follows) if step is None else step
        data |= _seek(key, step)
        listeners["step"] = lambda paused: _paused(key, follows, paused)
    callbacks = {f"on_{name}_change": _relay(key, name, listener) for name, listener in listeners.items()}
    _mount(key, data, **callbacks)
    if content.thinned and step is not None:
        exact = session.visitor().memory.recall(
            "exact", (content.id, step), lambda: content.exact(step), None
        )
        _mount(f"exact_{key}", {"key": key, "id": content.id, "exact": exact})


def chart(
    figure: Figure, key: str, title: str, height: str, note: str = "", kind: str = "figure", **listeners: Any
) -> None:
    """One figure in a panel of its own."""
    choice = {"figure": figure, "note": note, "clicks": "cell" if listeners else None, "tools": not listeners}
    show(board([panel(key, kind, title, choice)]), key, height, **listeners)


def _relay(key: str, name: str, listener: Callable[[Any], None]) -> Callable[[], None]:
    def relay() -> None:
        if message := st.session_state[key].get(name):
            listener(message["value"])

    return relay


def _paused(key: str, follows: str, step: int) -> None:
    session.change(**{follows: step})
    st.session_state[f"{key}_known"] = step


def _seek(key: str, step: int | None) -> dict[str, Any]:
    """The latest order to go to a step. A step that came from the browser is not echoed back to it."""
    state = st.session_state
    if key not in state or state.get(f"{key}_known") != step:
        state[f"{key}_known"] = step
        orders = state.get(f"{key}_seek", {"order": 0})["order"]
        state[f"{key}_seek"] = {"step": step, "order": orders + 1}
    order: dict[str, Any] = state[f"{key}_seek"]
    return order

"""Showing boards in Streamlit."""

import json
import secrets
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from mlr_core.lab.lessons import giving
from mlr_core.lab.results import Lab
from mlr_core.player.assets import TOKENS
from mlr_core.player.board import Board, board, panel, timeline
from mlr_core.plots.theme import Figure
from mlr_core.ui import sending, session

# app.py serves the player's files at this address.
_COMPONENT = """
const bridge = import(new URL("player/loader.js", location.href)).then(({ ready }) => ready);

export default function (component) {
  bridge.then(({ update }) => update(component));
  return () => bridge.then(({ remove }) => remove());
}
"""


def _mount(key: str, data: dict[str, Any], **callbacks: Any) -> None:
    if "player_component" not in st.session_state:
        st.session_state.player_component = st.components.v2.component(
            "softmax_lab", js=_COMPONENT, isolate_styles=False
        )
    # As bytes, because Streamlit would encode a board's JSON twice more, and import pandas to inspect a dict.
    settings = json.dumps({name: value for name, value in data.items() if name != "board"})
    content = f"{settings}\n{data.get('board', '')}".encode()
    st.session_state.player_component(key=key, data=content, **callbacks)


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
    name, key, e = key, f"board_{key}", session.experiment()
    staging = giving.staging(session.visitor())
    session.panels_here().extend(content.names)
    if content.names and staging and staging["panels"] and not set(staging["panels"]) & set(content.names):
        return
    owner, _, enlarged = e.enlarged.partition(".")
    views = {setting: getattr(e, setting) for setting in content.switches}
    views["enlarged"] = enlarged if owner == name else ""
    listeners |= {setting: partial(_switched, setting) for setting in content.switches}
    listeners["enlarged"] = lambda panel: session.change(enlarged=panel and f"{name}.{panel}")
    data: dict[str, Any] = {"key": key, "id": content.id, **TOKENS}
    if sending.is_new(key, content.id):
        data["board"] = content.json
    listeners["lacks"] = lambda _: sending.send_again(key)
    data |= {"height": height, "presenting": e.present, "views": views, "staging": staging, "scene": _scene()}
    if follows:
        step = getattr(e, follows) if step is None else step
        data |= _seek(key, step) | {"shown": step}
        listeners["step"] = lambda paused: _paused(key, follows, paused)
    _mount_with(listeners, key, data)
    if content.thinned and step is not None:
        exact = session.visitor().memory.recall(
            "exact", (content.id, step), lambda: content.exact(step), None
        )
        _mount(f"after_{key}", {"key": key, "id": content.id, "exact": exact})


def _scene() -> str:
    """What a saved picture shows, on the pages whose boards do not know their step."""
    visitor = session.visitor()
    lab, tab = visitor.lab, visitor.experiment.tab
    if visitor.page == "one-step":
        return f"training rows, step {lab.step}"
    if visitor.page != "evaluate" or tab == "typed":
        return ""
    rows = "test rows" if lab.scored is lab.test else "training rows"
    step = f"step {lab.at_end_unless_chosen().step}"
    return {"history": rows, "predict": step}.get(tab, f"{rows}, {step}")


def _mount_with(listeners: dict[str, Callable[[Any], None]], key: str, data: dict[str, Any]) -> None:
    relays = {event: partial(_relay, key, event, listener) for event, listener in listeners.items()}
    callbacks = {f"on_{event}_change": relay for event, relay in relays.items()}
    _mount(key, data | {"session": session.token()}, **callbacks)
    # A second click can cut short the rerun of the first, callback and all.
    with session.hearing():
        if sum(relay() for relay in relays.values()):
            st.rerun()


def lesson_text(bar: dict[str, Any], turn: Callable[[int], None]) -> None:
    """`turn` takes the position of the beat that the clicker asks for."""
    _mount_with({"beat": turn}, "lesson_text", {"key": "lesson", "lesson": bar})


def worksheet(sheet: dict[str, Any], hear: Callable[[dict[str, Any]], None]) -> None:
    _mount_with({"work": hear}, "worksheet", {"key": "worksheet", "sheet": sheet})


def follow_with(message: str, content: Board, key: str) -> None:
    """Give a board that is already on the page its message."""
    _mount(f"after_board_{key}_message", {"key": f"board_{key}", "id": content.id, "message": message})


def stepper(lab: Lab) -> None:
    """The timeline alone, for a page that Python draws anew at each step."""
    alone = board([], timeline=timeline(lab.run.steps, live=True))
    show(alone, "stepper", "auto", follows="step", step=lab.step)


def chart(
    figure: Figure,
    key: str,
    title: str,
    height: str,
    note: str = "",
    kind: str = "figure",
    hint: str = "",
    **listeners: Any,
) -> None:
    """One figure in a panel of its own."""
    choice: dict[str, Any] = {"figure": figure, "note": note, "hint": hint}
    choice |= {"clicks": "cell" if listeners else None, "tools": not listeners}
    show(board([panel(key, kind, title, choice)]), key, height, **listeners)


def _relay(key: str, event: str, listener: Callable[[Any], None]) -> bool:
    """Pass on the browser's latest message, once. One that was meant for an earlier session is dropped."""
    message, heard = st.session_state.get(key, {}).get(event), f"{key}_{event}_heard"
    if not message or message["session"] != session.token() or message == st.session_state.get(heard):
        return False
    st.session_state[heard] = message
    listener(message["value"])
    return True


def _switched(setting: str, value: Any) -> None:
    session.change(**{setting: value})


def _paused(key: str, follows: str, step: int) -> None:
    session.change(**{follows: step})
    st.session_state[f"{key}_known"] = step


def _seek(key: str, step: int | None) -> dict[str, Any]:
    """The latest order to go to a step. A step that came from the browser is not echoed back to it."""
    state = st.session_state
    if key not in state or state.get(f"{key}_known") != step:
        state[f"{key}_known"] = step
        state[f"{key}_seek"] = {"step": step, "order": secrets.token_hex(4)}
    order: dict[str, Any] = state[f"{key}_seek"]
    return order

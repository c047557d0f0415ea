"""Players and other parts that the browser draws itself, as Streamlit components. See js/bridge.js."""

import base64
import json
import secrets
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from mlr_core.playback.glossary import terms_in
from mlr_core.screens import screen
from mlr_core.screens.blocks import Component, Player, Setting
from mlr_core.screens.delivery import Delivery
from mlr_core.ui import session

# server/routes.py serves the player's files at this address.
_SCRIPT = """
const bridge = import(new URL("player/loader.js", location.href)).then(({ ready }) => ready);

export default function (component) {
  bridge.then(({ update }) => update(component));
  return () => bridge.then(({ remove }) => remove());
}
"""


def player(block: Player) -> None:
    key = f"board_{block.name}"
    deliveries = st.session_state.setdefault("deliveries", {})
    # Streamlit forgets the key of a component that has left the page.
    if key not in st.session_state or key not in deliveries:
        deliveries[key] = Delivery()
    delivery: Delivery = deliveries[key]
    height = "stretch" if block.board.names else "content"
    _mount_with(delivery.listeners(block), key, {"kind": "player", **delivery.message(block)}, height=height)
    if exact := delivery.exact_frames(block):
        _mount(f"after_{key}", {"kind": "late part", **exact})


def late_message(block: Player) -> None:
    _mount(f"after_board_{block.name}_message", {"kind": "late part", **(Delivery.late_message(block) or {})})


def component(block: Component) -> None:
    _mount_with(
        {"event": block.on_event}, f"component_{block.name}", {"kind": block.name, "state": block.state}
    )


def slider(block: Setting, width: int | str) -> None:
    """Streamlit's own slider reports only when it is let go."""
    control = block.control
    state = {
        "key": block.key,
        "label": control.label,
        "help": control.help,
        "terms": terms_in([control.label]),
        "value": block.value,
        "values": block.stops,
        "previews": block.previews,
    }
    _mount_with(
        {"event": block.on_change}, f"slider_{block.key}", {"kind": "slider", "state": state}, width=width
    )


def acknowledge() -> None:
    """Tell the browser the latest of its messages that this screen shows. A drag waits for that."""
    if heard := st.session_state.get("latest_heard"):
        _mount("acknowledgement", {"kind": "acknowledgement", "heard": heard})


def queue_download(file_name: str, content: bytes) -> None:
    encoded = base64.b64encode(content).decode()
    st.session_state.download = {"name": file_name, "content": encoded, "id": secrets.token_hex(4)}


def download() -> None:
    """It stays mounted, because the next rerun may cut this one short."""
    if file := st.session_state.get("download"):
        _mount("downloader", {"kind": "download", **file})


def _mount(key: str, data: dict[str, Any], **options: Any) -> None:
    if "player_component" not in st.session_state:
        st.session_state.player_component = st.components.v2.component(
            "softmax_lab", js=_SCRIPT, isolate_styles=False
        )
    # As bytes, because Streamlit would encode a board's JSON twice more, and import pandas to inspect a dict.
    board = data.pop("board", "")
    st.session_state.player_component(key=key, data=f"{json.dumps(data)}\n{board}".encode(), **options)


def _mount_with(
    listeners: Mapping[str, Callable[[Any], None]], key: str, data: dict[str, Any], **options: Any
) -> None:
    relays = {event: partial(_relay, key, event, listener) for event, listener in listeners.items()}
    callbacks = {f"on_{event}_change": relay for event, relay in relays.items()}
    _mount(key, data | {"session": session.token()}, **callbacks, **options)
    # A second click can cut short the rerun of the first, callback and all.
    if sum(relay() for relay in relays.values()):
        st.rerun()


def _relay(key: str, event: str, listener: Callable[[Any], None]) -> bool:
    """Pass on the browser's latest message, once. One that was meant for an earlier session is dropped."""
    with session.event_lock():
        message = st.session_state.get(key, {}).get(event)
        heard = f"{key}_{event}_heard"
        if not message or message["session"] != session.token() or message == st.session_state.get(heard):
            return False
        st.session_state[heard] = message
        st.session_state.latest_heard = max(st.session_state.get("latest_heard", 0), message["serial"])
        session.visitor().navigation.is_dragging = message["isHeld"]
        screen.act(session.visitor(), listener, message["value"])
        return True

"""Streamlit widgets that always show the value in use.

Streamlit keeps a value of its own for each widget, and shows the default whenever one mounts afresh.
So a widget's default is always the setting, and when the setting or the choices are changed by
anything but the widget itself, it is replaced by a new one under a new key.
"""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from mlr_core.lab.settings.declaration import Control
from mlr_core.screens import screen
from mlr_core.screens.blocks import FileIn, Fold, Setting, TextBox
from mlr_core.ui import session
from mlr_core.ui.server import internals


@dataclass
class _Widget:
    key: str
    choices: Any
    first_value: Any
    value: Any
    on_change: Callable[[Any], None]
    holds_text: bool

    def pass_on(self) -> None:
        """Call `on_change` if the browser has sent a value that has not been passed on yet."""
        sent = st.session_state.get(self.key, self.value)
        if sent != self.value:
            self.value = sent
            if sent is not None:
                screen.act(session.visitor(), self.on_change, sent)


def _widgets() -> dict[str, _Widget]:
    widgets: dict[str, _Widget] = st.session_state.setdefault("widgets", {})
    return widgets


def forget() -> None:
    """Drop all widgets, so that a newly opened page starts with fresh ones."""
    st.session_state.widgets = {}


def _take_text() -> None:
    """Pass on typed text before a click is acted on. Streamlit calls back for the two in either order."""
    for widget in list(_widgets().values()):
        if widget.holds_text:
            widget.pass_on()


def act(action: Callable[[], object]) -> None:
    with session.event_lock():
        _take_text()
        screen.act(session.visitor(), action)


def _bind(
    name: str,
    value: Any,
    on_change: Callable[[Any], None],
    draw: Callable[..., Any],
    choices: Any = None,
    holds_text: bool = False,
) -> None:
    """`draw(first_value, key=, on_change=)` makes the widget, and returns the value that it shows."""
    widgets = _widgets()
    is_new = name not in widgets or (widgets[name].value, widgets[name].choices) != (value, choices)
    if is_new:
        widgets[name] = _Widget(
            f"{name}-{secrets.token_hex(4)}", choices, value, value, on_change, holds_text
        )
    widget = widgets[name]
    widget.on_change = on_change

    def on_widget_change() -> None:
        if widgets[name] is widget:
            act(widget.pass_on)

    shown = draw(widget.first_value, key=widget.key, on_change=on_widget_change)
    # A second click can interrupt the first click's rerun before its callback. The change is taken up here.
    if shown != value and not is_new:
        on_widget_change()
        st.rerun()


def setting(block: Setting, **style: Any) -> None:
    control = block.control

    def draw(first_value: Any, **binding: Any) -> Any:
        options = (
            control.stops(first_value, block.value) if control.kind == "slider" else list(control.titles)
        )
        return _widget(control, options, block.value, help=control.help or None, **binding, **style)

    _bind(
        block.key,
        block.value,
        block.on_change,
        draw,
        (dict(control.titles), tuple(control.rungs), control.most),
    )


def _widget(control: Control, options: list[Any], value: Any, **common: Any) -> Any:
    label = control.label
    title = control.title
    match control.kind:
        case "menu":
            # Unlike most widgets, a menu shows its options as plain text.
            return st.selectbox(label, options, options.index(value), title, **common)
        case "several":
            most = control.most
            return st.multiselect(
                label, options, value, title, max_selections=most, select_all=not most, **common
            )
        case "toggles":
            chosen = st.pills(
                label, options, selection_mode="multi", default=value, format_func=title, **common
            )
            return chosen if set(chosen) != set(value) else value
        case "buttons":
            return st.segmented_control(
                label, options, default=value, format_func=title, required=True, **common
            )
        case "slider":
            return st.select_slider(label, options, value, title, **common)
        case "box":
            kind = type(value)
            least = kind(control.least)
            most = kind(control.most)
            step = kind(control.step)
            return st.number_input(
                label, least, most, value, step, "%.10g" if kind is float else "%d", **common
            )
        case "switch":
            return st.toggle(label, value, **common)


def tabs(titles: Mapping[str, str], current: str) -> None:
    """Draw only the row of tabs. The open tab's body is drawn below it by the caller."""
    names = {title: name for name, title in titles.items()}

    def draw(first_value: str, **binding: Any) -> str:
        # The default is part of the row's identity, and a new row would lose the keyboard's focus.
        st.tabs(list(names), default=first_value, **binding)
        return str(st.session_state[binding["key"]])

    _bind("tab", titles[current], lambda title: session.visitor().change(tab=names[title]), draw)


def text_box(block: TextBox, **style: Any) -> None:
    box = st.text_input if block.lines == 1 else st.text_area
    facts: dict[str, Any] = {
        "help": block.help,
        "placeholder": block.placeholder,
        "max_chars": block.max_length,
    }

    def draw(_: str, **binding: Any) -> Any:
        return box(block.label, block.text, **facts, **binding, **style)

    _bind(block.key, block.text, block.on_change, draw, holds_text=True)


def file_in(block: FileIn) -> None:
    """Hands the file over and empties itself, so that it never names a file that is not in use."""

    def on_upload(file: Any) -> None:
        # A click just after an upload names the file again, when it has already been handed over.
        if isinstance(file, UploadedFile):
            try:
                block.on_file(file.name, file.getvalue())
            finally:
                internals.free_upload(file)

    def draw(_: None, **binding: Any) -> Any:
        return st.file_uploader(
            block.label, help=block.help or None, max_upload_size=block.max_megabytes, **binding
        )

    _bind(block.key, None, on_upload, draw)


def fold(block: Fold) -> Any:
    """An expander or a popover, which knows whether it is `open`."""
    if block.opens == "in place":
        return st.expander(
            block.label, block.is_open, key=f"fold_{block.label}_{block.is_open}", on_change="rerun"
        )
    key = f"menu_{block.label}"
    st.session_state.setdefault("menus", set()).add(key)
    return st.popover(block.label, key=key, on_change="rerun", help=block.help or None, type=block.weight)


def close_menus() -> None:
    for key in st.session_state.pop("menus", ()):
        st.session_state[key] = False


def open_dialog(block: Fold) -> None:
    close_menus()
    st.session_state.dialog = block

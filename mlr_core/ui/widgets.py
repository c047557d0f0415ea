"""From a declared setting to a Streamlit widget that always shows the value in use.

Streamlit keeps a value of its own for each widget, and shows the default whenever one mounts afresh.
So a widget's default is always the setting, and when the setting or the choices are changed by
anything but the widget itself, it is replaced by a new one under a new key.
"""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from mlr_core.data.dataset import DataError
from mlr_core.data.limits import MAX_MEGABYTES
from mlr_core.lab.declaration import Control, Settings, declared
from mlr_core.lab.experiment import Tab
from mlr_core.lab.offers import offered
from mlr_core.lab.settings import SolverSettings
from mlr_core.ui import internals, markup, session

_SETTING = object()


@dataclass
class _Widget:
    key: str
    choices: Any
    first_value: Any
    value: Any


def forget() -> None:
    """A new page has new widgets."""
    st.session_state.widgets = {}


def _bind(
    name: str, value: Any, on_change: Callable[[Any], None], draw: Callable[..., Any], choices: Any = None
) -> None:
    """`draw(first_value, key=, on_change=)` makes the widget, and returns the value that it shows."""
    widgets: dict[str, _Widget] = st.session_state.setdefault("widgets", {})
    is_new = name not in widgets or (widgets[name].value, widgets[name].choices) != (value, choices)
    if is_new:
        widgets[name] = _Widget(f"{name}-{secrets.token_hex(4)}", choices, value, value)
    widget = widgets[name]

    def hear() -> None:
        with session.hearing():
            if widgets[name] is widget:
                widget.value = st.session_state[widget.key]
                if widget.value is not None:
                    on_change(widget.value)

    # A second click can cut short the rerun of the first, callback and all.
    if draw(widget.first_value, key=widget.key, on_change=hear) != value and not is_new:
        hear()
        st.rerun()


def control(
    name: str,
    of: Settings | None = None,
    change: Callable[..., None] = session.change,
    *,
    value: Any = _SETTING,
    key: str = "",
    style: Mapping[str, Any] | None = None,
    **overrides: Any,
) -> list[Any]:
    """Show the field `name` of the Experiment, or `of` other settings, if it applies. Returns its choices.

    A new value goes to `change(name=new)`. `value` stands in for a setting that is out of range here,
    `overrides` replace parts of the Control, and `style` is for Streamlit.
    """
    of = of or session.experiment()
    if not overrides.get("applies", declared(type(of), name).applies)(of):
        return []
    offer = offered(name, session.visitor()) if isinstance(of, SolverSettings) else {}
    shown = replace(declared(type(of), name), **offer | overrides)
    value = getattr(of, name) if value is _SETTING else value
    options = list(shown.titles)

    def draw(first_value: Any, **binding: Any) -> Any:
        if shown.kind == "slider":
            options[:] = shown.stops(first_value, value)
        return _widget(shown, options, value, help=shown.help, **binding, **(style or {}))

    choices = (dict(shown.titles), tuple(shown.rungs), shown.most)
    _bind(key or name, value, lambda new: change(**{name: new}), draw, choices)
    return options


def _widget(shown: Control, options: list[Any], value: Any, **common: Any) -> Any:
    label, title = shown.label, shown.title
    match shown.kind:
        case "menu":
            # Unlike most widgets, a menu shows its options as plain text.
            return st.selectbox(label, options, options.index(value), title, **common)
        case "several":
            return st.multiselect(
                label,
                options,
                value,
                title,
                max_selections=shown.most,
                select_all=shown.most is None,
                **common,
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
            least, most, step = kind(shown.least), kind(shown.most), kind(shown.step)
            return st.number_input(
                label, least, most, value, step, "%.10g" if kind is float else "%d", **common
            )
        case "switch":
            return st.toggle(label, value, **common)


def tabs(labels: Mapping[Tab, str]) -> Tab:
    """A row of tabs. Only the open one is computed, by the caller, below the row."""
    ids = {label: tab for tab, label in labels.items()}
    current = session.experiment().tab if session.experiment().tab in labels else next(iter(labels))

    def draw(first_value: str, **binding: Any) -> str:
        # The default is part of the row's identity, and a new row would lose the keyboard's focus.
        st.tabs(list(ids), default=first_value, **binding)
        return str(st.session_state[binding["key"]])

    _bind("tab", labels[current], lambda label: session.change(tab=ids[label]), draw)
    return current


def folded(label: str, draw: Callable[[], None], expanded: bool = False) -> None:
    """An expander whose widgets are made only while it is open. Making them all costs more than training."""
    expander = st.expander(label, expanded, key=f"folded_{label}_{expanded}", on_change="rerun")
    if expander.open:
        with expander:
            draw()


@dataclass(frozen=True)
class TextBox:
    """Shows `standing`, until something else is typed. That stays, through any change, until discarded."""

    name: str
    standing: str = ""

    @property
    def _slot(self) -> str:
        # A lesson or a solution must show its own numbers.
        e = session.experiment()
        return f"{self.name} {'(solution)' if e.solving else e.lesson}"

    @property
    def is_typed(self) -> bool:
        return bool(session.visitor().drafts.get(self._slot))

    @property
    def text(self) -> str:
        widget = st.session_state.get("widgets", {}).get(self.name)
        # A click on a button brings the text along, and the two callbacks come in either order.
        if widget and st.session_state.get(widget.key, widget.value) != widget.value:
            return str(st.session_state[widget.key])
        return session.visitor().drafts.get(self._slot) or self.standing

    def keep(self, text: str) -> None:
        session.visitor().drafts[self._slot] = text
        session.visitor().faults.pop(self.name, None)

    def discard(self) -> None:
        self.keep("")
        # With no widget left to speak for, a callback that is still to come cannot bring the text back.
        st.session_state.widgets[self.name] = _Widget("", None, None, None)

    def show(self, label: str, help: str, on_enter: Callable[[], None] | None = None, **style: Any) -> None:
        """With `on_enter` it is a single line, which needs no button."""
        text = session.visitor().drafts.get(self._slot) or self.standing
        box = st.text_input if on_enter else st.text_area

        def hear(typed: str) -> None:
            # A space stands for a box that was emptied on purpose.
            self.keep(typed or " ")
            if on_enter:
                on_enter()

        _bind(self.name, text, hear, lambda _, **binding: box(label, text, help=help, **binding, **style))


def attempt(name: str, action: Callable[[], None], remark: str = "") -> None:
    """Do what a person asked. If their input is unusable, `fault(name)` will say why."""
    faults = session.visitor().faults
    faults.pop(name, None)
    try:
        action()
    except DataError as error:
        faults[name] = f"{error} {remark}"


def announce(action: Callable[[], None], remark: str = "") -> None:
    """Like `attempt`, for a button that has no place of its own for a refusal."""
    try:
        action()
    except DataError as error:
        session.visitor().notices.append(f"{error} {remark}".strip())


def fault(name: str) -> None:
    with st.container():
        if message := session.visitor().faults.get(name):
            markup.error(message)


def uploader(
    name: str, label: str, help: str, receive: Callable[[str, bytes], None], megabytes: int = MAX_MEGABYTES
) -> None:
    """Hands the file over and empties itself, so that it never names a file that is not in use."""

    def hear(file: Any) -> None:
        if not isinstance(file, UploadedFile):
            # A click just after an upload names the file again, when it has already been handed over.
            return
        receive(file.name, file.getvalue())
        internals.free_upload(file)

    def draw(_: None, **binding: Any) -> Any:
        return st.file_uploader(label, help=help, max_upload_size=megabytes, **binding)

    _bind(name, None, hear, draw)

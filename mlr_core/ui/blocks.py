"""One function for each kind of block, and the rules that lay them out."""

import html
import re
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial, singledispatchmethod
from typing import Any

import segno
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mlr_core.plots.names import in_order
from mlr_core.screens import markup
from mlr_core.screens.blocks import (
    Button,
    Component,
    FileIn,
    FileOut,
    Fold,
    Formula,
    Group,
    Part,
    Player,
    Setting,
    Table,
    Text,
    TextBox,
    has_panels,
)  # fmt: skip
from mlr_core.screens.screen import blocks_of
from mlr_core.ui import component, session, widgets
from mlr_core.ui.server.scheduler import queued

_ALERTS: dict[str, Callable[[str], object]] = {
    "error": lambda text: st.error(literal(text)),
    "notice": lambda text: st.warning("  \n".join(map(literal, text.splitlines()))),
    "warning": st.warning,
    "info": st.info,
    "right": partial(st.success, icon="✔️"),
    "wrong": partial(st.warning, icon="⚠️"),
    "badge": st.badge,
    "code": partial(st.code, language=None, wrap_lines=True),
    "python": st.code,
}
# How much larger presentation.css makes the text. Streamlit takes widths in pixels only.
_PRESENTED_TEXT = 1.3


def literal(text: str) -> str:
    """Markdown that shows `text` as it is. Escaping alone would still let emoji codes and links through."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(in_order(text).split())} {fence}"


def _label(text: str) -> str:
    """Most labels are our own plain words, which need no guard."""
    return (
        text
        if re.fullmatch(r"([\w ,'+=()?%·−-]|\.(?=\d)|:(?= ))*", text) and "_" not in text
        else literal(text)
    )


@dataclass
class Painter:
    """Draws parts into the open container. `row` holds their neighbours, if that is a row."""

    row: tuple[Part, ...] = ()
    fills_width: bool = False
    slow: list[Callable[[], None]] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    boxes: list[TextBox] = field(default_factory=list)

    def draw_all(self, parts: Iterable[Part]) -> None:
        for part in parts:
            if part is not None:
                self.draw(part)

    def finish(self) -> None:
        while self.slow:
            self.slow.pop(0)()

    def _later(self, place: DeltaGenerator, draw: Callable[[], None]) -> None:
        def in_place() -> None:
            with place:
                draw()

        self.slow.append(in_place)

    @singledispatchmethod
    def draw(self, slow_part: Any) -> None:
        self._later(st.container(), lambda: self.draw_all(blocks_of(slow_part)))

    @draw.register
    def _text(self, block: Text) -> None:
        if block.role in _ALERTS:
            _ALERTS[block.role](block.text)
        elif block.role == "qr":
            picture = segno.make_qr(block.text, error="L").svg_data_uri(scale=8, light="white")
            st.html(f'<img class="sl-qr" alt="QR code" src="{html.escape(picture)}">')
        else:
            st.html(markup.of_text(block))

    @draw.register
    def _formula(self, block: Formula) -> None:
        if block.is_display:
            st.latex(block.text)
        else:
            st.markdown(block.text.replace("\n", "  \n"), width="content" if self.row else "auto")

    @draw.register
    def _table(self, block: Table) -> None:
        if block.kind != "data":
            st.html(markup.of_table(block))
            return
        import pandas as pd

        # Spaces keep equal names apart.
        names = [name + " " * block.columns[:at].count(name) for at, name in enumerate(block.columns)]
        index = pd.Index(list(map(int, block.rows)), name=block.corner)
        st.dataframe(pd.DataFrame(list(block.cells), index, names), height=20 * block.visible)

    @draw.register
    def _player(self, block: Player) -> None:
        if block.is_shown:
            component.player(block)
        if block.is_shown and block.late_message:
            self._later(
                st.container(key=f"after_board_{block.name}_place"), partial(component.late_message, block)
            )

    @draw.register
    def _component(self, block: Component) -> None:
        component.component(block)

    @draw.register
    def _setting(self, block: Setting) -> None:
        if block.previews:
            component.slider(block, width=220 if self.row else "stretch")
            return
        control = replace(block.control, label=_label(block.control.label))
        style = dict[str, Any]()
        if not block.is_labelled:
            style["label_visibility"] = "collapsed"
        if control.kind == "toggles":
            titles = {value: literal(title) for value, title in control.titles.items()}
            control = replace(control, titles=titles)
        if control.kind == "buttons":
            control = replace(
                control, titles={value: _label(title) for value, title in control.titles.items()}
            )
        if control.kind == "buttons" and not self.row and len(control.titles) > 3:
            style |= {"width": "stretch", "wrap": False}
        elif control.kind in ("buttons", "toggles", "several"):
            style["wrap"] = True
        if control.kind == "buttons" and len(control.titles) > 4:
            style["size"] = "small"
        if self.row and control.kind == "box":
            style["width"] = 130
        if self.row and control.kind == "menu":
            letters = max(len(control.label) + 1, *map(len, control.titles.values()))
            scale = _PRESENTED_TEXT if session.visitor().experiment.present else 1
            style["width"] = min(round(scale * max(7 * letters + 50, 115)), 1400 // len(self.row))
        widgets.setting(replace(block, control=control), **style)

    @draw.register
    def _text_box(self, block: TextBox) -> None:
        style: dict[str, Any] = {"height": 30 + 23 * block.lines} if block.lines > 1 else {}
        if not block.is_labelled:
            style["label_visibility"] = "collapsed"
        elif self.row:
            style["width"] = 300
        if block.is_live:
            style["live"] = True
        self.boxes.append(block)
        with nullcontext() if block.wraps else st.container(key=f"unwrapped_{block.key}"):
            widgets.text_box(replace(block, label=_label(block.label)), **style)

    @draw.register
    def _button(self, block: Button) -> None:
        def button(is_wide: bool) -> None:
            st.button(
                _label(block.label),
                block.key or None,
                block.help or None,
                partial(widgets.act, block.on_click),
                type=block.weight,
                disabled=not block.is_enabled,
                width="stretch" if is_wide else "content",
            )

        if not block.image:
            button(self.fills_width and not self.row)
            return
        # The button's own text names the picture.
        picture = f'<img alt="" src="{markup.image_address(block.image)}">'
        if block.weight != "tertiary":
            with st.container(key=self._key("tile")):
                st.html(picture)
                button(True)
            return
        with st.container(
            key=self._key("card"), border=True, horizontal=True, wrap=False, gap="xsmall", height="stretch",
            vertical_alignment="center",
        ):  # fmt: skip
            st.html(picture, width=104)
            with st.container():
                button(False)
                st.html(f'<p class="sl-note">{html.escape(block.note)}</p>')

    @draw.register
    def _file_in(self, block: FileIn) -> None:
        widgets.file_in(block)

    @draw.register
    def _file_out(self, block: FileOut) -> None:
        st.download_button(
            block.label,
            queued(block.make),
            block.file_name,
            help=block.help or None,
            on_click="ignore",
            disabled=not block.is_enabled,
            width="stretch" if self.fills_width else "content",
        )

    @draw.register
    def _fold(self, block: Fold) -> None:
        inside = replace(self, row=(), fills_width=self.fills_width and block.opens == "in place")
        if block.opens == "dialog":
            st.button(block.label, help=block.help, on_click=widgets.open_dialog, args=(block,))
        elif (place := widgets.fold(block)).open:
            # Only while it is open. Making all the widgets costs more than training does.
            with place:
                inside.draw_all(block.parts())

    def dialog(self, block: Fold) -> None:
        st.dialog(block.title, width="medium")(lambda: self.draw_all(block.parts()))()

    @draw.register
    def _group(self, block: Group) -> None:
        parts = tuple(filter(None, block.parts))
        # Streamlit turns a container's key into a class, by which the styles find it.
        key = f"role_{block.role}-{block.name}" if block.role else block.name or None
        inside = replace(self, row=parts if block.layout == "row" else ())
        height: Any = "stretch" if has_panels(block) else "content"
        match block.layout:
            case "columns":
                with st.container(key=self._key(f"columns_{block.role}"), height=height):
                    for column, stack in zip(st.columns(list(block.shares)), parts, strict=True):
                        assert isinstance(stack, Group)
                        with column:
                            inside.draw_all(stack.parts)
            case "grid":
                with (
                    st.container(key=key),
                    st.grid(block.most_columns, min_column_width=block.least_width, gap="xsmall"),
                ):
                    replace(inside, fills_width=True).draw_all(parts)
            case "row":
                width: Any = "content" if self.row else "stretch"
                with st.container(key=key, horizontal=True, width=width, **_row_style(parts, bool(self.row))):
                    inside.draw_all(parts)
            case "form" if self.row:
                with st.container(key=f"typing_{block.name}", horizontal=True, width="content", wrap=False):
                    replace(inside, row=parts).draw_all(parts)
            case "form":
                with st.container(key=f"typing_{block.name}"):
                    replace(inside, fills_width=False).draw_all(parts)
            case _:
                width = "content" if self.row else "stretch"
                with st.container(key=key, border=block.layout == "box", height=height, width=width):
                    inside.draw_all(parts)

    def _key(self, kind: str) -> str:
        """The styles find a container by the beginning of its key, which must be unique."""
        self.keys.append(f"{kind}_{len(self.keys)}")
        return self.keys[-1]


def _row_style(parts: tuple[Part, ...], is_nested: bool) -> dict[str, Any]:
    kinds = {part.control.kind for part in parts if isinstance(part, Setting) and part.is_labelled}
    has_labels = bool(kinds) or any(isinstance(part, TextBox) and part.is_labelled for part in parts)
    if "slider" in kinds:
        return {"vertical_alignment": "center", "gap": "medium"}
    alignment = "top" if "several" in kinds else "bottom" if has_labels else "center"
    return {"vertical_alignment": alignment, "gap": "xsmall" if is_nested or "several" in kinds else "small"}

"""Streamlit widgets tied to the Experiment, which is the only place where a setting lives."""

import html
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import ArrayLike

from mlr_core.plots.theme import decimals
from mlr_core.ui import session
from mlr_core.ui.experiment import Tab


def tied(key: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """The arguments that make a widget show `value` and report a new one."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def setting(name: str, value: Any = None) -> dict[str, Any]:
    """`tied`, for one field of the Experiment. `value` stands in for a field that is out of range here."""
    shown = getattr(session.experiment(), name) if value is None else value
    return tied(name, shown, lambda new: session.change(**{name: new}))


def segments(label: str, options: Mapping[Any, str], tie: dict[str, Any], help: str, **style: Any) -> None:
    st.segmented_control(
        label, list(options), format_func=options.__getitem__, required=True, help=help, **tie, **style
    )


def menu(label: str, options: Mapping[Any, str], tie: dict[str, Any], help: str, **style: Any) -> None:
    """A drop-down list. Unlike most widgets, it shows its options as plain text."""
    st.selectbox(label, list(options), format_func=options.__getitem__, help=help, **tie, **style)


def ladder(label: str, rungs: Iterable[float], tie: dict[str, Any], help: str) -> list[float]:
    """A slider over chosen values, and the current one even if it lies between them."""
    options = sorted({*rungs, st.session_state[tie["key"]]})
    st.select_slider(label, options, format_func="{:,.10g}".format, help=help, **tie)
    return options


def tabs(labels: Mapping[Tab, str]) -> Tab:
    """A row of tabs. Only the open one is computed, by the caller, below the row."""
    ids = {label: tab for tab, label in labels.items()}
    current = session.experiment().tab if session.experiment().tab in labels else next(iter(labels))
    tie = tied(f"tabs_{next(iter(labels))}", labels[current], lambda label: session.change(tab=ids[label]))
    st.tabs(list(ids), **tie)
    return current


def folded(label: str, draw: Callable[[], None], expanded: bool = False) -> None:
    """An expander whose widgets are made only while it is open. Making them all costs more than training."""
    expander = st.expander(label, expanded, key=f"folded_{label}_{expanded}", on_change="rerun")
    if expander.open:
        with expander:
            draw()


def literal(text: str) -> str:
    """Markdown that shows `text` as it is. Escaping alone would still let emoji codes and links through."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.split())} {fence}"


def error(message: object) -> None:
    st.error(literal(str(message)))


def say(text: str, style: str = "sl-say") -> None:
    """A plain sentence that may contain users' text."""
    st.html(f'<p class="{style}">{html.escape(text)}</p>')


def table(
    values: ArrayLike,
    rows: Sequence[str],
    columns: Sequence[str],
    *,
    corner: str = "",
    marked: Iterable[tuple[int, int]] = (),
    name: str = "",
) -> None:
    """A small table of numbers to four decimals, or of text. `marked` cells are highlighted."""
    lit = set(marked)

    def cell(value: object, at: tuple[int, int]) -> str:
        text = decimals(value) if isinstance(value, float) else html.escape(str(value))
        return f'<td class="sl-marked">{text}</td>' if at in lit else f"<td>{text}</td>"

    head = "".join(f'<th scope="col">{html.escape(column)}</th>' for column in [corner, *columns])
    body = "".join(
        f'<tr><th scope="row">{html.escape(row)}</th>'
        + "".join(cell(value, (r, c)) for c, value in enumerate(line))
        + "</tr>"
        for r, (row, line) in enumerate(zip(rows, np.asarray(values, dtype=object), strict=True))
    )
    st.html(
        f'<div class="sl-table" tabindex="0" role="region" aria-label="{html.escape(name)}">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def tex(value: float) -> str:
    """A number for LaTeX, to four decimals."""
    return rf"\text{{{decimals(value)}}}"


def tex_exp(logarithm: float) -> str:
    """exp(logarithm) for LaTeX, even where it is too small for a float."""
    power, rest = divmod(logarithm / np.log(10), 1)
    if power > -4:
        return tex(float(np.exp(logarithm)))
    return rf"{10**rest:.3f} \times 10^{{{power:.0f}}}" if power > -1e9 else "0"

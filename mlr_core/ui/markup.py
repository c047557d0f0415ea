"""Sentences, tables and formulas on a page. Users' text stays text in all of them."""

import html
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

import numpy as np
import streamlit as st
from numpy.typing import ArrayLike

from mlr_core.plots.names import in_order, shortened
from mlr_core.plots.theme import decimals
from mlr_core.ui import session

# A table with no more rows than this shows them all.
SHORT_TABLE = 16


def literal(text: str) -> str:
    """Markdown that shows `text` as it is. Escaping alone would still let emoji codes and links through."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(in_order(text).split())} {fence}"


def _escaped(text: str) -> str:
    return html.escape(in_order(text))


def error(message: object) -> None:
    st.error(literal(str(message)))


def say(text: str, style: str = "sl-say") -> None:
    """A plain sentence that may contain users' text."""
    st.html(f'<p class="{style}">{_escaped(text)}</p>')


def table(
    values: ArrayLike,
    rows: Sequence[str],
    columns: Sequence[str],
    *,
    corner: str = "",
    marked: Iterable[tuple[int, int]] = (),
    name: str = "",
    visible: int = SHORT_TABLE,
    given: Collection[str] = (),
    heading_length: int = 14,
    forms: Mapping[str, Callable[[float], str]] | None = None,
) -> None:
    """A small table of numbers to four decimals, or of text. `marked` cells are highlighted.

    `forms` write the numbers of some columns in another way.
    While a lesson hides the numbers, only the rows and columns named in `given` show theirs.
    """
    lit, is_hiding = set(marked), session.hides("numbers")

    def cell(value: object, at: tuple[int, int]) -> str:
        form = (forms or {}).get(columns[at[1]], decimals)
        text = form(value) if isinstance(value, float) else _escaped(str(value))
        if (
            is_hiding
            and isinstance(value, float)
            and rows[at[0]] not in given
            and columns[at[1]] not in given
        ):
            text = "?"
        return f'<td class="sl-marked">{text}</td>' if at in lit else f"<td>{text}</td>"

    head = "".join(
        f'<th scope="col" title="{_escaped(column)}">{_escaped(heading)}</th>'
        for column, heading in [
            (corner, corner),
            *zip(columns, shortened(columns, heading_length), strict=True),
        ]
    )
    body = "".join(
        f'<tr><th scope="row" title="{_escaped(row)}">{_escaped(row)}</th>'
        + "".join(cell(value, (r, c)) for c, value in enumerate(line))
        + "</tr>"
        for r, (row, line) in enumerate(zip(rows, np.asarray(values, dtype=object), strict=True))
    )
    limit = f"--sl-rows: {visible}" if len(rows) > visible else ""
    st.html(
        f'<div class="sl-table" style="{limit}" tabindex="0" role="region" aria-label="{_escaped(name)}">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def tex(value: float) -> str:
    """A number for LaTeX, to four decimals."""
    return rf"\text{{{'?' if session.hides('numbers') else decimals(value)}}}"


def tex_exp(logarithm: float) -> str:
    """exp(logarithm) for LaTeX, even where it is too small for a float."""
    power, rest = divmod(logarithm / np.log(10), 1)
    if power > -4 or session.hides("numbers"):
        return tex(float(np.exp(logarithm)))
    return rf"{10**rest:.3f} \times 10^{{{power:.0f}}}" if power > -1e9 else "0"

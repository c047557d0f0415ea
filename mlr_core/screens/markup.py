"""Sentences and tables as HTML, which both hosts show. Users' text stays text. blocks.css styles them."""

import base64
import html
from pathlib import Path

from mlr_core.playback.glossary import explained
from mlr_core.plots.names import in_order
from mlr_core.screens.blocks import Table, Text

STYLES = Path(__file__).with_name("blocks.css")
_EXPLAINING = ("sentence", "note", "remark", "safe", "edge", "prompt")


def _escaped(text: str) -> str:
    return html.escape(in_order(text))


def _with_terms(text: str) -> str:
    pieces = []
    for piece in explained(text):
        if isinstance(piece, str):
            pieces.append(_escaped(piece))
        else:
            term, meaning = map(_escaped, piece)
            pieces.append(f'<span class="sl-term" tabindex="0" data-meaning="{meaning}">{term}</span>')
    return "".join(pieces)


def of_text(block: Text) -> str:
    if block.role == "mark":
        return f'<p class="sl-mark"><i style="left: {block.at or 0:.1%}">{_escaped(block.text)}</i></p>'
    mark = "" if block.at is None else f'<i style="left: {block.at:.1%}"></i>'
    lead = f"<b>{_escaped(block.lead)}</b>" if block.lead else ""
    text = _with_terms(block.text) if block.role in _EXPLAINING else _escaped(block.text)
    return f'<p class="sl-{block.role}">{mark}{lead}{text}</p>'


def of_table(block: Table) -> str:
    marked = set(block.marked)
    is_preview = block.kind == "preview"

    def cell(value: str | float, row: int, column: int) -> str:
        text = _escaped(value) if isinstance(value, str) else f"{value:.6g}"
        if (row, column) in marked:
            return f'<td class="sl-marked">{text}</td>'
        return f'<td class="sl-{block.columns[column]}">{text}</td>' if is_preview else f"<td>{text}</td>"

    head = ""
    for column, heading in [(block.corner, block.corner), *zip(block.columns, block.headings, strict=True)]:
        role = f' class="sl-{column}"' if is_preview else ""
        head += f'<th scope="col" title="{_escaped(column)}"{role}>{_escaped(heading)}</th>'
    body = ""
    for row, (name, line) in enumerate(zip(block.rows, block.cells, strict=True)):
        body += f'<tr class="sl-{block.row_roles[row]}-row">' if is_preview else "<tr>"
        body += f'<th scope="row" title="{_escaped(name)}">{_escaped(name)}</th>'
        body += "".join(cell(value, row, column) for column, value in enumerate(line)) + "</tr>"
    limit = f"--sl-rows: {block.visible}" if len(block.rows) > block.visible else ""
    return (
        f'<div class="sl-table sl-{block.kind}" style="{limit}" tabindex="0" role="region" '
        f'aria-label="{_escaped(block.name)}"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody>'
        "</table></div>"
    )


def image_address(svg: str) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"

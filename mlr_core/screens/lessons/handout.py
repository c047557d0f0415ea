"""A lesson as one page to print."""

import gzip
import html

from mlr_core.lab.lessons.lesson import Beat, Lesson
from mlr_core.lab.lessons.questions import Goal, MultipleChoice
from mlr_core.playback.assets import TEMML
from mlr_core.playback.glossary import terms_in
from mlr_core.screens.lessons.pictures import picture_for_handout
from mlr_core.screens.markup import image_address

_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>%s</title><style>
body { max-width: 46em; margin: auto; padding: 1em; font: 11pt / 1.4 system-ui, sans-serif; }
section { display: flow-root; break-inside: avoid; border-top: 1px solid #ccc; }
img { float: right; width: 11em; margin: 1em 0 1em 1em; }
.note, dl { font-size: 10pt; }
dt { font-weight: 700; }
.formula { margin: 0.5em 0; }
.tml-left { text-align: -webkit-left; }
.tml-right { text-align: -webkit-right; }
</style>%s</html>"""
# Temml refuses the commands that ask for links, images and styles. A formula that it cannot read stays text.
_DRAW_FORMULAS = """
for (const node of document.querySelectorAll(".formula"))
  temml.render(node.textContent, node, { displayMode: node.matches("div"), throwOnError: false });
"""
_MARKUP = {"plain": "{}", "bold": "<b>{}</b>", "formula": '<span class="formula">{}</span>'}


def handout(lesson: Lesson) -> bytes:
    title = html.escape(lesson.title)
    beats = lesson.beats
    pictures = [picture_for_handout(beat) for beat in beats]
    parts = [f"<h1>{title}</h1><p>{html.escape(lesson.summary)}</p>"]
    for at, beat in enumerate(beats):
        is_new = pictures[at] and (at == 0 or pictures[at] != pictures[at - 1])
        picture = f'<img alt="" src="{image_address(pictures[at])}">' if is_new else ""
        parts.append(f"<section>{picture}{_words(beat, lesson.lead(at))}</section>")
    terms = terms_in(text for beat in beats for text in (beat.text, beat.note))
    # Several terms may share a meaning, which is listed once, under the first of them.
    by_meaning: dict[str, str] = {}
    for term, meaning in terms.items():
        by_meaning.setdefault(meaning, term.capitalize() if term.islower() else term)
    entries = sorted(
        f"<dt>{html.escape(term)}<dd>{html.escape(meaning)}" for meaning, term in by_meaning.items()
    )
    if entries:
        parts.append(f"<h2>Terms</h2><dl>{''.join(entries)}</dl>")
    if any(beat.formula or beat.has_inline_formula for beat in beats):
        renderer = gzip.decompress(TEMML.read_bytes()).decode()
        parts.append(f"<script>{renderer}</script><script>{_DRAW_FORMULAS}</script>")
    return (_PAGE % (title, "".join(parts))).encode()


def _words(beat: Beat, lead: str) -> str:
    text = "".join(_MARKUP[piece.kind].format(html.escape(piece.text)) for piece in beat.pieces)
    notes = "".join(f'<p class="note">{html.escape(lines)}</p>' for lines in beat.note.split("\n\n") if lines)
    formula = f'<div class="formula">{html.escape(beat.formula)}</div>' if beat.formula else ""
    return f"<p><b>{lead}</b>{text}</p>{formula}{_asked(beat)}{notes}"


def _asked(beat: Beat) -> str:
    if isinstance(beat.asks, MultipleChoice):
        items = "".join(f"<li>{html.escape(choice)}" for choice in beat.asks.choices)
        return f"<ol>{items}</ol>"
    return f"<p><b>Goal:</b> {beat.asks.key}.</p>" if isinstance(beat.asks, Goal) else ""

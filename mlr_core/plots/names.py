"""Users' names, made to fit a label and to stay text in it."""

import html
import re
from collections import Counter
from collections.abc import Sequence

_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_WORDS = re.compile(r"[A-Z]?[^\W\dA-Z_]+|\d+|[^\s_…-]")
_RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"


def in_order(text: str) -> str:
    """A Hebrew or Arabic name, or a stray direction mark, would turn round the numbers that follow it."""
    unmarked = _DIRECTION_MARKS.sub("", text)
    return re.sub(f"{_RIGHT_TO_LEFT}(?![ \u200c…'-]*{_RIGHT_TO_LEFT})", "\\g<0>\u200e", unmarked)


def literal(text: str) -> str:
    """Safe from plotly's HTML, its $maths$ and its %{templates}."""
    return html.escape(in_order(text), quote=False).replace("$", "&#36;").replace("%", "&#37;")


def shortened(names: Sequence[str], most: int) -> list[str]:
    """Each in `most` characters, and different names stay different.

    Names in one file tend to share their beginning or their end, so a name keeps some of both. If that
    makes two alike, all that begin like them keep their rarest words, and failing that, get a number.
    """
    short = {name: _both_ends(name, most) for name in sorted(names)}
    for beginning in {name[:3] for name in _alike(short)}:
        family = [name for name in short if name[:3] == beginning and len(name) > most]
        uses = Counter(word for name in family for word in set(_WORDS.findall(name)))
        head = beginning[:2] * (len(family) < sum(len(name) > most for name in short)) + "…"
        for name in family:
            own = {word: uses[word] for word in _WORDS.findall(name) if uses[word] < len(family)}
            short[name] = head + _rarest(own, most - len(head))
    numbered = {name: f"{short[name][: most - 4]} #{n}" for n, name in enumerate(_alike(short), start=1)}
    return [numbered.get(name, short[name]) for name in names]


def labels(names: Sequence[str], most: int) -> list[str]:
    return [literal(name) for name in shortened(names, most)]


def legend_forms(names: Sequence[str]) -> list[list[str]]:
    """Ever shorter labels. Given as a layout's `meta`, the player takes the longest that fit."""
    return [labels(names, most) for most in (22, 15, 9)]


def _both_ends(name: str, most: int) -> str:
    return name[: (most - 1) // 2] + "…" + name[-(most // 2) :] if len(name) > most else name


def _alike(short: dict[str, str]) -> list[str]:
    uses = Counter(short.values())
    return [name for name, text in short.items() if uses[text] > 1]


def _rarest(uses: dict[str, int], room: int) -> str:
    """As many of the words as fit, in their own order. The last one taken may be cut."""
    taken = {}
    for word in sorted(uses, key=lambda word: (uses[word], len(word))):
        if room >= min(len(word), 3):
            taken[word], room = word[:room], room - len(word) - 1
    return " ".join(taken[word] for word in uses if word in taken)

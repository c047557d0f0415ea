"""Users' names, made to fit a label and to stay text in it."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from os.path import commonprefix

_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_WORDS = re.compile(r"[^\s_,;:()\[\]…]+")
# For a name without spaces, such as petalLength2 or Iris-setosa.
_PARTS = re.compile(r"[A-Z]?[^\W\dA-Z_]+|\d+|[^\s_…-]")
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

    A name keeps some of both its ends. Names that begin alike must also keep the words that tell them
    apart, and give up the rest for those. Failing that, they get a number.
    """
    short = {name: _both_ends(name, most) for name in sorted(names)}
    long = [name for name in short if len(name) > most]
    for beginning in {name[:3] for name in long}:
        family = [name for name in long if name[:3] == beginning]
        if len(family) > 1:
            short |= _told_apart(family, most, least_head=2 * (len(family) < len(long)))
    numbered = {name: f"{short[name][: most - 4]} #{n}" for n, name in enumerate(_alike(short), start=1)}
    return [numbered.get(name, short[name]) for name in names]


def labels(names: Sequence[str], most: int) -> list[str]:
    return [literal(name) for name in shortened(names, most)]


def legend_forms(names: Sequence[str]) -> list[list[str]]:
    """Ever shorter labels. Given as a layout's `meta`, the player takes the longest that fit."""
    return [labels(names, most) for most in (22, 15, 11, 9)]


def tick_forms(names: Sequence[str]) -> list[list[str]]:
    """Like `legend_forms`. The axis gets the last, which suits a small panel."""
    return [labels(names, most) for most in (48, 36, 28, 22, 18, 14, 11)]


def _both_ends(name: str, most: int) -> str:
    return name[: (most - 1) // 2] + "…" + name[-(most // 2) :] if len(name) > most else name


def _alike(short: dict[str, str]) -> list[str]:
    uses = Counter(short.values())
    return [name for name, text in short.items() if uses[text] > 1]


def _words(name: str) -> list[str]:
    words = _WORDS.findall(name)
    return list(dict.fromkeys(words if len(words) > 1 else _PARTS.findall(name)))


def _told_apart(family: list[str], most: int, least_head: int) -> dict[str, str]:
    """Empty if their ends do that well enough."""
    words = {name: _words(name) for name in family}
    users = defaultdict(set)
    for name in family:
        for word in words[name]:
            users[word].add(name)
    telling = {name: _telling(words[name], users, set(family)) for name in family}
    if all(word in _both_ends(name, most) for name in family for word in telling[name]):
        return {}
    shared, short = commonprefix(family), {}  # noqa: RUF071 - these are no paths
    for name in filter(telling.get, family):
        if name.startswith(telling[name][0]):
            short[name] = _fitted(telling[name], most - 1) + "…"
        else:
            tail = _fitted(telling[name], most - least_head - 1)
            head = shared[: most - len(tail) - 1].rstrip(" _-")
            short[name] = f"{head}…{tail}" if len(head) > 1 else f"…{tail}"
    return short


def _telling(own: list[str], users: dict[str, set[str]], candidates: set[str]) -> list[str]:
    """The few words that no other name has all of, in their own order."""
    taken = set()
    for word in sorted(own, key=lambda word: (len(users[word]), len(word))):
        if not candidates <= users[word]:
            taken.add(word)
            candidates = candidates & users[word]
    return [word for word in own if word in taken]


def _fitted(words: list[str], room: int) -> str:
    """The longest words are cut first."""
    cuts = (" ".join(word[:length] for word in words) for length in range(room, 0, -1))
    return next((cut for cut in cuts if len(cut) <= room), words[0][:room])

"""Users' names, made to fit a label and to stay text in it."""

import html
import re
from collections import Counter
from collections.abc import Sequence
from os.path import commonprefix

_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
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

    Names in one file tend to share their beginning or their end, so a name keeps some of both. Those
    that share both keep the part where they differ, and failing that, get their position.
    """
    ends = {name: _both_ends(name, most) for name in names}
    short = {}
    for name, own in ends.items():
        twins = [other for other in ends if ends[other] == own]
        is_clear = len(twins) == 1 or len(name) <= most
        short[name] = own if is_clear else _from(len(commonprefix(twins)), name, most)  # noqa: RUF071
    uses = Counter(short.values())
    return [
        short[name] if uses[short[name]] == 1 else f"{name[: most - 4]}…#{position}"
        for position, name in enumerate(names, start=1)
    ]


def labels(names: Sequence[str], most: int) -> list[str]:
    return [literal(name) for name in shortened(names, most)]


def _both_ends(name: str, most: int) -> str:
    return name[: (most - 1) // 2] + "…" + name[-(most // 2) :] if len(name) > most else name


def _from(start: int, name: str, most: int) -> str:
    head = (most - 3) // 3
    rest = name[start:]
    return f"{name[:head]}…{rest if len(rest) < most - head else rest[: most - head - 2] + '…'}"

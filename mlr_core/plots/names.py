"""Users' names, made to fit a label and to stay text in it."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from os.path import commonprefix

_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_WORDS = re.compile(r"[^\s_,;:()\[\]…]+")
# This splits a name that has no spaces, such as petalLength2 or Iris-setosa.
_PARTS = re.compile(r"[A-Z]?[^\W\dA-Z_]+|\d+|[^\s_…-]")
_RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
# This finds the last letter of a stretch of right-to-left words.
_END_OF_RIGHT_TO_LEFT = re.compile(f"{_RIGHT_TO_LEFT}(?![ \u200c…'-]*{_RIGHT_TO_LEFT})")
_LEFT_TO_RIGHT_MARK = "\u200e"


def in_order(text: str) -> str:
    """The text, changed so that it cannot reverse the order of the numbers that follow it.

    A Hebrew or Arabic name would do that, and so would a stray direction mark.
    """
    unmarked = _DIRECTION_MARKS.sub("", text)
    return _END_OF_RIGHT_TO_LEFT.sub(lambda letter: letter[0] + _LEFT_TO_RIGHT_MARK, unmarked)


def literal(text: str) -> str:
    """The text, escaped so that plotly reads no HTML, $maths$ or %{template} in it."""
    return html.escape(in_order(text), quote=False).replace("$", "&#36;").replace("%", "&#37;")


def shortened(names: Sequence[str], most: int) -> list[str]:
    """Each name in at most `most` characters, such that different names stay different.

    A name keeps some of both its ends. Names that begin alike must also keep the words that tell them
    apart, and give up the rest for those. Failing that, they get a number.
    """
    short = {name: _both_ends(name, most) for name in sorted(names)}
    long = [name for name in short if len(name) > most]
    for beginning in {name[:3] for name in long}:
        family = [name for name in long if name[:3] == beginning]
        if len(family) > 1:
            # If there are other long names, the family keeps two letters of its beginning to stand apart.
            least_head = 2 if len(family) < len(long) else 0
            short |= _told_apart(family, most, least_head)
    numbered = {name: f"{short[name][: most - 4]} #{n}" for n, name in enumerate(_alike(short), start=1)}
    return [numbered.get(name, short[name]) for name in names]


def labels(names: Sequence[str], most: int) -> list[str]:
    return [literal(name) for name in shortened(names, most)]


def legend_forms(names: Sequence[str]) -> list[list[str]]:
    """Ever shorter labels. Given as a layout's `meta`, the player takes the longest that fit."""
    return [labels(names, most) for most in (60, 40, 22, 15, 11, 9)]


def tick_forms(names: Sequence[str]) -> list[list[str]]:
    """Ever shorter labels for ticks. An axis starts with the shortest, which suit a small panel."""
    return [labels(names, most) for most in (48, 36, 28, 22, 18, 14, 11)]


def _both_ends(name: str, most: int) -> str:
    if len(name) <= most:
        return name
    head = name[: (most - 1) // 2]
    tail = name[-(most // 2) :]
    return f"{head}…{tail}"


def _alike(short: dict[str, str]) -> list[str]:
    """The names whose short form is also that of another name."""
    uses = Counter(short.values())
    return [name for name, text in short.items() if uses[text] > 1]


def _words(name: str) -> list[str]:
    words = _WORDS.findall(name)
    return list(dict.fromkeys(words if len(words) > 1 else _PARTS.findall(name)))


def _told_apart(family: list[str], most: int, least_head: int) -> dict[str, str]:
    """Short forms for names that begin alike, or no forms if `_both_ends` already tells the names apart."""
    words = {name: _words(name) for name in family}
    names_with_word = defaultdict(set)
    for name in family:
        for word in words[name]:
            names_with_word[word].add(name)
    distinctive = {name: _distinctive_words(words[name], names_with_word, set(family)) for name in family}
    if all(word in _both_ends(name, most) for name in family for word in distinctive[name]):
        return {}
    shared = commonprefix(family)  # noqa: RUF071 - the names are not paths
    short = {}
    for name, kept_words in distinctive.items():
        if not kept_words:
            continue
        if name.startswith(kept_words[0]):
            short[name] = _fitted(kept_words, most - 1) + "…"
        else:
            tail = _fitted(kept_words, most - least_head - 1)
            head = shared[: most - len(tail) - 1].rstrip(" _-")
            short[name] = f"{head}…{tail}" if len(head) > 1 else f"…{tail}"
    return short


def _distinctive_words(
    words: list[str], names_with_word: dict[str, set[str]], candidates: set[str]
) -> list[str]:
    """A few of one name's words that no other of the `candidates` has all of, in their own order."""
    taken = set()
    # The rarest words are tried first. A word is taken if it rules out some candidate.
    for word in sorted(words, key=lambda word: (len(names_with_word[word]), len(word))):
        if not candidates <= names_with_word[word]:
            taken.add(word)
            candidates = candidates & names_with_word[word]
    return [word for word in words if word in taken]


def _fitted(words: list[str], room: int) -> str:
    """The words in at most `room` characters. The longest words are cut first."""
    for length in range(room, 0, -1):
        text = " ".join(word[:length] for word in words)
        if len(text) <= room:
            return text
    return words[0][:room]

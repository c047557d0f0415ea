"""The one glossary. Sentences, lessons and panels' headings explain these terms where they appear."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path

_MEANINGS: dict[str, str] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_IN_ORDER = list(_MEANINGS.values())
# Names in quotation marks are people's own, and are no terms.
_TERM = re.compile(
    rf"“[^”]*”|(?<![\w-])(?:{'|'.join(f'({term})' for term in _MEANINGS)})(?![\w-])", re.IGNORECASE
)

Explained = list[str | tuple[str, str]]


def explained(text: str) -> Explained:
    """The text in pieces. Where a term first appears, the piece is that term and its meaning."""
    pieces: Explained = []
    seen = set()
    end = 0
    for found in _TERM.finditer(text):
        if found.lastindex and found.lastindex not in seen:
            seen.add(found.lastindex)
            pieces += [text[end : found.start()], (found[0], _IN_ORDER[found.lastindex - 1])]
            end = found.end()
    return [*pieces, text[end:]]


def terms_in(texts: Iterable[str]) -> dict[str, str]:
    """For the player, which marks them in whichever of these texts it shows."""
    return dict(
        piece for text in dict.fromkeys(texts) for piece in explained(text) if isinstance(piece, tuple)
    )

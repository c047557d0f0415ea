"""A beat's text: plain words, **words that stand out**, and $formulas$."""

import re
from typing import Literal, NamedTuple

# The stars of 2**3 are a power.
_BOLD = re.compile(r"(?s)(?<![A-Za-z0-9)\]])\*\*(?=\S)(.+?)(?<=\S)\*\*")
# The conditions keep prices, such as "$5 or $10", from being read as a formula.
FORMULA = re.compile(
    r"""
    (?<![\w$]) \$               # a dollar that does not end a word, as in US$
    (?=[^\s$])                  # with no space after it
    (?!\d[\d.,]*[ ][a-z]{2})    # and no number followed by a word, as in "$10 in US$"
    ([^$]*)                     # the LaTeX
    (?<=\S) \$                  # a dollar with no space before it
    (?![\d$])                   # and no digit after it
    """,
    re.VERBOSE,
)


class Piece(NamedTuple):
    kind: Literal["plain", "bold", "formula"]
    text: str


def pieces_of(text: str, with_formulas: bool) -> list[Piece]:
    pieces = []
    # Splitting at a pattern with one group gives the text around the matches and inside them, in turn.
    for at, part in enumerate(_BOLD.split(text)):
        words = FORMULA.split(part) if with_formulas else [part]
        for index, word in enumerate(words):
            if index % 2:
                pieces.append(Piece("formula", word))
            elif word:
                pieces.append(Piece("bold" if at % 2 else "plain", word))
    return pieces

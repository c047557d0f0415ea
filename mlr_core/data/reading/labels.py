"""A column of cells as class names."""

import re
import unicodedata
from collections import defaultdict

import pandas as pd

from mlr_core.data.reading.numbers import MISSING
from mlr_core.data.writing import unguarded


def _tidy(cell: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(unguarded(cell).replace("\0", "").split()))
    return re.sub(r"^([-+]?[0-9]+)[.,]0{1,2}$|^([-+]?[0-9]+)\.0+(?:e\+00)?$", r"\1\2", name.replace("−", "-"))


def _identity(name: str) -> str:
    """Equal for spellings that differ only in case, spacing, letter width or a plus sign."""
    plain = "".join(unicodedata.normalize("NFKC", name).casefold().split())
    return plain[1:] if re.fullmatch(r"\+[0-9.]+", plain) else plain


def spellings(cells: "pd.Series[str]") -> list[list[str]]:
    """The cells of each class, the commonest spelling first."""
    groups = defaultdict(list)
    for cell in map(str, cells.value_counts().index):
        if cell not in MISSING:
            groups[_identity(_tidy(cell))].append(cell)
    return list(groups.values())


def class_names(cells: "pd.Series[str]") -> tuple[dict[str, str], list[str]]:
    """Each cell's class, and notes on what was merged or looks like a slip."""
    name_of, notes = {}, []
    for group in spellings(cells):
        name = _tidy(group[0])
        name_of.update(dict.fromkeys(group, name))
        if others := [f"“{cell}”" for cell in group[1:]]:
            notes.append(
                f"Merged {', '.join(others[:5])} into “{name}”: they differ only in case or spacing."
            )
    names = set(name_of.values())
    notes += [
        f"“{name}” and “{name[:-1]}” are kept as two classes. Remove the full stop if they are one."
        for name in sorted(names)
        if name.endswith(".") and name[:-1] in names
    ]
    return name_of, notes

"""Labels as people spell them, to class names."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from mlr_core.data.wording import quoted
from mlr_core.data.writing import unguarded

LABEL_NAMES = ("class", "label", "target", "species", "type", "category", "variety", "outcome", "group")
# A whole number with zeros after its decimal mark. 2,000 does not match, as it may be two thousand.
_WHOLE_NUMBER = re.compile(r"([-+]?[0-9]+)(?:,0{1,2}|\.0+(?:e\+00)?)")


def _tidy(cell: str) -> str:
    """A label with single spaces and a plain minus sign, and with 2.0 written as 2."""
    words = unguarded(cell).replace("\0", "").split()
    name = unicodedata.normalize("NFC", " ".join(words)).replace("−", "-")
    whole_number = _WHOLE_NUMBER.fullmatch(name)
    return whole_number[1] if whole_number else name


@lru_cache(maxsize=10_000)
def identity(name: str) -> str:
    """A key that is equal for all spellings of one name."""
    return _folded(_tidy(name))


def _folded(name: str) -> str:
    """A key that is equal for spellings that differ only in case, spacing, letter width or a plus sign."""
    plain = "".join(unicodedata.normalize("NFKC", name).casefold().split())
    return plain[1:] if re.fullmatch(r"\+[0-9.]+", plain) else plain


def named(names: Sequence[str], wanted: str) -> int | None:
    """The position of a name, or else of the only one that differs from it just in case or spacing."""
    if wanted in names:
        return names.index(wanted)
    alike = [at for at, name in enumerate(names) if identity(name) == identity(wanted)]
    return alike[0] if len(alike) == 1 else None


def _has_odd_capitals(name: str) -> bool:
    return name not in (name.lower(), name.upper(), name.title(), name.capitalize())


def _case_may_matter(group: Counter[str]) -> bool:
    """Whether these spellings look like different codes, as AA, Aa and aa do, and not like slips.

    Codes are short or have odd capitals, and the rarer ones make up more than a stray row or two.
    """
    if len({name.casefold() for name in group}) == len(group):
        return False
    is_code = any(len(name) <= 2 or _has_odd_capitals(name) for name in group)
    others = group.total() - max(group.values())
    return is_code and others >= 2 and 5 * others >= group.total()


def merge_spellings(counts: Mapping[str, int], merge: bool = True) -> tuple[dict[str, str], list[str]]:
    """Each spelling's class, and notes on what was merged. `counts` says how often each spelling occurs."""
    tidied = {cell: _tidy(cell) for cell in counts}
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for cell, count in counts.items():
        groups[_folded(tidied[cell])][tidied[cell]] += count
    varied = [group for group in groups.values() if len(group) > 1]
    merged: dict[str, str] = {}
    notes = []
    for group in varied:
        commonest, *others = (name for name, _ in group.most_common())
        # Where several classes come in two spellings, as M, m, F and f do, the typing is to blame.
        if merge and not (_case_may_matter(group) and len(varied) == 1):
            merged |= dict.fromkeys(others, commonest)
            notes.append(f"Merged {quoted(others)} into “{commonest}”: they differ only in case or spacing.")
        elif merge:
            notes.append(
                f"{quoted([commonest, *others])} differ only in case, and are kept as separate classes."
            )
    name_of = {cell: merged.get(name, name) for cell, name in tidied.items()}
    names = set(name_of.values())
    notes += [
        f"“{name}” and “{name[:-1]}” are kept as two classes. Remove the full stop if they are one."
        for name in sorted(names)
        if name.endswith(".") and name[:-1] in names
    ]
    return name_of, notes

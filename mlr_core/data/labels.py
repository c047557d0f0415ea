"""Labels as people spell them, to class names."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from mlr_core.data.wording import quoted
from mlr_core.data.writing import unguarded

LABEL_NAMES = ("class", "label", "target", "species", "type", "category", "variety", "outcome", "group")


def _tidy(cell: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(unguarded(cell).replace("\0", "").split()))
    return re.sub(r"^([-+]?[0-9]+)[.,]0{1,2}$|^([-+]?[0-9]+)\.0+(?:e\+00)?$", r"\1\2", name.replace("−", "-"))


@lru_cache(maxsize=10_000)
def identity(name: str) -> str:
    """Equal for all spellings of one name."""
    return _folded(_tidy(name))


def _folded(name: str) -> str:
    """Equal for spellings that differ only in case, spacing, letter width or a plus sign."""
    plain = "".join(unicodedata.normalize("NFKC", name).casefold().split())
    return plain[1:] if re.fullmatch(r"\+[0-9.]+", plain) else plain


def named(names: Sequence[str], wanted: str) -> int | None:
    """The position of a name, or else of the only one that differs from it just in case or spacing."""
    if wanted in names:
        return names.index(wanted)
    alike = [at for at, name in enumerate(names) if identity(name) == identity(wanted)]
    return alike[0] if len(alike) == 1 else None


def _case_may_matter(group: Counter[str]) -> bool:
    """As in AA, Aa and aa: a short code or odd capitals, and more than a stray row or two of each."""
    if len({name.casefold() for name in group}) == len(group):
        return False
    is_code = any(len(n) <= 2 or n not in (n.lower(), n.upper(), n.title(), n.capitalize()) for n in group)
    others = group.total() - max(group.values())
    return is_code and others >= 2 and 5 * others >= group.total()


def merge_spellings(counts: Mapping[str, int], merge: bool = True) -> tuple[dict[str, str], list[str]]:
    """From how often each spelling occurs: its class, and notes on what was merged or looks like a slip."""
    tidied = {cell: _tidy(cell) for cell in counts}
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for cell, count in counts.items():
        groups[_folded(tidied[cell])][tidied[cell]] += count
    varied = [group for group in groups.values() if len(group) > 1]
    merged, notes = dict[str, str](), []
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

"""Marking typed cells, so that one slip counts once."""

import math
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from mlr_core.arrays import Floats, Mask
from mlr_core.data.number_grammar import number_value, typed_value
from mlr_core.data.wording import counted
from mlr_core.lab.practice.exercise import Exercise, ExerciseTable, Values

Mark = Literal["right", "carried", "wrong", "unreadable"]
# The sheet asks for this many decimals.
_DECIMALS = 3
# An answer with fewer decimals must still be right to this many.
_LEAST_DECIMALS = 2
# Every tolerance is wider by this much, to allow for rounding within a cell's own calculation.
_SLACK = 0.002
# Larger numbers are not read, since the later tables are computed from them and could overflow.
_LARGEST = 1e100
MOSTLY_WRONG = "Most of this table is wrong, so numbers that follow from it earn no credit."


class Typed(NamedTuple):
    value: float
    tolerance: float


class Marking(NamedTuple):
    marks: dict[str, Mark]
    # The remark on each table that has one, by the table's name.
    remarks: dict[str, str]
    summary: str


@lru_cache(maxsize=10_000)
def read(text: str) -> Typed | None:
    """Read a decimal with a point or a comma, a fraction or a percentage. Anything else gives None."""
    text = text.replace("–", "-").replace(",", ".").strip().lower()
    is_percentage = text.endswith("%")
    number = text.removesuffix("%").strip()
    value = number_value(number, ".") if is_percentage else typed_value(number, ".")
    if value is None or math.isnan(value) or abs(value) >= _LARGEST:
        return None
    if "/" in number:
        return Typed(value, _SLACK)
    mantissa = number.partition("e")[0]
    decimals = len(mantissa.partition(".")[2])
    if is_percentage:
        value /= 100
        decimals += 2
    half_of_last_place = 0.5 * 10.0 ** -max(decimals, _LEAST_DECIMALS)
    return Typed(value, half_of_last_place + _SLACK)


def mark(exercise: Exercise, typed: Mapping[str, str]) -> Marking:
    marks: dict[str, Mark] = {}
    remarks: dict[str, str] = {}
    slips = 0
    blank = 0
    # What may be on the student's paper: their own numbers, and in a blank cell what follows from the
    # earlier ones, either rounded or kept in the calculator.
    papers: list[Values] = [exercise.given]
    for table in exercise.tables:
        if not table.rule:
            continue
        # What this table would hold on each of those papers.
        following = [table.by(table.rule, paper) for paper in papers]
        texts = {at: typed.get(table.cell(*at), "").strip() for at in np.ndindex(following[0].shape)}
        cells = [read(text) or (np.nan, np.nan) for text in texts.values()]
        values, tolerance = np.transpose(cells).reshape(2, *following[0].shape)
        follows = _near(values, following, tolerance)
        # Until a slip, all that sets their numbers apart from the answers is rounding.
        is_right = _near(values, [exercise.answers[table.name]], tolerance) | (follows & (slips == 0))
        is_wrong = ~np.isnan(values) & ~is_right & ~follows
        for at, text in texts.items():
            if text:
                marks[table.cell(*at)] = _mark_of_cell(at, is_right, follows, is_wrong)
        blank += sum(not text for text in texts.values())
        if is_wrong.any() and (mistake := _mistake(table, papers, values, tolerance)):
            remarks[table.name] = mistake
            slips += 1
        else:
            slips += int(is_wrong.sum())
            if _is_mostly_wrong(values, is_wrong):
                if MOSTLY_WRONG not in remarks.values():
                    remarks[table.name] = MOSTLY_WRONG
                # The later tables are marked as if this one had been left blank.
                values = np.full_like(values, np.nan)
        if unreadable := [text for text in texts.values() if text and not read(text)]:
            remarks[table.name] = (
                f"“{unreadable[0][:20]}” is not a number. Write one such as 0.25, −1,5 or 4/13."
            )
        papers = [
            {**paper, table.name: filled}
            for paper, exact in zip(papers, following, strict=True)
            for filled in _fillings(values, exact)
        ]
    return Marking(marks, remarks, _summary(Counter(marks.values()), slips, blank))


def _mark_of_cell(at: tuple[int, ...], is_right: Mask, follows: Mask, is_wrong: Mask) -> Mark:
    if is_right[at]:
        return "right"
    if follows[at]:
        return "carried"
    return "wrong" if is_wrong[at] else "unreadable"


def share_right(exercise: Exercise, typed: Mapping[str, str]) -> float:
    """The share of all the exercise's cells that are right, or follow correctly from a slip."""
    counts = Counter(mark(exercise, typed).marks.values())
    return (counts["right"] + counts["carried"]) / len(exercise.cells_to_fill)


def _is_mostly_wrong(values: Floats, is_wrong: Mask) -> bool:
    """Whether more cells are wrong than were worked out rightly. One wrong cell is always just a slip.

    A right 0 does not count as worked out, since a table filled with zeros has some right by chance.
    """
    is_worked_out = ~np.isnan(values) & ~is_wrong & (values != 0)
    return bool(is_wrong.sum() > max(is_worked_out.sum(), 1))


def _fillings(values: Floats, exact: Floats) -> list[Floats]:
    """The typed values, with the blank cells filled in exactly, and also filled in rounded."""
    is_blank = np.isnan(values)
    with_exact = np.where(is_blank, exact, values)
    with_rounded = np.where(is_blank, exact.round(_DECIMALS), values)
    if np.array_equal(with_exact, with_rounded):
        return [with_exact]
    return [with_exact, with_rounded]


def _near(values: Floats, results: list[Floats], tolerance: Floats) -> Mask:
    """Which values lie between the lowest and the highest of the results, give or take the tolerance."""
    lowest = np.min(results, axis=0) - tolerance
    highest = np.max(results, axis=0) + tolerance
    is_near: Mask = (lowest <= values) & (values <= highest)
    return is_near


def _mistake(table: ExerciseTable, papers: list[Values], values: Floats, tolerance: Floats) -> str | None:
    """The description of a known mistake that would give every cell that is filled in, if there is one."""
    for description, rule in table.mistakes.items():
        results = [table.by(rule, paper) for paper in papers]
        if (_near(values, results, tolerance) | np.isnan(values)).all():
            return description
    return None


def _summary(counts: Counter[Mark], slips: int, blank: int) -> str:
    if not counts:
        return "Fill in some cells first."
    if not blank and counts.keys() == {"right"}:
        return f"All {counts['right']} cells are right."
    parts = [f"{counts['right']} right"]
    if slips:
        parts.append(f"{counts['wrong']} wrong (✗), counted as {counted(slips, 'mistake')}")
    if counts["carried"]:
        parts.append(f"{counts['carried']} follow correctly from an earlier mistake, and count as right")
    if counts["unreadable"]:
        parts.append(f"{counts['unreadable']} not a number")
    if blank:
        parts.append(f"{blank} blank")
    return " · ".join(parts)

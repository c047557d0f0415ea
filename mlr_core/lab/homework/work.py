"""A student's work: one record of entries, each with the time of its last change.

Two copies of the record merge entry by entry, and the later entry wins. So two tabs, or a tab and an
answer file, can be merged in any order and any number of times.
"""

import re
import secrets
import time
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from mlr_core.lab.practice.exercise import normalised

# What was typed, the text of a choice, or the settings that a goal leaves open. "" is no answer.
Given = str | dict[str, Any]
DetailName = Literal["id", "name", "number", "handed in"]


@dataclass(frozen=True, slots=True)
class Detail:
    """One fact about whose work this is. Of "handed in", only the time matters."""

    field: DetailName
    value: str = ""
    # Every time is in milliseconds since 1970.
    time: int = 0

    @property
    def key(self) -> str:
        return self.field


@dataclass(frozen=True, slots=True)
class Answer:
    """All that a student has done about one question of a lesson."""

    lesson: str
    beat: int
    # The beat's text, by which the question is found again after the lesson has changed.
    question: str
    kind: str
    # The latest answer, which counts whether or not it was checked.
    value: Given = ""
    time: int = 0
    # The answer at the last Check, and at the first.
    checked: Given = ""
    first: Given = ""
    first_time: int = 0
    # Checking the same answer twice in a row is one try.
    tries: int = 0

    @property
    def key(self) -> str:
        return f"answer {self.lesson} {self.beat} {self.kind} {self.question}"

    @property
    def is_given(self) -> bool:
        return isinstance(self.value, dict) or bool(self.value.strip())


@dataclass(frozen=True, slots=True)
class Cell:
    """One cell of a Practice sheet. `student` is the number that the sheet was made from, in plain form."""

    exercise: str
    student: str
    cell: str
    value: str = ""
    time: int = 0
    # The text at the last Check.
    checked: str = ""

    @property
    def key(self) -> str:
        return f"cell {self.exercise} {self.cell} {self.student}"


Entry = Detail | Answer | Cell


def time_after(earlier: int) -> int:
    """Now, unless that is not after `earlier`, which may come from a machine whose clock is fast."""
    return max(time.time_ns() // 1_000_000, earlier + 1)


def merged_answer(one: Answer, other: Answer) -> Answer:
    """The later answer, with the earlier first try."""
    later = other if other.time > one.time else one
    tried = [answer for answer in (one, other) if answer.tries]
    if not tried:
        return later
    earliest = min(tried, key=lambda answer: answer.first_time)
    tries = max(one.tries, other.tries)
    return replace(later, first=earliest.first, first_time=earliest.first_time, tries=tries)


class Work:
    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.entries: dict[str, Entry] = {}
        self.merge(entries)

    def merge(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            key = entry.key
            own = self.entries.get(key)
            if isinstance(own, Answer) and isinstance(entry, Answer):
                self.entries[key] = merged_answer(own, entry)
            elif own is None or entry.time > own.time:
                self.entries[key] = entry

    @property
    def time(self) -> int:
        """The time of the last change."""
        return max((entry.time for entry in self.entries.values()), default=0)

    def write(self, entry: Entry) -> None:
        """Store a change that the student has just made. The first one gives the record its id."""
        now = time_after(self.time)
        self.entries.setdefault("id", Detail("id", secrets.token_hex(8), now))
        self.entries[entry.key] = replace(entry, time=now)

    def detail(self, field: DetailName) -> Detail:
        entry = self.entries.get(field)
        return entry if isinstance(entry, Detail) else Detail(field)

    @property
    def id(self) -> str:
        return self.detail("id").value

    @property
    def name(self) -> str:
        return " ".join(self.detail("name").value.split())

    @property
    def number(self) -> str:
        return self.detail("number").value.strip()

    @property
    def owner(self) -> str:
        """Such as "Ann Lee (1001)". It is empty until a name or a number is typed."""
        return f"{self.name} ({self.number})" if self.name and self.number else self.name or self.number

    @property
    def is_handed_in(self) -> bool:
        """Whether the last file that was downloaded has the work as it is now."""
        return self.detail("handed in").time == self.time

    def is_by_someone_else(self, other: "Work") -> bool:
        """Whether `other` is another record whose name shares no word with this one's.

        An initial matches any word that begins with it.
        """
        if not (self.id and other.id and self.name and other.name) or self.id == other.id:
            return False
        words = re.findall(r"\w+", normalised(self.name))
        others = re.findall(r"\w+", normalised(other.name))
        return not any(one.startswith(two) or two.startswith(one) for one in words for two in others)

    @property
    def heading(self) -> str:
        return f"Work of {self.owner}" if self.owner else "No name yet"

    @property
    def answers(self) -> list[Answer]:
        return [entry for entry in self.entries.values() if isinstance(entry, Answer)]

    @property
    def cells(self) -> list[Cell]:
        return [entry for entry in self.entries.values() if isinstance(entry, Cell)]

    @property
    def is_empty(self) -> bool:
        has_answers = any(answer.is_given for answer in self.answers)
        return not (self.owner or has_answers or any(cell.value.strip() for cell in self.cells))

    def answer(self, earlier: Answer, given: Given) -> None:
        if given != earlier.value:
            self.write(replace(earlier, value=given))

    def check(self, answer: Answer) -> None:
        if answer.checked == answer.value:
            return
        if not answer.tries:
            answer = replace(answer, first=answer.value, first_time=time_after(self.time))
        self.write(replace(answer, checked=answer.value, tries=answer.tries + 1))

    def cell(self, exercise: str, student: str, name: str) -> Cell:
        blank = Cell(exercise, normalised(student), name)
        entry = self.entries.get(blank.key)
        return entry if isinstance(entry, Cell) else blank

    def fill(self, exercise: str, student: str, typed: Mapping[str, str], checked: Mapping[str, str]) -> None:
        """Take the cells that were typed in, and those that were checked."""
        for name in {**typed, **checked}:
            old = self.cell(exercise, student, name)
            new = replace(old, value=typed.get(name, old.value), checked=checked.get(name, old.checked))
            if new != old:
                self.write(new)

    def sheets(self, student: str) -> dict[str, dict[str, str]]:
        """The filled cells of one number's sheets, by the kind of exercise."""
        sheets: dict[str, dict[str, str]] = {}
        student = normalised(student)
        for cell in self.cells:
            if cell.student == student and cell.value.strip():
                sheets.setdefault(cell.exercise, {})[cell.cell] = cell.value
        return sheets

    @property
    def number_with_most_work(self) -> str:
        """Another number whose sheets have more filled cells than the student's own, if there is one."""
        filled = Counter(cell.student for cell in self.cells if cell.student and cell.value.strip())
        fullest = max(filled, key=lambda student: filled[student], default="")
        return fullest if filled[fullest] > filled[normalised(self.number)] else ""

    @property
    def own_sheets(self) -> dict[str, dict[str, str]]:
        """The sheets of the student's own number. Only these are marked, so the example earns nothing."""
        return self.sheets(self.number) if self.number else {}

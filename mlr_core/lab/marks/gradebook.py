"""Filling one column of the gradebook that Moodle or Canvas exports. No other cell changes."""

import codecs
import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass

from mlr_core.data.dataset import DataError
from mlr_core.data.wording import quoted
from mlr_core.lab.homework.marker import Warn
from mlr_core.lab.marks.assignment import Marked
from mlr_core.lab.marks.submissions import SiteId
from mlr_core.lab.practice.exercise import normalised

MAX_MEGABYTES = 20
# Such as "Participant 501". The word is in the teacher's language.
_MOODLE_IDENTIFIER = re.compile(r"(\D+)(\d+)")
# Canvas ends the header of an assignment with its id, as in "Homework 3 (71)".
_CANVAS_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")
_MAXIMUM = re.compile(r"\d+(?:[.,]\d+)?")


@dataclass(frozen=True)
class _Row:
    """One student's row."""

    cells: list[str]
    site_id: SiteId
    name: str
    # The highest possible grade, as text, so that its decimal mark can be copied.
    maximum: str
    # The other cells that say who the student is. One of them may be the student number.
    details: list[str]

    @property
    def title(self) -> str:
        return f"{self.name} ({self.site_id.number})"


class Gradebook:
    def __init__(self, content: bytes, column: str | None = None) -> None:
        if len(content) > MAX_MEGABYTES * 2**20:
            raise DataError(f"The gradebook is larger than {MAX_MEGABYTES} MB. Export one course as CSV.")
        self._byte_order_mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
        # Bytes that are not UTF-8 pass through unchanged.
        text = content.removeprefix(self._byte_order_mark).decode(errors="surrogateescape")
        if "\0" in text:
            raise DataError("The gradebook is not UTF-8 CSV. Use the file as the course's site exports it.")
        self._separator = max(",;\t", key=lambda separator: _width(text, separator))
        self._line_end = "\r\n" if "\r\n" in text else "\n"
        self._lines = _split(text, self._separator)
        filled_lines = [line for line in self._lines if any(line)]
        self._header = filled_lines[0] if filled_lines else []
        below = filled_lines[1:]
        ids = _moodle_id_column(below)
        if ids is not None:
            self._column = self._find(column or "Grade")
            self._rows = self._moodle_rows(below, ids)
        else:
            ids = _canvas_id_column(self._header, below)
            assignments = [name for name in self._header if _CANVAS_ASSIGNMENT.fullmatch(name)]
            if not column and len(assignments) != 1:
                raise DataError(
                    f"Name the column to fill with --column: {quoted(assignments or self._header, 30)}."
                )
            self._column = self._find(column or assignments[0])
            self._rows = self._canvas_rows(below, ids)

    def _find(self, column: str) -> int:
        """The position of a column, found by its whole header or else by the header without Canvas's id."""
        whole = [normalised(name) for name in self._header]
        short = [_CANVAS_ASSIGNMENT.sub(r"\1", name) for name in whole]
        for names in (whole, short):
            if names.count(normalised(column)) == 1:
                return names.index(normalised(column))
        problem = "several columns" if normalised(column) in short else "no column"
        raise DataError(
            f"The gradebook has {problem} “{column}”. "
            f"Name one of these with --column: {quoted(self._header, 30)}."
        )

    def _moodle_rows(self, lines: list[list[str]], ids: int) -> list[_Row]:
        rows = []
        for cells in lines:
            number = _MOODLE_IDENTIFIER.sub(r"\2", cells[ids].strip())
            maximum = self._checked(_cell(cells, self._column + 1), "in the column after it")
            name = _cell(cells, ids + 1)
            rows.append(_Row(cells, SiteId("Moodle", number), name, maximum, cells[ids + 1 : self._column]))
        return rows

    def _canvas_rows(self, lines: list[list[str]], ids: int) -> list[_Row]:
        # The row "Points Possible" is known by its content, since its title may be in any language.
        others = [cells for cells in lines if not _cell(cells, ids)]
        possible = next((cells for cells in others if _MAXIMUM.fullmatch(_cell(cells, self._column))), [])
        maximum = self._checked(_cell(possible, self._column), "in the row “Points Possible”")
        first_score = next(at for at in range(ids + 1, len(possible)) if possible[at].strip())
        return [
            _Row(cells, SiteId("Canvas", _cell(cells, ids)), cells[0], maximum, cells[ids + 1 : first_score])
            for cells in lines
            if _cell(cells, ids)
        ]

    def _checked(self, maximum: str, place: str) -> str:
        if not _MAXIMUM.fullmatch(maximum):
            name = self._header[self._column]
            raise DataError(
                f"The gradebook gives no maximum for “{name}” {place}. Name a grade with --column."
            )
        return maximum

    def filled(self, marked: Sequence[Marked], out_of: float, warn: Warn) -> bytes:
        """The whole file. `warn` is told of everyone who is on one side only."""
        if not out_of:
            raise DataError("What was set is worth no points, so there is no grade to give.")
        graded = self._match(marked, warn)
        for row in self._rows:
            if row.site_id not in graded:
                warn(f"{row.title} is matched with no answer file. Their cell is unchanged.")
                continue
            grade = _grade(graded[row.site_id].points / out_of, row.maximum)
            before = _cell(row.cells, self._column)
            if before not in ("", grade):
                warn(f"{row.title} had {before} in the gradebook, and now has {grade}.")
            row.cells.extend([""] * (self._column + 1 - len(row.cells)))
            row.cells[self._column] = grade
        text = io.StringIO()
        csv.writer(text, delimiter=self._separator, lineterminator=self._line_end).writerows(self._lines)
        return self._byte_order_mark + text.getvalue().encode(errors="surrogateescape")

    def _match(self, marked: Sequence[Marked], warn: Warn) -> dict[SiteId, Marked]:
        """A student with no id from the course's site is looked for by their student number."""
        in_the_book = {row.site_id for row in self._rows}
        by_detail: dict[str, set[SiteId]] = {}
        for row in self._rows:
            for detail in filter(None, map(normalised, row.details)):
                by_detail.setdefault(detail, set()).add(row.site_id)
        # The students who match each row. Those who match no single row are listed under None.
        claims: dict[SiteId | None, list[Marked]] = {}
        for one in marked:
            student = one.student
            rows = (
                {student.site_id}
                if student.site_id
                else by_detail.get(normalised(student.work.number), set())
            )
            found = list(rows & in_the_book)
            claims.setdefault(found[0] if len(found) == 1 else None, []).append(one)
        graded: dict[SiteId, Marked] = {}
        for row_id, rivals in claims.items():
            # The site's own id is surer than a number that a student has typed.
            surest = [one for one in rivals if one.student.site_id] or rivals
            if row_id and len(surest) == 1:
                graded[row_id] = surest[0]
            reason = (
                "shares a student number with another student" if row_id else "was not found in the gradebook"
            )
            for one in rivals:
                if not row_id or graded.get(row_id) is not one:
                    who = f"{one.student.path}: {one.student.work.owner}"
                    warn(f"{who} {reason}. Points not entered: {one.points:g}.")
        return graded


def _split(text: str, separator: str) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
    except csv.Error as error:
        raise DataError(f"The gradebook cannot be split into cells ({error}).") from error


def _width(text: str, separator: str) -> int:
    """The number of cells in the header."""
    return sum(map(len, _split(text.lstrip().partition("\n")[0], separator)))


def _cell(cells: list[str], at: int) -> str:
    return cells[at].strip() if at < len(cells) else ""


def _moodle_id_column(lines: list[list[str]]) -> int | None:
    """The first column in which every row has one and the same word, and then a number of its own."""
    for at in range(len(lines[0]) if lines else 0):
        found = [_MOODLE_IDENTIFIER.fullmatch(_cell(cells, at)) for cells in lines]
        identifiers = {match.groups() for match in found if match}
        if len(identifiers) == len(lines) and len({word for word, _ in identifiers}) == 1:
            return at
    return None


def _canvas_id_column(header: list[str], lines: list[list[str]]) -> int:
    """Canvas heads this column "ID". In other languages it is taken to be the second column."""
    names = [normalised(name) for name in header]
    at = names.index("id") if "id" in names else 1
    ids = [_cell(cells, at) for cells in lines if _cell(cells, at)]
    if not ids or not all(map(str.isdecimal, ids)):
        raise DataError(
            "The gradebook has no ids of students. Use Moodle's grading worksheet, from the assignment's "
            "page, or the export of Canvas's gradebook."
        )
    return at


def _grade(share: float, maximum: str) -> str:
    """The grade as text, with up to two decimals and the same decimal mark as the maximum."""
    grade = f"{round(share * float(maximum.replace(',', '.')), 2):.10g}"
    return grade.replace(".", ",") if "," in maximum else grade

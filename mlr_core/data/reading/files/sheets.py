"""A file's bytes to named grids of cells. Text has one sheet, with an empty name."""

import math
import re
from typing import NamedTuple

from mlr_core.data.dataset import DataError
from mlr_core.data.limits import MAX_MEGABYTES
from mlr_core.data.number_grammar import NUMBER
from mlr_core.data.reading.files.arff import read_arff
from mlr_core.data.reading.files.delimited import Expected, read_delimited
from mlr_core.data.reading.files.formats import MAX_BYTES, format_of, unpacked_file
from mlr_core.data.reading.files.frames import read_with_pandas
from mlr_core.data.reading.files.workbook import read_xls, read_zipped
from mlr_core.data.reading.grid import Grid
from mlr_core.data.reading.numbers import matches

# Text has neither control characters nor zero bytes close together.
_BINARY = re.compile(r"[\x01-\x08\x0e-\x19\x1b]|\x00[^\x00]?\x00")


class Sheets(NamedTuple):
    """A file's sheets by name. A sheet that cannot be read has the reason in place of its grid."""

    grids: dict[str, Grid | DataError]
    hidden: frozenset[str] = frozenset()
    notes: tuple[str, ...] = ()
    # The encoding is empty unless a person chose one.
    encoding: str = ""

    def named(self, sheet: str | int | None) -> str:
        """The name of a sheet that is given by its name or its position. None gives the first."""
        names = list(self.grids)
        if sheet is None:
            return names[0]
        if names == [""]:
            raise DataError("This is no workbook, so it has no sheets. Leave the sheet out.")
        if isinstance(sheet, int) and 0 <= sheet < len(names):
            return names[sheet]
        if sheet not in names:
            raise DataError(f"There is no sheet {sheet!r}. Choose one of: {', '.join(names)}.")
        return str(sheet)

    def likeliest_first(self) -> list[str]:
        """The visible sheets, by how many numbers they have."""
        visible = [name for name in self.grids if name not in self.hidden] or list(self.grids)
        return sorted(visible, key=lambda name: -_count_numbers(self.grids[name]))


def _count_numbers(grid: Grid | DataError) -> float:
    if isinstance(grid, DataError):
        # A sheet that was refused as too large most likely holds the table, so its fault is reported first.
        return math.inf
    return sum(int(matches(grid.packed_column(c), NUMBER.pattern).sum()) for c in range(grid.width))


def read_sheets(content: bytes, encoding: str | None = None, expected: Expected | None = None) -> Sheets:
    if len(content) > MAX_BYTES:
        raise DataError(f"The file is larger than {MAX_MEGABYTES} MB. Keep fewer rows or columns.")
    content = unpacked_file(content)
    match kind := format_of(content):
        case "":
            sheets = _read_text(content, encoding, expected)
        case "zip":
            sheets = Sheets(*read_zipped(content))
        case "xls":
            sheets = Sheets(*read_xls(content))
        case "Stata" | "Parquet":
            grid, notes = read_with_pandas(content, kind)
            sheets = Sheets({"": grid}, notes=notes)
        case "gzip" | "bz2" | "lzma":
            raise DataError("This file is compressed twice. Unpack it, and choose the table.")
        case _:
            raise DataError(
                f"This is {kind}, which cannot be read as a table. Save the table as CSV or xlsx."
            )
    if all(isinstance(grid, Grid) and not grid for grid in sheets.grids.values()):
        raise DataError("The file is empty. Choose one with a row for each point.")
    return sheets


def _read_text(content: bytes, encoding: str | None, expected: Expected | None) -> Sheets:
    text, notes = _decoded(content, encoding, expected.encoding if expected else "")
    if _BINARY.search(text[:2000]):
        raise DataError("This is a binary file, not a table. Save it as CSV UTF-8 or xlsx.")
    is_arff = re.search(r"(?im)^[ \t]*+@attribute\s", text[:100_000])
    return Sheets(
        {"": read_arff(text) if is_arff else read_delimited(text, expected)},
        notes=notes,
        encoding=encoding or "",
    )


def _decoded(content: bytes, encoding: str | None, trained: str) -> tuple[str, tuple[str, ...]]:
    """The text, and a note if its encoding was guessed. `trained` is the training table's encoding."""
    if encoding:
        try:
            return content.decode(encoding).removeprefix("\ufeff"), ()
        except LookupError as error:
            raise DataError(
                f"There is no encoding “{encoding}”. Try gbk, big5, shift_jis or cp1251."
            ) from error
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            raise DataError(f"Line {line} is not {encoding} text. Choose another encoding.") from error
    from bs4.dammit import UnicodeDammit

    # Without a byte-order mark, these encodings are tried in order. Statistical guessing misreads tables,
    # which have too few letters to judge by.
    order = ["utf-8", trained, "windows-1252", "latin-1"]
    if b"\0" in content:
        # Zeros are valid in UTF-8, but only UTF-16 and UTF-32 put them into a table.
        order.insert(0, trained)
    decoded = UnicodeDammit(content, user_encodings=list(filter(None, order)))
    used = decoded.original_encoding or "utf-8"
    note = f"The text was read as {used}. If names look wrong, choose its encoding."
    return decoded.unicode_markup or "", () if used.startswith("utf") else (note,)

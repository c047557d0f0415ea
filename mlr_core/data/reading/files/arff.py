"""Weka's ARFF to a grid of cells.

scipy's reader is not used, because it takes its rules for quotes from the first row alone.
"""

import re
from dataclasses import replace

from mlr_core.data.dataset import DataError
from mlr_core.data.limits import SPARE_ROWS, check_shape
from mlr_core.data.reading.grid import Grid, to_grid

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)")
_CELL = re.compile(rf"(?:^|,)\s*+({_QUOTED}|[^,]*)")


def read_arff(text: str) -> Grid:
    stripped = enumerate(map(str.strip, text.splitlines()), start=1)
    lines = [(number, line) for number, line in stripped if line and not line.startswith("%")]
    attributes = [found for _, line in lines if line[0] == "@" and (found := _ATTRIBUTE.fullmatch(line))]
    check_shape(len(lines) - len(attributes) - SPARE_ROWS, len(attributes))
    start = next((at for at, (_, line) in enumerate(lines) if line.lower().startswith("@data")), None)
    if start is None:
        raise DataError(
            "This ARFF file has no line “@data” above its rows. Add it, or save the table as CSV."
        )
    if any(line[0] == "{" for _, line in lines[start:]):
        raise DataError("This ARFF file has sparse rows, which cannot be read. Save it as CSV.")
    names = []
    levels = {}
    for column, attribute in enumerate(attributes):
        name, kind = attribute.groups()
        names.append(_unquoted(name))
        # A nominal attribute lists its levels in curly brackets.
        if kind.startswith("{"):
            listed, _, _ = kind[1:].partition("}")
            levels[column] = tuple(_cells(listed))
    header_line, _ = lines[start]
    rows = [(number, _cells(line)) for number, line in lines[start + 1 :]]
    grid = to_grid([(header_line, names), *rows])
    return replace(grid, is_typed=True, decimal=".", levels=levels, empty_lines=())


def _cells(line: str) -> list[str]:
    if "," not in line:
        line = line.replace("\t", ",")
    return [_unquoted(cell.strip()) for cell in _CELL.findall(line)]


def _unquoted(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\""
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if is_quoted else cell

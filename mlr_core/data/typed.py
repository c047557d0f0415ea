"""A small matrix that someone typed or pasted."""

import re

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import DataError


def parse_matrix(text: str) -> Floats:
    """A row a line, or rows in brackets as numpy and lecture notes print them."""
    text = re.sub(r"[\])]\s*,?\s*[\[(]", "\n", text.replace("−", "-"))
    lines = [re.sub(r"array|[\[\]()]", " ", line).strip(" \t,;") for line in text.splitlines()]
    rows = [_cells(line) for line in lines if line]
    if not rows:
        raise DataError("There are no numbers. Type one row on each line.")
    for number, row in enumerate(rows, start=1):
        if len(row) != len(rows[0]):
            raise DataError(
                f"Row {number} has {len(row)} numbers but row 1 has {len(rows[0])}. Make them equal."
            )
        for cell in row:
            if not re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?", cell):
                raise DataError(
                    f"“{cell[:20]}” in row {number} is not a number. Write numbers like 3 or -0.25."
                )
    return np.array(rows, dtype=np.float64)


def _cells(line: str) -> list[str]:
    # Where tabs, semicolons or spaces part the numbers, a comma between digits marks decimals.
    if re.search(r"[0-9][\t; ]+[-+.0-9]", line):
        line = re.sub(r"(?<=[0-9]),(?=[0-9])", ".", line)
    return re.split(r"[\s,;]+", line)


def format_matrix(matrix: Floats, digits: int = 13) -> str:
    return "\n".join("   ".join(f"{value:z.{digits}g}" for value in row) for row in matrix)

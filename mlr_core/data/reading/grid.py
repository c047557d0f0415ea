"""Rows of text cells, before anything is known about headers or numbers."""

import itertools
from collections.abc import Iterable, Sequence

import pandas as pd

from mlr_core.data.limits import SPARE_ROWS, check_shape

# Rows turned into compact columns at a time: Python strings take ten times the file's size.
_CHUNK = 2_000


def to_grid(numbered_rows: Iterable[tuple[int, Sequence[str]]]) -> pd.DataFrame:
    """Trimmed cells indexed by line number, without empty rows. Cells that a short row lacks are NA."""
    rows = ((line, row) for line, row in numbered_rows if any(map(str.strip, row)))
    chunks, count = [], 0
    while chunk := dict(itertools.islice(rows, _CHUNK)):
        count += len(chunk)
        check_shape(count - SPARE_ROWS, max(map(len, chunk.values())) - 1)
        columns = dict(enumerate(itertools.zip_longest(*chunk.values())))
        chunks.append(pd.DataFrame(columns, index=list(chunk), dtype="string"))
    if not chunks:
        return pd.DataFrame()
    grid = pd.concat(chunks).astype("string")
    return pd.DataFrame({column: cells.str.strip() for column, cells in grid.items()})

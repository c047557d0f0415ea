"""CSV that a spreadsheet opens as text and numbers, never as formulas."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from mlr_core.data.dataset import Dataset, has_weights, labels_of, recipe_of

_FORMULA = re.compile(r"'*[-+=@\t\r]")
_SIGNED_NUMBER = re.compile(r"[-+]([0-9]++|[0-9]*+\.[0-9]++)")


def guarded(text: str) -> str:
    """Put an apostrophe before text that looks like a formula, so that a spreadsheet takes it for text."""
    return "'" + text if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def unguarded(text: str) -> str:
    """Take off the apostrophe that `guarded` has put on, and no other."""
    return text[1:] if text.startswith("'") and guarded(text[1:]) == text else text


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    out = io.StringIO()
    # Quoting all text keeps a name with a semicolon in one cell, whatever separator the reader assumes.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(guarded, header))
    for row in rows:
        writer.writerow([guarded(cell) if isinstance(cell, str) else cell for cell in row])
    # Excel needs the byte-order mark to recognise UTF-8.
    return out.getvalue().encode("utf-8-sig")


def own_columns(data: Dataset) -> list[tuple[str, Sequence[object]]]:
    """The columns in use as their table had them, with categories in words."""
    recipe = recipe_of(data)
    return list(zip([column.name for column in recipe.columns], recipe.decoded(data.X), strict=True))


def columns_csv(columns: Sequence[tuple[str, Sequence[object]]]) -> bytes:
    header = [name for name, _ in columns]
    rows = zip(*(cells for _, cells in columns), strict=True)
    return to_csv(header, rows)


def dataset_csv(data: Dataset) -> bytes:
    from mlr_core.data.reading.grid import cell_text

    counts: list[tuple[str, Sequence[object]]] = []
    if data.counts is not None:
        # In Orange's format, w# marks a column of weights. The reader then takes it for the counts again.
        cells = data.counts.tolist()
        counts.append(("w#count", list(map(cell_text, cells)) if has_weights(data) else cells))
    return columns_csv([*counts, *own_columns(data), ("class", labels_of(data))])

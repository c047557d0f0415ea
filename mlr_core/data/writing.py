"""CSV that a spreadsheet opens as text and numbers, never as formulas."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from mlr_core.data.dataset import Dataset, labels_of

_FORMULA = re.compile(r"'*[-+=@\t\r]")
_SIGNED_NUMBER = re.compile(r"[-+]([0-9]++|[0-9]*+\.[0-9]++)")


def guarded(text: str) -> str:
    """A leading apostrophe tells a spreadsheet that the cell is text."""
    return "'" + text if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and guarded(text[1:]) == text else text


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    out = io.StringIO()
    # Quoting all text keeps a name with a semicolon in one cell, whatever separator the reader assumes.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(guarded, header))
    writer.writerows([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    # Excel needs the byte-order mark to recognise UTF-8.
    return out.getvalue().encode("utf-8-sig")


def dataset_csv(data: Dataset) -> bytes:
    rows = ([*point, label] for point, label in zip(data.X.tolist(), labels_of(data), strict=True))
    if data.counts is None:
        return to_csv([*data.feature_names, "class"], rows)
    counted = ([count, *row] for count, row in zip(data.counts.tolist(), rows, strict=True))
    return to_csv(["count", *data.feature_names, "class"], counted)

"""Values so far from the rest of their column that they are more likely a code than a measurement."""

from collections.abc import Sequence

import numpy as np

from mlr_core.arrays import Floats, Mask

# A value is an outlier if it is this many widths of its column's middle 80% away from the centre.
_FAR = 20
_USUAL_CODES = (99, 999, 9999, -9, -99, -999)
MARK_AS_MISSING = (
    "mark it as missing under “Counts, categories and missing values” (in Python, with missing=)"
)


def outlying_cells(X: Floats) -> Mask:
    low, high = np.quantile(X, [0.1, 0.9], axis=0, method="nearest")
    centre = (low + high) / 2
    width = high - low
    is_outlier: Mask = (width > 0) & (np.abs(X - centre) > _FAR * width)
    return is_outlier


def wild_notes(
    X: Floats, names: Sequence[str], unit: str, numbers: Sequence[int], remedy: str = MARK_AS_MISSING
) -> list[str]:
    """A note on the first outlier, if any. It calls a row by `unit` and its number, as in “Line 7”."""
    rows, columns = np.nonzero(outlying_cells(X))
    if not len(rows):
        return []
    row = rows[0]
    column = columns[0]
    others = f" ({len(rows) - 1:,} more like it)" if len(rows) > 1 else ""
    return [
        f"{unit} {numbers[row]} has “{names[column]}” = {X[row, column]:g}, far from all the "
        f"rest{others}. A number such as 9999 usually means missing: if so, {remedy}."
    ]


def on_codes(values: Floats, name: str) -> list[str]:
    """A note on a usual code for “no answer”, such as 99, which can be too common to count as an outlier."""
    for code in _USUAL_CODES:
        others = values[values != code]
        rows = len(values) - len(others)
        if not 1 < rows < len(others):
            continue
        distance = np.abs(others - code).min()
        spread = np.ptp(others)
        if spread > 0 and distance > 2 * spread:
            return [
                f"“{name}” is {code} in {rows:,} rows, far from its other values. "
                f"If that means “no answer”, {MARK_AS_MISSING}."
            ]
    return []

"""Values so far from the rest of their column that they are more likely a code than a measurement."""

from collections.abc import Sequence

import numpy as np

from mlr_core.arrays import Floats, Mask

# In widths of the column's middle 80%.
_FAR = 20


def wild_cells(X: Floats) -> Mask:
    low, high = np.quantile(X, [0.1, 0.9], axis=0, method="nearest")
    wild: Mask = (high > low) & (np.abs(X - (low + high) / 2) > _FAR * (high - low))
    return wild


def wild_notes(X: Floats, names: Sequence[str], unit: str, numbers: Sequence[int]) -> list[str]:
    """`numbers` says which `unit`, such as a line of a file, each row is."""
    rows, columns = np.nonzero(wild_cells(X))
    if not len(rows):
        return []
    others = f" ({len(rows) - 1:,} more like it)" if len(rows) > 1 else ""
    return [
        f"{unit} {numbers[rows[0]]} has “{names[columns[0]]}” = {X[rows[0], columns[0]]:g}, far from all the "
        f"rest{others}. A number such as 9999 usually means missing: if so, mark it as missing."
    ]


def on_codes(values: Floats, name: str) -> list[str]:
    """Such a code can be too common to count as wild."""
    for code in (99, 999, 9999, -9, -99, -999):
        rows, others = int((values == code).sum()), values[values != code]
        if rows > 1 and len(others) > rows and np.abs(others - code).min() > 2 * np.ptp(others) > 0:
            return [
                f"“{name}” is {code} in {rows:,} rows, far from its other values. If that means “no answer”, "
                "mark it as missing."
            ]
    return []

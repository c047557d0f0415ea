"""Data sets that come with the app, with their credits."""

from functools import cache
from pathlib import Path

import numpy as np

from mlr_core.data.dataset import DataError, Dataset

CREDITS = {
    "worked": "The 15-point example from Sargur Srihari's lecture “Multiclass Logistic Regression” "
    "(University at Buffalo).",
    "iris": "Iris: R. A. Fisher (1936), measured by Edgar Anderson.",
    "penguins": "Palmer penguins: Horst, Hill and Gorman (2020), from Kristen Gorman and the Palmer Station "
    "LTER; CC0. Two of the 344 birds were not measured and are left out.",
    "digits": "Optical Recognition of Handwritten Digits: E. Alpaydin and C. Kaynak (1998), UCI Machine "
    "Learning Repository; CC BY 4.0. The 1,797 images of its test set, with the pixels scaled to 0..1.",
}

PIXELS = tuple(f"pixel {row + 1},{column + 1}" for row, column in np.ndindex(8, 8))
_WORKED_POINTS = [
    [(1.7, 9.8), (1.2, 9.5), (1.5, 9.0), (1.6, 9.5), (1.5, 9.0)],
    [(5.1, 5.3), (5.2, 5.5), (5.5, 5.3), (5.2, 5.8), (5.0, 5.7)],
    [(9.7, 0.2), (9.8, 0.3), (9.2, 0.1), (9.5, 0.8), (9.9, 0.2)],
]


@cache
def sample(name: str) -> Dataset:
    """Data with every feature: "iris", "penguins", "digits" or "worked"."""
    if name not in CREDITS:
        raise DataError(f"There is no sample {name!r}. Choose one of: {', '.join(CREDITS)}.")
    if name == "digits":
        counts = np.loadtxt(Path(__file__).with_name("digits.csv.gz"), dtype=np.intp, delimiter=",")
        return Dataset(counts[:, :-1] / 16, counts[:, -1], PIXELS)
    if name == "worked":
        return Dataset(np.concatenate(_WORKED_POINTS), np.repeat(["C1", "C2", "C3"], 5))
    table = np.loadtxt(Path(__file__).with_name(f"{name}.csv"), dtype=str, delimiter=",")
    return Dataset(table[1:, :-1], table[1:, -1], list(table[0, :-1]))

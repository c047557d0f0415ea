"""Data sets that come with the app, with their credits."""

from functools import cache
from pathlib import Path

import numpy as np

from mlr_core.data.dataset import Dataset

CREDITS = {
    "worked": "The 15-point example from Sargur Srihari's lecture “Multiclass Logistic Regression” "
    "(University at Buffalo).",
    "iris": "Iris: R. A. Fisher (1936), measured by Edgar Anderson.",
    "penguins": "Palmer penguins: Horst, Hill and Gorman (2020), from Kristen Gorman and the Palmer Station "
    "LTER; CC0. Two of the 344 birds were not measured and are left out.",
}

_WORKED_POINTS = [
    [(1.7, 9.8), (1.2, 9.5), (1.5, 9.0), (1.6, 9.5), (1.5, 9.0)],
    [(5.1, 5.3), (5.2, 5.5), (5.5, 5.3), (5.2, 5.8), (5.0, 5.7)],
    [(9.7, 0.2), (9.8, 0.3), (9.2, 0.1), (9.5, 0.8), (9.9, 0.2)],
]


@cache
def sample(name: str) -> Dataset:
    """One of `CREDITS`, with all its measurements."""
    if name == "worked":
        return Dataset(np.concatenate(_WORKED_POINTS), np.repeat(["C1", "C2", "C3"], 5))
    table = np.loadtxt(Path(__file__).with_name(f"{name}.csv"), dtype=str, delimiter=",")
    return Dataset(table[1:, :-1], table[1:, -1], list(table[0, :-1]))

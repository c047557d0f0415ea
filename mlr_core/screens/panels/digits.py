"""The panels that handwritten digits have in place of decision regions."""

import numpy as np

from mlr_core.data.dataset import Dataset
from mlr_core.data.samples import PIXELS
from mlr_core.playback.spec import (
    Choice,
)
from mlr_core.plots import images, theme
from mlr_core.screens.panels.regions import model_of
from mlr_core.training.problem import Problem

TITLE = "What each class looks for"


def are_images(problem: Problem) -> bool:
    return problem.data.feature_names == PIXELS and problem.objective.shape[0] == 1 + len(PIXELS)


def weight_images(problem: Problem, series: str, across: int = 5, named: bool = True) -> Choice:
    """A class's 64 weights, laid out like the pixels that they multiply."""
    classes = problem.data.classes
    places = images.tiles(len(classes), across, gap_above=1 + named)
    image, pixel = np.divmod(places, images.SIDE**2)
    return {
        "kind": "matrix",
        "figure": images.mosaic(places, np.zeros(places.size), theme.DIVERGING, classes if named else ()),
        "series": series,
        # The series is M×K, with the biases first.
        "cells": np.where(places < 0, -1, (pixel + 1) * len(classes) + image),
        "peak": 0,
        "tools": False,
        "note": "ink on orange: for · on blue: against",
    }


def pad(problem: Problem, parts: dict[str, Dataset]) -> Choice:
    """The drawing pad, which also shows the images in a cell of the confusion matrix."""
    classes = problem.data.classes
    return {
        "series": "weights",
        "model": model_of(problem),
        "classes": classes,
        "colours": [theme.colour(label) for label in range(len(classes))],
        "images": {
            name: {"sixteenths": np.rint(16 * rows.X).astype(np.uint8), "labels": rows.y.astype(np.uint8)}
            for name, rows in parts.items()
        },
        "imagesSetting": "rows",
        "hint": "or click a cell of the confusion matrix",
    }

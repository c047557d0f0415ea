"""Predictions: for one point with its arithmetic, and for a drawn digit."""

import zlib
from collections.abc import Sequence

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import DataError, in_class_order, recipe_of
from mlr_core.data.new_rows.typed_point import typed_numbers
from mlr_core.data.number_grammar import with_one_reading
from mlr_core.data.recipe import Column
from mlr_core.lab import panels
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings.declaration import Control
from mlr_core.lab.visitor import Visitor
from mlr_core.model.demonstrations import as_shifted
from mlr_core.playback.board import board
from mlr_core.playback.spec import Frames
from mlr_core.plots import explainers
from mlr_core.plots.names import shortened
from mlr_core.screens.blocks import (
    Formula,
    Group,
    Part,
    Parts,
    Player,
    Setting,
    Text,
    columns,
    row,
)
from mlr_core.screens.evaluate.new_rows import data_in_use, new_rows_file
from mlr_core.screens.inputs import Draft
from mlr_core.screens.numbers import table
from mlr_core.screens.panels import digits
from mlr_core.screens.players import chart, player

_MOST_NAMED = 12


def describe(visitor: Visitor, lab: Lab) -> Group:
    if digits.are_images(lab.problem):
        files = [*new_rows_file(visitor, lab), *data_in_use(visitor, lab)]
        return columns([_pad(visitor, lab)], files, shares=[3, 2])
    numbers: list[float] = []
    arithmetic: list[Part]
    try:
        if _number_columns(lab):
            numbers = typed_numbers(_numbers_draft(visitor, lab).text, lab.data)
        arithmetic, bars = _prediction(visitor, lab, _point(visitor, lab, numbers))
    except DataError as error:
        arithmetic = [Text(str(error), "error")]
        bars = None
    left = [*_numbers_box(visitor, lab, numbers), _level_menus(visitor, lab), *arithmetic]
    return columns([*left, *data_in_use(visitor, lab)], [bars, *new_rows_file(visitor, lab)], shares=[3, 2])


def _draft(visitor: Visitor, columns: Sequence[Column], standing: str) -> Draft:
    """Each set of columns has its own draft, so that text typed for one table is never read for another."""
    return Draft(visitor, f"typed_point_{zlib.crc32(repr(columns).encode())}", standing)


def _number_columns(lab: Lab) -> list[Column]:
    return [column for column in recipe_of(lab.data).columns if not column.levels]


def _numbers_draft(visitor: Visitor, lab: Lab) -> Draft:
    """The typed numbers. Until some are typed, they are the columns' medians."""
    medians = []
    for column, span in recipe_of(lab.data).spans:
        if not column.levels:
            medians.append(with_one_reading(f"{np.median(lab.data.X[:, span]):.6g}"))
    return _draft(visitor, _number_columns(lab), ", ".join(medians))


def _level(visitor: Visitor, column: Column) -> Draft:
    return _draft(visitor, [column], column.levels[0])


def _numbers_box(visitor: Visitor, lab: Lab, numbers: list[float]) -> Parts:
    """The box for the point's numbers. Below it are the values as they were read, or else their order."""
    names = [column.name for column in _number_columns(lab)]
    if not names:
        return
    explained = "One number for each feature, written as in the table. Press Enter to use them."
    yield _numbers_draft(visitor, lab).box("A point", explained)
    if numbers:
        lead = "Read as"
        items = [f"{name} = {number:.12g}" for name, number in zip(names, numbers, strict=True)]
    else:
        lead = "Its" if len(names) == 1 else "In this order:"
        items = names
    if len(items) > _MOST_NAMED:
        items = [*items[:_MOST_NAMED], "…"]
    yield Text(f"{lead} {', '.join(items)}.", "note")


def _level_menus(visitor: Visitor, lab: Lab) -> Group:
    menus = []
    for at, column in enumerate(recipe_of(lab.data).categories):
        [label] = shortened([column.name], 20)
        titles = {name: name for name in in_class_order(column.levels)}
        control = Control("menu", label, "The point's level of this category.", titles)
        level = _level(visitor, column)
        menus.append(Setting(f"level_{at}", control, level.text, level.keep))
    return row(*menus)


def _point(visitor: Visitor, lab: Lab, numbers: list[float]) -> Floats:
    """The features of the typed numbers and the chosen levels, in the order of the data's columns."""
    remaining = iter(numbers)
    point: list[float] = []
    for column in recipe_of(lab.data).columns:
        if column.levels:
            chosen = _level(visitor, column).text
            point += [float(level == chosen) for level in column.levels[1:]]
        else:
            point.append(next(remaining))
    return np.array(point)


def _pad(visitor: Visitor, lab: Lab) -> Player:
    choice = digits.pad(lab.problem, {"train": lab.training}) | {"hint": ""}
    frames: dict[str, Frames] = {"weights": {"steps": [0], "values": lab.run.weights[[lab.step]]}}
    drawn = board([panels.PAD.showing(choice)], frames=frames)
    return player(visitor, "pad", drawn, scene=f"step {lab.step}")


def _prediction(visitor: Visitor, lab: Lab, point: Floats) -> tuple[list[Part], Part]:
    """The tables that work out the point's prediction, and the chart of the result."""
    classes = lab.data.classes
    features = lab.problem.features
    loss = lab.problem.objective.loss
    phi = features(point[None])[:, 0]
    weights = lab.run.weights[lab.step]
    activations = phi @ weights
    products = np.column_stack([phi, phi[:, None] * weights])
    titles = features.titles(lab.data.feature_names)
    terms = [f"{term} ({title})" for term, title in zip(features.names, titles, strict=True)]
    rows = {"a, their sum": activations}
    if loss.link == "sigmoid":
        shares = as_shifted(loss.logits_t(activations)).probabilities
        rows |= {"y = σ(a)": loss.outputs_t(activations), "probability: ÷ their sum": shares}
    if loss.is_softmax:
        stages = as_shifted(activations)
        rows |= {"exp(a − max a)": stages.exponentials, "probability: ÷ their sum": stages.probabilities}
    values = list(rows.values())
    winner = int(activations.argmax())
    arithmetic: list[Part] = [
        Formula(r"Each basis function times its weights, $\phi_m W_{mk}$"),
        table(visitor, "Products", products, terms, ["φ", *classes], visible=9),
        table(visitor, "Prediction", values, list(rows), classes, marked=[(len(rows) - 1, winner)]),
    ]
    axis = "Probability" if loss.gives_probabilities else "Output"
    extent = [0.0, 1.0] if loss.gives_probabilities else None
    title = f"The typed point: {shortened(classes, 28)[winner]}"
    bars = explainers.class_bars(values[-1], axis, extent, classes)
    return arithmetic, chart(visitor, panels.PREDICTION, bars, title=title, scene=f"step {lab.step}")

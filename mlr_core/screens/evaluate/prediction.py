"""Predictions: for one point with its arithmetic, and for a drawn digit."""

import zlib
from collections.abc import Sequence

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import LARGEST_VALUE, DataError, in_class_order, recipe_of
from mlr_core.data.recipe import Column
from mlr_core.data.typed import parse_numbers
from mlr_core.data.wording import counted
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
from mlr_core.screens.evaluate.new_rows import prediction_files
from mlr_core.screens.inputs import Draft
from mlr_core.screens.numbers import table
from mlr_core.screens.panels import digits
from mlr_core.screens.players import chart, player

_MOST_NAMED = 12


def describe(visitor: Visitor, lab: Lab) -> Group:
    if digits.are_images(lab.problem):
        return columns([_pad(visitor, lab)], prediction_files(visitor, lab), shares=[3, 2])
    inputs = list(_inputs(visitor, lab))
    try:
        arithmetic, bars = _prediction(visitor, lab, _point(visitor, lab))
    except DataError as error:
        arithmetic = [Text(str(error), "error")]
        bars = None
    return columns([*inputs, *arithmetic], [bars, *prediction_files(visitor, lab)], shares=[3, 2])


def _draft(visitor: Visitor, columns: Sequence[Column], standing: str) -> Draft:
    """What was typed for other columns means nothing here."""
    return Draft(visitor, f"typed_point_{zlib.crc32(repr(columns).encode())}", standing)


def _numbers(visitor: Visitor, lab: Lab) -> tuple[list[Column], Draft]:
    spans = [(column, span) for column, span in recipe_of(lab.data).spans if not column.levels]
    medians = ", ".join(f"{np.median(lab.data.X[:, span]):.6g}" for _, span in spans)
    columns = [column for column, _ in spans]
    return columns, _draft(visitor, columns, medians)


def _level(visitor: Visitor, column: Column) -> Draft:
    return _draft(visitor, [column], column.levels[0])


def _inputs(visitor: Visitor, lab: Lab) -> Parts:
    numeric, draft = _numbers(visitor, lab)
    if names := [column.name for column in numeric]:
        order = ", ".join(names if len(names) <= _MOST_NAMED else [*names[:_MOST_NAMED], "…"])
        yield draft.box("A point", "One number for each feature. Press Enter to use them.")
        yield Text(f"Its {order}." if len(names) == 1 else f"In this order: {order}.", "note")
    menus = []
    for at, column in enumerate(recipe_of(lab.data).categories):
        titles = {name: name for name in in_class_order(column.levels)}
        level = _level(visitor, column)
        control = Control(
            "menu", shortened([column.name], 20)[0], "The point's level of this category.", titles
        )
        menus.append(Setting(f"level_{at}", control, level.text, level.keep))
    yield row(*menus)


def _point(visitor: Visitor, lab: Lab) -> Floats:
    numeric, draft = _numbers(visitor, lab)
    typed = parse_numbers(draft.text, len(numeric)) if numeric else []
    if len(typed) != len(numeric) or any(abs(value) > LARGEST_VALUE for value in typed):
        raise DataError(
            f"Give {counted(len(numeric), 'number')}, one for each feature, "
            f"and none beyond ±{LARGEST_VALUE:g}."
        )
    point: list[float] = []
    for column in recipe_of(lab.data).columns:
        if column.levels:
            point += [float(level == _level(visitor, column).text) for level in column.levels[1:]]
        else:
            point.append(typed.pop(0))
    return np.array(point)


def _pad(visitor: Visitor, lab: Lab) -> Player:
    choice = digits.pad(lab.problem, {"train": lab.training}) | {"hint": ""}
    frames: dict[str, Frames] = {"weights": {"steps": [0], "values": lab.run.weights[[lab.step]]}}
    drawn = board([panels.PAD.showing(choice)], frames=frames)
    return player(visitor, "pad", drawn, scene=f"step {lab.step}")


def _prediction(visitor: Visitor, lab: Lab, point: Floats) -> tuple[list[Part], Part]:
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
    axis, extent = ("Probability", [0.0, 1.0]) if loss.gives_probabilities else ("Output", None)
    title = f"Predicted: {shortened(classes, 28)[winner]}"
    bars = explainers.class_bars(values[-1], axis, extent, classes)
    return arithmetic, chart(visitor, panels.PREDICTION, bars, title=title, scene=f"step {lab.step}")

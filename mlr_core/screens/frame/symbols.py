"""Our symbols, which are Bishop's, beside the other common notation."""

from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Parts, Table, Text

_PAGES_WITH_FORMULAS = ("one-step", "softmax", "evaluate", "practice")
# Each meaning has our symbol, and then the other one.
_SYMBOLS = {
    "Inputs, a row for each point": ("Φ", "X"),
    "One point's inputs": ("φ", "x"),
    "Weights, with the biases": ("W", "θ, or W and b"),
    "Activations, or logits": ("a", "z"),
    "Predicted probabilities": ("y", "ŷ"),
    "Targets, one-hot": ("t", "y"),
    "Loss": ("E", "J, or L"),
    "Learning rate": ("η", "α"),
    "L2 penalty": ("λ", "λ, or 1 / C"),
    "Number of points": ("N", "m"),
    "Number of classes": ("K", "K, or C"),
    "Gradient": ("Φᵀ(Y − T)", "Xᵀ(Ŷ − Y)"),
}


def has_formulas(visitor: Visitor) -> bool:
    place = visitor.place
    in_beat = place and (place.beat.formula or place.beat.has_inline_formula)
    return visitor.navigation.page in _PAGES_WITH_FORMULAS or bool(in_beat)


def symbols() -> Parts:
    columns = ["Here", "Elsewhere"]
    yield Table("Symbols", list(_SYMBOLS.values()), list(_SYMBOLS), columns, columns, "Meaning")
    yield Text("Take care with two letters. Here y is a prediction, and z is a standardised feature.", "note")

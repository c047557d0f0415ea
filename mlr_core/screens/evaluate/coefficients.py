"""Coefficients that a person can use."""

from functools import partial

from mlr_core.lab.computing.results import Lab
from mlr_core.lab.explanations.coefficients import TEXTBOOK_FIT, coefficient_table, ratio_text, sentence
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Button, Parts, Text, row, stack
from mlr_core.screens.inputs import setting
from mlr_core.screens.numbers import table


def describe(visitor: Visitor, lab: Lab) -> Parts:
    found = coefficient_table(lab)
    chosen = min(lab.experiment.coefficient, len(found.names) - 1)
    yield row(
        setting(visitor, "baseline", value=found.baseline, titles=dict(enumerate(lab.data.classes))),
        setting(visitor, "coefficient", value=chosen, titles=dict(enumerate(found.names))),
        Button(
            "Fit all rows to the optimum",
            partial(visitor.change, **TEXTBOOK_FIT),
            "As a statistics package would: no test rows, no penalty, and Newton's method to the end. "
            "These settings then hold on every page, and for other data.",
            weight="primary" if found.caveats else "secondary",
        ),
    )
    yield Text(sentence(lab, found, chosen))
    yield stack(*(Text(caveat, "remark") for caveat in found.caveats))
    numbers = table(
        visitor,
        "Coefficients",
        list(zip(*found.columns.values(), strict=True)),
        found.names,
        list(found.columns),
        corner="In the data's own units",
        marked=[(chosen, column) for column in range(len(found.columns))],
        forms={"Odds ratio": ratio_text},
    )
    yield stack(numbers, name="coefficients")

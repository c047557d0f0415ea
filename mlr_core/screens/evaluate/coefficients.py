"""Coefficients that a person can use: in words, as a picture, and as a statistics package prints them."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import DataError, recipe_of
from mlr_core.data.writing import to_csv
from mlr_core.lab import panels
from mlr_core.lab.computing.budgets import refuse_if_heavy, work
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.explanations.coefficients import (
    TEXTBOOK_FIT,
    CoefficientTable,
    coefficient_table,
    odds_ratio,
    ratio_text,
    sentence,
    step_text,
)
from mlr_core.lab.lessons.presenting import hides
from mlr_core.lab.settings.run import RunSettings
from mlr_core.lab.visitor import Visitor
from mlr_core.plots.intervals import forest
from mlr_core.plots.names import shortened
from mlr_core.screens.blocks import Block, Button, FileOut, Fold, Parts, Player, Text, row, stack
from mlr_core.screens.inputs import setting
from mlr_core.screens.numbers import table
from mlr_core.screens.players import chart
from mlr_core.training.analysis import inference
from mlr_core.training.summary import comparisons

_MOST_DRAWN = 18
_MOST_LISTED = 40
# Newton's method needs about this many steps for a refit.
_REFIT_STEPS = 8


def describe(visitor: Visitor, lab: Lab) -> Parts:
    found = coefficient_table(lab)
    chosen = min(lab.experiment.coefficient, len(found.names) - 1)
    yield row(
        setting(visitor, "baseline", value=found.baseline, titles=dict(enumerate(lab.data.classes))),
        setting(visitor, "coefficient", value=chosen, titles=dict(enumerate(found.names))),
        refit_button(visitor, lab, is_urged=bool(found.caveats)),
    )
    yield Text(sentence(lab, found, chosen))
    yield stack(*(Text(caveat, "remark") for caveat in found.caveats))
    yield _picture(visitor, lab, found, chosen)
    yield Text(comparisons(lab.data.classes[found.baseline], recipe_of(lab.data)), "note")
    yield Fold(
        "The numbers", partial(_numbers, visitor, lab, found, chosen), is_open=bool(lab.experiment.lesson)
    )


def _is_textbook_fit(lab: Lab) -> bool:
    """Whether the weights on the screen are already those that the refit would give."""
    if lab.step < lab.run.steps:
        return False
    differing = {name for name, value in TEXTBOOK_FIT.items() if getattr(lab.experiment, name) != value}
    if lab.run.history.stop == "flat":
        # Every solver that ends with a flat gradient is at the optimum, so only the objective must match.
        return differing.isdisjoint({"test_share", "l2", "loss", "balanced"})
    return differing <= {"step"}


def refit_button(visitor: Visitor, lab: Lab, is_urged: bool = False) -> Button | None:
    if _is_textbook_fit(lab):
        return None
    return Button(
        "Fit all rows to the optimum",
        partial(visitor.change, **TEXTBOOK_FIT),
        "As a statistics package would: no test rows, no penalty, and Newton's method to the end. "
        "These settings then hold on every page, and for other data.",
        weight="primary" if is_urged else "secondary",
    )


def _picture(visitor: Visitor, lab: Lab, found: CoefficientTable, chosen: int) -> Player:
    """A forest plot of the terms around the chosen one. It has intercepts only if there is nothing else."""
    everything = list(range(len(found.entries)))
    effects = [at for at in everything if found.entries[at].term] or everything
    centred_start = int(np.searchsorted(effects, chosen)) - _MOST_DRAWN // 2
    last_start = len(effects) - _MOST_DRAWN
    first = max(0, min(centred_start, last_start))
    drawn = effects[first : first + _MOST_DRAWN]
    entries = [found.entries[at] for at in drawn]
    short = dict(zip(lab.data.classes, shortened(lab.data.classes, 10), strict=True))
    as_odds = found.are_log_odds
    names = []
    for entry in entries:
        per = f" per {step_text(entry.step)}" if as_odds and entry.step != 1 else ""
        names.append(f"{short[entry.class_name]}: {entry.title}{per}")

    def drawn_values(column: str) -> Floats:
        values = found.per_step(column) if as_odds else found.columns[column]
        return values[drawn]

    limits = None
    if "z" in found.columns:
        limits = np.array([drawn_values("95% from"), drawn_values("95% to")])
    labels = [lab.data.classes.index(entry.class_name) for entry in entries]
    figure = forest(names, labels, drawn_values("Coefficient"), limits, as_odds)
    notes = ["dotted: no effect"] if limits is None else ["bars: 95% intervals", "dotted: no effect"]
    if len(drawn) < len(effects):
        notes.append(f"{len(drawn)} of {len(effects)}, around the one in words")
    title = "Odds ratios" if as_odds else "Coefficients"
    return chart(visitor, panels.ODDS, figure, " · ".join(notes), title=title, scene=f"step {lab.step}")


def _numbers(visitor: Visitor, lab: Lab, found: CoefficientTable, chosen: int) -> Parts:
    columns = dict(found.columns)
    if found.are_log_odds:
        # The table is given logarithms, since a ratio can be too large for a float.
        columns["Odds ratio"] = found.per_step("Coefficient")
        if any(entry.step != 1 for entry in found.entries):
            columns["For a step of"] = np.array([entry.step for entry in found.entries])
    yield table(
        visitor,
        "Coefficients",
        list(zip(*columns.values(), strict=True)),
        found.names,
        list(columns),
        corner="In the data's own units",
        marked=[(chosen, column) for column in range(len(columns))],
        forms={"Odds ratio": ratio_text, "For a step of": step_text},
        visible=_MOST_LISTED,
    )
    make = partial(_as_csv, lab, found, columns)
    yield FileOut("Coefficients as CSV", "coefficients.csv", make, "This table, in full precision.")
    if "z" in found.columns:
        yield Text(
            "z is the coefficient over its standard error. A small p says that z is too large for chance. "
            "The 95% limits are the coefficient's.",
            "note",
        )
        yield partial(_tests, visitor, lab)


def _as_csv(lab: Lab, found: CoefficientTable, columns: dict[str, Floats]) -> bytes:
    recipe = recipe_of(lab.data)
    baseline = lab.data.classes[found.baseline]
    reference = {feature: column.levels[0] for column in recipe.categories for feature in column.features}
    lines = []
    for at, entry in enumerate(found.entries):
        numbers = []
        for name, values in columns.items():
            numbers.append(odds_ratio(values[at]) if name == "Odds ratio" else float(values[at]))
        lines.append([entry.class_name, entry.title, *numbers, baseline, reference.get(entry.title, "")])
    return to_csv(["class", "term", *columns, "baseline class", "reference level"], lines)


def _tests(visitor: Visitor, lab: Lab) -> Iterator[Block]:
    fit = inference.goodness(lab.run, lab.step)
    names = ["Log-likelihood", "Intercepts alone", "AIC", "BIC", "McFadden's R²"]
    yield table(visitor, "Fit", [fit], ["The model"], names, heading_length=16)
    steps = _REFIT_STEPS * len(recipe_of(lab.data).columns)
    try:
        refuse_if_heavy(work(lab.problem, steps, hessians=True), "Testing each column", "the rows")
    except DataError as refusal:
        yield Text(str(refusal), "remark")
        return
    tests = lab.cached(
        "ratio tests", RunSettings, partial(inference.ratio_tests, lab.run, lab.step), lab.step
    )
    if tests and not hides(visitor, "numbers"):
        columns = [test.column for test in tests]
        cells = [test[1:] for test in tests]
        yield table(
            visitor,
            "Likelihood-ratio tests",
            cells,
            columns,
            ["χ²", "df", "p"],
            corner="Likelihood-ratio test",
        )
        yield Text(
            "Each test fits again without that column. A small p says that the fit needs the column.", "note"
        )
    lines = [[f"without {test.column}", *test[1:]] for test in tests]
    lines += [[name, value, "", ""] for name, value in zip(names, fit, strict=True)]
    make = partial(to_csv, ["measure", "value", "df", "p"], lines)
    yield FileOut("Tests and fit as CSV", "tests.csv", make, "Each test's χ², and the measures of fit.")

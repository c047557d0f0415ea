"""A run's coefficients as a table, and one of them as a sentence."""

import math
from typing import Any, NamedTuple

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import DataError, class_totals, coding_of
from mlr_core.lab.computing.results import Lab
from mlr_core.plots.names import shortened
from mlr_core.plots.theme import decimals
from mlr_core.training.analysis.coefficients import coefficients, is_fitted_twice
from mlr_core.training.analysis.inference import wald

TEXTBOOK_FIT: dict[str, Any] = {
    **{"test_share": 0, "l2": 0, "loss": "cross_entropy", "balanced": False, "start": "zeros", "earlier": ()},
    **{"solver": "newton", "damped": True, "conjugate": False, "newton_steps": 100, "step": 100},
}
WALD_COLUMNS = ("Coefficient", "Standard error", "z", "p", "95% from", "95% to")


class CoefficientTable(NamedTuple):
    """An entry for each term of each class but the baseline. `caveats` set it apart from a textbook's."""

    baseline: int
    entries: list[tuple[str, str]]
    names: list[str]
    columns: dict[str, Floats]
    caveats: list[str]


def on_the_fit(lab: Lab) -> list[str]:
    """Where the weights in use are not those of a finished fit to all the rows."""
    caveats = []
    if lab.step < lab.run.steps or lab.run.history.stop == "out_of_steps":
        caveats.append(f"These are the values at step {lab.step:,}. Further steps would change them.")
    if lab.test:
        used, rows = (class_totals(part).sum() for part in (lab.training, lab.data))
        caveats.append(f"These come from {used:,} of the {rows:,} rows; a textbook fits them all.")
    return caveats


def coefficient_table(lab: Lab) -> CoefficientTable:
    classes, caveats = lab.data.classes, on_the_fit(lab)
    baseline = lab.experiment.baseline if lab.experiment.baseline < len(classes) else 0
    terms = lab.problem.features.titles(lab.data.feature_names)
    entries = [(name, term) for k, name in enumerate(classes) if k != baseline for term in terms]
    columns = {"Coefficient": coefficients(lab.run, lab.step, baseline).T.ravel()}
    try:
        columns = dict(zip(WALD_COLUMNS, wald(lab.run, lab.step, baseline), strict=True))
    except DataError as reason:
        caveats.append(str(reason))
    if lab.problem.objective.loss.is_softmax:
        with np.errstate(over="ignore"):
            columns["Odds ratio"] = np.exp(columns["Coefficient"])
    elif is_fitted_twice(lab.run):
        caveats.append("Both classes fit the same log odds, with opposite signs. These are their mean.")
    else:
        caveats.append("These are differences between the classes' weights. They are not log odds.")
    # Two long names would leave no room for the term. The baseline has a menu of its own.
    against = f" against {classes[baseline]}" if max(map(len, classes)) <= 12 else ""
    short = dict(zip(classes, shortened(classes, 22), strict=True))
    short_term = dict(zip(terms, shortened(terms, 34), strict=True))
    names = [f"{short[name]}{against}: {short_term[term]}" for name, term in entries]
    return CoefficientTable(baseline, entries, names, columns, caveats)


def sentence(lab: Lab, table: CoefficientTable, index: int) -> str:
    (name, term), value = table.entries[index], table.columns["Coefficient"][index]
    pair = f"“{name}” against “{lab.data.classes[table.baseline]}”"
    if "Odds ratio" not in table.columns or lab.experiment.basis != "linear":
        quantity = "log odds" if is_fitted_twice(lab.run) else "activation"
        return f"The term “{term}” adds {value:.4g} times its value to the {quantity} of {pair}."
    factor, features = table.columns["Odds ratio"][index], lab.data.feature_names
    position = index % (len(features) + 1)
    if not position:
        return f"With every feature at 0, the odds of {pair} are {_ratio_in_words(factor)}."
    coding = coding_of(lab.data)
    column, span = next((column, span) for column, span in coding.spans if span.stop >= position)
    if column.levels:
        change = (
            f"Going from “{column.levels[0]}” to “{column.levels[position - span.start]}” in “{column.name}”"
        )
    elif np.isin(lab.data.X[:, span], (0, 1)).all():
        change = f"Going from 0 to 1 in “{term}”"
    else:
        change = f"Each extra unit of “{term}”"
    limits = ""
    if "95% from" in table.columns:
        with np.errstate(over="ignore"):
            low, high = (_ratio_in_words(np.exp(table.columns[end][index])) for end in WALD_COLUMNS[-2:])
        limits = f" Its 95% interval is {low} to {high}."
    others = ", with the other features held fixed" if len(coding.columns) > 1 else ""
    return f"{change} multiplies the odds of {pair} by {_ratio_in_words(factor)}{others}.{limits}"


def ratio_text(ratio: float) -> str:
    """Next to 1, with enough decimals to show three digits of its distance from 1."""
    distance = abs(ratio - 1)
    if not 1e-13 < distance < 0.01:
        return decimals(ratio)
    return f"{ratio:.{2 - math.floor(math.log10(distance))}f}"


def _ratio_in_words(ratio: float) -> str:
    return ratio_text(ratio) if abs(ratio - 1) < 0.1 else f"{ratio:.4g}"

"""A run's coefficients as a table, and one of them as a sentence."""

import math
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.dataset import DataError, class_totals, recipe_of
from mlr_core.data.wording import quoted
from mlr_core.lab.computing.results import Lab
from mlr_core.model.basis import Monomials
from mlr_core.model.whitening import without_round_off
from mlr_core.plots.names import shortened
from mlr_core.plots.theme import decimals
from mlr_core.training.analysis.coefficients import coefficients, is_fitted_twice
from mlr_core.training.analysis.collinearity import redundant_terms
from mlr_core.training.analysis.inference import wald

# These settings give the fit that a statistics textbook reports: the unpenalised optimum on all the rows.
TEXTBOOK_FIT: dict[str, Any] = {
    "test_share": 0,
    "l2": 0,
    "loss": "cross_entropy",
    "balanced": False,
    "start": "zeros",
    "earlier": (),
    "solver": "newton",
    "damped": True,
    "conjugate": False,
    "newton_steps": 100,
    "step": 100,
}
WALD_COLUMNS = ("Coefficient", "Standard error", "z", "p", "95% from", "95% to")
# The exponential of larger log odds would overflow, so their odds ratio is written from the logarithm.
_LARGEST_LOG = 700
# For a feature with this standard deviation or more, one unit is too small a change to show an effect.
_LARGE_SPREAD = 10_000


class Entry(NamedTuple):
    """One term of one class. `term` is the term's position in the basis, and `title` its name."""

    class_name: str
    term: int
    title: str
    # The odds ratio is given for a change of this size in the term.
    step: float


class CoefficientTable(NamedTuple):
    """An entry for each term of each class but the baseline. `caveats` set it apart from a textbook's."""

    baseline: int
    entries: list[Entry]
    names: list[str]
    columns: dict[str, Floats]
    caveats: list[str]
    are_log_odds: bool

    def per_step(self, column: str) -> Floats:
        """A column of log odds, for each term's step. Their exponentials are the odds ratios."""
        return self.columns[column] * [entry.step for entry in self.entries]


def on_the_fit(lab: Lab) -> list[str]:
    """Caveats for weights that are not those of a finished fit to all the rows."""
    caveats = []
    if lab.step < lab.run.steps or lab.run.history.stop == "out_of_steps":
        caveats.append(f"These are the values at step {lab.step:,}. Further steps would change them.")
    if lab.test:
        used = class_totals(lab.training).sum()
        rows = class_totals(lab.data).sum()
        remedy = "To use them all, press “Fit all rows to the optimum”."
        caveats.append(f"These come from {used:,} of the {rows:,} rows. {remedy}")
    return caveats


def coefficient_table(lab: Lab) -> CoefficientTable:
    classes = lab.data.classes
    caveats = on_the_fit(lab)
    baseline = lab.experiment.baseline if lab.experiment.baseline < len(classes) else 0
    terms = lab.problem.features.titles(lab.data.feature_names)
    redundant = redundant_terms(lab.problem)
    steps = _steps(lab)
    others = [name for k, name in enumerate(classes) if k != baseline]
    entries = [Entry(name, term, title, steps[term]) for name in others for term, title in enumerate(terms)]
    columns = {"Coefficient": coefficients(lab.run, lab.step, baseline).T.ravel()}
    try:
        columns = dict(zip(WALD_COLUMNS, wald(lab.run, lab.step, baseline), strict=True))
    except DataError as reason:
        caveats.append(str(reason))
    if redundant:
        is_shown = np.isin([entry.term for entry in entries], redundant, invert=True)
        entries = list(compress(entries, is_shown))
        columns = {name: values[is_shown] for name, values in columns.items()}
        caveats.append(
            f"There is no coefficient for {quoted([terms[term] for term in redundant])}. "
            "Such a term is constant, or follows from the terms before it, and those carry its effect."
        )
    are_log_odds = lab.problem.objective.loss.is_softmax
    if is_fitted_twice(lab.run):
        caveats.append("Both classes fit the same log odds, with opposite signs. These are their mean.")
    elif not are_log_odds:
        caveats.append("These are differences between the classes' weights. They are not log odds.")
    # Two long names would leave no room for the term. The baseline has a menu of its own.
    against = f" against {classes[baseline]}" if max(map(len, classes)) <= 12 else ""
    short = dict(zip(classes, shortened(classes, 22), strict=True))
    short_term = dict(zip(terms, shortened(terms, 34), strict=True))
    names = [f"{short[entry.class_name]}{against}: {short_term[entry.title]}" for entry in entries]
    return CoefficientTable(baseline, entries, names, columns, caveats, are_log_odds)


def _steps(lab: Lab) -> list[float]:
    """For each term, the change in it for which its odds ratio is given.

    A feature changes by one unit, unless that is more than its whole range, or a tiny part of its spread.
    It then changes by the power of ten below its standard deviation.
    """
    features = lab.problem.features
    if not isinstance(features, Monomials):
        return [1.0] * lab.problem.objective.shape[0]
    X = without_round_off(lab.data.X.T).T
    spans = np.ptp(X, axis=0)
    spreads = X.std(axis=0)
    is_unsuited = (spreads > 0) & ((spans < 1) | (spreads >= _LARGE_SPREAD))
    powers_of_ten = np.floor(np.log10(np.where(is_unsuited, spreads, 1.0)))
    of_terms = [sum(powers_of_ten[feature] for feature in term) for term in features.terms]
    return [float(f"1e{power:.0f}") for power in np.clip(of_terms, -300, 300)]


def sentence(lab: Lab, table: CoefficientTable, index: int) -> str:
    entry = table.entries[index]
    value = table.columns["Coefficient"][index]
    pair = f"“{entry.class_name}” against “{lab.data.classes[table.baseline]}”"
    if not table.are_log_odds or lab.experiment.basis != "linear":
        quantity = "log odds" if is_fitted_twice(lab.run) else "activation"
        return f"The term “{entry.title}” adds {value:.4g} times its value to the {quantity} of {pair}."
    factor = _ratio_in_words(table.per_step("Coefficient")[index])
    if not entry.term:
        return f"With every feature at 0, the odds of {pair} are {factor}."
    recipe = recipe_of(lab.data)
    column, span = next((column, span) for column, span in recipe.spans if span.stop >= entry.term)
    if column.levels:
        level = column.levels[entry.term - span.start]
        change = f"Going from “{column.levels[0]}” to “{level}” in “{column.name}”"
    elif np.isin(lab.data.X[:, span], (0, 1)).all():
        change = f"Going from 0 to 1 in “{entry.title}”"
    else:
        change = f"Each extra {'unit' if entry.step == 1 else step_text(entry.step)} of “{entry.title}”"
    limits = ""
    if "95% from" in table.columns:
        low = _ratio_in_words(table.per_step("95% from")[index])
        high = _ratio_in_words(table.per_step("95% to")[index])
        limits = f" Its 95% interval is {low} to {high}."
    others = ", with the other features held fixed" if len(recipe.columns) > 1 else ""
    return f"{change} multiplies the odds of {pair} by {factor}{others}.{limits}"


def step_text(step: float) -> str:
    return f"{step:,.0f}" if 1 <= step < 1e10 else f"{step:g}"


def odds_ratio(log_ratio: float) -> float | str:
    """exp(log_ratio), as text if it is too large or too small for a float, as an intercept's can be."""
    if abs(log_ratio) <= _LARGEST_LOG:
        return math.exp(log_ratio)
    power, rest = divmod(log_ratio / math.log(10), 1)
    return f"{10**rest:.2f}e{power:.0f}" if abs(power) < 1e9 else f"exp({log_ratio:.4g})"


def ratio_text(log_ratio: float) -> str:
    """The odds ratio. One next to 1 gets enough decimals to show three digits of its distance from 1."""
    ratio = odds_ratio(log_ratio)
    if isinstance(ratio, str):
        return ratio
    distance = abs(ratio - 1)
    if not 1e-13 < distance < 0.01:
        return decimals(ratio)
    places = 2 - math.floor(math.log10(distance))
    return f"{ratio:.{places}f}"


def _ratio_in_words(log_ratio: float) -> str:
    ratio = odds_ratio(log_ratio)
    return ratio_text(log_ratio) if isinstance(ratio, str) or abs(ratio - 1) < 0.1 else f"{ratio:.4g}"

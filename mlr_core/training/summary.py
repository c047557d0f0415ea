"""What `Run.summary` returns. Its attributes are public, and must keep working in later releases."""

import html
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mlr_core.data.dataset import recipe_of
from mlr_core.data.recipe import Recipe
from mlr_core.training.analysis import inference
from mlr_core.training.trajectory import Trajectory

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Summary:
    """`table` has a row for each class and term, and `tests` one for each column of the data's own table."""

    table: "pd.DataFrame"
    tests: "pd.DataFrame"
    log_likelihood: float
    null_log_likelihood: float
    aic: float
    bic: float
    mcfadden: float
    _comparisons: str

    def _parts(self) -> list["str | pd.DataFrame"]:
        fit = (
            f"Log-likelihood {self.log_likelihood:.4f}, intercepts alone {self.null_log_likelihood:.4f}. "
            f"AIC {self.aic:.2f}, BIC {self.bic:.2f}, McFadden's R² {self.mcfadden:.4f}."
        )
        tests: list[str | pd.DataFrame] = ["Likelihood-ratio tests:", self.tests] if len(self.tests) else []
        return [f"{self._comparisons} The limits are 95%.", self.table, *tests, fit]

    def __repr__(self) -> str:
        shown = (
            part if isinstance(part, str) else part.to_string(float_format=_short) for part in self._parts()
        )
        return "\n\n".join(shown)

    def _repr_html_(self) -> str:
        return "".join(
            f"<p>{html.escape(part)}</p>" if isinstance(part, str) else part.to_html(float_format=_short)
            for part in self._parts()
        )


def _short(value: float) -> str:
    return f"{value:.5g}"


def comparisons(baseline: str, recipe: Recipe) -> str:
    """Sentences that say what the coefficients are measured against."""
    sentences = [f"The baseline class is “{baseline}”."]
    for column in recipe.categories:
        sentences.append(f"The reference level of “{column.name}” is “{column.levels[0]}”.")
    return " ".join(sentences)


def summarised(run: Trajectory, baseline: int) -> Summary:
    import pandas as pd

    data = run.problem.data
    wald = inference.wald(run, -1, baseline)
    others = [name for position, name in enumerate(data.classes) if position != baseline]
    terms = run.problem.features.titles(data.feature_names)
    rows = [(name, term) for name in others for term in terms]
    table = pd.DataFrame(wald._asdict(), pd.MultiIndex.from_tuples(rows, names=["class", "term"]))
    tests = pd.DataFrame(inference.ratio_tests(run, -1), columns=inference.RatioTest._fields)
    heading = comparisons(data.classes[baseline], recipe_of(data))
    return Summary(table, tests.set_index("column"), *inference.goodness(run, -1), heading)

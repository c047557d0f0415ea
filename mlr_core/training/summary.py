"""What `Run.summary` returns. Whatever is here must keep working in later releases."""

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
    references = [f" The reference level of “{own.name}” is “{own.levels[0]}”." for own in recipe.categories]
    return f"The baseline class is “{baseline}”.{''.join(references)}"


def summarised(run: Trajectory, baseline: int) -> Summary:
    import pandas as pd

    data, columns = run.problem.data, inference.wald(run, -1, baseline)._asdict()
    others = [name for at, name in enumerate(data.classes) if at != baseline]
    terms = run.problem.features.titles(data.feature_names)
    index = pd.MultiIndex.from_tuples(
        [(name, term) for name in others for term in terms], names=["class", "term"]
    )
    tests = pd.DataFrame(inference.ratio_tests(run, -1), columns=inference.RatioTest._fields).set_index(
        "column"
    )
    said = comparisons(data.classes[baseline], recipe_of(data))
    return Summary(pd.DataFrame(columns, index), tests, *inference.goodness(run, -1), said)

"""The public face of a Trajectory. Whatever is here must keep working in later releases."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlr_core.arrays import Floats, Ints
from mlr_core.data import new_rows
from mlr_core.data.dataset import DataError, Dataset, class_values
from mlr_core.data.new_rows.sources import FileOptions
from mlr_core.data.reading import Source
from mlr_core.data.wording import quoted
from mlr_core.model.softmax import softmax
from mlr_core.training.analysis.coefficients import coefficients, standard_errors
from mlr_core.training.diagnosis.pace import Pace
from mlr_core.training.diagnosis.status import Status
from mlr_core.training.summary import Summary, summarised
from mlr_core.training.trajectory import Trajectory

if TYPE_CHECKING:
    import pandas as pd

Rows: TypeAlias = "ArrayLike | Dataset | Source"


class FileKeywords(TypedDict, total=False):
    decimal: Literal[".", ","]
    encoding: str
    sheet: str | int


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """What `fit` returns. Step 0 is the start, and negative steps count from the end.

    New rows are in the data's own units. An array goes by position, and whatever has names by those.
    A file is read as the training table was. For one in another style, give `decimal`, `encoding` or `sheet`.
    """

    _trajectory: Trajectory

    @property
    def weights(self) -> Floats:
        """(steps + 1, M, K). They act on standardised features if the fit standardised."""
        return self._trajectory.weights

    @property
    def losses(self) -> Floats:
        """(steps + 1,): the objective, penalty included."""
        return self._trajectory.losses

    @property
    def steps(self) -> int:
        return self._trajectory.steps

    @property
    def status(self) -> Status:
        return self._trajectory.status

    @property
    def pace(self) -> Pace:
        """What this run did, whatever the data allow."""
        return self._trajectory.convergence.pace

    def gradient(self, step: int = -1) -> Floats:
        """M×K, of the whole objective."""
        return self._trajectory.at(step).gradient

    def hessian(self, step: int = -1) -> Floats:
        """KM×KM, in the order of `W.T.ravel()`."""
        return self._trajectory.hessian(step)

    def confusion(
        self, step: int = -1, data: "Dataset | Source | None" = None, **options: Unpack[FileKeywords]
    ) -> Ints:
        """K×K with true classes as rows, on the training data or on other `data`."""
        if data is None and not isinstance(step, int | np.integer):
            step, data = -1, step
        if data is None:
            return self._trajectory.confusion(step)
        rows = new_rows.labelled(data, self._trajectory.problem.data, FileOptions(**options))
        return self._trajectory.confusion(step, rows)

    def predict(self, X: Rows, step: int = -1, **options: Unpack[FileKeywords]) -> Ints:
        """Positions in `data.classes`. A tie goes to the first.

        It refuses where the classes are other numbers than their positions, which would pass for them.
        """
        data = self._trajectory.problem.data
        values = class_values(data)
        if values.dtype.kind != "U" and (values != np.arange(len(values))).any():
            raise DataError(
                f"The classes are the numbers {quoted(data.classes)}, and predict would give their "
                f"positions, 0 to {len(values) - 1}. Use classify, which gives the classes themselves."
            )
        predicted: Ints = self._activations_t(X, step, options).argmax(axis=0)
        return predicted

    def classify(self, rows: Rows, step: int = -1, **options: Unpack[FileKeywords]) -> NDArray[Any]:
        """The predicted classes, as they were given: numbers stay numbers."""
        positions = self._activations_t(rows, step, options).argmax(axis=0)
        classes: NDArray[Any] = class_values(self._trajectory.problem.data)[positions]
        return classes

    def predict_proba(self, X: Rows, step: int = -1, **options: Unpack[FileKeywords]) -> Floats:
        """N×K class probabilities. Each row sums to 1."""
        loss = self._trajectory.problem.objective.loss
        return softmax(loss.logits_t(self._activations_t(X, step, options)), axis=0).T

    def coefficients(self, step: int = -1, baseline: str | None = None) -> "pd.DataFrame":
        """In the data's units: a row for each term, and a column for each class but the baseline."""
        return self._against(baseline, coefficients, step)

    def standard_errors(self, baseline: str | None = None) -> "pd.DataFrame":
        """Of the last step's `coefficients`. Where they would not hold, a DataError says why."""
        return self._against(baseline, standard_errors, -1)

    def summary(self, baseline: str | None = None) -> Summary:
        """The table that a statistics package prints. It holds where `standard_errors` does."""
        return summarised(self._trajectory, self._position(baseline))

    def _position(self, baseline: str | None) -> int:
        classes = self._trajectory.problem.data.classes
        if (name := classes[0] if baseline is None else str(baseline)) not in classes:
            raise DataError(f"There is no class “{name}”. Choose one of: {', '.join(classes)}.")
        return classes.index(name)

    def _against(
        self, baseline: str | None, compute: Callable[[Trajectory, int, int], Floats], step: int
    ) -> "pd.DataFrame":
        import pandas as pd

        problem, position = self._trajectory.problem, self._position(baseline)
        terms = problem.features.titles(problem.data.feature_names)
        others = [name for at, name in enumerate(problem.data.classes) if at != position]
        return pd.DataFrame(compute(self._trajectory, step, position), index=terms, columns=others)

    def __repr__(self) -> str:
        return f"Run({self.steps} steps, final loss {self.losses[-1]:.6g})"

    def _activations_t(self, rows: Rows, step: int, options: FileKeywords) -> Floats:
        X = new_rows.points(rows, self._trajectory.problem.data, FileOptions(**options))
        return self._trajectory.activations_t(X, step)


def trajectory_of(run: Run) -> Trajectory:
    if not isinstance(run, Run):
        raise TypeError(
            f"A Run is needed, not a {type(run).__name__}. fit gives one, and so does replay(data, weights)."
        )
    return run._trajectory  # noqa: SLF001 - the one way in, for the public figures

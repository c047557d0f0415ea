"""What `fit` returns: a Trajectory, with methods that take and give things in the user's own terms."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlr_core.arrays import Floats, Ints
from mlr_core.data import new_rows
from mlr_core.data.dataset import DataError, Dataset, class_values
from mlr_core.data.limits import allowing_wide_tables
from mlr_core.data.new_rows.sources import FileOptions
from mlr_core.data.reading import Source
from mlr_core.data.wording import quoted
from mlr_core.model.softmax import softmax
from mlr_core.training.analysis.coefficients import coefficients, standard_errors
from mlr_core.training.diagnosis.pace import Pace
from mlr_core.training.summary import Summary, summarised
from mlr_core.training.trajectory import Trajectory

if TYPE_CHECKING:
    import pandas as pd

Rows: TypeAlias = "ArrayLike | Dataset | Source"


class FileKeywords(TypedDict, total=False):
    decimal: Literal[".", ","]
    encoding: str
    sheet: str | int


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Run(Trajectory):
    """What `fit` returns. Step 0 is the start, and negative steps count from the end.

    New rows are in the data's own units. An array's columns go by position, and a table's by their names.
    A file is read as the training table was. For one in another style, give `decimal`, `encoding` or `sheet`.

    Of what a Run inherits, `weights`, `losses`, `steps`, `status` and `hessian` are public. The rest serves
    the package itself, and may change.
    """

    def __init__(self, trajectory: Trajectory) -> None:
        super().__init__(trajectory.problem, trajectory.legs, trajectory.history)

    @property
    def pace(self) -> Pace:
        """What this run did, whatever the data allow."""
        return self.convergence.pace

    def gradient(self, step: int = -1) -> Floats:
        """The M×K gradient of the whole objective, penalty included."""
        return self.at(step).gradient

    def confusion(
        self, step: int = -1, data: "Dataset | Source | None" = None, **options: Unpack[FileKeywords]
    ) -> Ints:
        """K×K with true classes as rows, on the training data or on other `data`."""
        if data is None and not isinstance(step, int | np.integer):
            # The call was `confusion(data)`, with no step.
            data = step
            step = -1
        if data is None:
            return super().confusion(step)
        if data is not self.problem.data:
            with allowing_wide_tables():
                data = new_rows.labelled(data, self.problem.data, FileOptions(**options))
        return super().confusion(step, data)

    def predict(self, X: Rows, step: int = -1, **options: Unpack[FileKeywords]) -> Ints:
        """Positions in `data.classes`. A tie goes to the first.

        If the classes are numbers other than 0 to K − 1, positions could be mistaken for classes, so this
        raises a DataError. `classify` always works.
        """
        data = self.problem.data
        values = class_values(data)
        are_numbers = values.dtype.kind != "U"
        if are_numbers and (values != np.arange(len(values))).any():
            raise DataError(
                f"The classes are the numbers {quoted(data.classes)}, and predict would give their "
                f"positions, 0 to {len(values) - 1}. Use classify, which gives the classes themselves."
            )
        predicted: Ints = self._activations_of_rows_t(X, step, options).argmax(axis=0)
        return predicted

    def classify(self, rows: Rows, step: int = -1, **options: Unpack[FileKeywords]) -> NDArray[Any]:
        """The predicted classes, as they were given: numbers stay numbers."""
        positions = self._activations_of_rows_t(rows, step, options).argmax(axis=0)
        classes: NDArray[Any] = class_values(self.problem.data)[positions]
        return classes

    def predict_proba(self, X: Rows, step: int = -1, **options: Unpack[FileKeywords]) -> Floats:
        """N×K class probabilities. Each row sums to 1."""
        loss = self.problem.objective.loss
        return softmax(loss.logits_t(self._activations_of_rows_t(X, step, options)), axis=0).T

    def coefficients(self, step: int = -1, baseline: str | None = None) -> "pd.DataFrame":
        """In the data's units: a row for each term, and a column for each class but the baseline."""
        position = self._position(baseline)
        return self._by_term_and_class(coefficients(self, step, position), position)

    def standard_errors(self, baseline: str | None = None) -> "pd.DataFrame":
        """The standard errors of the last `coefficients`. Where they would not hold, a DataError says why."""
        position = self._position(baseline)
        return self._by_term_and_class(standard_errors(self, -1, position), position)

    def summary(self, baseline: str | None = None) -> Summary:
        """The table that a statistics package prints. It holds where `standard_errors` does."""
        return summarised(self, self._position(baseline))

    def _position(self, baseline: str | None) -> int:
        classes = self.problem.data.classes
        name = classes[0] if baseline is None else str(baseline)
        if name not in classes:
            raise DataError(f"There is no class “{name}”. Choose one of: {', '.join(classes)}.")
        return classes.index(name)

    def _by_term_and_class(self, values: Floats, baseline: int) -> "pd.DataFrame":
        import pandas as pd

        data = self.problem.data
        terms = self.problem.features.titles(data.feature_names)
        others = [name for position, name in enumerate(data.classes) if position != baseline]
        return pd.DataFrame(values, index=terms, columns=others)

    def __repr__(self) -> str:
        return f"Run({self.steps} steps, final loss {self.losses[-1]:.6g})"

    def _activations_of_rows_t(self, rows: Rows, step: int, options: FileKeywords) -> Floats:
        with allowing_wide_tables():
            X = new_rows.points(rows, self.problem.data, FileOptions(**options))
        return self.activations_t(X, step)


def require_run(run: Run) -> Trajectory:
    """The run itself. The public figures call this to explain an argument that is not a Run."""
    if not isinstance(run, Run):
        raise TypeError(
            f"A Run is needed, not a {type(run).__name__}. fit gives one, and so does replay(data, weights)."
        )
    return run

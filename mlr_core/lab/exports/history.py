"""A run as CSV, a row a step."""

from mlr_core.data.dataset import Dataset
from mlr_core.data.writing import to_csv
from mlr_core.metrics import accuracy
from mlr_core.training.analysis.measures import confusions_at, losses_at
from mlr_core.training.trajectory import Trajectory


def history_csv(run: Trajectory, test: Dataset | None) -> bytes:
    problem = run.problem
    columns = {
        "loss": run.losses,
        "gradient_norm": run.history.gradient_norms,
        "accuracy": accuracy(confusions_at(problem.scoring, run.weights)),
    }
    if test:
        held_out = problem.objective_on(test)
        columns["test_mean_loss"] = losses_at(held_out, run.weights)
        columns["test_accuracy"] = accuracy(confusions_at(held_out, run.weights))
    for k, name in enumerate(problem.data.classes):
        for m, term in enumerate(problem.features.names):
            columns[f"w[{name}, {term}]"] = run.weights[:, m, k]
    rows = zip(range(run.steps + 1), *(values.tolist() for values in columns.values()), strict=True)
    return to_csv(["step", *columns], rows)

"""Multiclass logistic regression with every step kept. Only the names in `__all__` are public."""

from mlr_core.data.dataset import DataError, Dataset
from mlr_core.data.generators import generate
from mlr_core.data.reading import read_dataset
from mlr_core.data.samples import sample
from mlr_core.data.sampling import split
from mlr_core.metrics import scores
from mlr_core.model.basis import GaussianBumps, Polynomial
from mlr_core.notebook import player
from mlr_core.training.diagnosis.pace import Pace
from mlr_core.training.diagnosis.status import Status
from mlr_core.training.fit import cross_validate, fit, rate_limits, replay
from mlr_core.training.own_code.gradient_check import check_gradient
from mlr_core.training.own_code.loss_check import check_loss
from mlr_core.training.own_code.softmax_check import check_softmax
from mlr_core.training.run import Run
from mlr_core.training.solvers.methods import SGD, Adam, GradientDescent, Newton, NewtonCG

__all__ = [
    "SGD",
    "Adam",
    "DataError",
    "Dataset",
    "GaussianBumps",
    "GradientDescent",
    "Newton",
    "NewtonCG",
    "Pace",
    "Polynomial",
    "Run",
    "Status",
    "check_gradient",
    "check_loss",
    "check_softmax",
    "cross_validate",
    "fit",
    "generate",
    "player",
    "rate_limits",
    "read_dataset",
    "replay",
    "sample",
    "scores",
    "split",
]

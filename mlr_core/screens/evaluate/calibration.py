"""Can the probabilities be trusted? A reliability diagram, and the loss at each temperature."""

import numpy as np

from mlr_core.data.dataset import DataError
from mlr_core.lab import panels
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings.experiment import TEMPERATURES
from mlr_core.metrics import Reliability
from mlr_core.playback.board import Board, board
from mlr_core.playback.spec import Choice
from mlr_core.plots import choosing, matrices
from mlr_core.training.analysis.calibration import Forecast


def _forecast(lab: Lab) -> Forecast:
    if not lab.problem.objective.loss.gives_probabilities:
        raise DataError("Least squares gives no probabilities to calibrate. Choose another loss under Model.")
    return Forecast.of(lab.problem, lab.run.weights[lab.step], lab.scored)


def best_temperature(lab: Lab) -> float:
    return min(TEMPERATURES, key=_forecast(lab).log_loss)


def chosen_class(lab: Lab) -> int | None:
    label = lab.experiment.calibrated
    return label if label is not None and label < len(lab.data.classes) else None


def calibration_board(lab: Lab) -> Board:
    forecast = _forecast(lab)
    temperature = lab.experiment.temperature
    label = chosen_class(lab)
    bins = forecast.reliability(temperature, label)
    loss = forecast.log_loss(temperature)
    losses = np.array([forecast.log_loss(each) for each in TEMPERATURES])
    diagram: Choice = {
        "figure": choosing.diagram(bins),
        "note": f"beside each bin, its points · mean gap {bins.error:.4f}",
    }
    accuracy = matrices.describe_accuracy(lab.run.confusion(lab.step, lab.scored))
    curve: Choice = {
        "figure": choosing.tempering(np.array(TEMPERATURES), losses, temperature, loss),
        "note": f"{loss:.4f} · {accuracy}",
    }
    both = [panels.RELIABILITY.showing(diagram), panels.TEMPERING.showing(curve)]
    return board(both, message=_verdict(lab, forecast, bins))


def _verdict(lab: Lab, forecast: Forecast, bins: Reliability) -> str:
    temperature = lab.experiment.temperature
    label = chosen_class(lab)
    predicted = np.average(bins.promised, weights=bins.sizes)
    observed = np.average(bins.observed, weights=bins.sizes)
    subject = "its predictions" if label is None else f"“{lab.data.classes[label]}”"
    rows = "test" if lab.scored is lab.test else "training"
    when = f"At step {lab.step:,} of {lab.run.steps:,}"
    if temperature != 1:
        when += f" and temperature {temperature:g}"
    sentences = [
        f"{when}, on {bins.sizes.sum():,} {rows} rows, the model gives {subject} {predicted:.1%} on average, "
        f"and {observed:.1%} come true: {_describe_gap(forecast.excess(temperature, label), label)}."
    ]
    if _is_best_beyond_the_slider(forecast, temperature):
        side = "lower" if temperature < 1 else "higher"
        sentences.append(f"{temperature:g} is the end of the slider, and the best temperature lies {side}.")
    if lab.step < lab.run.steps or not lab.run.convergence.arrived:
        sentences.append("Training is unfinished, so this may still change.")
    if rows == "training":
        sentences.append("A model looks better on its training rows: judge it on test rows.")
    if temperature != 1:
        sentences.append("Temperature changes how sure it is, never which class wins.")
    return " ".join(sentences)


def _describe_gap(excess: float, label: int | None) -> str:
    """`excess` is how far the predicted probabilities exceed the observed shares, in standard errors."""
    if abs(excess) < 2:
        return "a gap that chance can explain"
    if label is None:
        return "over-confident" if excess > 0 else "under-confident"
    return "too high" if excess > 0 else "too low"


def _is_best_beyond_the_slider(forecast: Forecast, temperature: float) -> bool:
    """Whether the slider is at one of its ends, and the loss is still falling there."""
    if temperature not in (TEMPERATURES[0], TEMPERATURES[-1]):
        return False
    beyond = temperature / 1.01 if temperature < 1 else temperature * 1.01
    return forecast.log_loss(beyond) < forecast.log_loss(temperature)

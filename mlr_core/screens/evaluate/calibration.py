"""Can the probabilities be trusted? A reliability diagram, and the loss at each temperature."""

import numpy as np

from mlr_core.data.dataset import DataError
from mlr_core.lab import panels
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.settings.experiment import TEMPERATURES
from mlr_core.metrics import Reliability
from mlr_core.playback.board import Board, board
from mlr_core.playback.spec import (
    Choice,
)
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
    run = lab.run
    said, true = (np.average(values, weights=bins.sizes) for values in (bins.promised, bins.observed))
    subject = "its predictions" if label is None else f"“{lab.data.classes[label]}”"
    rows = "test" if lab.scored is lab.test else "training"
    when = f"At step {lab.step:,} of {run.steps:,}"
    if temperature != 1:
        when += f" and temperature {temperature:g}"
    too_much, too_little = ("over-confident", "under-confident") if label is None else ("too high", "too low")
    excess = forecast.excess(temperature, label)
    judgement = "a gap that chance can explain" if abs(excess) < 2 else too_much if excess > 0 else too_little
    side, beyond = ("lower", temperature / 1.01) if temperature < 1 else ("higher", temperature * 1.01)
    is_at_an_end = temperature in (TEMPERATURES[0], TEMPERATURES[-1])
    falls_beyond = is_at_an_end and forecast.log_loss(beyond) < forecast.log_loss(temperature)
    remarks = {
        f"{temperature:g} is the end of the slider, and the best temperature lies {side}.": falls_beyond,
        "Training is unfinished, so this may still change.": lab.step < run.steps
        or not run.convergence.arrived,
        "A model looks better on its training rows: judge it on test rows.": rows == "training",
        "Temperature changes how sure it is, never which class wins.": temperature != 1,
    }
    return (
        f"{when}, on {bins.sizes.sum():,} {rows} rows, the model gives {subject} {said:.1%} on average, and "
        f"{true:.1%} come true: {judgement}."
    ) + "".join(f" {remark}" for remark, applies in remarks.items() if applies)

"""Every figure that a lesson quotes is measured."""

import numpy as np
import pytest

import mlr_core as mlr
from mlr_core import metrics
from mlr_core.data.samples import sample
from mlr_core.lab.boards.race import runs_of
from mlr_core.lab.lessons import all_lessons, all_parts
from mlr_core.lab.results import Lab
from mlr_core.model import demonstrations
from mlr_core.training.measures import finish
from mlr_core.training.walkthrough import Walkthrough


def first_probability(form, lab, offset):
    return form(np.array(lab.experiment.activations) + getattr(lab.experiment, offset)).probabilities[0]


def second_class(lab):
    return lab.training.y == 1, mlr.Run(lab.run).predict_proba(lab.training.X, lab.step)[:, 1]


def recall_at_cutoff(lab):
    positive, probability = second_class(lab)
    return np.mean(probability[positive] >= lab.experiment.cutoff)


MEASURES = {
    "softmax": lambda lab: first_probability(demonstrations.as_printed, lab, "offset"),
    "naive": lambda lab: first_probability(demonstrations.as_printed, lab, "overflow_offset"),
    "shifted": lambda lab: first_probability(demonstrations.as_shifted, lab, "overflow_offset"),
    "loss": lambda lab: lab.run.losses[lab.step],
    "weights": lambda lab: lab.run.weights[lab.step],
    "gradient": lambda lab: mlr.Run(lab.run).gradient(lab.step),
    "confusion": lambda lab: lab.run.confusion(lab.step),
    "rank": lambda lab: Walkthrough(lab.run, lab.step).spectrum.rank,
    "accuracy": lambda lab: metrics.accuracy(lab.run.confusion(lab.step)),
    "test_accuracy": lambda lab: metrics.accuracy(lab.run.confusion(lab.step, lab.test)),
    "all_features": lambda lab: metrics.accuracy(mlr.fit(sample(lab.experiment.source)).confusion()),
    "status": lambda lab: lab.run.status,
    "steps": lambda lab: lab.run.steps,
    "shortened": lambda lab: sum(length < 1 for length in [taken.length for taken in lab.run.history.taken]),
    "edge": lambda lab: lab.problem.limits.edge,
    "optimum": lambda lab: lab.problem.best.loss,
    "condition": lambda lab: lab.problem.best_spectrum.condition,
    "arrival": lambda lab: finish(lab.run).steps_to_tolerance,
    "arrivals": lambda lab: sum(finish(run).steps_to_tolerance is not None for run in runs_of(lab)),
    "newton_cost": lambda lab: (
        mlr.Newton().cost(len(lab.training), lab.start.size)
        / mlr.GradientDescent().cost(len(lab.training), lab.start.size)
    ),
    "largest_irls_weight": lambda lab: Walkthrough(lab.run, lab.step).sigmoid_form.irls_weights.max(),
    "recall_at_cutoff": recall_at_cutoff,
    "auc": lambda lab: metrics.rank(*second_class(lab)).roc_auc,
    "typed_scores": lambda lab: mlr.scores(lab.experiment.typed, lab.experiment.typed_classes).loc,
}


def written_like(value, quoted):
    if isinstance(value, str):
        return value
    decimals = len(quoted.rstrip("%").partition(".")[2])
    return format(float(value), f".{decimals}{'%' if quoted.endswith('%') else 'f'}").replace("-", "−")


@pytest.mark.parametrize("part", all_parts(), ids=lambda part: f"{part.lesson}-{part.index_in_lesson}")
def test_claims(part):
    assert part.claims
    for claim in part.claims:
        value = MEASURES[claim["of"]](Lab(part.experiment.changed(**claim.get("with", {}))))
        if "at" in claim:
            value = value[tuple(claim["at"])]
        assert written_like(value, claim["is"]) == claim["is"], claim
        assert claim["is"] in part.question + part.answer


def test_lesson_ids_are_distinct():
    assert len({lesson.parts[0].lesson for lesson in all_lessons()}) == len(all_lessons()) == 13

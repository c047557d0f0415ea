"""A small picture of each lesson, for its card."""

import numpy as np
from cachetools import LRUCache

from mlr_core.data.dataset import DataError
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.lessons.lesson import Beat, Lesson
from mlr_core.model.softmax import softmax
from mlr_core.plots import thumbnails
from mlr_core.screens.evaluate.penalty import ladder_of
from mlr_core.screens.learning_rate.race import runs_of
from mlr_core.training.analysis.calibration import Forecast
from mlr_core.training.analysis.measures import finish

_drawn: LRUCache[int, tuple[Lesson, str]] = LRUCache(200)


def picture_of(lesson: Lesson) -> str:
    """An SVG of what the lesson's first answer is about."""
    beat = next((beat for beat in lesson.beats if beat.says == "answer"), lesson.beats[0])
    entry = _drawn.get(id(lesson))
    if entry is None:
        # The entry holds the lesson, so that Python cannot give the same `id` to another object.
        entry = (lesson, picture_of_beat(beat))
        _drawn[id(lesson)] = entry
    _, picture = entry
    return picture


def picture_for_handout(beat: Beat) -> str:
    """A beat that hides results gets a picture that does not give them away, or else none."""
    hides_results = set(beat.hide) - {"rest", "verdict"}
    if not hides_results or beat.settings.tab == "typed":
        return picture_of_beat(beat)
    if beat.page == "softmax":
        return ""
    lab = Lab(beat.settings, {"lesson": beat.data} if beat.data else {})
    return thumbnails.of_digits(lab.data) if lab.has_images else thumbnails.thumbnail(lab.data)


def picture_of_beat(beat: Beat) -> str:
    lab = Lab(beat.settings, {"lesson": beat.data} if beat.data else {})
    e = beat.settings
    if beat.page == "softmax":
        return thumbnails.of_bars(softmax(np.array(e.activations)))
    if e.tab == "typed" and len({len(row) for row in e.typed}) == 1 and e.typed[0]:
        return thumbnails.of_cells(np.array(e.typed, dtype=np.float64))
    if lab.has_images:
        return thumbnails.of_digits(lab.data)
    try:
        return _of_run(lab, beat)
    except DataError:
        return thumbnails.of_bars(np.zeros(1))


def _of_run(lab: Lab, beat: Beat) -> str:
    e = lab.experiment
    if not lab.is_quick:
        return thumbnails.thumbnail(lab.data)
    if beat.page == "learning-rate":
        return thumbnails.of_curves([np.log(finish(run).distances) for run in runs_of(lab)])
    if e.tab == "calibration":
        forecast = Forecast.of(lab.problem, lab.run.weights[-1], lab.scored)
        return thumbnails.of_bars(forecast.reliability(e.temperature, None).observed)
    if e.tab == "penalty":
        return thumbnails.of_curves([np.minimum(ladder_of(lab).loss, 2)])
    if e.tab == "curvature":
        return thumbnails.of_cells(lab.run.hessian(lab.step))
    if beat.highlight in ("loss", "hessian") and not e.arrows:
        return thumbnails.of_curves([np.log(np.clip(lab.run.losses, 1e-12, 30 * lab.run.losses[0]))])
    step = lab.step if e.arrows else -1
    return thumbnails.thumbnail(lab.data, lambda X: lab.run.activations_t(X, step).argmax(axis=0))

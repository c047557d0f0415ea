"""The answer to a goal is a few settings: those that its beat leaves open."""

from collections.abc import Mapping
from typing import Any

from mlr_core.lab.lessons.lesson import Beat
from mlr_core.lab.settings.declaration import declared
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.settings.run import RunSettings


def open_settings(beat: Beat, e: Experiment) -> dict[str, Any]:
    """The answer to the beat's goal: the values in `e` of the settings that the student may change."""
    names = {name for name in beat.open_to_change if name != "weights" or e.start == "given"}
    return e.model_dump(mode="json", include=names)


def experiment_for(beat: Beat, answer: Mapping[str, Any]) -> Experiment:
    """The beat's own settings, changed by those of an answer's settings that the beat leaves open."""
    e = beat.settings.changed(**{name: answer[name] for name in beat.open_to_change if name in answer})
    if e.weights != beat.settings.weights:
        e = e.changed(start="given", earlier=())
    return e


def run_settings(e: Experiment) -> dict[str, Any]:
    """The settings that affect the run. The student number does so only when the data are an exercise."""
    settings = e.values_of(RunSettings)
    if e.source != "exercise":
        del settings["student"]
    return settings


def forbidden_changes(beat: Beat, e: Experiment) -> list[str]:
    """The settings that the student has changed although the goal does not leave them open."""
    marked = experiment_for(beat, open_settings(beat, e))
    return [name for name, value in run_settings(e).items() if value != getattr(marked, name)]


def in_words(beat: Beat, answer: Mapping[str, Any]) -> str:
    """Such as "Learning rate: 2; Momentum: 0.5"."""
    e = experiment_for(beat, answer)
    words = []
    for name in beat.live:
        control = declared(Experiment, name)
        value = getattr(e, name)
        if not control.applies(e):
            continue
        if control.kind == "switch":
            words.append(f"{control.label}: {'on' if value else 'off'}")
        else:
            words.append(f"{control.label}: {control.title(value)}")
    if e.weights != beat.settings.weights:
        words.append("arrows moved")
    return "; ".join(words) or "nothing changed"

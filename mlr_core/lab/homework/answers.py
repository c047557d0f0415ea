"""One student's answers. They are kept with the visitor's typed text, so that a reload loses none."""

import json
from datetime import UTC, datetime

from mlr_core.data.dataset import DataError
from mlr_core.lab.homework import file
from mlr_core.lab.homework.checking import Feedback, Given, check, lab_for, open_settings
from mlr_core.lab.homework.file import Answer, HandIn, PracticeWork
from mlr_core.lab.lessons.catalog import Place
from mlr_core.lab.lessons.presenting import labels
from mlr_core.lab.settings.declaration import Settings
from mlr_core.lab.settings.run import RunSettings
from mlr_core.lab.visitor import Visitor

NAME_SLOT = "your name"


class Kept(Settings):
    answer: Answer
    # None until it has been checked.
    feedback: Feedback | None


def _slot(place: Place) -> str:
    return f"answer/{place.lesson.id}/{place.at + 1}"


def kept(visitor: Visitor, place: Place) -> Kept | None:
    """An answer to what was once at this place is none to what is there now."""
    if not (stored := visitor.drafts.get(_slot(place))) or not (asks := place.beat.asks):
        return None
    found = Kept.model_validate_json(stored)
    return found if (found.answer.question, found.answer.kind) == (place.beat.text, asks.kind) else None


def give(visitor: Visitor, place: Place, given: Given, is_checked: bool = True) -> None:
    """The latest answer is the one that counts."""
    beat = place.beat
    if given == "" or not beat.asks:
        visitor.drafts[_slot(place)] = ""
        return
    answer = Answer(
        lesson=place.lesson.id, beat=place.at + 1, question=beat.text, kind=beat.asks.kind, answer=given
    )
    feedback = check(beat, given, visitor.cache.fork()) if is_checked else None
    visitor.drafts[_slot(place)] = Kept(answer=answer, feedback=feedback).model_dump_json()


def give_the_run(visitor: Visitor, place: Place) -> None:
    """Only if the run on the screen is the one that will be marked."""
    e, settings = visitor.experiment, open_settings(place.beat, visitor.experiment)
    marked = lab_for(place.beat, settings, visitor.cache).experiment
    if others := [name for name in RunSettings.model_fields if getattr(e, name) != getattr(marked, name)]:
        raise DataError(f"This goal does not let you change {labels(others)}. Press Restore, and try again.")
    give(visitor, place, settings)


def resume(visitor: Visitor) -> None:
    """Back at a goal, a student goes on from the settings that they last checked."""
    if visitor.experiment.present or not (place := visitor.place):
        return
    if (found := kept(visitor, place)) and isinstance(settings := found.answer.answer, dict):
        tried = lab_for(place.beat, settings, visitor.cache).experiment
        visitor.experiment = visitor.experiment.changed(**tried.values_of(RunSettings))


def _practice(visitor: Visitor) -> list[PracticeWork]:
    work = []
    for slot, stored in visitor.drafts.items():
        if slot.startswith("practice ") and stored:
            _, exercise, student = slot.split(" ", 2)
            if cells := {name: text for name, text in json.loads(stored)["cells"].items() if text.strip()}:
                work.append(PracticeWork(exercise=exercise, student=student, cells=cells))
    return work


def hand_in(visitor: Visitor) -> str:
    """Saves the file, and gives its name."""
    if not (name := " ".join(visitor.drafts.get(NAME_SLOT, "").split())):
        raise DataError("Type your name first.")
    stored = [text for slot, text in visitor.drafts.items() if slot.startswith("answer/") and text]
    answers = [Kept.model_validate_json(text).answer for text in stored]
    work = HandIn(name=name, saved=datetime.now(UTC), answers=answers, practice=_practice(visitor))
    visitor.host.save(file.name_for(work), file.dump(work))
    return file.name_for(work)

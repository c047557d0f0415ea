"""What a host shows of the open beat: its bar, and how its boards are staged."""

from typing import Any

from mlr_core.lab.homework.goal_screen import beat_with_answer
from mlr_core.lab.lessons.catalog import Place
from mlr_core.lab.lessons.lesson import Beat
from mlr_core.lab.lessons.opening import open_beat
from mlr_core.lab.lessons.questions import Goal
from mlr_core.lab.lessons.text import Piece
from mlr_core.lab.settings.declaration import Control
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.settings.run import RunSettings
from mlr_core.lab.visitor import Visitor
from mlr_core.playback.glossary import terms_in

# These settings say where the person is in a lesson, so they never count as a change to a beat.
_OF_THE_LESSON = {"lesson", "part", "beat", "present", "at_start", "watched"}
# These settings only show the same numbers in another way.
_OF_THE_VIEW = {"step", "race_step", "rung", "l2_rung", "log", "passes", "detail", "enlarged"}
_OF_THE_VIEW |= {"arrows", "point_chosen", "line", "racer"}
# Dragging changes these settings, and a beat that shows the arrows invites that.
_BY_HAND = {"start", "weights", "point"}
# These settings change the numbers, so the figures in an answer may no longer hold.
_OF_THE_RUN = {*RunSettings.model_fields, "racers", "typed", "activations", "pinned"}


def differences(visitor: Visitor, place: Place) -> list[str]:
    """The settings that Restore would change."""
    wanted = vars(beat_with_answer(visitor, place))
    e = vars(visitor.experiment)
    if visitor.experiment.source != "exercise" and not wanted["student"]:
        # The student's own number is no change to the lesson.
        wanted = wanted | {"student": e["student"]}
    return [name for name in e if name not in _OF_THE_LESSON and e[name] != wanted[name]]


def staged_beat(visitor: Visitor) -> Beat | None:
    """The open beat, while its page and tab are on the screen."""
    place = visitor.place
    if not place:
        return None
    beat = place.beat
    if visitor.navigation.page == beat.page and visitor.experiment.tab == beat.settings.tab:
        return beat
    return None


def hides(visitor: Visitor, aspect: str) -> bool:
    """Whether the open lesson keeps this from the class for now."""
    beat = staged_beat(visitor)
    return bool(beat and aspect in beat.hide)


def has_strayed(visitor: Visitor, place: Place) -> bool:
    return staged_beat(visitor) is None or bool(differences(visitor, place))


def staging(visitor: Visitor) -> dict[str, Any] | None:
    """What the open beat hides, highlights and plays, as the player's `setStaging` takes it."""
    beat = staged_beat(visitor)
    place = visitor.place
    if not beat or not place:
        return None
    position = visitor.catalog.index(place)
    shown = beat.model_dump(include={"hide", "panels", "highlight", "play_from"})
    return shown | {
        "step": beat.step or 0,
        "position": position,
        "showingId": f"{visitor.lesson.opening_id} {position}",
    }


def offers_hand_in(visitor: Visitor) -> bool:
    """Whether the open lesson's bar has Hand in. Practice has one of its own."""
    place = visitor.place
    if not place or visitor.experiment.present or visitor.lesson.before_editing:
        return False
    if visitor.navigation.page == "practice":
        return False
    is_last = place.at == len(place.lesson.beats) - 1
    return is_last and (any(beat.asks for beat in place.lesson.beats) or not visitor.work.is_empty)


def turn(visitor: Visitor, position: int) -> None:
    """Open the beat that the clicker asks for."""
    place = visitor.place
    if not place:
        return
    course = visitor.catalog.course(place)
    if 0 <= position < len(course):
        open_beat(visitor, course[position], by_clicker=True)


def _label(name: str) -> str:
    for annotation in Experiment.model_fields[name].metadata:
        if isinstance(annotation, Control):
            return annotation.label
    return name.replace("_", " ").capitalize()


def labels(names: list[str]) -> str:
    """The labels of the first three of these settings, for use in a sentence."""
    return ", ".join(dict.fromkeys(map(_label, names[:3])))


def bar(visitor: Visitor, place: Place) -> dict[str, Any]:
    """The state that the player's `LessonBar` shows."""
    lesson = place.lesson
    beat = place.beat
    course = visitor.catalog.course(place)
    changed = [name for name in differences(visitor, place) if name not in _OF_THE_VIEW]
    if beat.settings.arrows and beat.says != "answer":
        changed = [name for name in changed if name not in _BY_HAND]
    if isinstance(beat.asks, Goal):
        changed = [name for name in changed if name not in beat.live]
    is_elsewhere = staged_beat(visitor) is None
    text = beat.pieces
    note = f"Changed: {labels(changed)}" if changed else ""
    if beat.says == "answer" and (is_elsewhere or _OF_THE_RUN.intersection(changed) - set(beat.live)):
        text = [Piece("plain", "You have left this answer's page or settings. Restore brings them back.")]
    elif beat.says == "answer" and _OF_THE_RUN.intersection(changed):
        text = [piece._replace(kind="plain") if piece.kind == "bold" else piece for piece in text]
        note = f"{note}, so the answer's figures no longer hold"
    where = [f"{place.at + 1} of {len(lesson.beats)}"]
    if len(lesson.beats) > 1 and place.at == len(lesson.beats) - 1:
        following = course[visitor.catalog.index(place) + 1 :]
        where.append("end of the lesson")
        if lesson.question_numbers and offers_hand_in(visitor):
            where.append("hand in below")
        elif following:
            where.append(f"next: {following[0].lesson.title}")
    return {
        "title": lesson.title,
        "where": " · ".join(where),
        "dots": _dots(visitor, place),
        "owner": visitor.work.heading if visitor.question else "",
        "lead": lesson.lead(place.at),
        "says": beat.says,
        "text": text,
        "terms": terms_in(piece.text for piece in text),
        "note": "The lesson is on another page" if is_elsewhere else note,
        "position": visitor.catalog.index(place),
        "plays": [stop.beat.plays for stop in course],
        "openingId": visitor.lesson.opening_id,
    }


def _dots(visitor: Visitor, place: Place) -> list[dict[str, Any]]:
    """A dot for each question that takes an answer. Present has none, since the class does not answer."""
    if visitor.experiment.present:
        return []
    answers = visitor.marker.answers(visitor.work)
    return [
        {
            "number": place.lesson.question_numbers[question.place.at],
            "isAnswered": question.column in answers and answers[question.column].is_given,
            "isOpen": question.place.at == place.at,
        }
        for question in visitor.marker.questions_of(place.lesson.id)
    ]

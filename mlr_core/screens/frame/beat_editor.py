"""Writing a beat of one's own, on the screen that it shows."""

from collections.abc import Callable
from functools import partial
from typing import Any

from mlr_core.lab.lessons import presenting, writing
from mlr_core.lab.lessons.catalog import Place
from mlr_core.lab.lessons.lesson import ASPECTS, MARKABLE, MOST_CHARACTERS, MOST_IN_A_NOTE, Beat
from mlr_core.lab.lessons.opening import close_lesson
from mlr_core.lab.panels import PANELS_BY_NAME
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Button, Fold, Group, Parts, Player, TextBox, row, stack, within
from mlr_core.screens.frame.question_editor import goal_warning, question_editor
from mlr_core.screens.inputs import Draft, setting

_PROMPTS = {"question": "Type the question", "answer": "Type the answer", "remark": "Type what to notice"}


def beat_editor(visitor: Visitor, place: Place, body: Callable[[], Parts]) -> list[Group]:
    panels = {name for block in within(body()) if isinstance(block, Player) for name in block.board.names}
    words = row(*_words(visitor, place))
    staging = row(*_staging(visitor, place.beat, panels))
    return [stack(words, staging, goal_warning(visitor, place.beat), name="beat_editor")]


def _words(visitor: Visitor, place: Place) -> Parts:
    beat = place.beat
    change = partial(writing.change_beat, visitor)
    draft = Draft(visitor, "beat", beat.text)

    def take_text() -> None:
        if (visitor.experiment.lesson, visitor.experiment.beat) == (place.lesson.id, place.at + 1):
            change(text=draft.text.strip())
        draft.discard()

    yield setting(visitor, "says", beat, change, key="beat_says", is_labelled=False)
    prompt = (
        f"{_PROMPTS[beat.says]}. Put **two stars** around what should stand out, and $dollars$ around LaTeX."
    )
    yield draft.box("Text", then=take_text, placeholder=prompt, max_length=MOST_CHARACTERS, is_labelled=False)
    explained = "It is kept. Set up the next beat and add that; the Lessons page has them all."
    if presenting.has_strayed(visitor, place) and visitor.navigation.page != "lessons":
        retake = partial(writing.retake, visitor)
        replaces = "Replace its picture by the screen as it is now."
        yield Button("Retake with these changes", retake, replaces, weight="primary")
        yield Button("Done, without them", partial(close_lesson, visitor), explained, "beat_done")
    else:
        yield Button("Done", partial(close_lesson, visitor), explained, "beat_done", "primary")


def _staging(visitor: Visitor, beat: Beat, panels: set[str]) -> Parts:
    change = partial(writing.change_beat, visitor)
    named = {*panels, *beat.hide, *beat.panels, beat.highlight}
    here = {name: panel.title for name, panel in PANELS_BY_NAME.items() if name in named}
    yield setting(
        visitor, "hide", beat, change, key="beat_hide", value=list(beat.hide), titles=ASPECTS | here
    )
    yield setting(visitor, "panels", beat, change, key="beat_panels", value=list(beat.panels), titles=here)
    yield setting(visitor, "highlight", beat, change, key="beat_highlight", titles=MARKABLE | here)
    yield setting(visitor, "live", beat, change, key="beat_live", value=list(beat.live))

    def set_playing(play_from: bool) -> None:
        change(play_from=0 if play_from else None)

    yield Fold("Ask students", partial(question_editor, visitor, beat), "menu")
    yield Fold("Formula and note", partial(_for_reading, visitor, beat), "menu")
    if beat.step:
        yield setting(
            visitor, "play_from", beat, set_playing, key="beat_play_from", value=beat.play_from is not None
        )


def _for_reading(visitor: Visitor, beat: Beat) -> Parts:
    def box(field: str, label: str, help: str, **facts: Any) -> TextBox:
        draft = Draft(visitor, f"beat_{field}", getattr(beat, field))

        def take() -> None:
            text = draft.text.replace("$", "") if field == "formula" else draft.text
            writing.change_beat(visitor, **{field: text.strip()})
            draft.discard()

        return draft.box(label, help, take, **facts)

    yield box("formula", "Formula", "In LaTeX. It stands below the text.", max_length=MOST_CHARACTERS)
    yield box(
        "note",
        "Note",
        "For someone who reads alone. Present leaves it out.",
        lines=5,
        max_length=MOST_IN_A_NOTE,
    )

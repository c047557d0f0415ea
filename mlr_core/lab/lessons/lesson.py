"""A lesson is a row of beats, and a beat is one whole screen."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, InstanceOf, model_validator

from mlr_core.data.dataset import Dataset
from mlr_core.lab.lessons.questions import Asks
from mlr_core.lab.lessons.text import Piece, pieces_of
from mlr_core.lab.panels import PANELS_BY_NAME
from mlr_core.lab.settings.declaration import Control, Settings, declared
from mlr_core.lab.settings.experiment import MAX_BEATS, MOVED, Experiment, Page, Step

_PANEL_TITLES = {name: panel.title for name, panel in PANELS_BY_NAME.items()}
# What a beat can hide besides panels.
ASPECTS = {"future": "Steps ahead", "verdict": "Verdict", "numbers": "Numbers", "rest": "All but pictures"}
# What a beat can highlight besides panels.
MARKABLE = {"": "Nothing", "verdict": "The verdict", "tables": "Tables", "formulas": "Formulas"}
# The controls that a beat can keep beside its text. They are the sidebar's, which Present hides and a phone
# puts away. A page's own controls stay in sight anyway.
LIVE = (
    "rate", "solver", "momentum", "batch", "damped", "conjugate", "decay", "steps", "l2", "basis", "loss",
    "balanced", "standardize", "noise", "classes", "points", "imbalance", "test_share",
)  # fmt: skip
MOST_CHARACTERS = 400
MOST_IN_A_NOTE = 2000


def _among(*known: str) -> AfterValidator:
    def check(name: str) -> str:
        if name not in known:
            raise ValueError(f"“{name[:40]}” is not one of {', '.join(filter(None, known))}")
        return name

    return AfterValidator(check)


def _listed(value: Any) -> Any:
    """Accept a text in place of a list, since people write a list of one without its brackets."""
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _without_dollars(formula: str) -> str:
    bare = " ".join(formula.strip().strip("$").split())
    if "$" in bare:
        raise ValueError("it should be one formula in LaTeX, without dollar signs")
    return bare


class Beat(Settings):
    says: Annotated[
        Literal["remark", "question", "answer"],
        Control(
            "buttons",
            "This beat is a",
            "A remark sets the scene. After an answer, the next question begins.",
            {"remark": "Remark", "question": "Question", "answer": "Answer"},
        ),
    ] = "question"
    text: str = Field(default="", max_length=MOST_CHARACTERS)
    # The formula is LaTeX. It may hold no dollar sign, which would end it and let Markdown through.
    # False for a text from a file of version 1 or 2, in which dollars were only dollars.
    inline_formulas: bool = True
    formula: Annotated[str, Field(max_length=MOST_CHARACTERS), AfterValidator(_without_dollars)] = ""
    # The note is for someone who reads the lesson alone.
    note: str = Field(default="", max_length=MOST_IN_A_NOTE)
    asks: Asks = None
    page: Page = "train"
    settings: Experiment
    # The points, where the settings' source is "lesson".
    data: InstanceOf[Dataset] | None = None
    play_from: Annotated[
        Step | None, Control("switch", "Play to this step", "On arriving, the run plays from its start.")
    ] = None
    hide: Annotated[
        tuple[Annotated[str, _among(*ASPECTS, *_PANEL_TITLES)], ...],
        BeforeValidator(_listed),
        Control("several", "Hide", "What the class should not see yet.", ASPECTS | _PANEL_TITLES),
    ] = ()
    panels: Annotated[
        tuple[Annotated[str, _among(*_PANEL_TITLES)], ...],
        BeforeValidator(_listed),
        Control("several", "Show only", "With none chosen, every panel shows.", _PANEL_TITLES),
    ] = ()
    highlight: Annotated[
        str,
        _among(*MARKABLE, *_PANEL_TITLES),
        Control("menu", "Highlight", "Gets a gold frame.", MARKABLE | _PANEL_TITLES),
    ] = ""
    live: Annotated[
        tuple[Annotated[str, _among(*LIVE)], ...],
        Field(max_length=2),
        BeforeValidator(_listed),
        Control(
            "several",
            "Live controls",
            "One or two that stay beside the text.",
            {name: declared(Experiment, name).label for name in LIVE},
        ),
    ] = ()

    @model_validator(mode="after")
    def _where_its_tab_is_now(self) -> Self:
        # The model is frozen, so the field is set through its dictionary.
        vars(self)["page"] = MOVED.get((self.page, self.settings.tab), self.page)
        return self

    @property
    def pieces(self) -> list[Piece]:
        return pieces_of(self.text, self.inline_formulas)

    @property
    def plain_text(self) -> str:
        """Without the stars, and with each formula as it was typed."""
        return "".join(piece.text for piece in pieces_of(self.text, with_formulas=False))

    @property
    def has_inline_formula(self) -> bool:
        return any(piece.kind == "formula" for piece in self.pieces)

    @property
    def step(self) -> int | None:
        """The step that the beat shows, on the pages whose runs the browser plays by itself."""
        e = self.settings
        if self.page == "learning-rate":
            return e.race_step if e.tab in ("race", "landscape") else e.rung
        if self.page == "evaluate":
            return {"history": e.step, "penalty": e.l2_rung}.get(e.tab)
        return e.step if self.page == "train" else None

    @property
    def open_to_change(self) -> tuple[str, ...]:
        """The settings with which its goal is to be reached."""
        return (*self.live, "weights") if self.settings.arrows else self.live

    @property
    def plays(self) -> bool:
        return self.play_from is not None and self.play_from < (self.step or 0)


class Lesson(Settings):
    id: str = Field(pattern="^[a-z0-9-]{1,40}$")
    title: str = Field(min_length=1, max_length=80)
    topic: str = Field(default="", max_length=40)
    summary: str = Field(default="", max_length=200)
    beats: tuple[Beat, ...] = Field(min_length=1, max_length=MAX_BEATS, validation_alias="beat")

    model_config = Settings.model_config | {"validate_by_name": True}

    @property
    def question_numbers(self) -> dict[int, int]:
        """The number that students see, by the position of each beat that is or asks a question."""
        positions = [at for at, beat in enumerate(self.beats) if beat.says == "question" or beat.asks]
        return {at: number for number, at in enumerate(positions, start=1)}

    def lead(self, at: int) -> str:
        """The words that stand before a beat's text."""
        if number := self.question_numbers.get(at):
            # A text such as “**Challenge 2.** Now…” has its number already.
            has_number = re.match(rf"\*\*\w+ {number}\.\*\*", self.beats[at].text)
            return "" if has_number else f"Question {number}. "
        return "Answer. " if self.beats[at].says == "answer" else ""

    @property
    def questions(self) -> list[range]:
        """The positions of each question's beats: its remarks, the question itself, and its answers."""
        starts = [0]
        for at in range(1, len(self.beats)):
            if self.beats[at - 1].says == "answer" and self.beats[at].says != "answer":
                starts.append(at)
        ends = [*starts[1:], len(self.beats)]
        return [range(start, end) for start, end in zip(starts, ends, strict=True)]

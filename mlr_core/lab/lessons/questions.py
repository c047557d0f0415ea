"""What a beat can ask of a student: a number, a choice, or a goal for the run."""

from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from mlr_core.lab.settings.declaration import Settings
from mlr_core.lab.settings.run import MAX_STEPS

MOST_CHOICES = 10
LONGEST_CHOICE = 200
LONGEST_FEEDBACK = 400
MOST_POINTS = 1000


class _WorthPoints(Settings):
    # What a right answer earns.
    points: float = Field(default=1, ge=0, le=MOST_POINTS)


class Number(_WorthPoints):
    kind: ClassVar = "number"

    number: float
    # The allowed error. Without one, the answer must be right to the decimals that it has, as on Practice.
    within: float | None = Field(default=None, ge=0)

    @property
    def key(self) -> str:
        return f"{self.number:.10g}"


class MultipleChoice(_WorthPoints):
    kind: ClassVar = "choice"
    model_config = Settings.model_config | {"coerce_numbers_to_str": True}

    choices: tuple[
        Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_CHOICE)], ...
    ]
    right: int
    # What a student is told after checking each choice, in the order of the choices.
    feedback: tuple[
        Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_FEEDBACK)], ...
    ] = ()

    @model_validator(mode="after")
    def _has_one_right_choice(self) -> Self:
        if not 2 <= len(self.choices) <= MOST_CHOICES:
            raise ValueError(f"there should be 2 to {MOST_CHOICES} choices")
        if len(set(self.choices)) < len(self.choices):
            raise ValueError("two choices are the same")
        if not 1 <= self.right <= len(self.choices):
            raise ValueError(f"right counts the choices from 1, so it should be 1 to {len(self.choices)}")
        if self.feedback and len(self.feedback) != len(self.choices):
            raise ValueError(f'feedback should have {len(self.choices)} texts, one for each choice, or ""')
        return self

    def feedback_on(self, choice: str) -> str:
        return self.feedback[self.choices.index(choice)] if self.feedback else ""

    @property
    def key(self) -> str:
        return self.choices[self.right - 1]


class Goal(_WorthPoints):
    kind: ClassVar = "goal"

    loss_below: float | None = Field(default=None, gt=0)
    test_accuracy_above: float | None = None
    # Any step up to this one may meet the goal. Without it, the run's last step must.
    by_step: int | None = Field(default=None, ge=0, le=MAX_STEPS)

    @model_validator(mode="after")
    def _has_an_aim(self) -> Self:
        if self.loss_below is None and self.test_accuracy_above is None:
            raise ValueError("a goal needs loss_below or test_accuracy_above")
        if not 0 <= (self.test_accuracy_above or 0) < 1:
            raise ValueError("the test accuracy should be a share below 1, such as 0.9")
        return self

    @property
    def key(self) -> str:
        aims = []
        if self.loss_below is not None:
            aims.append(f"a training loss below {self.loss_below:g}")
        if self.test_accuracy_above is not None:
            aims.append(f"a test accuracy above {100 * self.test_accuracy_above:g}%")
        when = {None: "at the end of the run", 0: "by moving the arrows", 1: "within 1 step"}
        return f"{' and '.join(aims)} {when.get(self.by_step, f'within {self.by_step} steps')}"


def _by_its_fields(asks: Any) -> Any:
    """Choose the kind of question by its fields, so that pydantic explains a mistake for that kind alone."""
    if asks is None or isinstance(asks, Number | MultipleChoice | Goal):
        return asks
    for kind in (Number, MultipleChoice, Goal):
        own_fields = kind.model_fields.keys() - {"points"}
        if isinstance(asks, dict) and asks.keys() & own_fields:
            return kind.model_validate(asks)
    raise ValueError("it should be a table with number, choices, loss_below or test_accuracy_above")


Asks = Annotated[Number | MultipleChoice | Goal | None, BeforeValidator(_by_its_fields)]

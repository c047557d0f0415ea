"""How a setting is declared: its type, range and default, and the control that a host makes of it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict

Kind = Literal["menu", "several", "toggles", "buttons", "slider", "box", "switch"]


@dataclass(frozen=True, eq=False)
class Control:
    """What a person sees of a setting. It goes into the field's `Annotated`.

    A slider stops at its `rungs`, or at every `step` of the field's range. `form` formats numbers.
    """

    kind: Kind
    label: str
    help: str
    titles: Mapping[Any, str] = field(default_factory=dict)
    rungs: Iterable[float] = ()
    step: float = 1
    form: str = "{:,.10g}"
    applies: Callable[[Any], bool] = lambda _: True
    # True for a slider whose picture follows while it is held.
    follows_drag: bool = False
    # Filled in from the field's own constraints.
    least: Any = None
    most: Any = None

    def title(self, value: Any) -> str:
        return self.titles[value] if self.titles else self.form.format(value)

    def stops(self, *also: float) -> list[float]:
        """A slider's positions. A value from a link or a box may lie between the usual ones."""
        usual = self.rungs or (
            round(self.least + count * self.step, 9)
            for count in range(round((self.most - self.least) / self.step) + 1)
        )
        return sorted({self.title(value): value for value in (*usual, *also)}.values())


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def changed(self, **changes: Any) -> Self:
        return self.model_validate(vars(self) | changes)

    def values_of(self, part: type["Settings"]) -> dict[str, Any]:
        return {name: getattr(self, name) for name in part.model_fields}


@cache
def declared(owner: type[Settings], name: str) -> Control:
    marks = owner.model_fields[name].metadata
    least, most, longest = (
        next((getattr(m, end) for m in marks if hasattr(m, end)), None) for end in ("ge", "le", "max_length")
    )
    [control] = (mark for mark in marks if isinstance(mark, Control))
    return replace(control, least=least, most=longest if control.kind == "several" else most)


def ladder(digits: Iterable[float], powers: range) -> tuple[float, ...]:
    """Round numbers on a log scale, up to the power of ten where `powers` stops."""
    return (*(float(f"{digit}e{power}") for power in powers for digit in digits), 10.0**powers.stop)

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
    # `declared` fills in these two bounds from the field's own constraints.
    least: Any = None
    most: Any = None

    def title(self, value: Any) -> str:
        return self.titles[value] if self.titles else self.form.format(value)

    def stops(self, *also: float) -> list[float]:
        """A slider's positions. A value from a link or a box may lie between the usual ones."""
        values = list(self.rungs)
        if not values:
            intervals = round((self.most - self.least) / self.step)
            values = [round(self.least + count * self.step, 9) for count in range(intervals + 1)]
        # Values with the same title share one stop, and the value from `also` takes it.
        by_title = {self.title(value): value for value in (*values, *also)}
        return sorted(by_title.values())


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def changed(self, **changes: Any) -> Self:
        return self.model_validate(vars(self) | changes)

    def values_of(self, part: type["Settings"]) -> dict[str, Any]:
        return {name: getattr(self, name) for name in part.model_fields}


@cache
def declared(owner: type[Settings], name: str) -> Control:
    """The control of a field, with the field's bounds filled in."""
    annotations = owner.model_fields[name].metadata
    [control] = (annotation for annotation in annotations if isinstance(annotation, Control))
    upper_bound = "max_length" if control.kind == "several" else "le"
    return replace(control, least=_constraint(annotations, "ge"), most=_constraint(annotations, upper_bound))


def _constraint(annotations: Iterable[Any], name: str) -> Any:
    """The value of one of pydantic's constraints, such as "ge". It is None if the field has none."""
    for annotation in annotations:
        if hasattr(annotation, name):
            return getattr(annotation, name)
    return None


def ladder(digits: Iterable[float], powers: range) -> tuple[float, ...]:
    """Round numbers on a log scale, up to the power of ten where `powers` stops."""
    # Parsing "3e-2" gives the float nearest to 0.03, which multiplying by a power of ten may miss.
    rungs = [float(f"{digit}e{power}") for power in powers for digit in digits]
    return (*rungs, 10.0**powers.stop)

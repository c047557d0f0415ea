"""Blocks that take a visitor's input: declared settings, and text that is still being typed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from mlr_core.data.dataset import DataError
from mlr_core.lab.settings.declaration import Settings, declared
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Group, Setting, Text, TextBox, stack

_AS_SET = object()


def setting(
    visitor: Visitor,
    name: str,
    of: Settings | None = None,
    change: Callable[..., object] | None = None,
    *,
    value: Any = _AS_SET,
    key: str = "",
    is_labelled: bool = True,
    run: int = 0,
    **overrides: Any,
) -> Setting | None:
    """The field `name` of the Experiment, or `of` other settings, if it applies.

    A new value goes to `change(name=new)`. `value` stands in for a setting that is out of range here,
    and `overrides` replace parts of its Control. `run` says which of a race's runs the settings are of.
    """
    of = of or visitor.experiment
    control = replace(declared(type(of), name), **overrides)
    if not control.applies(of):
        return None

    def on_change(new: Any) -> None:
        (change or visitor.change)(**{name: new})

    shown = getattr(of, name) if value is _AS_SET else value
    previews = {"name": name, "run": run} if control.follows_drag and control.kind == "slider" else None
    return Setting(key or name, control, shown, on_change, is_labelled, previews)


@dataclass(frozen=True)
class Draft:
    """A text box shows `standing` until something else is typed. That stays until it is discarded."""

    visitor: Visitor
    name: str
    standing: str = ""

    @property
    def _slot(self) -> str:
        # A lesson or a solution must show its own numbers.
        e = self.visitor.experiment
        return f"{self.name} {'(solution)' if e.solving else e.lesson}"

    @property
    def is_typed(self) -> bool:
        return bool(self.visitor.forms.drafts.get(self._slot))

    @property
    def text(self) -> str:
        return self.visitor.forms.drafts.get(self._slot) or self.standing

    def keep(self, text: str) -> None:
        self.visitor.forms.drafts[self._slot] = text
        self.visitor.forms.faults.pop(self.name, None)

    def discard(self) -> None:
        self.keep("")

    def box(
        self, label: str, help: str = "", then: Callable[[], None] | None = None, **facts: Any
    ) -> TextBox:
        def on_change(typed: str) -> None:
            # A space stands for a box that was emptied on purpose.
            self.keep(typed or " ")
            if then:
                then()

        return TextBox(self.name, label, self.text, on_change, help, **facts)


def attempt(visitor: Visitor, name: str, action: Callable[[], None], remark: str = "") -> None:
    """If the input is unusable, `fault(visitor, name)` will say why, next to it."""
    visitor.forms.faults.pop(name, None)
    try:
        action()
    except DataError as error:
        visitor.forms.faults[name] = f"{error} {remark}".strip()


def fault(visitor: Visitor, name: str) -> Group:
    message = visitor.forms.faults.get(name)
    return stack(Text(message, "error") if message else None)

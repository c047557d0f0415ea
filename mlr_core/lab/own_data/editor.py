"""A visitor's drawing, and what its buttons do."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mlr_core.lab.own_data.choosing import use_own
from mlr_core.lab.own_data.sketch import BRUSH_RADIUS, Sketch
from mlr_core.lab.visitor import Visitor
from mlr_core.playback.spec import Brush
from mlr_core.plots import theme


@dataclass(frozen=True)
class DrawingEditor:
    visitor: Visitor

    @property
    def sketch(self) -> Sketch:
        """Other data take a drawing's place only when that is asked for, and Undo brings it back."""
        return self.visitor.own.drawing.current or self._of_chosen_data

    @property
    def _of_chosen_data(self) -> Sketch:
        return Sketch.of(self.visitor.lab.data, is_private=self.visitor.experiment.source == "upload")

    @property
    def label(self) -> int:
        return min(self.visitor.experiment.brush, len(self.sketch.classes) - 1)

    @property
    def is_aside(self) -> bool:
        """There is a drawing, but the other pages use other data."""
        visitor = self.visitor
        return bool(
            visitor.own.drawing.current and self.sketch.dataset() and visitor.experiment.source != "drawn"
        )

    def _edit(self, change: Callable[..., None], *arguments: Any) -> None:
        if not self.visitor.own.drawing.current:
            self.visitor.own.drawing.push(self.sketch)
        change(*arguments)
        if drawn := self.sketch.dataset():
            use_own(self.visitor, "drawn", drawn)

    def add_class(self) -> None:
        sketch = self.sketch
        empty = (name for k, name in enumerate(sketch.classes) if k != self.label and k not in sketch.y)
        name = next(empty, sketch.unused_name)
        self._edit(self.visitor.own.drawing.push, wider := sketch.with_class(name))
        self.visitor.change(brush=wider.classes.index(name))

    def receive(self, message: dict[str, Any]) -> None:
        self._edit(self.visitor.own.drawing.receive, message["brush"], message["strokes"])

    def undo(self) -> None:
        self._edit(self.visitor.own.drawing.undo)

    def clear(self) -> None:
        self._edit(self.visitor.own.drawing.push, Sketch.blank())

    def take_chosen_data(self) -> None:
        self._edit(self.visitor.own.drawing.push, self._of_chosen_data)

    @property
    def brush(self) -> Brush:
        return {
            "tool": self.visitor.experiment.tool,
            "label": self.sketch.classes[self.label],
            "colour": theme.colour(self.label),
            "radius": BRUSH_RADIUS,
            "confirmed": self.visitor.own.drawing.confirmed,
        }

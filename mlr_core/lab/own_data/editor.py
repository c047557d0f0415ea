"""A visitor's drawing, and what its buttons do."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlr_core.data.dataset import Dataset
from mlr_core.data.sampling import test_rows
from mlr_core.lab.own_data.choosing import use_own
from mlr_core.lab.own_data.sketch import BRUSH_RADIUS, Sketch
from mlr_core.lab.settings.run import OWN_SOURCES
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
        def apply_strokes() -> None:
            self.visitor.own.drawing.fix_split(self.visitor.experiment.test_share)
            self.visitor.own.drawing.receive(message["brush"], message["strokes"])

        self._edit(apply_strokes)

    def move(self, message: dict[str, Any]) -> None:
        """A point of the sketch was dragged."""
        row = self._row_in(self.sketch.dataset(), message)
        if row is not None:
            self._edit(self.visitor.own.drawing.move, row, np.array(message["to"]), message["drag"])

    def _row_in(self, data: Dataset | None, message: dict[str, Any]) -> int | None:
        """The browser counts within the training or the test rows. None if the data have changed since."""
        if not data or data.X.shape[1] != 2:
            return None
        is_test = np.isin(np.arange(len(data)), test_rows(data, self.visitor.experiment.test_share))
        rows = np.flatnonzero(is_test == (message["part"] == "Test"))
        return int(rows[message["row"]]) if message["row"] < len(rows) else None

    def move_in_use(self, message: dict[str, Any]) -> None:
        """A point of the data in use was dragged. They become a drawing, and every other setting stays."""
        visitor = self.visitor
        drawing = visitor.own.drawing
        row = self._row_in(visitor.lab.data, message)
        if row is None:
            return
        if not self._is_in_use:
            self._copy_data_in_use()
        drawing.move(row, np.array(message["to"]), message["drag"])
        if moved := self.sketch.dataset():
            visitor.own.datasets["drawn"] = moved
            visitor.experiment = visitor.experiment.changed(source="drawn", solving=False)

    def _copy_data_in_use(self) -> None:
        drawing = self.visitor.own.drawing
        if drawing.current and not drawing.current.origin:
            drawing.displaced = drawing.current
        drawing.push(replace(self._of_chosen_data, origin=self.visitor.experiment.source))

    @property
    def _is_in_use(self) -> bool:
        sketch = self.visitor.own.drawing.current
        if not sketch or self.visitor.experiment.source != "drawn":
            return False
        return np.array_equal(sketch.X, self.visitor.lab.data.X)

    @property
    def has_moved_point(self) -> bool:
        """Whether the data in use are a drawing whose last change was a move that can be undone."""
        return self._is_in_use and bool(self.sketch.drag) and len(self.visitor.own.drawing.sketches) > 1

    def undo(self) -> None:
        drawing = self.visitor.own.drawing
        was_move = self.has_moved_point
        drawing.undo()
        if not was_move:
            self._edit(lambda: None)
            return
        # As the move left the other settings alone, so does taking it back.
        sketch = self.sketch
        if sketch.origin and not sketch.drag and self._is_source(sketch):
            self.visitor.experiment = self.visitor.experiment.changed(source=sketch.origin)
            drawing.undo()
            drawing.displaced = None
        if drawn := self.sketch.dataset():
            self.visitor.own.datasets["drawn"] = drawn

    def _is_source(self, sketch: Sketch) -> bool:
        """Whether the source that the sketch was copied from still gives its points."""
        if sketch.origin in OWN_SOURCES and sketch.origin not in self.visitor.own.datasets:
            return False
        return np.array_equal(self.visitor.lab.trying(source=sketch.origin).data.X, sketch.X)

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

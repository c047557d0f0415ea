"""Points drawn by hand, with undo."""

import string
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mlr_core.arrays import Floats, Ints, Mask
from mlr_core.data.dataset import Dataset, HeldOut, held_out_of, in_class_order, with_held_out
from mlr_core.data.limits import MAX_ROWS
from mlr_core.data.sampling import test_rows
from mlr_core.plots.theme import padded_range

# Of the spray and the eraser, as a share of each axis.
BRUSH_RADIUS = 0.04
_MOST_UNDO_STEPS = 200
_MOST_UNDO_ROWS = 2_000_000


@dataclass(frozen=True, eq=False)
class Sketch:
    """Unlike a Dataset, a sketch may be empty or have classes without points."""

    X: Floats
    y: Ints
    classes: tuple[str, ...]
    feature_names: tuple[str, ...]
    ranges: list[list[float]]
    # The test rows for the test share in use when it was last changed. None until it has been changed.
    held_out: HeldOut | None = None
    # It began as the rows of an uploaded table, so the browser keeps it only as long as the table.
    is_private: bool = False
    # The source of the data that it was copied from by a drag on Train. Drawing on it clears this.
    origin: str = ""
    # The browser's id of the drag that made it, if its last change was a moved point.
    drag: str = ""

    @classmethod
    def blank(cls) -> "Sketch":
        return cls(np.empty((0, 2)), np.empty(0, np.intp), ("A", "B", "C"), ("x1", "x2"), [[-6, 6], [-6, 6]])

    @classmethod
    def of(cls, data: Dataset, is_private: bool = False) -> "Sketch":
        """With a wide margin, to leave room for an outlier. Only two features can be drawn on."""
        if data.X.shape[1] != 2:
            return cls.blank()
        ranges = [padded_range(x, 0.25) for x in data.X.T]
        return cls(data.X, data.y, data.classes, data.feature_names, ranges, held_out_of(data), is_private)

    @property
    def unused_name(self) -> str:
        return next(name for name in string.ascii_uppercase if name not in map(str.upper, self.classes))

    def with_class(self, name: str) -> "Sketch":
        classes = tuple(in_class_order(list({*self.classes, name})))
        return replace(
            self, classes=classes, y=np.array([classes.index(old) for old in self.classes])[self.y]
        )

    def with_split(self, test_share: float) -> "Sketch":
        """Fix the test rows as they are now, so that the next change moves no row between the parts."""
        if self.held_out and self.held_out.share == test_share:
            return self
        data = self.dataset()
        rows = test_rows(data, test_share).tolist() if data else []
        return replace(self, held_out=HeldOut(test_share, tuple(rows)))

    @property
    def _is_test(self) -> Mask:
        return np.isin(np.arange(len(self.y)), self.held_out.rows if self.held_out else ())

    def after(self, tool: str, label: str, shares: Floats) -> "Sketch":
        """`shares` are positions from 0 to 1 along the axes."""
        low, high = np.transpose(self.ranges)
        if tool != "erase":
            return self.with_class(label).with_points(low + shares * (high - low), label)
        positions = (self.X - low) / (high - low)
        kept = np.ones(len(self.y), dtype=bool)
        for dab in shares:
            kept &= np.hypot(*(positions - dab).T) > BRUSH_RADIUS
        return self._with_rows(self.X[kept], self.y[kept], self._is_test[kept]) if not kept.all() else self

    def with_points(self, points: Floats, label: str) -> "Sketch":
        """New points make up for what their class lacks of its test share."""
        added = points[: MAX_ROWS - len(self.y)]
        k = self.classes.index(label)
        y = np.append(self.y, np.full(len(added), k))
        share = self.held_out.share if self.held_out else 0
        lacking = round(share * np.count_nonzero(y == k)) - np.count_nonzero(self._is_test[self.y == k])
        # One click is often an outlier, which should be trained on. So a class may lack one test row.
        count = np.clip(lacking - (len(added) == 1), 0, len(added))
        is_added_test = np.zeros(len(added), dtype=bool)
        is_added_test[np.linspace(len(added) - 1, 0, count).astype(np.intp)] = True
        return self._with_rows(np.vstack([self.X, added]), y, np.append(self._is_test, is_added_test))

    def _with_rows(self, X: Floats, y: Ints, is_test: Mask) -> "Sketch":
        # A class whose training rows have all been erased gets one of its test rows.
        for k in set(y.tolist()) - set(y[~is_test].tolist()):
            is_test[np.argmax(y == k)] = False
        held_out = self.held_out and HeldOut(self.held_out.share, tuple(np.flatnonzero(is_test).tolist()))
        return replace(self, X=X, y=y, held_out=held_out, origin="", drag="")

    def with_point_moved(self, row: int, to: Floats, drag: str) -> "Sketch":
        X = self.X.copy()
        X[row] = to
        ranges = [
            [min(low, value), max(high, value)]
            for (low, high), value in zip(self.ranges, to.tolist(), strict=True)
        ]
        return replace(self, X=X, ranges=ranges, drag=drag)

    def dataset(self) -> Dataset | None:
        """None until two classes have points."""
        if len(np.unique(self.y)) < 2:
            return None
        data = Dataset(self.X, np.array(self.classes, dtype=object)[self.y], self.feature_names)
        return with_held_out(data, self.held_out) if self.held_out else data


def _are_equal(one: Sketch, other: Sketch) -> bool:
    return all(
        np.array_equal(mine, theirs) if isinstance(mine, np.ndarray) else mine == theirs
        for mine, theirs in zip(vars(one).values(), vars(other).values(), strict=True)
    )


@dataclass
class Drawing:
    """The sketches so far, the current one last."""

    sketches: list[Sketch] = field(default_factory=list)
    # For each brush in the browser, the number of its last stroke applied.
    confirmed: dict[str, int] = field(default_factory=dict)
    # The person's own drawing, while a drag on Train has put other data in its place. The browser keeps both.
    displaced: Sketch | None = None

    @property
    def current(self) -> Sketch | None:
        return self.sketches[-1] if self.sketches else None

    def push(self, sketch: Sketch) -> None:
        """What changes nothing is not a step to undo."""
        if self.current and _are_equal(sketch, self.current):
            return
        self.sketches.append(sketch)
        del self.sketches[: -min(_MOST_UNDO_STEPS, _MOST_UNDO_ROWS // max(len(sketch.y), 1))]

    def fix_split(self, test_share: float) -> None:
        self.sketches[-1] = self.sketches[-1].with_split(test_share)

    def move(self, row: int, to: Floats, drag: str) -> None:
        """All the positions of one drag are a single step to undo."""
        moved = self.sketches[-1].with_point_moved(row, to, drag)
        if self.sketches[-1].drag == drag:
            self.sketches.pop()
        self.push(moved)

    def undo(self) -> None:
        if len(self.sketches) > 1:
            self.sketches.pop()

    def receive(self, brush: str, strokes: list[dict[str, Any]]) -> None:
        """The browser resends strokes until they are confirmed, so some may be known already."""
        for stroke in strokes:
            if stroke["number"] > self.confirmed.get(brush, 0):
                shares = np.reshape(stroke["points"], (-1, 2)).astype(np.float64)
                self.push(self.sketches[-1].after(stroke["tool"], stroke["label"], shares))
                self.confirmed[brush] = stroke["number"]

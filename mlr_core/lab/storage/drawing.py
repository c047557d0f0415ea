"""A visitor's drawing as packed text, and back."""

from dataclasses import asdict
from typing import Any

import numpy as np

from mlr_core.data.dataset import HeldOut
from mlr_core.lab.own_data.sketch import Sketch
from mlr_core.lab.own_data.stored import StoredData, stored_data
from mlr_core.lab.storage import packing
from mlr_core.lab.visitor import Visitor

MOST_BYTES = 1_000_000


def pack(visitor: Visitor, sketch: Sketch) -> str:
    # The data in use differ from the sketch while that has fewer than two classes.
    drawn = visitor.own.datasets.get("drawn")

    displaced = visitor.own.drawing.displaced if sketch.origin else None
    if displaced and displaced.is_private and not sketch.is_private:
        displaced = None

    def packed() -> str:
        return packing.pack(
            MOST_BYTES, [asdict(sketch), drawn and stored_data(drawn), displaced and asdict(displaced)]
        )

    return visitor.cache.recall("stored drawing", (sketch, drawn, displaced), packed, None)


def restore(visitor: Visitor, facts: Any) -> None:
    """It goes on top of this tab's own drawing, so Undo brings that back."""
    sketch, drawn, displaced = facts
    drawing = visitor.own.drawing
    if drawn:
        visitor.own.datasets["drawn"] = StoredData.model_validate(drawn).dataset()
    if displaced:
        drawing.displaced = _sketch(displaced)
        drawing.push(drawing.displaced)
    drawing.push(_sketch(sketch))


def _sketch(facts: dict[str, Any]) -> Sketch:
    """Only the latest sketch is kept, so the drag that made it cannot be undone, and is left out."""
    held_out = facts["held_out"]
    return Sketch(
        X=np.reshape(facts["X"], (-1, 2)),
        y=np.array(facts["y"], dtype=np.intp),
        classes=tuple(facts["classes"]),
        feature_names=tuple(facts["feature_names"]),
        ranges=facts["ranges"],
        held_out=held_out and HeldOut(held_out[0], tuple(held_out[1])),
        is_private=facts["is_private"],
        origin=facts["origin"],
    )


def warning(visitor: Visitor) -> str:
    """What to say beside a drawing that a reload would lose."""
    if not (sketch := visitor.own.drawing.current):
        return ""
    host = visitor.host
    has_storage = host.has_tab_storage if sketch.is_private else host.has_lasting_storage
    reason = packing.why_not_kept(MOST_BYTES, not pack(visitor, sketch), has_storage)
    return reason and f"This drawing {reason}, so a reload would lose it. Share › Save experiment keeps it."

"""A visitor's drawing as packed text, and back."""

from dataclasses import asdict
from typing import Any

import numpy as np

from mlr_core.lab.own_data.sketch import Sketch
from mlr_core.lab.own_data.stored import StoredData, stored_data
from mlr_core.lab.storage import packing
from mlr_core.lab.visitor import Visitor

MOST_BYTES = 1_000_000


def pack(visitor: Visitor, sketch: Sketch) -> str:
    # The data in use differ from the sketch while that has fewer than two classes.
    drawn = visitor.own.datasets.get("drawn")

    def packed() -> str:
        return packing.pack(MOST_BYTES, [asdict(sketch), drawn and stored_data(drawn)])

    return visitor.cache.recall("stored drawing", (sketch, drawn), packed, None)


def restore(visitor: Visitor, facts: Any) -> None:
    """It goes on top of this tab's own drawing, so Undo brings that back."""
    sketch, drawn = facts
    if drawn:
        visitor.own.datasets["drawn"] = StoredData.model_validate(drawn).dataset()
    visitor.own.drawing.push(
        Sketch(
            X=np.reshape(sketch["X"], (-1, 2)),
            y=np.array(sketch["y"], dtype=np.intp),
            classes=tuple(sketch["classes"]),
            feature_names=tuple(sketch["feature_names"]),
            ranges=sketch["ranges"],
            is_private=sketch["is_private"],
        )
    )


def warning(visitor: Visitor) -> str:
    """What to say beside a drawing that a reload would lose."""
    if not (sketch := visitor.own.drawing.current):
        return ""
    host = visitor.host
    has_storage = host.has_tab_storage if sketch.is_private else host.has_lasting_storage
    reason = packing.why_not_kept(MOST_BYTES, not pack(visitor, sketch), has_storage)
    return reason and f"This drawing {reason}, so a reload would lose it. Share › Save experiment keeps it."

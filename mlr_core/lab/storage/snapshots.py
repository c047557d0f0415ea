"""What a tab knows of the drawing and the lessons that the browser keeps for all tabs."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Snapshot:
    """A drawing or a lesson in packed form, as one entry of the browser's store."""

    key: str
    # The packed text is empty for a lesson that was deleted.
    packed: str
    time: int
    # When the entry was first made. Lessons are listed in this order.
    created: int


@dataclass
class Snapshots:
    # "Forget my work" raises this by one. What was stored under a lower number is gone.
    generation: int = 0
    by_key: dict[str, Snapshot] = field(default_factory=dict)
    # What each key held when it was last packed or unpacked. Any other value is a change made in this tab.
    sources: dict[str, Any] = field(default_factory=dict)
    too_large: set[str] = field(default_factory=set)

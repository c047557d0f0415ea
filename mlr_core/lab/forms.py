"""The text boxes and file inputs of one tab."""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass
class Forms:
    # Text that was typed but is not in use yet, by the name of its box.
    drafts: dict[str, str] = field(default_factory=dict)
    # Why a text or a file was refused, by the name of its input.
    faults: dict[str, str] = field(default_factory=dict)

    def discard_drafts(self, is_outdated: Callable[[str], bool]) -> None:
        """Empty the drafts of the boxes whose names pass the test."""
        for box in self.drafts:
            if is_outdated(box):
                self.drafts[box] = ""

"""Where a person is in the lab."""

from dataclasses import dataclass
from typing import NamedTuple

from mlr_core.lab.settings.experiment import MOVED, Experiment, Page


class Bookmark(NamedTuple):
    """A screen to come back to."""

    experiment: Experiment
    page: Page


@dataclass
class Navigation:
    page: Page = "train"
    # An event cannot change the page itself. It names the next page here, and the host goes there.
    destination: Page | None = None
    # The settings to restore when a worked solution is closed.
    before_solution: Experiment | None = None
    # True while the screen asks whether the student's work should really be forgotten.
    is_confirming_forget: bool = False
    # True while a slider or a handle is held. A screen then leaves out what is slow and can wait.
    is_dragging: bool = False

    def go_to_stored_page(self, page: Page, tab: str) -> None:
        """A link or a file may name the page that its tab was on in an earlier version."""
        self.destination = MOVED.get((page, tab), page)

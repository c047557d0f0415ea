"""The little that a screen must ask of the program that shows it."""

from collections.abc import Callable
from typing import TypeVar

from mlr_core.lab.settings.experiment import Page

Result = TypeVar("Result")


class Host:
    """The default host has no address, and does all work at once. The app and the site each extend it."""

    writes_lessons = True
    # False once the browser has refused to keep something for a reload.
    has_tab_storage = True
    # False once the browser has refused to keep something for a later visit.
    has_lasting_storage = True

    def link(self, page: Page, query: str) -> str:
        return f"/{page}?{query}"

    def save(self, file_name: str, content: bytes) -> None:
        """Give the visitor a file that an event has made."""

    def load_reader(self) -> None:
        """Called before the table reader is first imported."""

    def read(self, name: str, size: int, work: Callable[[], Result], then: Callable[[Result], None]) -> None:
        """Call `then(work())`, where `work` reads a file of `size` bytes. A server may do so later."""
        then(work())

"""What a tab remembers while a lesson is open. The Experiment says which lesson and beat that is."""

from dataclasses import dataclass

from mlr_core.lab.navigation import Bookmark


@dataclass
class OpenLesson:
    # The screen that Close goes back to.
    before_lesson: Bookmark | None = None
    # The screen that Done goes back to. It is set only while a beat is being edited.
    before_editing: Bookmark | None = None
    # A new id each time that a beat is opened by a card, by Restore or by the editor, so that the browser
    # plays the beat afresh. The clicker keeps the id, because the browser counts those moves itself.
    opening_id: str = ""

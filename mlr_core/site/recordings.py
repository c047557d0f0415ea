"""What is computed when the site is built: every tab and every beat, as it first shows."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from mlr_core.lab.lessons.lesson import Lesson
from mlr_core.lab.settings.experiment import MOVED, PAGES
from mlr_core.lab.settings.links import PAGE_OF_TAB
from mlr_core.screens.screen import tabs_of
from mlr_core.site.host import Site

Rows = list[tuple[Lesson, ...]]


def recorded(query: str, rows: Rows) -> str:
    """All the messages for a link, as a JSON list."""
    messages: list[str] = []
    Site(rows, messages.append).handle(json.dumps([["follow", query]]))
    return f"[{','.join(messages)}]"


def with_distinct_ids(own: Sequence[Lesson], built_in: Sequence[Lesson], say: Callable[[str], None]) -> Rows:
    taken = {lesson.id for lesson in own}
    for lesson in built_in:
        if lesson.id in taken:
            say(f"Left out “{lesson.title}”: one of yours has its id.")
    rows = [tuple(own), tuple(lesson for lesson in built_in if lesson.id not in taken)]
    return [row for row in rows if row]


def first_screens(rows: Rows, say: Callable[[str], None]) -> dict[str, str]:
    """The messages of every tab and beat, under the names that web/recordings.js asks for."""
    screens = {
        f"{page}.{tab}": recorded(f"page={page}&tab={tab}", rows) for page in PAGES for tab in tabs_of(page)
    }
    for lesson in (lesson for row in rows for lesson in row):
        for beat in range(1, len(lesson.beats) + 1):
            messages = recorded(f"lesson={lesson.id}&beat={beat}", rows)
            screens[f"lesson.{lesson.id}.{beat}"] = messages
            if "sl-error" in messages:
                say(f"Beat {beat} of “{lesson.title}” shows a refusal here. Give it less work.")
    return screens


def index(rows: Rows) -> dict[str, Any]:
    """What the page needs to find the recording for a link."""

    def entry(lesson: Lesson) -> dict[str, Any]:
        return {
            "id": lesson.id,
            "beats": len(lesson.beats),
            "questions": [beats[0] for beats in lesson.questions],
        }

    return {
        "tabs": {page: list(tabs_of(page)) for page in PAGES},
        "pageOfTab": PAGE_OF_TAB,
        "moved": {" ".join(old): page for old, page in MOVED.items()},
        "lessons": [list(map(entry, row)) for row in rows],
    }

"""What is computed when the site is built: which lessons it can give, and their first screens."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from mlr_core.lab import links
from mlr_core.lab.experiment import PAGES
from mlr_core.lab.lessons.lesson import Lesson
from mlr_core.lab.lessons.shelf import Place
from mlr_core.site.host import Host, screen_of

Rows = list[tuple[Lesson, ...]]


def recorded(query: str, rows: Rows) -> dict[str, Any]:
    """All that the host says for a link, as one message."""
    screen: dict[str, Any] = {}
    Host(rows, lambda news: screen.update(json.loads(news))).handle(json.dumps([["follow", query]]))
    return screen


def _obstacle(lesson: Lesson) -> str | None:
    for at, beat in enumerate(lesson.beats):
        if not screen_of(beat.page, beat.settings.tab):
            return f"it uses the {PAGES[beat.page]} page, which is only in the app."
        if refusal := recorded(links.to_query(Place(lesson, at).experiment), [(lesson,)]).get("refusal"):
            return f"beat {at + 1} is refused. {refusal}"
    return None


def lessons_that_fit(rows: Sequence[Sequence[Lesson]], say: Callable[[str], None]) -> Rows:
    fitting: Rows = []
    for row in rows:
        taken = {lesson.id for earlier in fitting for lesson in earlier}
        obstacles = [
            "one of yours has its id." if lesson.id in taken else _obstacle(lesson) for lesson in row
        ]
        for lesson, obstacle in zip(row, obstacles, strict=True):
            if obstacle:
                say(f"Left out “{lesson.title}”: {obstacle}")
        fitting.append(tuple(lesson for lesson, obstacle in zip(row, obstacles, strict=True) if not obstacle))
    return [row for row in fitting if row]


def first_screens(rows: Rows) -> Iterator[tuple[str, str]]:
    """By lesson id, with "" for the opening screen."""
    for name in ("", *(lesson.id for row in rows for lesson in row)):
        yield name, json.dumps(recorded(name and f"lesson={name}", rows))

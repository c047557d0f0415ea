"""The lessons in lessons.toml, and moving through them."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from mlr_core.lab.experiment import Experiment, Page


class Part(NamedTuple):
    """One screen of a lesson. `claims` are the figures in its text, which the tests check."""

    lesson: str
    number: int
    title: str
    index_in_lesson: int
    page: Page
    question: str
    answer: str
    settings: dict[str, Any]
    claims: list[dict[str, Any]]

    @property
    def experiment(self) -> Experiment:
        start = Experiment().with_source(self.settings.get("source", "blobs"))
        return start.changed(**self.settings, lesson=self.lesson, part=self.index_in_lesson)


class Lesson(NamedTuple):
    title: str
    summary: str
    parts: list[Part]


@cache
def all_lessons() -> list[Lesson]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["lesson"]
    return [
        Lesson(
            entry["title"],
            entry["summary"],
            [
                Part(entry["id"], number, entry["title"], index, **part)
                for index, part in enumerate(entry["part"])
            ],
        )
        for number, entry in enumerate(entries, start=1)
    ]


def all_parts() -> list[Part]:
    return [part for lesson in all_lessons() for part in lesson.parts]


def around(experiment: Experiment) -> tuple[Part | None, Part, Part | None] | None:
    """The part that the experiment is in, with those before and after it."""
    parts = all_parts() if experiment.lesson else []
    for before, part, after in zip([None, *parts], parts, [*parts[1:], None], strict=False):
        if (part.lesson, part.index_in_lesson) == (experiment.lesson, experiment.part):
            return before, part, after
    return None

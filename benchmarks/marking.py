"""Marking 10,000 answer files, beside only parsing them: `python -m benchmarks.marking`."""

import json
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from mlr_core.lab.homework import file
from mlr_core.lab.homework.marker import Marker
from mlr_core.lab.homework.work import Detail, Given, Work
from mlr_core.lab.lessons.file import built_in
from mlr_core.lab.lessons.questions import Goal, MultipleChoice, Number
from mlr_core.lab.practice.kinds import EXERCISES, exercise_for

STUDENTS = 10_000


def any_answer(asks: Number | MultipleChoice | Goal, rng: random.Random) -> Given:
    if isinstance(asks, Number):
        return f"{asks.number + rng.choice([0, 0, rng.random()]):.3f}"
    if isinstance(asks, MultipleChoice):
        return rng.choice(asks.choices)
    return {"rate": rng.choice([0.03, 0.1, 0.2, 0.5, 1, 2, 3, 5, 10])}


def answer_file(number: int, marker: Marker) -> bytes:
    """Every built-in question is answered, and all four sheets are filled, with a slip in one cell of 50."""
    rng, work = random.Random(number), Work()
    work.write(Detail("name", f"Student {number}"))
    work.write(Detail("number", str(number)))
    for question in marker.questions.values():
        work.answer(question.unanswered, any_answer(question.asks, rng))
    for kind in EXERCISES:
        exercise = exercise_for(kind, work.number)
        values = [
            value for table in exercise.tables if table.rule for value in exercise.answers[table.name].flat
        ]
        texts = [f"{value + (rng.random() < 0.02):.3f}" for value in values]
        work.fill(kind, work.number, dict(zip(exercise.cells_to_fill, texts, strict=True)), {})
    return file.dump(work)


def parse_only(course: Path) -> float:
    start = time.perf_counter()
    with zipfile.ZipFile(course) as archive:
        for name in archive.namelist():
            json.loads(archive.read(name))
    return time.perf_counter() - start


def mark(course: Path, *options: str) -> float:
    command = [sys.executable, "-c", "from mlr_core.cli import main; main()", "mark", str(course), *options]
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, cwd=course.parent)
    return time.perf_counter() - start


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        course, marker = Path(folder) / "course.zip", Marker(built_in())
        with zipfile.ZipFile(course, "w", zipfile.ZIP_DEFLATED) as archive:
            for number in range(STUDENTS):
                archive.writestr(
                    f"Student_{number}_assignsubmission_file/a.json", answer_file(number, marker)
                )
        parsing = parse_only(course)
        print(f"Only unzipping and parsing: {parsing:.1f} s")
        for options in ([], ["--report", "report.html"]):
            seconds = mark(course, *options)
            print(f"mark {' '.join(options)}: {seconds:.1f} s, {seconds / parsing:.0f}×")

"""`softmax-lab mark`: from the files that students have handed in to marks, a gradebook and a report."""

import argparse
import codecs
import os
import stat
import sys
import time
from pathlib import Path

from mlr_core.cli.arguments import parser_for
from mlr_core.data.dataset import DataError
from mlr_core.data.wording import counted
from mlr_core.lab.lessons.file import load
from mlr_core.lab.marks import submissions
from mlr_core.lab.marks.assignment import Assignment
from mlr_core.lab.marks.gradebook import Gradebook
from mlr_core.lab.marks.report import report
from mlr_core.lab.marks.students import students_of

_EXAMPLE = """example:
  softmax-lab mark submissions.zip --lessons week3.toml --gradebook grades.csv --output filled.csv"""
_SECONDS_BETWEEN_UPDATES = 1


class _Messages:
    """Notices and progress go to stderr, apart from the marks."""

    def __init__(self) -> None:
        self._last_update = time.monotonic()

    def say(self, notice: str) -> None:
        # Control characters are replaced, because a file's name could use them to command the terminal.
        print("".join(letter if letter.isprintable() else "?" for letter in notice), file=sys.stderr)

    def progress(self, task: str, done: int, count: int) -> None:
        if time.monotonic() - self._last_update >= _SECONDS_BETWEEN_UPDATES:
            self._last_update = time.monotonic()
            self.say(f"{task}: {done:,} of {count:,}")


def main(arguments: list[str]) -> None:
    options = _parse(arguments)
    messages = _Messages()
    try:
        _mark(options, messages)
    except (DataError, OSError) as error:
        messages.say(str(error))
        sys.exit(1)


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = parser_for(
        "softmax-lab mark", "Mark the answer files of a class, and give the marks as CSV.", _EXAMPLE
    )
    add = parser.add_argument
    add("submissions", metavar="SUBMISSIONS", type=Path, help="a folder, or the zip from Moodle or Canvas")
    add("--only", metavar="ID", nargs="+", action="extend", help="count only these lessons, or practice")
    add("--output", metavar="FILE", type=Path, help="write the marks here, instead of printing them")
    add(
        "--gradebook", metavar="FILE", type=Path, help="give this export of Moodle or Canvas, with the grades"
    )
    add("--column", metavar="NAME", help="the gradebook's column to fill")
    add("--report", metavar="FILE.html", type=Path, help="also write a page on how each question went")
    options = parser.parse_args(arguments)
    if not options.submissions.exists():
        parser.error(f"there is no folder or zip {options.submissions}")
    if options.column and not options.gradebook:
        parser.error("--column needs --gradebook")
    inputs = [options.submissions, options.lessons]
    for target, others in (
        (options.output, inputs),
        (options.report, [*inputs, options.gradebook, options.output]),
    ):
        if target and target.resolve() in [other.resolve() for other in others if other]:
            parser.error(f"{target} is named twice, and would be overwritten")
        if target and not target.resolve().parent.is_dir():
            parser.error(f"there is no folder {target.parent}")
    return options


def _mark(options: argparse.Namespace, messages: _Messages) -> None:
    lessons = load(options.lessons.read_bytes()) if options.lessons else ()
    assignment = Assignment(lessons, options.only or ())
    # The gradebook is read first, so that a mistake in it is named at once.
    gradebook = Gradebook(options.gradebook.read_bytes(), options.column) if options.gradebook else None
    files = list(submissions.read(options.submissions, messages.say, messages.progress))
    if not files:
        raise DataError(f"There are no answer files in {options.submissions}.")
    marked = assignment.mark(students_of(files, messages.say), messages.say, messages.progress)
    if gradebook:
        _write(gradebook.filled(marked, assignment.out_of, messages.say), options.output)
    else:
        _write(assignment.sheet(marked), options.output)
    if options.report:
        options.report.write_bytes(report(assignment, marked, messages.progress))
    messages.say(
        f"Marked {counted(len(marked), 'student')} from {counted(len(files), 'file')}, "
        f"out of {assignment.out_of:g} points."
    )
    if assignment.is_everything:
        messages.say("Every built-in lesson and Practice counted. To count only what you set, add --only.")
    for written in filter(None, (options.output, options.report)):
        messages.say(f"Wrote {written}.")


def _write(content: bytes, output: Path | None) -> None:
    if output:
        output.write_bytes(content)
        return
    # Excel needs the byte-order mark in a file. A program at the end of a pipe would take it for text.
    is_file = stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    sys.stdout.buffer.write(content if is_file else content.removeprefix(codecs.BOM_UTF8))
    sys.stdout.flush()

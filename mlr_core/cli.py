"""The `softmax-lab` command. Alone, it is `streamlit run app.py` from any folder, with Streamlit's flags."""

import argparse
import codecs
import os
import re
import runpy
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_EPILOG = """subcommands:
  site FOLDER     write the live lab as a static site, for any web host
  mark FOLDER     mark the answer files that students have handed in

Other flags go to Streamlit, such as --server.port 8600: see `streamlit run --help`."""


def main() -> None:
    # Not a subparser, which would take the value of one of Streamlit's flags for a subcommand.
    if sys.argv[1:2] == ["site"]:
        return _site(sys.argv[2:])
    if sys.argv[1:2] == ["mark"]:
        return _mark(sys.argv[2:])
    parser = _parser("softmax-lab", "Start the app.", _EPILOG)
    parser.add_argument("--memory", metavar="MB", type=int, help="take on no more work past this (2000)")
    known, flags = parser.parse_known_args()
    if known.memory is not None:
        from mlr_core.ui.server.memory import LIMIT_VARIABLE

        os.environ[LIMIT_VARIABLE] = str(known.memory)
    if known.lessons:
        from mlr_core.lab.lessons.file import PATH_VARIABLE

        os.environ[PATH_VARIABLE] = str(known.lessons)
    return _start(flags)


def _parser(name: str, purpose: str, epilog: str = "") -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        name, None, purpose, epilog, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("--lessons", metavar="FILE", type=_lesson_file, help="use this file's lessons too")
    return parser


def _site(arguments: list[str]) -> None:
    from mlr_core.lab.lessons.file import load
    from mlr_core.site.build import build
    from mlr_core.site.parts import BuildError

    parser = _parser("softmax-lab site", "Write the live lab as plain files, for any static host.")
    parser.add_argument(
        "folder", metavar="FOLDER", type=Path, help="a new or empty folder, or an earlier build"
    )
    explained = "where the site will be, so that its notebook can install the lab from there"
    parser.add_argument("--address", metavar="URL", type=_address, help=explained)
    known = parser.parse_args(arguments)
    try:
        build(
            known.folder,
            load(known.lessons.read_bytes()) if known.lessons else (),
            address=known.address or ".",
        )
    except (BuildError, OSError) as error:
        sys.exit(str(error))


def _mark(arguments: list[str]) -> None:
    from mlr_core.lab.homework.gradebook import Gradebook
    from mlr_core.lab.lessons.file import load

    def report(notice: str) -> None:
        # A file's name could otherwise send commands to the terminal.
        print("".join(letter if letter.isprintable() else "?" for letter in notice), file=sys.stderr)

    parser = _parser("softmax-lab mark", "Print the marks of a class as CSV. To keep them, add > marks.csv.")
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="with the answer files, at any depth")
    known = parser.parse_args(arguments)
    if not known.folder.is_dir():
        parser.error(f"{known.folder} is not a folder")
    gradebook = Gradebook(load(known.lessons.read_bytes()) if known.lessons else (), report)
    gradebook.read(known.folder)
    marks = gradebook.csv()
    # Excel needs the byte-order mark in a file. A program at the end of a pipe would take it for text.
    sys.stdout.buffer.write(marks if sys.stdout.seekable() else marks.removeprefix(codecs.BOM_UTF8))
    if not gradebook:
        sys.exit(f"There are no answer files in {known.folder}.")


def _address(text: str) -> str:
    # The notebook hands it to a shell.
    if not re.fullmatch(r"https?://[\w.~:/%@+-]+", text):
        raise argparse.ArgumentTypeError("give the folder's whole address, such as https://example.org/lab")
    return text.removesuffix("index.html")


def _lesson_file(name: str) -> Path:
    from mlr_core.data.dataset import DataError
    from mlr_core.lab.lessons.file import load

    try:
        load(Path(name).read_bytes())
    except (OSError, DataError) as error:
        raise argparse.ArgumentTypeError(str(error)) from error
    return Path(name).resolve()


def _start(flags: list[str]) -> None:
    from mlr_core.ui.server import internals

    package = Path(__file__).parent
    # A wheel carries the app inside the package; an editable install has it in the repository's root.
    home = package / "_app" if (package / "_app").is_dir() else package.parent
    packaged = home / ".streamlit" / "config.toml"
    # Streamlit lets the file beside the app beat the user's own. The environment beats both.
    for file in reversed(internals.config_files() or []):
        if file.is_file() and not file.samefile(packaged):
            for key in (own := dict(_options(file))).keys() & dict(_options(packaged)):
                if variable := internals.environment_variable(key):
                    os.environ.setdefault(variable, str(own[key]))
    sys.argv = ["streamlit", "run", str(home / "app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")


def _options(source: Path | dict[str, Any], section: str = "") -> Iterator[tuple[str, Any]]:
    table = tomllib.loads(source.read_text(encoding="utf-8")) if isinstance(source, Path) else source
    for name, value in table.items():
        yield from (
            _options(value, f"{section}{name}.") if isinstance(value, dict) else [(section + name, value)]
        )

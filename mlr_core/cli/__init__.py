"""The `softmax-lab` command. Alone, it is `streamlit run app.py` from any folder, with Streamlit's flags."""

import argparse
import os
import re
import runpy
import sys
import tomllib
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

from mlr_core.cli.arguments import parser_for

_EPILOG = """subcommands:
  site FOLDER         write the live lab as a static site, for any web host
  mark SUBMISSIONS    mark the answer files that students have handed in

Other flags go to Streamlit, such as --server.port 8600: see `streamlit run --help`."""


def main() -> None:
    # The subcommands are picked out by hand. A subparser would take the value of one of Streamlit's flags
    # for a subcommand.
    if sys.argv[1:2] == ["site"]:
        return _site(sys.argv[2:])
    if sys.argv[1:2] == ["mark"]:
        from mlr_core.cli import mark

        return mark.main(sys.argv[2:])
    parser = parser_for("softmax-lab", "Start the app.", _EPILOG)
    parser.add_argument("--memory", metavar="MB", type=int, help="take on no more work past this (2000)")
    parser.add_argument("--version", action="version", version=f"%(prog)s {metadata.version('softmax-lab')}")
    known, flags = parser.parse_known_args()
    if known.memory is not None:
        from mlr_core.ui.server.memory import LIMIT_VARIABLE

        os.environ[LIMIT_VARIABLE] = str(known.memory)
    if known.lessons:
        from mlr_core.lab.lessons.file import PATH_VARIABLE

        os.environ[PATH_VARIABLE] = str(known.lessons)
    return _start(flags)


def _site(arguments: list[str]) -> None:
    from mlr_core.lab.lessons.file import load
    from mlr_core.site.build import build
    from mlr_core.site.parts import BuildError

    parser = parser_for("softmax-lab site", "Write the live lab as plain files, for any static host.")
    parser.add_argument(
        "folder", metavar="FOLDER", type=Path, help="a new or empty folder, or an earlier build"
    )
    parser.add_argument(
        "--address",
        metavar="URL",
        type=_address,
        help="where the site will be, so that its notebook can install the lab from there",
    )
    known = parser.parse_args(arguments)
    try:
        build(
            known.folder,
            load(known.lessons.read_bytes()) if known.lessons else (),
            address=known.address or ".",
        )
    except (BuildError, OSError) as error:
        sys.exit(str(error))


def _address(text: str) -> str:
    # The notebook passes the address to a shell, so only harmless characters are allowed.
    if not re.fullmatch(r"https?://[\w.~:/%@+-]+", text):
        raise argparse.ArgumentTypeError("give the folder's whole address, such as https://example.org/lab")
    return text.removesuffix("index.html")


def _start(flags: list[str]) -> None:
    package = Path(__file__).parents[1]
    # A wheel carries the app inside the package; an editable install has it in the repository's root.
    home = package / "_app" if (package / "_app").is_dir() else package.parent
    _allow_byte_order_marks()
    _prefer_user_config(home / ".streamlit" / "config.toml")
    sys.argv = ["streamlit", "run", str(home / "app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")


def _allow_byte_order_marks() -> None:
    """Windows editors may begin a file with one. Streamlit passes it to the parser, which refuses it."""
    strict = tomllib.loads

    def loads(text: str, /, **options: Any) -> dict[str, Any]:
        return strict(text.removeprefix("\ufeff"), **options)

    tomllib.loads = loads


def _prefer_user_config(packaged: Path) -> None:
    """Let the user's own Streamlit settings override those that come with the app.

    Streamlit gives the file beside the app priority over the user's files. Environment variables have
    priority over both, so the user's values are copied there.
    """
    from mlr_core.ui.server import internals

    for file in reversed(internals.config_files() or []):
        if not file.is_file() or file.samefile(packaged):
            continue
        user_options = _read_options(file)
        for key in user_options.keys() & _read_options(packaged).keys():
            if variable := internals.environment_variable(key):
                os.environ.setdefault(variable, str(user_options[key]))


def _read_options(file: Path) -> dict[str, Any]:
    try:
        return dict(_flattened(tomllib.loads(file.read_text(encoding="utf-8-sig"))))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        sys.exit(f"{file} cannot be read: {error}. Correct it, and save it as UTF-8.")


def _flattened(table: dict[str, Any], section: str = "") -> Iterator[tuple[str, Any]]:
    """Each option under its dotted name, such as "server.port"."""
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{section}{name}.")
        else:
            yield section + name, value

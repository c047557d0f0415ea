"""What every subcommand takes."""

import argparse
from pathlib import Path


def parser_for(name: str, purpose: str, epilog: str = "") -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=name,
        description=purpose,
        epilog=epilog,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--lessons", metavar="FILE", type=_lesson_file, help="use this file's lessons too")
    return parser


def _lesson_file(name: str) -> Path:
    from mlr_core.data.dataset import DataError
    from mlr_core.lab.lessons.file import load

    try:
        load(Path(name).read_bytes())
    except (OSError, DataError) as error:
        raise argparse.ArgumentTypeError(str(error)) from error
    return Path(name).resolve()

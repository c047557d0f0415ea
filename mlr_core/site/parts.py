"""The site's third-party files, such as Pyodide and numpy. npm and pip fetch each one once, into a cache."""

import hashlib
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

PINS: dict[str, str] = tomllib.loads(Path(__file__).with_name("parts.toml").read_text(encoding="utf-8"))
_FOR_THE_BROWSER = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32", "--only-binary=:all:"]


class BuildError(Exception):
    """The message names the cause and the remedy."""


def fetch_all(say: Callable[[str], None]) -> list[Path]:
    """Download what the cache lacks, and give the paths of all the files."""
    cache = user_cache_path("softmax-lab", ensure_exists=True)
    missing = [name for name in PINS if not _is_intact(cache / name)]
    # All commands are prepared before any download, so that a missing npm is reported at once.
    commands = {name: _command(name) for name in missing}
    for number, (name, command) in enumerate(commands.items(), start=1):
        say(f"Fetching {number} of {len(commands)}: {name}")
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
            if result.returncode:
                raise BuildError(f"{name} {_why_not_fetched(result.stderr)}\n{result.stderr[-600:]}")
            file = Path(folder) / name
            if not _is_intact(file):
                raise BuildError(
                    f"{name} is not the file that was pinned, and is not used. Check your package mirror."
                )
            file.replace(cache / name)
    return [cache / name for name in PINS]


def _why_not_fetched(complaint: str) -> str:
    # npm has a code for a version or a package that is gone. pip finds no version whether or not it has
    # reached the registry, but it first warns of a connection that has failed.
    is_unreached = re.search(r"Retrying|Could not fetch URL", complaint)
    if re.search(r"from versions: |code (ETARGET|E404)", complaint) and not is_unreached:
        return "is no longer offered by its registry. Upgrade Softmax Lab, which will name another version."
    return "was not fetched. The first build needs the internet."


def cached(name: str, make: Callable[[], bytes]) -> bytes:
    """A file that is slow to make. Its name must change whenever its content would."""
    file = user_cache_path("softmax-lab", ensure_exists=True) / name
    if not file.is_file():
        # The file is written under another name first, so that another build never finds half of it.
        with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as draft:
            draft.write(make())
        Path(draft.name).replace(file)
    return file.read_bytes()


def _is_intact(file: Path) -> bool:
    return file.is_file() and hashlib.sha256(file.read_bytes()).hexdigest() == PINS[file.name]


def _command(name: str) -> list[str]:
    if name.endswith(".tgz"):
        npm = shutil.which("npm")
        if not npm:
            raise BuildError("Building needs npm, which comes with Node.js. Install Node.js, and try again.")
        package, version = name.removesuffix(".tgz").rsplit("-", 1)
        return [npm, "pack", "--ignore-scripts", f"{package}@{version}"]
    project, version = name.split("-")[:2]
    pip = [sys.executable, "-m", "pip"]
    return [*pip, "download", "--no-deps", *_FOR_THE_BROWSER, f"{project}=={version}"]

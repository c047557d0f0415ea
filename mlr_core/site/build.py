"""Writing the site's files."""

import hashlib
import io
import json
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from mlr_core.data.samples import CREDITS
from mlr_core.lab.lessons import file as lesson_file
from mlr_core.lab.lessons.lesson import Lesson
from mlr_core.lab.lessons.pictures import picture
from mlr_core.player.assets import ICON, SCRIPTS
from mlr_core.player.page import import_map, script_text
from mlr_core.site import parts, recordings
from mlr_core.site.parts import BuildError

Files = dict[str, bytes]

_HERE = Path(__file__).parent
_WEB = _HERE / "web"
# Lists what a build wrote, which is all that the next may remove.
_RECEIPT = ".softmax-lab-site"
_FROM_NPM = re.compile(
    r"pyodide\.(mjs|asm\.\w+)|pyodide-lock\.json|python_stdlib\.zip|highs\.(mjs|wasm)|plotly.*\.js"
)
_UNNEEDED = re.compile(r"/(tests|include|f2py)/|\.(pyi|pxd|a)$")
_NOTICE = """This site is made with Softmax Lab. It carries the parts whose licences follow, unchanged
but for files left out. Pyodide's source is at https://github.com/pyodide/pyodide.
"""


def build(folder: Path, own: Sequence[Lesson] = (), say: Callable[[str], None] = print) -> None:
    written = _written_before(folder)
    runtime, licences = _unpacked(parts.fetched(say))
    say("Computing the first pictures")
    rows = recordings.lessons_that_fit([own, lesson_file.built_in()], say)
    app = {name: (_WEB / name).read_bytes() for name in ("worker.js", "simplex.js")}
    app["lab.zip"] = _zipped(
        _package() | {f"lessons/{n}.toml": lesson_file.dump(row) for n, row in enumerate(rows)}
    )
    app |= {
        f"first-{name}.js": f"softmaxLabRecorded({screen})".encode()
        for name, screen in recordings.first_screens(rows)
    }
    lessons = [lesson for row in rows for lesson in row]
    app |= {f"card-{lesson.id}.svg": picture(lesson).encode() for lesson in lessons}
    cards = [lesson.model_dump(include={"id", "title", "topic", "summary"}) for lesson in lessons]
    # Folders named after their content, so that no cache can mix the files of two builds.
    places = {"app": f"app-{_digest(app)}", "runtime": f"runtime-{_digest(runtime)}"}
    files = {f"{places['app']}/{name}": content for name, content in app.items()}
    files |= {f"{places['runtime']}/{name}": content for name, content in runtime.items()}
    files |= {"index.html": _index(places, cards), "licences.txt": _licence_text(licences)}
    listing = json.dumps({"version": _digest(files), "files": list(files)})
    files["offline.js"] = f"const BUILD = {listing};\n".encode() + (_WEB / "offline.js").read_bytes()
    _write(folder, files | {".nojekyll": b""}, written)
    say(f"Wrote {sum(map(len, files.values())) / 1e6:.0f} MB to {folder}. Put the folder on any static host.")


def _written_before(folder: Path) -> list[Path]:
    if (folder / _RECEIPT).is_file():
        listed = (folder / name for name in (folder / _RECEIPT).read_text(encoding="utf-8").splitlines())
        return [file for file in listed if folder.resolve() in file.resolve().parents]
    if folder.is_file() or (folder.exists() and any(entry.name != ".git" for entry in folder.iterdir())):
        raise BuildError(f"{folder} holds files that this command did not write. Name a new or empty folder.")
    return []


def _write(folder: Path, files: Files, earlier: list[Path]) -> None:
    for file in earlier:
        file.unlink(missing_ok=True)
        if file.parent != folder and file.parent.is_dir() and not any(file.parent.iterdir()):
            file.parent.rmdir()
    for name, content in {_RECEIPT: "\n".join(files).encode(), **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _unpacked(archives: Iterable[Path]) -> tuple[Files, Files]:
    """The files to serve, and the licences."""
    served: Files = {}
    packages: Files = {}
    licences = {file.stem: file.read_bytes() for file in sorted((_HERE / "licences").iterdir())}
    for archive in archives:
        if archive.suffix == ".whl":
            with zipfile.ZipFile(archive) as wheel:
                members = {name: wheel.read(name) for name in wheel.namelist() if not name.endswith("/")}
            packages |= {name: content for name, content in members.items() if not _UNNEEDED.search(name)}
        else:
            with tarfile.open(archive) as tar:
                members = {Path(m.name).name: file.read() for m in tar if (file := tar.extractfile(m))}
            served |= {name: content for name, content in members.items() if _FROM_NPM.fullmatch(name)}
        licences |= {
            f"{archive.name}: {n}": text for n, text in members.items() if re.search("LICEN[CS]E|COPYING", n)
        }
    return served | {"packages.zip": _zipped(packages)}, licences


def _package() -> Files:
    root = _HERE.parent
    wanted = (file for file in sorted(root.rglob("*")) if file.suffix in (".py", ".csv", ".gz", ".toml"))
    return {
        file.relative_to(root.parent).as_posix(): file.read_bytes()
        for file in wanted
        if file.relative_to(root).parts[0] not in ("ui", "_app")
    }


def _zipped(files: Files) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, member in files.items():
            # With no date, the same files give the same archive.
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _digest(files: Files) -> str:
    digest = hashlib.blake2b(digest_size=5)
    for name, content in files.items():
        digest.update(name.encode() + content)
    return digest.hexdigest()


def _index(places: Mapping[str, str], cards: list[dict[str, str]]) -> bytes:
    styles = (file.read_text(encoding="utf-8") for file in (SCRIPTS / "player.css", _WEB / "site.css"))
    modules = import_map(
        player=SCRIPTS.glob("*.js"), site=(_WEB / f"{n}.js" for n in ("main", "controls", "python"))
    )
    blanks = {
        "style": f"<style>{''.join(styles)}</style>",
        "scripts": f'<script type="importmap">{modules}</script>'
        f'<script type="application/json" id="facts">{script_text({**places, "cards": cards})}</script>',
        "icon": ICON,
        **places,
    }
    page = (_WEB / "index.html").read_text(encoding="utf-8")
    return re.sub(r"\{\{(\w+)\}\}", lambda blank: blanks[blank[1]], page).encode()


def _licence_text(licences: Files) -> bytes:
    credits = "\n".join([_NOTICE, "Data:", *CREDITS.values()]).encode()
    return b"\xef\xbb\xbf" + b"\n\n".join(
        [credits, *(f"===== {name} =====\n\n".encode() + text for name, text in licences.items())]
    )

"""Writing the site's files."""

import gzip
import hashlib
import html
import json
import re
import tarfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from mlr_core.data.samples import CREDITS
from mlr_core.lab.lessons import file as lesson_file
from mlr_core.lab.lessons.lesson import Lesson
from mlr_core.lab.settings.experiment import PAGES
from mlr_core.playback.assets import ICON, PLOTLY, SCRIPTS, TEMML, styles
from mlr_core.playback.page import import_map, modules_in, script_text
from mlr_core.screens import markup
from mlr_core.site import notebook_lab, parts, recordings
from mlr_core.site.bytecode import Files, compiled, unzipped, zipped
from mlr_core.site.parts import BuildError

_HERE = Path(__file__).parent
_WEB = _HERE / "web"
# This file lists what a build wrote. The next build removes those files and no others.
_RECEIPT = ".softmax-lab-site"
# The files of npm's packages that the site serves.
_FROM_NPM = re.compile(
    r"pyodide\.(mjs|asm\.\w+)|pyodide-lock\.json|python_stdlib\.zip|highs\.(mjs|wasm)|qrcode\.js"
)
# The files of a wheel that the browser never reads.
_UNNEEDED = re.compile(r"/(tests|include|f2py|distutils|testing|v1)/|\.dist-info/(?!METADATA)|\.(pyi|pxd|a)$")
# Wheels that load only when they are needed, by their archive. All others are in packages.zip.
_LATER = dict.fromkeys(("python_calamine", "xlrd", "beautifulsoup4", "soupsieve"), "reader")
# A first visit stores these for use offline. Others are stored when they are first fetched.
_NEEDED_AT_ONCE = re.compile(
    r"index\.html|.*/(py\w+.*|plotly.*|packages\.zip|lab\.zip|worker\.js|simplex\.js|train\..*)"
)
_WORKERS = ("worker.js", "simplex.js", "offline.js")
_NOTICE = """This site is made with Softmax Lab. It carries the parts whose licences follow, unchanged
but for files left out or compiled. Pyodide's source is at https://github.com/pyodide/pyodide.
"""


def build(
    folder: Path, own: Sequence[Lesson] = (), say: Callable[[str], None] = print, address: str = "."
) -> None:
    written = _written_before(folder)
    served, wheels, licences = _unpacked(parts.fetched(say))
    say("Compiling Python for the browser")
    runtime = _runtime(served, wheels)
    rows = recordings.with_distinct_ids(own, lesson_file.built_in(), say)
    app = {name: (_WEB / name).read_bytes() for name in ("worker.js", "simplex.js")} | _package(served, rows)
    say("Computing the first pictures")
    for name, messages in recordings.first_screens(rows, say).items():
        app[f"{name}.js"] = f"softmaxLabRecorded({json.dumps(name)}, {messages})".encode()
    # Each folder is named after its content, so that no cache can mix the files of two builds.
    places = {"app": f"app-{_digest(app)}", "runtime": f"runtime-{_digest(runtime)}"}
    files = {f"{places['app']}/{name}": content for name, content in app.items()}
    files |= {f"{places['runtime']}/{name}": content for name, content in runtime.items()}
    files |= {"index.html": _index(places, recordings.index(rows)), "licences.txt": _licence_text(licences)}
    needed_at_once = [name for name in files if _NEEDED_AT_ONCE.fullmatch(name)]
    listing = json.dumps({"version": _digest(files), "files": needed_at_once})
    files["offline.js"] = f"const BUILD = {listing};\n".encode() + (_WEB / "offline.js").read_bytes()
    files |= notebook_lab.files(address)
    _write(folder, files | {".nojekyll": b""}, written)
    say(f"The students' notebook is notebook.ipynb. Its solution is {notebook_lab.SOLUTION}.")
    if address == ".":
        say("To let that notebook start in Colab, build with --address and the site's address.")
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


def _unpacked(archives: Iterable[Path]) -> tuple[Files, dict[str, Files], Files]:
    """The files from npm, each wheel's files by its project's name, and the licences."""
    served: Files = {}
    wheels: dict[str, Files] = {}
    licences = {file.stem: file.read_bytes() for file in sorted((_HERE / "licences").iterdir())}
    licences["plotly.js"] = PLOTLY.with_name("LICENSE").read_bytes()
    licences["Temml"] = TEMML.with_name("LICENSE").read_bytes()
    for archive in archives:
        if archive.suffix == ".whl":
            members = unzipped(archive.read_bytes())
            needed = {name: content for name, content in members.items() if not _UNNEEDED.search(name)}
            wheels[archive.name.partition("-")[0]] = needed
        else:
            members = _untarred(archive)
            served |= {name: content for name, content in members.items() if _FROM_NPM.fullmatch(name)}
            # This package has its licence only at the head of its script.
            if "qrcode.js" in members:
                licences[archive.name] = members["qrcode.js"].partition(b"var qrcode")[0]
        for name, content in members.items():
            if re.search("LICEN[CS]E|COPYING", name):
                licences[f"{archive.name}: {name}"] = content
    return served, wheels, licences


def _untarred(archive: Path) -> Files:
    """The files of an npm package, by their names without folders."""
    files = {}
    with tarfile.open(archive) as tar:
        for member in tar:
            if file := tar.extractfile(member):
                files[Path(member.name).name] = file.read()
    return files


def _runtime(served: Files, wheels: dict[str, Files]) -> Files:
    """All that stays the same from one release of the lab to the next."""

    def compile_wheels(archive: str) -> bytes:
        chosen: Files = {}
        for project, files in wheels.items():
            if _LATER.get(project, "packages") == archive:
                chosen |= files
        return zipped(compiled(chosen, served, "/packages/"))

    makers: dict[str, Callable[[], bytes]] = {
        **{f"{name}.zip": partial(compile_wheels, name) for name in ("packages", *_LATER.values())},
        "python_stdlib.zip": lambda: zipped(compiled(unzipped(served["python_stdlib.zip"]), served, "/lib/")),
    }
    recipe = {name: (_HERE / name).read_bytes() for name in ("parts.toml", "build.py", "bytecode.py")}
    # Many hosts have no type for .mjs, and a browser runs no module without one.
    runtime = {name.replace(".mjs", ".js"): content for name, content in served.items()}
    runtime |= {name: parts.cached(f"{_digest(recipe)}-{name}", make) for name, make in makers.items()}
    runtime["plotly.js"] = gzip.decompress(PLOTLY.read_bytes())
    runtime["temml.min.js"] = gzip.decompress(TEMML.read_bytes())
    return runtime


def _package(served: Files, rows: recordings.Rows) -> Files:
    """Two archives: the lab itself, and what only its exports read (source code, scripts and plotly.js)."""
    root = _HERE.parent
    files = {
        file.relative_to(root.parent).as_posix(): file.read_bytes()
        for file in sorted(root.rglob("*.*"))
        if notebook_lab.is_published(file)
        and not {"ui", "_app", "web", "licences"} & set(file.relative_to(root).parts)
    }
    for_exports = {
        name
        for name in files
        if re.search(r"playback/(js|css|plotly|temml)/|/solvers/.*\.py|/plain\.py", name)
    }
    for_the_lab = {
        name: content for name, content in files.items() if name.endswith(".py") or name not in for_exports
    }
    lab = compiled(for_the_lab, served, "/packages/")
    # The page One step shows this file's source.
    lab["mlr_core/textbook.py"] = files["mlr_core/textbook.py"]
    lab |= {f"lessons/{number}.toml": lesson_file.dump(row) for number, row in enumerate(rows)}
    return {
        "lab.zip": zipped(lab),
        "exports.zip": zipped({name: files[name] for name in sorted(for_exports)}),
    }


def _digest(files: Files) -> str:
    digest = hashlib.blake2b(digest_size=5)
    for name, content in files.items():
        digest.update(name.encode() + content)
    return digest.hexdigest()


def _index(places: Mapping[str, str], recorded: dict[str, Any]) -> bytes:
    sheets = (markup.STYLES, _WEB / "site.css", _WEB / "phone.css", _WEB / "lesson.css")
    style = styles() + "".join(file.read_text(encoding="utf-8") for file in sheets)
    own_modules = {name: source for name, source in modules_in(_WEB).items() if name not in _WORKERS}
    modules = import_map(player=modules_in(SCRIPTS), site=own_modules)
    blanks = {
        "style": f"<style>{style}</style>",
        "scripts": f'<script type="importmap">{modules}</script>'
        f'<script type="application/json" id="facts">{script_text({**places, **recorded})}</script>',
        "pages": "".join(
            f'<a href="?page={page}" data-page="{page}">{html.escape(title)}</a>'
            for page, title in PAGES.items()
        ),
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

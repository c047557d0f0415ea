"""Compiling Python ahead of the visit. A phone would take three times as long to import it from source."""

import io
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from mlr_core.site.parts import BuildError

Files = dict[str, bytes]

# Only the browser's own Python can write its bytecode. Docstrings are left out, to shorten the download.
_COMPILER = """
import { loadPyodide } from "./pyodide.mjs";
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/work", process.cwd());
pyodide.runPython(`
import importlib.util, marshal, zipfile
with zipfile.ZipFile("/work/sources.zip") as sources, zipfile.ZipFile("/work/compiled.zip", "w") as compiled:
    for name in sources.namelist():
        code = compile(sources.read(name), "${process.argv[2]}" + name, "exec", dont_inherit=True, optimize=2)
        compiled.writestr(name + "c", importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
`);
"""


def compiled(files: Files, pyodide: Files, folder: str) -> Files:
    """Each .py file becomes a .pyc. `folder` is where the browser will have them."""
    node = shutil.which("node")
    if not node:
        raise BuildError("Building needs Node.js. Install it, and try again.")
    sources = {name: content for name, content in files.items() if name.endswith(".py")}
    inputs = pyodide | {"compile.mjs": _COMPILER.encode(), "sources.zip": zipped(sources)}
    with tempfile.TemporaryDirectory() as work:
        for name, content in inputs.items():
            Path(work, name).write_bytes(content)
        result = subprocess.run(
            [node, "compile.mjs", folder], cwd=work, capture_output=True, text=True, errors="replace"
        )
        if result.returncode:
            raise BuildError(
                f"Node.js could not run Pyodide. It needs version 20 or later.\n{result.stderr[-600:]}"
            )
        others = {name: content for name, content in files.items() if name not in sources}
        return others | unzipped(Path(work, "compiled.zip").read_bytes())


def zipped(files: Files) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in files.items():
            # With no date, the same files give the same archive.
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def unzipped(content: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}

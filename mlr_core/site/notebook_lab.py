"""The student's notebook, made from the solution, and the wheel that its first cell installs."""

import base64
import hashlib
import json
import re
from importlib import metadata
from pathlib import Path

from mlr_core.site.bytecode import Files, zipped
from mlr_core.site.parts import BuildError

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the app and the notebook inside the package. A checkout has them beside it.
_HOME = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
_BESIDE = ("app.py", "pages/*.py", ".streamlit/config.toml")
SOLUTION = _HOME / "notebooks" / "write-softmax-regression-yourself.ipynb"
# This matches a solution: the lines from a "Your code" comment to the end of its function.
_SOLVED = re.compile(r"(?m)^(    # Your code:.*\n)(    .*\n?)+")
_WHEEL = "Wheel-Version: 1.0\nGenerator: softmax-lab\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def files(address: str) -> Files:
    name = f"softmax_lab-{metadata.version('softmax-lab')}"
    wheel = f"{name}-py3-none-any.whl"
    return {wheel: _wheel(f"{name}.dist-info"), "notebook.ipynb": _for_students(address, wheel)}


def is_published(path: Path) -> bool:
    """Whether a file of the package may go onto the site. A notebook may hold solutions."""
    return path.is_file() and "__pycache__" not in path.parts and ".ipynb" not in path.name


def _for_students(address: str, wheel: str) -> bytes:
    if not SOLUTION.is_file():
        raise BuildError(
            "This copy of the lab came from a site, and has no notebook. Install it from its source."
        )
    notebook = json.loads(SOLUTION.read_bytes())
    for cell in notebook["cells"]:
        source = _SOLVED.sub(r"\1    return ...\n", "".join(cell["source"]))
        source = source.replace('SITE = "."', f"SITE = {json.dumps(address.rstrip('/'))}")
        cell["source"] = re.sub(r"softmax_lab-.*\.whl", wheel, source).rstrip()
        if cell["cell_type"] == "code":
            cell |= {"outputs": [], "execution_count": None}
    return json.dumps(notebook, indent=1).encode()


def _wheel(info: str) -> bytes:
    """A wheel of the lab as it is installed, since there may be no source to build one from."""
    paths = {f"mlr_core/{path.relative_to(_PACKAGE).as_posix()}": path for path in _PACKAGE.rglob("*")}
    for pattern in _BESIDE:
        paths |= {f"mlr_core/_app/{path.relative_to(_HOME).as_posix()}": path for path in _HOME.glob(pattern)}
    members = {name: path.read_bytes() for name, path in sorted(paths.items()) if is_published(path)}
    installed = metadata.distribution("softmax-lab")
    for name in ("METADATA", "entry_points.txt"):
        members[f"{info}/{name}"] = (installed.read_text(name) or "").encode()
    members[f"{info}/WHEEL"] = _WHEEL.encode()
    record = [f"{name},sha256={_hash(content)},{len(content)}\n" for name, content in members.items()]
    return zipped(members | {f"{info}/RECORD": "".join([*record, f"{info}/RECORD,,\n"]).encode()})


def _hash(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()

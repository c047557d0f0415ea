"""The player as one HTML file that needs neither a server nor the internet."""

import base64
import gzip
import html
import json
import posixpath
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from mlr_core.playback.assets import ICON, PLOTLY, SCRIPTS, TOKENS, styles
from mlr_core.playback.board import Board

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="%(icon)s">
<title>Softmax Lab</title>
<style>
:root { color-scheme: light dark; --st-text-color: #20242c; --st-background-color: #fff }
@media (prefers-color-scheme: dark) { :root { --st-text-color: #e8eaee; --st-background-color: #14171c } }
body { margin: 8px; background: var(--st-background-color); --sl-height: calc(100vh - 16px) }
h1 { margin: 0; overflow: hidden; font: 600 16px/28px system-ui; white-space: nowrap }
h1:not(:empty) ~ * { --sl-height: calc(100vh - 44px) }
</style>
<body>
<h1>%(heading)s</h1>
<script>
(async () => {
  const unpack = async (text) => {
    const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  };
  const add = (tag, fields) => document.head.append(Object.assign(document.createElement(tag), fields));
  const parts = JSON.parse(await unpack("%(parts)s"));
  add("style", { textContent: parts.style });
  add("script", { textContent: await unpack("%(plotly)s") });
  add("script", { type: "importmap", textContent: parts.modules });
  const { Board } = await import("player/board/board.js");
  const board = new Board(document.body, () => {}, true);
  board.setViews(parts.views);
  const load = () => board.load(parts.board, parts.tokens);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", load);
  load();
  board.goTo(parts.step);
})();
</script>
</body>
</html>
"""


def _address(script: str) -> str:
    return "data:text/javascript;charset=utf-8," + quote(script, safe=" !\"$&'()*+,/:;=@[]`{|}")


def import_map(**packages: Mapping[str, str]) -> str:
    """Modules that a page carries within itself, since one opened from a disk may import no file.

    Each package has its modules' sources, by their paths.
    """
    modules = {}
    for package, sources in packages.items():
        for path, source in sources.items():
            name = f"{package}/{path}"
            modules[name] = _address(_with_mapped_imports(source, posixpath.dirname(name)))
    return json.dumps({"imports": modules})


def _with_mapped_imports(source: str, folder: str) -> str:
    """A module in a data: address has no folder, so its relative imports get their names in the map."""

    def mapped(relative: re.Match[str]) -> str:
        return f'from "{posixpath.normpath(posixpath.join(folder, relative[1]))}"'

    return re.sub(r'from "(\.[^"]+)"', mapped, source)


def modules_in(folder: Path) -> dict[str, str]:
    return {
        file.relative_to(folder).as_posix(): file.read_text(encoding="utf-8")
        for file in sorted(folder.rglob("*.js"))
    }


def script_text(value: object) -> str:
    """JSON in which no name can close the script element."""
    return json.dumps(value).replace("<", "\\u003c")


def standalone(board: Board, step: int, views: dict[str, object], heading: str = "") -> bytes:
    parts = {
        "style": styles(),
        "modules": import_map(player=modules_in(SCRIPTS)),
        "board": board.json,
        "tokens": TOKENS,
        "step": step,
        "views": views,
    }
    compressed = {"parts": gzip.compress(json.dumps(parts).encode(), mtime=0), "plotly": PLOTLY.read_bytes()}
    blanks = {name: base64.b64encode(content).decode() for name, content in compressed.items()}
    return (_PAGE % (blanks | {"icon": ICON, "heading": html.escape(heading)})).encode()

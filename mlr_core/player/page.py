"""The player as one HTML file that needs neither a server nor the internet."""

import base64
import json
from collections.abc import Iterable
from pathlib import Path

from mlr_core.player.assets import SCRIPTS, TOKENS, plotly_js
from mlr_core.player.board import Board

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Softmax Lab</title>
<style>
body { margin: 0; padding: 12px; --sl-height: calc(100vh - 24px); }
%(style)s
</style>
<script type="importmap">%(modules)s</script>
<body>
<script src="%(plotly)s"></script>
<script type="module">
import { Board } from "player/board.js";
const board = new Board(document.body, () => {}, true);
board.setViews(%(views)s);
board.load(%(board)s, %(tokens)s);
board.command(%(step)d);
</script>
</body>
</html>
"""


def _address(script: str) -> str:
    return "data:text/javascript;charset=utf-8;base64," + base64.b64encode(script.encode()).decode()


def import_map(**folders: Iterable[Path]) -> str:
    """Modules that a page carries within itself, since one opened from a disk may import no file.

    A module in a data: address has no folder to import its siblings from, so they get plain names.
    """
    modules = {
        f"{folder}/{file.name}": _address(
            file.read_text(encoding="utf-8").replace('from "./', f'from "{folder}/')
        )
        for folder, files in folders.items()
        for file in sorted(files)
    }
    return json.dumps({"imports": modules})


def script_text(value: object) -> str:
    """JSON in which no name can close the script element."""
    return json.dumps(value).replace("<", "\\u003c")


def standalone(board: Board, step: int, views: dict[str, object]) -> bytes:
    parts = {
        "style": (SCRIPTS / "player.css").read_text(encoding="utf-8"),
        "modules": import_map(player=SCRIPTS.glob("*.js")),
        "plotly": _address(plotly_js().read_text(encoding="utf-8")),
        "board": script_text(board.json),
        "tokens": json.dumps(TOKENS),
        "step": step,
        "views": json.dumps(views),
    }
    return (_PAGE % parts).encode()

"""The player as one HTML file that needs neither a server nor the internet."""

import base64
import json

from mlr_core.player.assets import PLOTLY, SCRIPTS, TOKENS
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


def standalone(board: Board, step: int, views: dict[str, object]) -> bytes:
    # A module in a data: address has no folder to import its siblings from, so they get plain names.
    modules = {
        f"player/{file.name}": _address(file.read_text(encoding="utf-8").replace('from "./', 'from "player/'))
        for file in SCRIPTS.glob("*.js")
    }
    parts = {
        "style": (SCRIPTS / "player.css").read_text(encoding="utf-8"),
        "modules": json.dumps({"imports": modules}),
        "plotly": _address(PLOTLY.read_text(encoding="utf-8")),
        # Escaped, so that no name can close the script element.
        "board": json.dumps(board.json).replace("<", "\\u003c"),
        "tokens": json.dumps(TOKENS),
        "step": step,
        "views": json.dumps(views),
    }
    return (_PAGE % parts).encode()

"""What a host sends to the browser for a player. `playback/js/mount.js` is the other end.

Streamlit's own cache of messages is off in config.toml: when the browser has just dropped a message that
the server refers to, it ends the session. Here the browser only has to say that it lacks a board.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mlr_core.playback.assets import TOKENS
from mlr_core.playback.glossary import terms_in
from mlr_core.screens.blocks import Player


@dataclass
class Delivery:
    """What the browser has of one player. A board is sent once, and again if the browser `lacks` it."""

    board_id: str = ""
    # The step that the browser is known to be at.
    step: int | None = None
    # How often the browser has been told to go to a step, and the latest such step. The browser moves only
    # when this pair changes.
    seek: tuple[int, int] = (0, 0)
    # The board's id, the step and the JSON of the exact frames that were last sent.
    exact: tuple[str, int, str] | None = None

    def message(self, block: Player) -> dict[str, Any]:
        message = {"key": block.name, "id": block.board.id, **TOKENS, **block.state}
        if self.board_id != block.board.id:
            self.board_id = block.board.id
            message["board"] = block.board.json
        if block.step is None:
            return message
        # A step that came from the browser is not echoed back to it.
        if self.step != block.step:
            self.step = block.step
            self.seek = (self.seek[0] + 1, block.step)
        return message | {"seek": str(self.seek), "step": self.seek[1], "shown": block.step}

    def listeners(self, block: Player) -> dict[str, Callable[[Any], None]]:
        def lacks(_: object) -> None:
            self.board_id = ""

        def paused(step: int) -> None:
            block.listeners["step"](step)
            self.step = step

        listeners = {**block.listeners, "lacks": lacks}
        if "step" in block.listeners:
            listeners["step"] = paused
        return listeners

    def exact_frames(self, block: Player) -> dict[str, Any] | None:
        """The frames of the paused step, for a board that was thinned to only some steps."""
        if not block.board.thinned or block.step is None:
            return None
        if not self.exact or self.exact[:2] != (block.board.id, block.step):
            self.exact = block.board.id, block.step, block.board.exact(block.step)
        return {"key": block.name, "id": block.board.id, "exact": self.exact[2]}

    @staticmethod
    def late_message(block: Player) -> dict[str, Any] | None:
        if not block.late_message:
            return None
        message = block.late_message()
        return {"key": block.name, "id": block.board.id, "message": message, "terms": terms_in([message])}

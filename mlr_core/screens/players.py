"""Boards on a screen, tied to the visitor's settings and to the open lesson."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from mlr_core.lab.computing.results import Lab
from mlr_core.lab.lessons import presenting
from mlr_core.lab.visitor import Visitor
from mlr_core.playback.board import Board, board, timeline
from mlr_core.playback.panel import Panel
from mlr_core.playback.spec import Choice
from mlr_core.plots.theme import Figure
from mlr_core.screens.blocks import Player


def player(
    visitor: Visitor,
    name: str,
    content: Board,
    *,
    follows: str | None = None,
    step: int | None = None,
    scene: str = "",
    late_message: Callable[[], str] | None = None,
    listeners: Mapping[str, Callable[[Any], None]] | None = None,
) -> Player:
    """The timeline is tied to the Experiment's field `follows`, now at `step`.

    `scene` tells a saved picture what it shows. `listeners` take the browser's other events, by name.
    """
    e = visitor.experiment

    def change(field: str, value: Any) -> None:
        visitor.change(**{field: value})

    owner, _, enlarged = e.enlarged.partition(".")
    views = {switch: getattr(e, switch) for switch in content.switches}
    views["enlarged"] = enlarged if owner == name else ""
    listeners = dict(listeners or {})
    listeners |= {switch: partial(change, switch) for switch in content.switches}
    listeners["enlarged"] = lambda view: change("enlarged", view and f"{name}.{view}")
    if follows:
        listeners["step"] = partial(change, follows)
        step = getattr(e, follows) if step is None else step
    state = {"views": views, "staging": presenting.staging(visitor), "presenting": e.present, "scene": scene}
    return Player(name, content, step, state, listeners, late_message)


def stepper(visitor: Visitor, lab: Lab) -> Player:
    """The timeline alone, for a page that Python draws anew at each step."""
    alone = board([], timeline=timeline(lab.run.steps) | {"live": True})
    return player(visitor, "stepper", alone, follows="step", step=lab.step)


def chart(
    visitor: Visitor,
    panel: Panel,
    figure: Figure,
    note: str = "",
    *,
    title: str = "",
    hint: str = "",
    scene: str = "",
    is_result: bool = False,
    click: Callable[[Any], None] | None = None,
) -> Player:
    """One figure on a board of its own. With `click`, a cell of its heatmap can be chosen."""
    choice: Choice = {"figure": figure, "note": note, "hint": hint, "isResult": is_result}
    listeners = {}
    if click:
        choice |= {"clicks": "cell", "tools": False}
        listeners["click"] = click
    content = board([panel.showing(choice, title=title or panel.title)])
    return player(visitor, panel.name, content, scene=scene, listeners=listeners)

"""The site's Python: events in, screens out. It runs in the browser's worker, and at build time."""

import json
from collections.abc import Callable, Sequence
from contextvars import copy_context
from typing import Any
from urllib.parse import parse_qsl

from pydantic import ValidationError

from mlr_core.data.dataset import DataError
from mlr_core.lab import budgets, keeping, links
from mlr_core.lab.boards.calibration import calibration_board
from mlr_core.lab.boards.penalty import best_rung, penalty_board
from mlr_core.lab.boards.race import landscape_board, race_board
from mlr_core.lab.boards.sweep import sweep_board, sweep_of
from mlr_core.lab.boards.train import train_board, verdict
from mlr_core.lab.easel import Easel
from mlr_core.lab.experiment import PAGES, Page, Tab
from mlr_core.lab.lessons import giving
from mlr_core.lab.lessons.lesson import Lesson
from mlr_core.lab.lessons.shelf import Place, Shelf
from mlr_core.lab.results import Lab
from mlr_core.lab.settings import OWN_SOURCES
from mlr_core.lab.visitor import Visitor
from mlr_core.player.assets import TOKENS
from mlr_core.player.board import Board
from mlr_core.site.controls import MOST_ROWS, Form, form_for
from mlr_core.training import progress

# Just enough for the digits' optimum.
_MOST_WORK = 7e9
# Each screen's page and tab in the app. A link's query has only the tab.
_SCREENS: dict[str, tuple[Page, Tab]] = {
    "train": ("train", "first"),
    "draw": ("data", "draw"),
    "sweep": ("learning-rate", "sweep"),
    "race": ("learning-rate", "race"),
    "landscape": ("learning-rate", "landscape"),
    "penalty": ("learning-rate", "penalty"),
    "calibration": ("evaluate", "calibration"),
    "lessons": ("lessons", "ready"),
}
_FOLLOWS = {
    "train": "step",
    "sweep": "rung",
    "race": "race_step",
    "landscape": "race_step",
    "penalty": "l2_rung",
}
_BOARDS: dict[str, Callable[[Lab], Board]] = {
    "train": train_board,
    "sweep": sweep_board,
    "race": race_board,
    "landscape": landscape_board,
    "penalty": penalty_board,
    "calibration": lambda lab: calibration_board(lab.at_end_unless_chosen()),
}
_OWNERS = {"train": "player", "draw": "canvas"}


def screen_of(page: Page, tab: Tab) -> str | None:
    """None for one that is only in the app."""
    exact = next((name for name, place in _SCREENS.items() if place == (page, tab)), None)
    return exact or {"train": "train", "learning-rate": "sweep", "lessons": "lessons"}.get(page)


class Host:
    def __init__(self, lessons: Sequence[tuple[Lesson, ...]], send: Callable[[str], None]) -> None:
        self.visitor, self._send = Visitor(shelf=Shelf(ready=lessons)), send
        self._form, self._board_sent = Form(self.visitor), ""

    @property
    def screen(self) -> str:
        return screen_of(self.visitor.page, self.visitor.experiment.tab) or "train"

    def send(self, **news: Any) -> None:
        self._send(json.dumps(news))

    def handle(self, events: str) -> None:
        """Act on all the events, and then compute one screen."""
        copy_context().run(self._handle, json.loads(events))

    def _handle(self, events: list[list[Any]]) -> None:
        budgets.allowed_work.set(_MOST_WORK)
        for name, *arguments in events:
            try:
                # Only the screen may be given up for a newer one, never an event.
                with progress.listening(lambda *_: None):
                    getattr(self, f"on_{name}")(*arguments)
            except DataError as error:
                self.visitor.notices.append(f"{error} Nothing was changed.")
            except ValidationError as error:
                self.visitor.notices.append(f"{error.errors()[0]['msg']}. Nothing was changed.")
            self._arrive()
        excess = len(self.visitor.lab.data) > MOST_ROWS
        self._send_frame("refused" if excess else self.screen)
        try:
            if excess:
                raise DataError(f"These data have over {MOST_ROWS:,} rows. Choose fewer.")
            if self.screen != "lessons":
                self._send_board()
        except DataError as error:
            self.send(refusal=f"{error} The app allows more than this site, which is made for phones.")

    def _arrive(self) -> None:
        visitor = self.visitor
        visitor.page, visitor.destination = visitor.destination or visitor.page, None
        if not screen_of(visitor.page, visitor.experiment.tab):
            visitor.notices.append(
                f"That screen of {PAGES[visitor.page]} is only in the app, so its run is shown."
            )
            visitor.page = "train"
        if not giving.staged_beat(visitor):
            visitor.change(tab=_SCREENS[self.screen][1])

    def _send_frame(self, form: str) -> None:
        """All but the board. It goes first, so that a heavy run can be changed while it is computed."""
        visitor = self.visitor
        self._form = form_for(visitor, form)
        self.send(
            screen=self.screen,
            query=links.to_query(visitor.experiment),
            groups=self._form.groups,
            lesson=visitor.place and giving.bar(visitor, visitor.place, "Lesson › Restore"),
            notices=visitor.notices,
            kept=keeping.packed_parts(visitor),
        )

    def _board(self) -> Board:
        return (
            _BOARDS[self.screen](self.visitor.lab) if self.screen in _BOARDS else Easel(self.visitor).board()
        )

    def _send_board(self) -> None:
        lab, screen, board = self.visitor.lab, self.screen, self._board()
        e, (owner, _, enlarged) = lab.experiment, lab.experiment.enlarged.partition(".")
        step = getattr(e, _FOLLOWS[screen]) if screen in _FOLLOWS else 0
        if step is None:
            step = sweep_of(lab).best if screen == "sweep" else best_rung(lab)
        views = {setting: getattr(e, setting) for setting in board.switches}
        views["enlarged"] = enlarged if owner == _OWNERS.get(screen, screen) else ""
        content = None if board.id == self._board_sent else board.json
        staging, self._board_sent = giving.staging(self.visitor), board.id
        self.send(board={"json": content, "tokens": TOKENS, "step": step, "views": views, "staging": staging})
        if board.thinned:
            self.send(exact=board.exact(step))
        if screen == "train" and not lab.is_quick:
            self.send(message=verdict(lab))

    def on_restore(self, parts: dict[str, str]) -> None:
        keeping.restore(self.visitor, parts)

    def on_follow(self, query: str) -> None:
        visitor = self.visitor
        visitor.follow(dict(parse_qsl(query)))
        if visitor.experiment.lesson and not visitor.place:
            visitor.notices.append(
                f"This site has no lesson “{visitor.experiment.lesson}”. It may need the app."
            )
            visitor.change(lesson="", part=0, beat=0)
        visitor.complete()
        place, tab = visitor.place, visitor.experiment.tab
        by_tab: Page = next((page for page, own in _SCREENS.values() if own == tab), "train")
        visitor.destination = place.beat.page if place and place.beat.settings.tab == tab else by_tab

    def on_screen(self, name: str) -> None:
        self.visitor.destination, tab = _SCREENS[name]
        self.visitor.change(tab=tab)

    def on_lesson(self, name: str) -> None:
        [lesson] = (lesson for lesson in self.visitor.shelf.row_of(name) if lesson.id == name)
        self.visitor.begin_lesson(Place(lesson, 0))

    def on_beat(self, position: int) -> None:
        giving.turn(self.visitor, position)

    def on_control(self, key: str, value: Any) -> None:
        if key in self._form.actions:
            self._form.actions[key](value)

    def on_board(self, screen: str, name: str, value: Any) -> None:
        if screen != self.screen:
            return
        if name == "strokes":
            Easel(self.visitor).receive(value)
        elif name == "enlarged":
            self.visitor.change(enlarged=value and f"{_OWNERS.get(screen, screen)}.{value}")
        else:
            self.visitor.change(**{_FOLLOWS[screen] if name == "step" else name: value})

    def on_open(self, text: str) -> None:
        from mlr_core.lab import files

        files.receive(self.visitor, file := files.open_file("", text.encode(), "experiment"))
        if isinstance(file, files.Lessons):
            self.on_lesson(file.lessons[0].id)

    def on_dismiss(self) -> None:
        self.visitor.notices.clear()

    def on_share(self, address: str) -> None:
        link = f"{address}?{links.to_query(e := self.visitor.shared)}"
        lacks = e.source in OWN_SOURCES and not (e.source == "lesson" and self.visitor.place)
        self.send(shared={"link": link, "picture": links.qr_code(link), "lacksData": lacks})

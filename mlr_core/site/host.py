"""The site's Python: events in, screens out. It runs in the browser's worker, and at build time."""

import base64
import json
from collections import deque
from collections.abc import Callable, Sequence
from contextvars import copy_context
from typing import Any
from urllib.parse import parse_qsl

from pydantic import ValidationError

from mlr_core.lab.arriving import arrive, follow_link
from mlr_core.lab.computing import budgets
from mlr_core.lab.host import Host
from mlr_core.lab.lessons.catalog import Catalog
from mlr_core.lab.lessons.lesson import Lesson
from mlr_core.lab.lessons.opening import drop_what_is_missing
from mlr_core.lab.lessons.presenting import staged_beat
from mlr_core.lab.settings import links
from mlr_core.lab.settings.experiment import PAGES, Page
from mlr_core.lab.storage import lasting
from mlr_core.lab.storage import tab as tab_storage
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.screen import act, page_with, screen_for, tabs_of
from mlr_core.site.blocks import Describer
from mlr_core.training import progress

# The site runs on phones, so it allows less work than the app: just enough to find the digits' optimum.
_MOST_WORK = 7e9


class Site(Host):
    """`send` gives the page a message, and `load` fetches a part of the site that the start leaves out."""

    writes_lessons = False

    def __init__(
        self,
        lessons: Sequence[tuple[Lesson, ...]],
        send: Callable[[str], None],
        load: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.visitor = Visitor(catalog=Catalog(given=lessons), host=self)
        self._send = send
        self._load = load
        self._events: deque[list[Any]] = deque()
        self._shown = Describer({})

    def link(self, page: Page, query: str) -> str:
        """The query alone. The browser puts the site's own address before it."""
        is_opening = page == "train" and self.visitor.experiment.tab == "first"
        return f"?{query}" if is_opening else f"?{query}&page={page}"

    def save(self, file_name: str, content: bytes) -> None:
        self.send(download={"name": file_name, "content": base64.b64encode(content).decode()})

    def load_reader(self) -> None:
        self._load("reader")

    def send(self, **message: Any) -> None:
        self._send(json.dumps(message))

    def handle(self, events: str) -> None:
        """Act on all the events, and then send one screen. If interrupted, the next call does the rest."""
        self._events += json.loads(events)
        copy_context().run(self._handle)

    def _handle(self) -> None:
        budgets.allowed_work.set(_MOST_WORK)
        visitor = self.visitor
        has_moved = False
        while self._events:
            name, *arguments = self._events[0]
            try:
                # Progress is ignored during an event, so that a newer request cannot interrupt it halfway.
                with progress.listening(lambda *_: None):
                    act(visitor, getattr(self, f"on_{name}"), *arguments)
            except ValidationError as error:
                visitor.notices.append(f"{error.errors()[0]['msg']}. Nothing was changed.")
            except Exception:
                self._events.popleft()
                raise
            self._events.popleft()
            while destination := visitor.navigation.destination:
                visitor.navigation.destination = None
                has_moved = True
                arrive(visitor, destination)
        self._send_screen(has_moved)

    def _send_screen(self, has_moved: bool) -> None:
        """Send the controls before the body, so that a heavy run can be changed while it is computed."""
        visitor = self.visitor
        earlier = self._shown
        screen = screen_for(visitor)
        # The last screen's actions are kept, because the page shows parts of it until this one is complete.
        describer = Describer(earlier.deliveries, dict(earlier.actions), dict(earlier.downloads))
        self._shown = describer
        frame = {name: getattr(screen, name) for name in ("page", "tab", "tabs", "staging")}
        frame |= {name: describer.all(getattr(screen, name)) for name in ("toolbar", "banners", "controls")}
        frame |= {"query": self.link(screen.page, links.to_query(visitor.experiment)), "hasMoved": has_moved}
        frame |= {"isPresenting": visitor.experiment.present, "isOnBeat": staged_beat(visitor) is not None}
        self.send(
            frame=frame, stored=tab_storage.packed_parts(visitor), lasting=lasting.packed_parts(visitor)
        )
        count = 0
        for part in screen.body():
            [spec] = describer.all([part])
            self.send(part={"at": count, "spec": spec})
            count += 1
        self.send(bodyEnds=count)
        for name in describer.deliveries.keys() - describer.players:
            del describer.deliveries[name]
        while describer.slow:
            slow_part = describer.slow.pop(0)
            self.send(**slow_part())

    def on_restore(self, parts: dict[str, str], stored: dict[str, Any]) -> None:
        lasting.restore(self.visitor, stored)
        tab_storage.restore(self.visitor, parts)

    def on_store_changed(self, stored: dict[str, Any]) -> None:
        lasting.update(self.visitor, stored)

    def on_follow(self, query: str) -> None:
        visitor = self.visitor
        parameters = dict(parse_qsl(query))
        named = parameters.pop("page", None)
        follow_link(visitor, parameters)
        drop_what_is_missing(visitor)
        place = visitor.place
        tab = visitor.experiment.tab
        page = next((page for page in PAGES if page == named), None)
        if named and not page:
            visitor.notices.append(f"There is no page “{named[:40]}”.")
        if not page and place and place.beat.settings.tab == tab:
            page = place.beat.page
        page = page or links.PAGE_OF_TAB.get(tab)
        owner = page_with(tab) if not page and tab != "first" else None
        if owner:
            title = tabs_of(owner)[tab].title
            visitor.notices.append(
                f"This link names no page, so Train is shown. “{title}” is under {PAGES[owner]}."
            )
        visitor.navigation.go_to_stored_page(page or "train", tab)

    def on_dragging(self, is_held: bool) -> None:
        self.visitor.navigation.is_dragging = is_held

    def on_page(self, page: Page) -> None:
        self.visitor.navigation.destination = page

    def on_tab(self, tab: str) -> None:
        self.visitor.change(tab=tab)

    def on_block(self, key: str, *arguments: Any) -> None:
        if action := self._shown.actions.get(key):
            action(*arguments)

    def on_file(self, key: str, name: str, content: str) -> None:
        self.on_block(key, name, base64.b64decode(content))

    def on_download(self, key: str) -> None:
        file = self._shown.downloads[key]
        if file.file_name.endswith((".py", ".html")):
            self._load("exports")
        content = file.make()
        self.save(file.file_name, content.encode() if isinstance(content, str) else content)

    def on_storage(self, has_tab_storage: bool, has_lasting_storage: bool) -> None:
        self.has_tab_storage = has_tab_storage
        self.has_lasting_storage = has_lasting_storage

"""A screen: what one tab of one page shows to one visitor."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module

from mlr_core.data.dataset import DataError
from mlr_core.lab.lessons import presenting
from mlr_core.lab.lessons.lesson import MARKABLE
from mlr_core.lab.settings.experiment import PAGES, Page
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Block, Formula, Part, Parts, Player, Table, Text, only
from mlr_core.screens.frame import banners, toolbar
from mlr_core.screens.tabs import Tab, Tabs


@dataclass(frozen=True)
class Screen:
    """A host draws the toolbar, the banners and the controls before the body, which may be slow.

    That order lets a visitor change the settings while a heavy run is being computed.
    """

    page: Page
    tab: str
    tabs: dict[str, str]
    toolbar: tuple[Part, ...]
    banners: tuple[Part, ...]
    controls: tuple[Part, ...]
    body: Callable[[], Parts]
    # What a lesson hides or highlights outside the boards.
    staging: tuple[str, ...]

    @property
    def title(self) -> str:
        return PAGES[self.page]


def tabs_of(page: Page) -> dict[str, Tab]:
    """A page's code is loaded when it is first visited."""
    tabs: Tabs = import_module(f"mlr_core.screens.{page.replace('-', '_')}.page").tabs
    return tabs.by_name


def page_with(tab: str) -> Page | None:
    return next((page for page in PAGES if tab in tabs_of(page)), None)


def screen_for(visitor: Visitor) -> Screen:
    tabs = tabs_of(visitor.navigation.page)
    name = visitor.experiment.tab
    if name not in (*tabs, "first") and not page_with(name):
        visitor.notices.append(f"There is no tab “{name}”, so the first is shown.")
        visitor.change(tab="first")
    tab = tabs.get(name) or next(iter(tabs.values()))

    has_tabs = len(tabs) > 1 and not presenting.hides(visitor, "rest")

    def body() -> Parts:
        try:
            yield from _staged(visitor, tab.body(visitor))
        except DataError as error:
            yield Text(str(error), "error")

    return Screen(
        page=visitor.navigation.page,
        tab=tab.name,
        tabs={name: own.title for name, own in tabs.items()} if has_tabs else {},
        toolbar=tuple(toolbar.toolbar(visitor, tab.in_present)),
        banners=tuple(banners.banners(visitor, body)),
        controls=tuple(tab.controls(visitor)),
        body=body,
        staging=tuple(_staging(visitor)),
    )


def _staged(visitor: Visitor, parts: Iterable[Part]) -> Iterable[Part]:
    """If the open beat hides "rest", keep only the pictures and the kind of block that it highlights."""
    beat = presenting.staged_beat(visitor)
    if not beat or "rest" not in beat.hide:
        return parts
    highlighted = {"tables": Table, "formulas": Formula, "verdict": Text}.get(beat.highlight, Player)
    return _or_else(
        only((Player, highlighted), parts), Text("This beat shows only pictures, and has none.", "note")
    )


def _or_else(parts: Iterable[Part], stand_in: Part) -> Iterator[Part]:
    """The parts, or `stand_in` if there are none. Each part is still computed only when it is asked for."""
    remaining = iter(parts)
    yield next(remaining, stand_in)
    yield from remaining


def _staging(visitor: Visitor) -> Iterator[str]:
    beat = presenting.staged_beat(visitor)
    if visitor.experiment.solving:
        yield "marks-tables"
    if beat and "verdict" in beat.hide:
        yield "hides-verdict"
    if beat and beat.highlight and beat.highlight in MARKABLE:
        yield f"marks-{beat.highlight}"


def blocks_of(slow_part: Callable[[], Iterable[Block | None]]) -> list[Block | None]:
    """A slow part shows nothing if the settings are refused, because the body has said why already."""
    with suppress(DataError):
        return list(slow_part())
    return []


def act(visitor: Visitor, action: Callable[..., object], *arguments: object) -> None:
    """Do what an event asks for. A refusal becomes a notice."""
    try:
        action(*arguments)
    except DataError as error:
        visitor.notices.append(f"{error} Nothing was changed.")

"""How a panel is declared. `lab/panels.py` declares them all."""

from dataclasses import dataclass
from typing import Literal, Unpack

from mlr_core.playback.spec import Choice, PanelOptions, PanelSpec, ViewKind


@dataclass(frozen=True)
class Placement:
    """Where a panel goes on its board. `js/board/layout.js` makes the grid from these.

    ┌──────┬─────────────────┐
    │      │ top             │   Panels in one area stand side by side, in the board's order.
    │ side ├────────┬────────┤   An area with no panel takes no room.
    │      │ bottom │ bottom │
    ├──────┴────────┴────────┤
    │ strip                  │
    └────────────────────────┘
    """

    area: Literal["side", "top", "bottom", "strip"] = "top"
    # Its size, relative to the other panels of the board. A strip has a fixed height.
    width: float = 1
    height: float = 1
    # In ems, for a panel that would be unreadable if it were lower.
    least_height: float = 0
    # A phone shows the panels one below another, or two abreast if they are paired. The height is in pixels.
    phone_height: int = 340
    is_paired_on_phone: bool = False


@dataclass(frozen=True)
class Panel:
    # Links and lesson files store the name, so it never changes.
    name: str
    title: str
    kind: ViewKind = "figure"
    place: Placement = Placement()

    def showing(self, *choices: Choice, **options: Unpack[PanelOptions]) -> PanelSpec:
        """This panel with its content, ready for a board."""
        place = {
            "area": self.place.area,
            "width": self.place.width,
            "height": self.place.height,
            "leastHeight": self.place.least_height,
            "phoneHeight": self.place.phone_height,
            "isPairedOnPhone": self.place.is_paired_on_phone,
        }
        return {
            "name": self.name,
            "title": self.title,
            "kind": self.kind,
            "place": place,
            "choices": choices,
            **options,
        }

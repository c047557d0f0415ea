"""The parts of a screen. A block says what it is and what an event on it does, and never how it looks."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from mlr_core.data.limits import MAX_MEGABYTES
from mlr_core.lab.settings.declaration import Control
from mlr_core.playback.board import Board

TextRole = Literal[
    "sentence", "note", "remark", "heading", "badge", "code", "python", "qr",
    "error", "notice", "warning", "info", "right", "wrong", "safe", "edge", "mark",
    "prompt", "passed", "failed",
]  # fmt: skip
# What a group is for. A page gives its groups a role, and each host lays out that role in its own way.
GroupRole = Literal[
    "",
    # Columns whose last is a result. On a phone it comes first, where it is seen with the controls.
    "result_first",
    # A sentence and a button for a newcomer. A phone hides them once they are no longer new.
    "introduction",
    "old_introduction",
    # Controls for what a lesson has chosen already. They give way to the picture during a lesson.
    "setup",
    # A row that scrolls sideways on a phone, where wrapping would leave the picture no room.
    "tools",
    # A player's timeline, with a few controls beside it.
    "timeline",
    # A part that goes to the far end of its row.
    "far_end",
    # A sentence with its buttons, as one item of a list.
    "list_item",
    # A note that scrolls after three lines.
    "long_note",
    # The group of controls that a phone shows first.
    "main_controls",
    # A row that says whose sheet this is. It stays hidden until the browser's stored work has loaded.
    "sheet_owner",
]
# A table with no more rows than this shows them all.
SHORT_TABLE = 16


@dataclass(frozen=True)
class Text:
    """Shown as it stands, so it may hold users' text. `lead` is a few bold words before it.

    `at` points to a place on the slider above, as a share of its length.
    """

    text: str
    role: TextRole = "sentence"
    lead: str = ""
    at: float | None = None


@dataclass(frozen=True)
class Formula:
    """Our own words with $LaTeX$ among them, or with `is_display`, LaTeX alone on its line."""

    text: str
    is_display: bool = False
    # It only names the table below it, so a lesson shows or hides the two together.
    is_caption: bool = False


@dataclass(frozen=True)
class Table:
    """`headings` are the `columns` in short. `visible` rows show, and the rest scroll.

    A table of "data" is long, and its cells are still numbers. A "preview" has roles in its file.
    """

    name: str
    cells: Sequence[Sequence[str | float]]
    rows: Sequence[str]
    columns: Sequence[str]
    headings: Sequence[str]
    corner: str = ""
    marked: Collection[tuple[int, int]] = ()
    visible: int = SHORT_TABLE
    kind: Literal["numbers", "data", "preview"] = "numbers"
    row_roles: Sequence[str] = ()


@dataclass(frozen=True)
class Player:
    """A board, at `step` if it has a timeline. A `late_message` is slow, and follows the picture.

    `state` is how the board is to be shown, and `listeners` take what the browser says of it.
    """

    name: str
    board: Board
    step: int | None
    state: Mapping[str, Any]
    listeners: Mapping[str, Callable[[Any], None]]
    late_message: Callable[[], str] | None = None

    @property
    def is_shown(self) -> bool:
        """Not while the open lesson shows only panels of other boards."""
        wanted = (self.state["staging"] or {}).get("panels")
        return not (wanted and self.board.names and set(wanted).isdisjoint(self.board.names))


@dataclass(frozen=True)
class Component:
    """A part that answers keys in the browser itself: a lesson's bar, or an exercise's cells."""

    name: Literal["lesson", "worksheet"]
    state: Mapping[str, Any]
    on_event: Callable[[Any], None]


@dataclass(frozen=True)
class Setting:
    key: str
    control: Control
    value: Any
    on_change: Callable[[Any], None]
    is_labelled: bool = True
    # For a slider that a picture follows: the `name` of the change, and the `run` of a race that it is for.
    previews: Mapping[str, Any] | None = None

    @property
    def stops(self) -> list[float]:
        """A slider's positions. One that a picture follows can also stand between them."""
        return self.control.stops() if self.previews else self.control.stops(self.value)


@dataclass(frozen=True)
class TextBox:
    """A host passes on what was typed before it acts on any click. If it `is_live`, also while typing.

    A box that edits a student's work has that `entry`. The browser then stores each letter by itself.
    """

    key: str
    label: str
    text: str
    on_change: Callable[[str], None]
    help: str = ""
    lines: int = 1
    placeholder: str = ""
    max_length: int | None = None
    is_labelled: bool = True
    is_live: bool = False
    # False where a wrapped line would look like another row of a matrix.
    wraps: bool = True
    entry: Mapping[str, Any] | None = None


@dataclass(frozen=True)
class Button:
    """`key` tells it from another with its label. With an `image`, as SVG, it is a tile with its label below.

    A "tertiary" one with an image is a wide card, with its `note` beside the image.
    """

    label: str
    on_click: Callable[[], object]
    help: str = ""
    key: str = ""
    weight: Literal["primary", "secondary", "tertiary"] = "secondary"
    is_enabled: bool = True
    image: str = ""
    note: str = ""


@dataclass(frozen=True)
class FileIn:
    key: str
    label: str
    help: str
    on_file: Callable[[str, bytes], None]
    max_megabytes: int = MAX_MEGABYTES


@dataclass(frozen=True)
class FileOut:
    label: str
    file_name: str
    make: Callable[[], str | bytes]
    help: str = ""
    is_enabled: bool = True


@dataclass(frozen=True)
class Group:
    """Parts that belong together. `shares` divide the width among columns.

    A "form" has one main button, which Enter in a box of one line presses.
    `title` names a group of controls where a host shows one group at a time.
    `name` tells the group from others. Hosts style the groups of `frame/` and `sidebar/` by name, and
    those of a page only by `role`.
    """

    layout: Literal["stack", "row", "columns", "grid", "box", "form"]
    parts: Sequence["Part"]
    name: str = ""
    shares: Sequence[float] = ()
    title: str = ""
    role: GroupRole = ""
    # For a "grid": the least width of a column, in pixels, and the most columns.
    least_width: int = 0
    most_columns: int = 0


@dataclass(frozen=True)
class Fold:
    """Parts behind a click. A menu closes when an event gives the visitor a destination."""

    label: str
    parts: Callable[[], Iterable["Part"]]
    opens: Literal["in place", "menu", "dialog"] = "in place"
    help: str = ""
    title: str = field(default="", kw_only=True)
    is_open: bool = field(default=False, kw_only=True)
    weight: Literal["primary", "secondary"] = field(default="secondary", kw_only=True)


Block = (
    Text | Formula | Table | Player | Component | Setting | TextBox | Button | FileIn | FileOut | Group | Fold
)
# None is a part that does not apply. A function is a slow one, which a host draws after the picture.
Part = Block | Callable[[], Iterable[Block | None]] | None
Parts = Iterator[Part]


def stack(*parts: Part, name: str = "", title: str = "", role: GroupRole = "") -> Group:
    return Group("stack", parts, name, title=title, role=role)


def row(*parts: Part, name: str = "", role: GroupRole = "") -> Group:
    return Group("row", parts, name, role=role)


def columns(*stacks: Iterable[Part], shares: Sequence[float] = (), role: GroupRole = "") -> Group:
    return Group(
        "columns", [stack(*parts) for parts in stacks], shares=shares or [1] * len(stacks), role=role
    )


def grid(parts: Sequence[Part], name: str, least_width: int, most_columns: int) -> Group:
    return Group("grid", parts, name, least_width=least_width, most_columns=most_columns)


def has_panels(part: Part) -> bool:
    """Such a part takes whatever height is left."""
    return any(isinstance(block, Player) and block.board.names and block.is_shown for block in within([part]))


def within(parts: Iterable[Part]) -> Iterator[Block]:
    """Every block in these parts that is neither slow nor folded away."""
    for part in parts:
        if isinstance(part, Block):
            yield part
        if isinstance(part, Group):
            yield from within(part.parts)


def only(kinds: tuple[type, ...], parts: Iterable[Part]) -> Parts:
    """The blocks of these kinds that show, in their groups. A group that has none goes too."""
    for part in parts:
        if isinstance(part, Group) and part.role == "timeline":
            continue
        if isinstance(part, Group):
            kept = [list(only(kinds, [inner])) for inner in part.parts]
            shares = [share for share, inner in zip(part.shares, kept, strict=False) if inner]
            if any(kept):
                yield replace(part, parts=[inner[0] for inner in kept if inner], shares=shares)
        elif isinstance(part, Formula) and part.is_caption:
            if Table in kinds:
                yield part
        elif isinstance(part, kinds) and (not isinstance(part, Player) or has_panels(part)):
            yield part

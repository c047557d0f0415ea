"""One function for each kind of block, which gives what web/blocks.js needs to draw it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import singledispatchmethod
from typing import Any

from mlr_core.playback.glossary import terms_in
from mlr_core.screens import markup
from mlr_core.screens.blocks import (
    Button,
    Component,
    FileIn,
    FileOut,
    Fold,
    Formula,
    Group,
    Part,
    Player,
    Setting,
    Table,
    Text,
    TextBox,
    has_panels,
)  # fmt: skip
from mlr_core.screens.delivery import Delivery
from mlr_core.screens.screen import blocks_of

Spec = dict[str, Any]


@dataclass
class Describer:
    """Describes one screen. It collects what each event does, by its key, and the slow parts."""

    deliveries: dict[str, Delivery]
    actions: dict[str, Callable[..., object]] = field(default_factory=dict)
    downloads: dict[str, FileOut] = field(default_factory=dict)
    slow: list[Callable[[], Spec]] = field(default_factory=list)
    players: set[str] = field(default_factory=set)

    def all(self, parts: Iterable[Part]) -> list[Spec | None]:
        """A part that does not apply keeps its place, so that the others keep theirs."""
        return [None if part is None else self.describe(part) for part in parts]

    @singledispatchmethod
    def describe(self, slow_part: Any) -> Spec | None:
        key = f"slow {len(self.slow)}"
        self.slow.append(lambda: {"filled": {"key": key, "parts": self.all(blocks_of(slow_part))}})
        return {"kind": "slow", "key": key}

    @describe.register
    def _text(self, block: Text) -> Spec:
        if block.role in ("qr", "code"):
            return {"kind": block.role, "text": block.text}
        return {"kind": "markup", "html": markup.of_text(block), "isAlert": block.role in ("error", "notice")}

    @describe.register
    def _formula(self, block: Formula) -> Spec:
        return {"kind": "formula", "text": block.text, "isDisplay": block.is_display}

    @describe.register
    def _table(self, block: Table) -> Spec:
        return {"kind": "markup", "html": markup.of_table(block)}

    @describe.register
    def _player(self, block: Player) -> Spec | None:
        if not block.is_shown:
            return None
        self.players.add(block.name)
        delivery = self.deliveries.setdefault(block.name, Delivery())
        self.actions |= {f"{block.name} {event}": act for event, act in delivery.listeners(block).items()}
        self.slow.append(lambda: {"latePart": delivery.exact_frames(block)})
        self.slow.append(lambda: {"latePart": delivery.late_message(block)})
        return {
            "kind": "player",
            "key": block.name,
            "data": delivery.message(block),
            "grows": has_panels(block),
        }

    @describe.register
    def _component(self, block: Component) -> Spec:
        self.actions[block.name] = block.on_event
        return {"kind": "component", "key": block.name, "state": block.state}

    @describe.register
    def _setting(self, block: Setting) -> Spec:
        control = block.control
        self.actions[block.key] = block.on_change
        values = block.stops if control.kind == "slider" else list(control.titles)
        facts = {name: getattr(control, name) for name in ("kind", "label", "help", "least", "most")}
        facts |= {"values": values, "titles": list(map(control.title, values)), "value": block.value}
        return facts | {
            "key": block.key,
            "isLabelled": block.is_labelled,
            "previews": block.previews,
            "isWhole": isinstance(block.value, int),
            "terms": {} if control.help else terms_in([control.label]),
        }

    @describe.register
    def _text_box(self, block: TextBox) -> Spec:
        self.actions[block.key] = block.on_change
        facts = {
            name: getattr(block, name)
            for name in ("key", "label", "text", "help", "lines", "placeholder", "entry", "wraps")
        }
        facts |= {"maxLength": block.max_length, "isLabelled": block.is_labelled, "isLive": block.is_live}
        return facts | {"kind": "textBox"}

    @describe.register
    def _button(self, block: Button) -> Spec:
        self.actions[key := block.key or block.label] = block.on_click
        facts = {name: getattr(block, name) for name in ("label", "help", "weight", "note")}
        image = block.image and markup.image_address(block.image)
        return facts | {"kind": "button", "key": key, "isEnabled": block.is_enabled, "image": image}

    @describe.register
    def _file_in(self, block: FileIn) -> Spec:
        self.actions[block.key] = block.on_file
        facts = {name: getattr(block, name) for name in ("key", "label", "help")}
        return facts | {"kind": "fileIn", "megabytes": block.max_megabytes}

    @describe.register
    def _file_out(self, block: FileOut) -> Spec:
        self.downloads[block.label] = block
        facts = {"key": block.label, "label": block.label, "help": block.help, "isEnabled": block.is_enabled}
        return facts | {"kind": "fileOut"}

    @describe.register
    def _fold(self, block: Fold) -> Spec:
        facts = {name: getattr(block, name) for name in ("label", "help", "title", "weight")}
        kind = "fold" if block.opens == "in place" else "dialog"
        return facts | {
            "kind": kind,
            "key": block.label,
            "isOpen": block.is_open,
            "parts": self.all(block.parts()),
        }

    @describe.register
    def _group(self, block: Group) -> Spec:
        facts = {name: getattr(block, name) for name in ("layout", "name", "shares", "title", "role")}
        key = block.title or block.name or None
        return facts | {
            "kind": "group",
            "key": key,
            "leastWidth": block.least_width,
            "mostColumns": block.most_columns,
            "grows": has_panels(block),
            "parts": self.all(block.parts),
        }

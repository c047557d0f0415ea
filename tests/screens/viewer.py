"""Reading and using screens as values, with no host."""

import base64
import json
import re
from urllib.parse import parse_qsl

import numpy as np

from mlr_core.lab.arriving import arrive, follow_link
from mlr_core.lab.settings.experiment import PAGES
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import (
    Block,
    Button,
    Component,
    FileIn,
    FileOut,
    Fold,
    Formula,
    Group,
    Player,
    Setting,
    Table,
    Text,
    TextBox,
)  # fmt: skip
from mlr_core.screens.screen import act, blocks_of, screen_for, tabs_of

SCREENS = [(page, tab) for page in PAGES for tab in tabs_of(page)]
SCREENS_OF_A_RUN = [(page, tab) for page, tab in SCREENS if page not in ("lessons", "practice")]


def unfolded(parts, opens=True):
    """Every block, the slow ones too. Those in folds only if it `opens` them."""
    for part in filter(None, parts):
        if isinstance(part, Block):
            yield part
        if isinstance(part, Group):
            yield from unfolded(part.parts, opens)
        elif isinstance(part, Fold) and opens:
            yield from unfolded(part.parts())
        elif callable(part):
            yield from unfolded(blocks_of(part), opens)


def _array(value):
    if "bdata" not in value:
        return value
    flat = np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"])
    assert np.isfinite(flat).all()
    return flat.reshape(*value["shape"], -1).squeeze(-1) if flat.size == np.prod(value["shape"]) > 0 else flat


class Viewer:
    def __init__(self, page="train", query="", visitor=None):
        self.visitor = visitor or Visitor()
        if not visitor:
            follow_link(self.visitor, dict(parse_qsl(query)))
        arrive(self.visitor, page)
        self._do(lambda: None)

    def _do(self, action, *arguments):
        visitor = self.visitor
        act(visitor, action, *arguments)
        while destination := visitor.navigation.destination:
            visitor.navigation.destination = None
            arrive(visitor, destination)
        self.screen = screen = screen_for(visitor)
        self.body = list(unfolded(screen.body()))
        self.blocks = [*unfolded([*screen.banners, *screen.controls]), *self.body, *unfolded(screen.toolbar)]
        return self

    def all(self, kind):
        return [block for block in self.blocks if isinstance(block, kind)]

    def _one(self, kind, label):
        labels = [getattr(block, "control", block).label for block in self.all(kind)]
        matching = [at for at, own in enumerate(labels) if own == label or own.startswith(f"{label}:")]
        assert matching, (label, labels)
        return self.all(kind)[matching[0]]

    def button(self, label):
        return self._one((Button, FileOut), label)

    def setting(self, label):
        return self._one(Setting, label)

    def box(self, label):
        return self._one(TextBox, label)

    def visit(self, page, tab="first"):
        self.visitor.change(tab=tab)
        return self._do(arrive, self.visitor, page)

    def tab(self, title):
        name = next(name for name, own in self.screen.tabs.items() if own == title)
        return self._do(lambda: self.visitor.change(tab=name))

    def click(self, label):
        assert self.button(label).is_enabled
        return self._do(self.button(label).on_click)

    def set(self, label, value):
        """A choice goes by its title."""
        setting = self.setting(label)
        values = {title: value for value, title in setting.control.titles.items()}
        if values:
            value = [values[title] for title in value] if isinstance(value, list) else values[value]
        return self._do(setting.on_change, value)

    def type(self, label, text):
        return self._do(self.box(label).on_change, text)

    def upload(self, content, name="table.csv", label="Upload a table"):
        content = content.encode() if isinstance(content, str) else content
        return self._do(self._one(FileIn, label).on_file, name, content)

    def download(self, label):
        content = self.button(label).make()
        return content.encode() if isinstance(content, str) else content

    def send(self, player, event, value):
        return self._do(next(own for own in self.all(Player) if own.name == player).listeners[event], value)

    def component(self, name):
        [component] = (own for own in self.all(Component) if own.name == name)
        return component

    def fill(self, cells, is_checked=False, wants_solution=False):
        """Type into the Practice sheet."""
        sheet = self.component("worksheet")
        message = {"id": "1", "sheet": sheet.state["sheet"], "typed": cells, "wantsSolution": wants_solution}
        return self._do(sheet.on_event, message | {"checked": cells if is_checked else {}})

    def turn(self, by):
        bar = self.component("lesson")
        return self._do(bar.on_event, bar.state["position"] + by)

    def shows(self, label):
        setting = self.setting(label)
        return setting.control.title(setting.value)

    @property
    def text(self):
        """Sentences and formulas."""
        return "\n".join(getattr(block, "lead", "") + block.text for block in self.all((Text, Formula)))

    @property
    def errors(self):
        return " ".join(block.text for block in self.all(Text) if block.role in ("error", "notice"))

    def table(self, name):
        [table] = (table for table in self.all(Table) if table.name == name)
        return table

    def cells(self, name):
        return [
            cell for table in self.all(Table) if table.name == name for row in table.cells for cell in row
        ]

    def marked(self, name):
        table = self.table(name)
        return [table.cells[row][column] for row, column in table.marked]

    @property
    def boards(self):
        """Each with its step. Reading them checks that their numbers are finite."""
        return [(json.loads(own.board.json, object_hook=_array), own.step) for own in self.all(Player)]

    @property
    def message(self):
        if late := [own.late_message for own in self.all(Player) if own.late_message]:
            return late[0]()
        [(message, step)] = ((board["message"], step) for board, step in self.boards if board["message"])
        return message if isinstance(message, str) else message[min(step or 0, len(message) - 1)]

    def panel(self, name):
        [panel] = (panel for board, _ in self.boards for panel in board["panels"] if panel["name"] == name)
        return {**panel, **panel["choices"][0]}

    def axis(self, name, axis="x"):
        return self.panel(name)["figure"]["layout"][f"{axis}axis"]["title"]["text"]

    @property
    def everything(self):
        """All that the screen says, checked for numbers that are not finite."""
        texts = [
            self.text,
            *(f"|{cell}|" for table in self.all(Table) for row in table.cells for cell in row),
        ]
        for player in self.all(Player):
            contents = [player.board.json, player.board.exact(player.step or 0)]
            for content in contents:
                json.loads(content, object_hook=_array)
                texts.append(re.sub(r'"bdata":"[^"]*"', "", content))
            texts.append(player.late_message() if player.late_message else "")
        assert any(isinstance(block, Player | Table | Formula | Text) for block in self.body), "an empty body"
        # Overflow shows NaN on purpose.
        if self.screen.tab != "overflow":
            assert not re.search(r"(?i)\bnan\b", " ".join(texts)), self.visitor.experiment
        return " ".join(texts)

"""The browser's lasting store, as `playback/js/page/store.js` keeps it, for tests that have no browser."""

import json

from mlr_core.lab.storage import lasting
from mlr_core.lab.visitor import Visitor


class Store:
    def __init__(self):
        self.generation, self.entries = 0, {}

    def keep(self, visitor):
        for part in map(json.loads, lasting.packed_parts(visitor).values()):
            if part["generation"] > self.generation:
                self.generation, self.entries = part["generation"], {}
            for entry in part["entries"] if part["generation"] == self.generation else ():
                if entry["time"] >= self.entries.get(entry["key"], entry)["time"]:
                    self.entries[entry["key"]] = entry
        return self

    def read(self):
        return {"generation": self.generation, "entries": list(self.entries.values())}

    def open(self, visitor=None):
        lasting.restore(visitor := visitor or Visitor(), self.read())
        return visitor

    def share(self, *visitors):
        """Each tab writes before it has heard of the others' changes."""
        for visitor in visitors:
            self.keep(visitor)
        for visitor in visitors:
            lasting.update(visitor, self.read())


def reopened(visitor, later=None):
    return Store().keep(visitor).open(later)

"""How a page lists its tabs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Part

Describe = Callable[[Visitor], Iterable[Part]]


class Tab(NamedTuple):
    name: str
    title: str
    controls: Describe
    body: Describe


@dataclass
class Tabs:
    """`controls` go beside every tab that has none of its own."""

    controls: Describe = lambda _: ()
    by_name: dict[str, Tab] = field(default_factory=dict)

    def add(self, name: str, title: str, controls: Describe | None = None) -> Callable[[Describe], Describe]:
        """Makes the function below it the page's next tab. Links store `name`, so that never changes."""

        def register(body: Describe) -> Describe:
            self.by_name[name] = Tab(name, title, controls or self.controls, body)
            return body

        return register

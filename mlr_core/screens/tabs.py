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
    in_present: Describe
    body: Describe


@dataclass
class Tabs:
    """These controls go with every tab that has none of its own. Present shows only the few `in_present`."""

    controls: Describe = lambda _: ()
    in_present: Describe = lambda _: ()
    by_name: dict[str, Tab] = field(default_factory=dict)

    def add(
        self, name: str, title: str, controls: Describe | None = None, in_present: Describe | None = None
    ) -> Callable[[Describe], Describe]:
        """Makes the function below it the page's next tab. Links store `name`, so that never changes."""

        def register(body: Describe) -> Describe:
            self.by_name[name] = Tab(
                name, title, controls or self.controls, in_present or self.in_present, body
            )
            return body

        return register

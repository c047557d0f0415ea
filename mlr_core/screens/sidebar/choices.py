"""The choices of a run's settings, where those depend on the visitor's data."""

from collections.abc import Callable
from typing import Any

from mlr_core.data.dataset import DataError
from mlr_core.data.samples import sample
from mlr_core.lab.explanations.advice import rates
from mlr_core.lab.settings.declaration import Settings, declared
from mlr_core.lab.settings.run import BUILT_IN, RunSettings
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Setting
from mlr_core.screens.inputs import setting


def control(
    visitor: Visitor,
    name: str,
    of: Settings | None = None,
    change: Callable[..., object] | None = None,
    **facts: Any,
) -> Setting | None:
    """The block that `setting` makes, with the choices that suit the data."""
    return setting(visitor, name, of, change, **_choices(visitor, name) | facts)


def _choices(visitor: Visitor, name: str) -> dict[str, Any]:
    e = visitor.experiment
    match name:
        case "rate":
            return {"rungs": rates(visitor.lab)}
        case "batch":
            return {"rungs": _batch_sizes(visitor)}
        case "source":
            return {"titles": _sources(visitor)}
        case "features" if e.has_measurements:
            return {"titles": dict(enumerate(sample(e.source).feature_names))}
        case "start" if not e.weights and e.start != "given":
            titles = declared(RunSettings, name).titles
            return {"titles": {start: title for start, title in titles.items() if start != "given"}}
    return {}


def _batch_sizes(visitor: Visitor) -> list[float]:
    usual = list(declared(RunSettings, "batch").rungs)
    try:
        rows = len(visitor.lab.training)
    except DataError:
        return usual
    return [*(size for size in usual if size < rows), rows]


def _sources(visitor: Visitor) -> dict[Any, str]:
    titles: dict[Any, str] = dict(BUILT_IN)
    if "upload" in visitor.own.datasets:
        titles["upload"] = f"Your table: {visitor.own.table_name}" if visitor.own.table_name else "Your table"
    if "drawn" in visitor.own.datasets:
        titles["drawn"] = "Your drawing"
    if visitor.experiment.source == "lesson" or (visitor.place and visitor.place.beat.data):
        titles["lesson"] = "The lesson's data"
    if visitor.experiment.source == "exercise":
        titles["exercise"] = "The exercise's points"
    return titles

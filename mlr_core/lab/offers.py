"""What controls offer and do where that depends on the data, for every host."""

from typing import Any

from mlr_core.data.dataset import DataError
from mlr_core.data.samples import sample
from mlr_core.lab.advice import rates
from mlr_core.lab.boards.race import racers
from mlr_core.lab.declaration import declared
from mlr_core.lab.settings import BUILT_IN, WIDE_SAMPLES, RunSettings
from mlr_core.lab.visitor import Visitor


def offered(name: str, visitor: Visitor) -> dict[str, Any]:
    e = visitor.experiment
    match name:
        case "rate":
            return {"rungs": rates(visitor.lab)}
        case "batch":
            return {"rungs": _batch_sizes(visitor)}
        case "calibrated":
            return {"titles": {-1: "The predicted class"} | dict(enumerate(visitor.lab.data.classes))}
        case "source":
            return {"titles": _sources(visitor)}
        case "features" if e.source in WIDE_SAMPLES:
            return {"titles": dict(enumerate(sample(e.source).feature_names))}
        case "start" if not e.weights and e.start != "given":
            return {
                "titles": {
                    k: title for k, title in declared(RunSettings, name).titles.items() if k != "given"
                }
            }
    return {}


def _batch_sizes(visitor: Visitor) -> list[float]:
    usual = list(declared(RunSettings, "batch").rungs)
    try:
        rows = len(visitor.lab.training)
    except DataError:
        return usual
    return [*(size for size in usual if size < rows), rows]


def _sources(visitor: Visitor) -> dict[Any, str]:
    table = f"Your table: {visitor.table_name}" if visitor.table_name else "Your table"
    own = {"upload": table, "drawn": "Your drawing"}
    if visitor.experiment.source == "lesson" or (visitor.place and visitor.place.beat.data):
        own["lesson"] = "The lesson's data"
    titles: dict[Any, str] = dict(BUILT_IN)
    titles |= {source: title for source, title in own.items() if source in visitor.own}
    return titles | ({"exercise": "The exercise's points"} if visitor.experiment.source == "exercise" else {})


def change_racer(visitor: Visitor, index: int, **changes: Any) -> None:
    entries = racers(visitor.lab)
    visitor.change(racers=[e.changed(**changes) if at == index else e for at, e in enumerate(entries)])

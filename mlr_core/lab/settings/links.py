"""An Experiment as a query string, and back. Only settings that differ from the defaults are written."""

import json
from collections.abc import Mapping
from urllib.parse import urlencode

from mlr_core.lab.settings.experiment import Experiment, Page

VERSION = "1"
# A link to the site that has no `page` opens on the page of its tab, if the tab is one of these.
PAGE_OF_TAB: dict[str, Page] = {
    "draw": "data",
    "sweep": "learning-rate",
    "race": "learning-rate",
    "landscape": "learning-rate",
    "penalty": "evaluate",
    "calibration": "evaluate",
    "ready": "lessons",
}
# The values of these settings are written as JSON.
_STRUCTURED = {"features", "weights", "earlier", "watched", "racers", "activations", "cell"}
_STRUCTURED |= {"typed", "typed_classes", "pinned"}
# These parameters are Streamlit's own, so a link that has them gets no notice.
_FOREIGN = {"embed", "embed_options"}


def to_query(experiment: Experiment) -> str:
    changed = experiment.model_dump(mode="json", exclude_defaults=True)
    if changed.pop("at_start", False):
        changed["step"] = experiment.step
    texts = {"v": VERSION}
    for name, value in changed.items():
        if isinstance(value, str):
            texts[name] = value
        else:
            texts[name] = json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    return urlencode(texts, safe=",:")


def from_query(parameters: Mapping[str, str]) -> tuple[Experiment, list[str]]:
    """The experiment, and a notice for each parameter that could not be used."""
    experiment = Experiment()
    notices = []
    for name, text in parameters.items():
        if name == "v" and text != VERSION:
            notices.append("This link comes from a newer Softmax Lab, so it may not open as it was made.")
        elif name in Experiment.model_fields:
            try:
                value = json.loads(text) if name in _STRUCTURED else text
                experiment = experiment.changed(**{name: value})
            except (ValueError, RecursionError):
                notices.append(f"The link's {name}={text[:40]} is not allowed, so the default is used.")
        elif name != "v" and name not in _FOREIGN:
            notices.append(f"The link's “{name[:40]}” is not a setting, and is ignored.")
    return experiment.changed(at_start=parameters.get("step") == "0"), notices

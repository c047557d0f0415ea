"""Running a page with no browser."""

import base64
import json
import re

import numpy as np
from streamlit.testing.v1 import AppTest

from mlr_core.lab.visitor import Visitor
from mlr_core.ui import component
from tests.browser.harness import ROOT, TABS

SCREENS = [("train", "first"), *((page, tab) for page, tabs in TABS.items() for tab in tabs)]
# These two show no run.
SCREENS = [(page, tab) for page, tab in SCREENS if page not in ("lessons", "practice")]


def page_script(path):
    import runpy

    from mlr_core import DataError
    from mlr_core.ui import markup

    try:
        runpy.run_path(path)
    except DataError as error:
        markup.error(error)


def finite(value):
    if "bdata" in value:
        assert np.isfinite(np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"])).all()
    return value


def shown(page, experiment, own, monkeypatch):
    """The page's texts and boards, checked for errors and for numbers that are not finite."""
    boards = []
    monkeypatch.setattr(
        component,
        "_mount",
        lambda key, data, **_: boards.append(data.get("board") or data.get("exact", "{}")),
    )
    script = ROOT / "pages" / f"{page.replace('-', '_')}.py"
    app = AppTest.from_function(page_script, args=(str(script),), default_timeout=120)
    app.session_state.visitor = Visitor(experiment, own=own)
    app.run()
    assert [(error.message, error.stack_trace[-3:]) for error in app.exception] == [], (page, experiment)
    texts = [
        str(element.proto.body)
        for kind in ("html", "markdown", "latex", "error")
        for element in app.get(kind)
    ]
    for board in boards:
        texts.append(re.sub(r'"bdata":"[^"]*"', "", board))
        json.loads(board, object_hook=finite)
    if experiment.tab != "overflow":
        assert boards or app.error or app.info, (page, experiment)
        assert not re.search(r"(?i)\bnan\b", " ".join(texts)), (page, experiment)
    return " ".join(texts)

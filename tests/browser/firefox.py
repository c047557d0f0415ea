"""The system's Firefox over WebDriver BiDi. Playwright drives only its own build of it."""

import base64
import itertools
import json
import shutil
import subprocess
import tempfile
from contextlib import contextmanager

from websockets.sync.client import connect

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
_UNTIL = """new Promise((done, fail) => {
    const look = () => { const found = %s; found ? done(JSON.stringify(found)) : setTimeout(look, 30); };
    setTimeout(() => fail(new Error('It never came true.')), 60000);
    look();
})"""


class Tab:
    def __init__(self, link):
        self.link, self.numbers, self.errors = link, itertools.count(1), []
        self.ask("session.new", capabilities={})
        self.ask("session.subscribe", events=["log.entryAdded"])
        self.context = self.ask("browsingContext.create", type="tab")["context"]
        self.ask("browsingContext.setViewport", context=self.context, viewport={"width": 1366, "height": 768})

    def ask(self, method, **params):
        self.link.send(json.dumps({"id": (number := next(self.numbers)), "method": method, "params": params}))
        while (answer := json.loads(self.link.recv(90))).get("id") != number:
            if answer["params"].get("type") == "javascript" and answer["params"]["level"] == "error":
                self.errors.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self.ask("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def until(self, expression):
        """Its value, once it is truthy."""
        target = {"context": self.context}
        found = self.ask("script.evaluate", expression=_UNTIL % expression, target=target, awaitPromise=True)
        assert found["type"] == "success", (expression, found["exceptionDetails"]["text"], self.errors)
        return json.loads(found["result"]["value"])

    def text(self, selector):
        return self.until(f"document.querySelector({selector!r})?.textContent")

    def click(self, selector, share=0.5):
        box = self.until(f"document.querySelector({selector!r})?.getBoundingClientRect()")
        at = {"x": round(box["x"] + share * box["width"]), "y": round(box["y"] + box["height"] / 2)}
        steps = [
            {"type": "pointerMove", **at},
            *({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up")),
        ]
        self.ask(
            "input.performActions",
            context=self.context,
            actions=[{"type": "pointer", "id": "mouse", "actions": steps}],
        )

    def screenshot(self):
        return base64.b64decode(self.ask("browsingContext.captureScreenshot", context=self.context)["data"])


@contextmanager
def firefox():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [FIREFOX, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ) as process:
            try:
                address = next(line.split()[-1] for line in process.stderr if "BiDi listening" in line)
                with connect(f"{address}/session", proxy=None, max_size=None) as link:
                    yield Tab(link)
            finally:
                process.kill()

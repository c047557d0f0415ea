"""The random walk on the site: `python -m tests.browser.site_walk FOLDER FIRST_SEED WALKS CLICKS`."""

import contextlib
import sys
from urllib.parse import parse_qsl, urlencode, urlsplit

from mlr_core.lab.settings.run import OWN_SOURCES
from mlr_core.screens.blocks import Setting
from tests.browser.harness import Site, chromium
from tests.browser.static import hosting
from tests.browser.walk import Walk, report
from tests.screens.viewer import Viewer

READ_CONTROLS = """() => Object.fromEntries(
    [...document.querySelectorAll('fieldset.control:not(.textBox, .fileIn)')]
    .map(control => {
        const field = control.querySelector('select, input');
        const checked = [...control.querySelectorAll('.choices :checked + span')].map(n => n.textContent);
        const shown = field.type === 'radio' ? checked[0] : field.role === 'switch' ? field.checked
            : field.type === 'checkbox' ? checked.sort() : field.type === 'number' ? field.valueAsNumber
            : field.ariaValueText ?? field.selectedOptions[0]?.textContent;
        return [control.dataset.key, shown];
    }))"""


def _as_shown(setting):
    if setting.control.kind in ("switch", "box"):
        return setting.value
    if isinstance(setting.value, list):
        return sorted(map(setting.control.title, setting.value))
    return setting.control.title(setting.value)


class SiteWalk(Walk):
    popover = "dialog[open]"
    targets = {
        **Walk.targets,
        "page": (6, "nav a"),
        "choice": (7, ".choices input:enabled, [role=switch]"),
        "menu": (7, "select"),
        "slider": (6, "[type=range]"),
        "button": (8, "button.button:enabled:not(.code *), .ask, .sl-actions button"),
        "text": (3, ".textBox :is(input, textarea), .sl-worksheet input"),
        "upload": (2, "#dock .fileIn, [data-key=new_rows_file], [data-key=answer_file]"),
    } | {action: (Walk.targets[action][0], "body") for action in ("key", "back", "reload")}

    def untruths(self):
        """The controls must show what the address gives, where it holds all that matters."""
        shown, parameters = self.page.evaluate(READ_CONTROLS), dict(parse_qsl(urlsplit(self.page.url).query))
        self.seen.update(shown.keys())
        if (
            complaint := self.page.locator("#note").text_content()
            + self.page.locator("#trouble").text_content()
        ):
            return [complaint]
        viewer = Viewer(
            parameters.pop("page", "train"), urlencode(parameters | {"source": "blobs", "lesson": ""})
        )
        if parameters.get("source") in OWN_SOURCES or self.page.locator("[data-name=review]").count():
            shown = {
                key: value for key, value in shown.items() if key in ("solver", "standardize", "l2", "basis")
            }
        else:
            viewer._do(lambda: viewer.visitor.change(source=parameters.get("source", "blobs")))
        wanted = {setting.key: _as_shown(setting) for setting in viewer.all(Setting)}
        unknown = {
            "brush",
            "source",
            *(key for key in shown if key.startswith(("live_", "level_", "answer_", "new_rows_"))),
        }
        return [
            (key, shown[key], wanted.get(key))
            for key in shown.keys() - unknown
            if shown[key] != wanted.get(key)
        ]

    def _menu(self, target, _):
        with contextlib.suppress(ValueError):
            return target.select_option(
                index=self.rng.randrange(target.locator("option").count()), timeout=2000
            )


if __name__ == "__main__":
    first, walks, clicks = map(int, sys.argv[2:])
    with chromium() as browser, hosting(sys.argv[1]) as (address, _):
        for seed in range(first, first + walks):
            report(SiteWalk(Site(browser, address), seed), seed, clicks)

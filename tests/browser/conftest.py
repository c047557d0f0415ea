import os
import shutil

import pytest
from filelock import FileLock
from playwright.sync_api import expect

from mlr_core.lab.lessons import file
from mlr_core.site.build import build
from tests.browser.harness import (
    BROWSER,
    ONE_VISIT,
    PHONE,
    ROOT,
    SHORT_LIVED,
    WINDOW,
    App,
    RunningSite,
    Site,
    chromium,
    serving,
)
from tests.browser.static import hosting

OWN_LESSONS = file.load((ROOT / "tests/lab/fixtures/lessons-v1.toml").read_bytes())
expect.set_options(timeout=30_000)


def require(found, name):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {name} on PATH.")


@pytest.fixture(scope="session")
def browser():
    require(BROWSER, "Chromium or Chrome")
    with chromium(ONE_VISIT) as launched:
        yield launched


@pytest.fixture(scope="session")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "log"


@pytest.fixture(scope="session")
def address(browser, log):
    with log.open("a") as written, serving(log=written) as (served, _):
        yield served


@pytest.fixture(scope="session")
def profile(browser, tmp_path_factory):
    """Only a profile on disk keeps compiled scripts, which are most of a page's start."""
    folder = tmp_path_factory.mktemp("profile")
    with browser.browser_type.launch_persistent_context(
        folder, executable_path=BROWSER, viewport=WINDOW, args=SHORT_LIVED
    ) as kept:
        yield kept


@pytest.fixture
def new_app(browser, profile, address, log):
    """Opens tabs, and holds each to: no script error, no traceback, no other host."""
    apps = []
    log.write_text("")

    def opened(at=address, **options):
        apps.append(App(browser, at, None if options else profile, **options))
        return apps[-1]

    yield opened
    for app in apps:
        tracebacks = app.page.locator("[data-testid=stException], .st-key-trouble").all_inner_texts()
        app.close()
        assert app.errors + tracebacks == []
        assert [url for url in app.requests if not url.startswith((app.address, "data:", "blob:"))] == []
    # The next rerun may already have replaced the apology for an error.
    assert "Uncaught app" not in (logged := log.read_text()), logged


@pytest.fixture
def app(new_app):
    return new_app()


@pytest.fixture(scope="session")
def built(browser, tmp_path_factory, worker_id):
    """The site's folder, built once for all workers. That needs npm, and once the internet."""
    require(shutil.which("npm"), "npm")
    base = tmp_path_factory.getbasetemp()
    base = base if worker_id == "master" else base.parent
    folder = base / "host" / "course" / "lab"
    with FileLock(base / "site.lock"):
        if not (folder / "offline.js").exists():
            build(folder, OWN_LESSONS, lambda _: None)
    return folder


@pytest.fixture(scope="session")
def site_address(built):
    with hosting(built.parents[1]) as (address, _):
        yield f"{address}/course/lab"


@pytest.fixture
def new_site(browser, profile, site_address, running_site):
    """Opens tabs, and holds each to: no script error, and no other host."""
    tabs = []

    def opened(at=site_address, **options):
        tabs.append(Site(browser, at, None if options else profile, **options))
        return tabs[-1]

    yield opened
    for tab in tabs:
        tab.close()
        assert tab.errors == []
        assert [url for url in tab.requests if not url.startswith((tab.address, "data:", "blob:"))] == []


@pytest.fixture(scope="session")
def running_site(browser, profile, built):
    """It has a port, and so a storage, of its own. While it is open, other tabs reuse its compiled Python."""
    with hosting(built) as (address, _):
        yield RunningSite(browser, address, profile).start()


@pytest.fixture
def player(running_site):
    """For tests of what both hosts share. It may still hold the data and work of earlier tests."""
    with running_site.lent():
        yield running_site


@pytest.fixture(scope="module")
def running_phone(browser, site_address):
    """Its Python runs for minutes, so it has a browser that optimises it."""
    with browser.browser_type.launch(executable_path=BROWSER, args=SHORT_LIVED) as own:
        yield RunningSite(own, site_address, **PHONE).start()


@pytest.fixture
def phone(running_phone):
    """As `player`, on a phone."""
    with running_phone.lent():
        yield running_phone


@pytest.fixture(params=["app", "player"])
def either_player(request):
    """A new tab in the app, and then the running site."""
    return request.getfixturevalue(request.param)


def pytest_runtest_setup(item):
    is_quick = item.get_closest_marker("quick") and not item.name.endswith("[player]")
    if not is_quick and not os.environ.get("CI"):
        pytest.skip("Most browser tests are left to CI. Set CI=true to run them too.")

"""The site before Python is there, and on hosts that behave as real ones do."""

import shutil

from playwright.sync_api import expect

from mlr_core.lab.lessons import file
from mlr_core.playback.assets import PLOTLY
from tests.browser.static import Quirks, hosting
from tests.browser.walk import FILES


def stored(site):
    site.page.locator("[data-stored]").wait_for(state="attached")


def test_it_works_offline_and_on_a_slow_host_after_one_visit_until_it_is_rebuilt(new_site, built, tmp_path):
    shutil.copytree(built, tmp_path / "lab")
    quirks = Quirks(untyped=(".mjs", ".wasm"), redirects_index=True)
    with hosting(tmp_path, quirks) as (address, sent):
        site = new_site(f"{address}/lab", offline=False)
        page = site.open().page
        assert sum(size for _, size in sent[: [path for path, _ in sent].index("/lab/offline.js")]) < 1e6
        stored(site)
        # The start does not wait for the table reader.
        names = [path.rpartition("/")[2] for path, _ in sent]
        assert names.index("reader.zip") > names.index("packages.zip")
        quirks.sends_page.clear()
        page.goto(f"{site.address}/?page=softmax", wait_until="domcontentloaded")
        expect(page.get_by_role("tab", name="Overflow")).to_be_visible()
        quirks.sends_page.set()
        for name, old, new in (
            ("index.html", "Licences and", "Rebuilt and"),
            ("offline.js", '"version": "', '"version": "2'),
        ):
            (tmp_path / "lab" / name).write_text((built / name).read_text("utf-8").replace(old, new), "utf-8")
        stored(site.open())
    for ending in ("", "/index.html?page=softmax", "/?page=one-step&source=iris"):
        page.goto(site.address + ending)
        expect(page.get_by_text("Rebuilt and")).to_be_attached()
    expect(site.rest().view("network")).to_contain_text("setosa")
    expect(page.locator("math").first).to_be_visible()
    assert len(page.evaluate("caches.keys()")) == 1
    # None of this was used while the host was there.
    site.upload(FILES["trees.csv"], "trees.csv")
    expect(page.get_by_text("“trees.csv”: 36 rows")).to_be_visible()
    site.rest().button("Share").click()
    assert b"import numpy" in site.download("Python script")
    assert b"import keras" in site.download("Keras script")
    assert len(site.download("Player as HTML")) > PLOTLY.stat().st_size
    page.keyboard.press("Escape")
    site.go("lesson=start").button("Share").click()
    assert b"temml.render" in site.download("This lesson as a handout")


def test_a_missing_file_is_named_and_the_site_works_once_it_is_there(new_site, built):
    with hosting(built.parent, quirks := Quirks()) as (address, _):
        for name, falls_back in (("plotly.js", False), ("pyodide.asm.wasm", False), ("packages.zip", True)):
            quirks.missing, quirks.falls_back = (name,), falls_back
            page = (site := new_site(f"{address}/lab", offline=False)).page
            page.goto(f"{site.address}/")
            expect(page.locator("#trouble")).to_contain_text(f"/{name} could not be loaded")
            expect(page.locator("[data-live]")).to_have_count(0)
            site.errors.clear()
        site.button("Last").click()
        expect(site.board).to_have_attribute("data-step", "300")
        # The host's index came in the file's place, and must not have been stored as the file.
        quirks.missing = ()
        expect(site.open().page.locator("#trouble")).to_be_hidden()


def test_a_browser_that_is_too_old_gets_a_sentence(new_site):
    page = (site := new_site(offline=False)).page
    page.add_init_script("delete window.OffscreenCanvas")
    page.goto(f"{site.address}/")
    expect(page.get_by_role("alert")).to_contain_text("too old for Softmax Lab. It needs Safari 16.4")


def test_from_a_disk_every_page_and_lesson_shows_and_a_sentence_says_why_that_is_all(new_site, built):
    page = (site := new_site(built.as_uri(), offline=True)).page
    page.goto(f"{site.address}/index.html?page=one-step&tab=curvature")
    expect(page.locator("#note")).to_contain_text("put the folder on a web host")
    expect(site.view("hessian")).to_contain_text("rank 6 of 9")
    expect(page.locator("math").first).to_be_visible()
    page.get_by_role("link", name="Train").click()
    site.button("Last").click()
    expect(site.board).to_have_attribute("data-last-step", "300")
    page.get_by_role("link", name="Lessons").click()
    site.button("Why scaling matters").click()
    expect(site.view("landscape")).to_be_visible()


def test_while_python_loads_next_turns_one_beat_a_tap_and_share_has_its_code(new_site):
    page, held = (site := new_site(service_workers="block")).page, []
    site.context.route("**/packages.zip", lambda route: held.append(route))
    lesson = file.built_in()[0]
    page.goto(f"{site.address}/?lesson={lesson.id}&student=s123")
    for at in (1, 2):
        site.button("Next").click()
        expect(page.locator(".sl-words")).to_contain_text(lesson.beats[at].text.replace("**", ""))
    site.button("Share").click()
    expect(page.locator("code")).to_have_text(f"{site.address}/?lesson={lesson.id}&beat=3")
    site.button("QR code").click()
    page.wait_for_function("document.querySelector('.sl-qr').naturalWidth > 100")
    expect(page.locator("[data-live]")).to_have_count(0)
    held[0].continue_()
    expect(site.rest().page.locator(".sl-lesson")).to_have_attribute("data-position", "2")

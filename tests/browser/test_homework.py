"""Homework in both hosts: from a student's sittings to the teacher's gradebook."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from mlr_core.lab.practice.kinds import exercise_for
from tests.browser.harness import BROWSER, FEW, ONE_VISIT, PHONE, WINDOW, App, Site
from tests.lab.handing_in import mark, zipped
from tests.lab.test_practice import worked

WORKSHEET = """Identifier,Full name,Grade,Maximum Grade
Participant 501,Ann Lee,{},8.00
Participant 502,Ann Lee,{},8.00
"""
NO_STORAGE = """Object.defineProperty(window, 'localStorage', {
    get() { throw new DOMException('', 'SecurityError'); }
})"""


def box(tab, name):
    return tab.page.get_by_role("textbox", name=name, exact=True)


def cell(tab, name):
    return tab.page.locator(f"[name='{name}']")


def turn(tab, *beats, way="Next"):
    for beat in beats:
        tab.button(way).click()
        tab.until_address_has(f"beat={beat}&")


def says(tab, text):
    expect(tab.page.get_by_text(text)).to_be_visible()


@pytest.fixture(params=["app", "site"])
def new_tab(request):
    return request.getfixturevalue(f"new_{request.param}")


@pytest.fixture
def sitting(browser, address, site_address, tmp_path):
    """Starts a student's own browser on a host, and quits it afterwards."""

    @contextmanager
    def started(host):
        options = {"executable_path": BROWSER, "viewport": WINDOW, "args": ONE_VISIT}
        folder = tmp_path / host.__name__
        with browser.browser_type.launch_persistent_context(folder, **options) as profile:
            tab = host(browser, {App: address, Site: site_address}[host], profile)
            yield tab
            assert tab.errors == []

    return started


def all_right_in_the_app(sitting):
    with sitting(App) as tab:
        tab.open("practice?exercise=scores").type("Student number", "1001", "textbox")
        tab.until_address_has("student=1001")
        for name, text in worked(exercise_for("scores", "1001")).items():
            cell(tab, name).fill(text)
        tab.visit("Lessons").button("Softmax and overflow").click()
        turn(tab.until_address_has("beat=1&"), 2)
        box(tab, "Your answer").fill("0,9")
        box(tab, "Your answer").press("Enter")
        expect(tab.page.locator(".sl-failed")).to_have_text("0.9 is not right. Try again.")
        # The browser is closed on the heels of the last letter.
        box(tab, "Your answer").fill("70.5%")
    with sitting(App) as tab:
        tab.open("?lesson=softmax&beat=2")
        expect(box(tab, "Your answer")).to_have_value("70.5%")
        says(tab, "Work of 1001")
        turn(tab, 3, 4)
        tab.page.get_by_role("radio", name="No").click()
        turn(tab, 5)
        says(tab, "This lesson: 2 of 2 points. Nothing is missing. All your work: 3 points.")
        # The click comes at once, and must bring the last letter along.
        box(tab, "Your name").fill("Ann Lee")
        return tab.download("Hand in")


def half_right_on_the_site(sitting):
    with sitting(Site) as tab:
        tab.open("?lesson=softmax&beat=2")
        box(tab, "Your answer").fill("0.7054")
    with sitting(Site) as tab:
        tab.open("?lesson=softmax&beat=2")
        expect(box(tab, "Your answer")).to_have_value("0.7054")
        tab.button("Check").click()
        expect(tab.page.locator(".sl-passed")).to_have_text("Right.")
        turn(tab, 3, 4)
        tab.page.get_by_role("radio", name="Yes").click()
        expect(tab.page.get_by_role("img", name="Question 2: answered")).to_be_visible()
        turn(tab, 5)
        tab.button("Hand in").click()
        expect(tab.page.locator(".sl-failed")).to_have_text("Type your name first.")
        box(tab, "Your name").press_sequentially("Ann Lee")
        says(tab, "This lesson: 1 of 2 points. Nothing is missing.")
        return tab.download("Hand in")


def test_work_outlasts_a_closed_browser_and_two_students_of_one_name_get_their_own_grades(
    sitting, browser, tmp_path
):
    first, second = all_right_in_the_app(sitting), half_right_on_the_site(sitting)
    files = {f"Ann Lee_{id}_assignsubmission_file/a.json": own for id, own in ((501, first), (502, second))}
    (tmp_path / "book.csv").write_text(WORKSHEET.format("", ""), newline="")
    options = ["--only", "softmax", "practice:scores", "--gradebook", "book.csv", "--report", "report.html"]
    assert mark(tmp_path, zipped(files), *options).output.decode() == WORKSHEET.format(8, 2.67)
    with browser.new_context(offline=True) as offline:
        (page := offline.new_page()).goto((tmp_path / "report.html").as_uri())
        rows = page.locator("section").first.get_by_role("row")
        expect(rows).to_contain_text(["50% (1 of 2)", "100% (2 of 2)", "Wrong: 0.9"])
        half, whole = (rows.nth(n).locator("div").bounding_box()["width"] for n in (0, 1))
        assert whole == pytest.approx(2 * half, abs=1)


def test_two_tabs_share_the_work_until_it_is_forgotten_and_a_file_brings_it_back(new_tab):
    one, other = new_tab().open(f"practice?student=7&{FEW}"), new_tab().open("practice?student=7")
    cell(one, "A.0.0").fill("1")
    cell(other, "A.0.1").fill("2")
    box(one, "Your name").fill("Ann")
    for tab in (one, other):
        expect(tab.page.locator(".sl-worksheet input").nth(0)).to_have_value("1")
        expect(tab.page.locator(".sl-worksheet input").nth(1)).to_have_value("2")
        expect(box(tab, "Your name")).to_have_value("Ann")
    saved = other.rest().download("Hand in")
    one.visit("Data").tab("Draw").page.mouse.click(*one.on_screen("regions", 0, 0))
    expect(one.view("regions")).to_contain_text("31 points")
    other.rest().button("Forget my work").click()
    says(other, "Remove “Ann (7)”, 1 Practice sheet and your drawing from this browser?")
    other.button("Yes, forget it").click()
    expect(box(other, "Student number")).to_have_value("")
    expect(one.view("regions")).to_contain_text("30 points")
    kept = one.rest().page.evaluate(
        "Object.keys(localStorage).filter(name => name.startsWith('softmax-lab'))"
    )
    assert [name.rpartition(":")[2] for name in kept] == ["generation"]
    one.upload(saved, "answers-ann.json")
    says(one, "Opened the work of Ann (7), with 1 Practice sheet.")
    expect(cell(other, "A.0.1")).to_have_value("2")


def test_what_is_typed_while_python_loads_joins_what_was_kept(new_site):
    site = new_site(service_workers="block").open("practice")
    cell(site, "A.0.0").fill("1")
    site.page.get_by_role("button", name="Check").click()
    expect(site.page.locator(".sl-actions")).to_contain_text("28 blank")
    held = []
    site.context.route("**/worker.js", lambda route: held.append(route))
    site.page.reload()
    cell(site, "A.0.1").fill("2")
    while not held:
        site.page.evaluate("new Promise(requestAnimationFrame)")
    held.pop().continue_()
    site.rest()
    expect(cell(site, "A.0.0")).to_have_value("1")
    expect(cell(site, "A.0.1")).to_have_value("2")
    site.type("Student number", "7", "textbox")
    site.until_address_has("student=7").page.goto(f"{site.address}/?page=practice")
    # The recording has the example, whose numbers are not this student's.
    expect(cell(site, "A.0.0")).to_be_attached()
    expect(cell(site, "A.0.0")).to_be_hidden()


def test_a_browser_that_keeps_nothing_says_so_and_asks_before_leaving(new_tab):
    tab = new_tab()
    tab.page.add_init_script(NO_STORAGE)
    says(tab.open("?lesson=softmax&beat=2"), "This browser cannot keep your work.")
    box(tab, "Your answer").press_sequentially("0.7")
    with tab.page.expect_event("dialog") as asked:
        tab.page.close(run_before_unload=True)
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()
    tab.button("Check").click()
    expect(tab.page.locator(".sl-passed")).to_have_text("Right.")


def test_a_live_slider_holds_still_while_it_is_dragged_on_a_phone(new_app):
    assert_the_live_slider_holds_still(new_app(**PHONE))


def test_a_live_slider_holds_still_while_it_is_dragged_on_the_site(player):
    assert_the_live_slider_holds_still(player)


def assert_the_live_slider_holds_still(tab):
    tab.open("?lesson=challenges&beat=1&present=true")
    bar = tab.rest().page.locator(".st-key-live, [data-name=live]")
    slider = bar.get_by_role("slider")
    before = slider.bounding_box()
    tab.page.mouse.move(before["x"] + 0.3 * before["width"], before["y"] + before["height"] / 2)
    tab.page.mouse.down()
    tab.page.mouse.move(before["x"] + 0.7 * before["width"], before["y"] + before["height"] / 2, steps=4)
    tab.page.evaluate("() => new Promise(requestAnimationFrame)")
    assert slider.bounding_box() == before
    tab.page.mouse.up()
    expect(tab.button("Restore")).to_be_visible()
    assert slider.bounding_box()["x"] == before["x"]

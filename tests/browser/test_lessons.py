"""Giving lessons by key, writing them by clicking, and saving panels for slides."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from mlr_core.lab.lessons import file
from mlr_core.lab.lessons.catalog import Catalog, Place
from tests.browser.fitting import COURSE, misfits
from tests.browser.harness import FEW, SMALLEST_TEXT

# Each of the two workers can take half of the course.
_MIDDLE = next(at for at, place in enumerate(COURSE) if place.lesson.id == "scaling")
HALVES = {"first half": COURSE[:_MIDDLE], "second half": COURSE[_MIDDLE:]}
# Text that can be read now: not hidden, not scrolled away, and not cut off by its box.
SEEN = """() => {
    const body = document.querySelector('.st-key-page, #body');
    const words = document.createTreeWalker(body, NodeFilter.SHOW_TEXT);
    const seen = [];
    while (words.nextNode()) {
        const node = words.currentNode, holder = node.parentElement, range = new Range();
        if (!holder.checkVisibility({ visibilityProperty: true })) continue;
        if (holder.closest('.katex-mathml, .sl-spoken')) continue;
        const frame = holder.closest('.sl-caption, .sl-table, body').getBoundingClientRect();
        let length = node.length;
        range.selectNode(node);
        const fits = ({ right, bottom }) => right <= frame.right + 1 && bottom <= innerHeight + 2;
        while (length && !fits(range.getBoundingClientRect())) range.setEnd(node, --length);
        seen.push(node.data.slice(0, length));
    }
    return seen.join(' ').replace(/\\s+/g, ' ');
}"""
NUMBER = r"\d+(?:[.,]\d+)*"


def words_of(beat):
    """A pattern, since a formula is drawn with other letters than it was typed with."""
    parts = (".+" if piece.kind == "formula" else re.escape(piece.text) for piece in beat.pieces)
    return re.compile("".join(parts))


def arrive(app, place):
    expect(app.page).to_have_url(re.compile(f"lesson={place.lesson.id}&beat={place.at + 1}(&|$)"))
    app.rest()
    expect(app.page.locator(".sl-words")).to_contain_text(words_of(place.beat))
    if place.beat.step is not None:
        expect(app.board).to_have_attribute("data-showing", re.compile(f" {Catalog().index(place)}$"))
        expect(app.page.locator(".sl-lesson[data-playing]")).to_have_count(0)
    return app.rest().page.evaluate(SEEN).lower()


def shows(screen, figure):
    return re.search(rf"(?<![\w.]){re.escape(figure.lower())}(?!\w|\.\d)", screen)


@pytest.mark.parametrize("places", HALVES.values(), ids=HALVES)
def test_every_beat_fits_and_shows_its_answer_but_not_at_its_question(app, places):
    faults = []
    app.open("lessons").button(places[0].lesson.title).click()
    arrive(app, places[0])
    app.button("Present").click()
    page = app.until_address_has("present=true").page
    for place in places:
        beat, screen = place.beat, arrive(app, place)
        if beat.says == "question":
            question, asked = screen, beat.text
        if beat.says == "answer":
            for figure in re.findall(r"\*\*(.+?)\*\*", beat.text):
                faults += [(place.lesson.id, figure, "unseen")] * (not shows(screen, figure))
                faults += [(place.lesson.id, figure, "given away")] * bool(shows(question, figure))
            others = re.findall(NUMBER, beat.text)
            faults += [(place.lesson.id, n) for n in others if not shows(f"{screen} {asked}", n)]
        faults += misfits(app, place)
        assert page.evaluate(SMALLEST_TEXT) >= 18, place.lesson.id
        expect(app.button("Restore")).to_have_count(0)
        page.keyboard.press("PageDown")
        if (later := COURSE.index(place) + 1) < len(COURSE) and COURSE[later].beat.plays:
            page.keyboard.press("PageDown")
    assert faults == []


@pytest.mark.quick
def test_presses_add_up_undo_each_other_and_finish_a_play(app):
    lesson = next(lesson for lesson in file.built_in() if lesson.id == "overshoot")
    page = app.open(f"?lesson={lesson.id}&beat=2&present=true").page
    arrive(app, Place(lesson, 1))
    expect(page.locator(".sl-readout")).to_have_text("Step 1 of 4")
    for key in ("PageDown", "PageDown", "PageDown"):
        page.keyboard.press(key)
    arrive(app, Place(lesson, 3))
    expect(page.get_by_role("switch", name="Damped")).to_be_checked()
    page.keyboard.press("PageDown")
    expect(app.button("Pause")).to_be_visible()
    expect(page.locator("[data-state=moving] [data-view=loss] .js-line:visible")).to_have_count(2)
    assert "at the optimum" in arrive(app, Place(lesson, 4))
    page.locator("label:has([role=switch])").filter(visible=True).click()
    expect(page.locator(".sl-where")).to_contain_text("Changed: Damped")
    app.button("Restore").click()
    expect(page.locator(".sl-where")).not_to_contain_text("Changed")
    arrive(app, Place(lesson, 4))
    page.keyboard.press("PageUp")
    assert "at the optimum" not in arrive(app, Place(lesson, 3))
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stSidebar")).to_be_visible()


def test_back_takes_back_an_answer_that_is_still_playing(player):
    lesson = next(lesson for lesson in file.built_in() if lesson.id == "overshoot")
    page = player.open(f"?lesson={lesson.id}&beat=4&present=true").page
    arrive(player, Place(lesson, 3))
    page.keyboard.press("PageDown")
    expect(player.button("Pause")).to_be_visible()
    expect(page.locator(".sl-where")).to_contain_text("5 of 6")
    page.keyboard.press("PageUp")
    assert "at the optimum" not in arrive(player, Place(lesson, 3))
    expect(page.locator(".sl-where")).not_to_contain_text("end of the lesson")


def test_the_clicker_works_after_a_number_was_typed(app):
    box = app.open(f"one-step?present=true&{FEW}").page.get_by_role("spinbutton", name="Point n")
    box.fill("7")
    box.press("Enter")
    app.until_address_has("point=6").page.keyboard.press("PageDown")
    app.until_address_has("step=1")
    expect(box).to_have_value("7")


def test_writing_a_lesson_on_ones_own_data_and_giving_it_after_a_reload(app):
    page = app.open(f"?solver=newton&l2=1&{FEW}").page
    app.upload("u,v,kind\n" + "".join(f"{n % 7}.5,{n % 5},{'pq'[n % 2]}\n" for n in range(20)))
    app.until_address_has("source=upload").button("Share").click()
    app.button("Add to a lesson").click()
    page.get_by_role("textbox", name="Text").fill("Will it <i>settle</i>?")
    app.button("Done").click()
    app.until_address_has("source=upload").button("Last").click()
    app.until_address_has("step=").button("Add to a lesson").click()
    app.type("Text", "**Yes.**", "textbox")
    expect(page.locator(".sl-words b")).to_have_text("Yes.")
    app.rest().choose("Highlight", "Loss")
    expect(app.view("loss")).to_have_class(re.compile("sl-framed"))
    page.reload()
    expect(page.get_by_role("textbox", name="Text")).to_have_value("**Yes.**")
    app.button("Done").click()
    app.until_address_has("source=upload").visit("Lessons").tab("Your own")
    page.get_by_role("textbox", name="Title").fill("Été")
    page.get_by_role("button", name="Keep your lessons").click()
    [lesson] = file.load(app.download("Download"))
    page.keyboard.press("Escape")
    assert lesson.title == "Été"
    assert [(beat.says, len(beat.data)) for beat in lesson.beats] == [("question", 20), ("answer", 20)]
    app.upload("format = 3", "broken.toml", page.locator("[class*=st-key-lesson_file]"))
    expect(page.get_by_test_id("stAlert")).to_contain_text("Nothing was changed")
    app.button("Preview").click()
    expect(page.locator(".sl-words")).to_have_text("Question 1. Will it <i>settle</i>?")
    expect(app.view("loss").locator(".sl-caption")).to_contain_text("train ? + L2 ?")
    expect(page.locator(".sl-message")).to_be_hidden()
    app.button("Next").click()
    expect(page.locator(".sl-message")).to_be_visible()
    app.button("Close").click()
    app.rest().page.get_by_role("button", name="Down").first.click()
    expect(page.get_by_text("1. Answer, on Train: Yes.")).to_be_visible()


def saved(app, view, label):
    app.view(view).hover()
    app.view(view).get_by_role("button", name="Save for a slide").click()
    return app.download(label)


def test_panels_save_for_slides(app):
    app.open("?classes=11&solver=newton&l2=1&points=110")
    svg = ElementTree.fromstring(saved(app, "regions", "SVG"))
    legend = [node.text for node in svg.iter() if node.get("class") == "legendtext"]
    assert legend[:11] == list("ABCDEFGHIJK")
    assert Image.open(io.BytesIO(saved(app, "loss", "PNG"))).size == (2700, 1800)
    film = Image.open(io.BytesIO(saved(app, "regions", "GIF of all panels")))
    assert (film.format, film.n_frames) == ("GIF", int(app.board.get_attribute("data-last-step")) + 1)
    first = np.array(film.convert("RGB"))
    film.seek(film.n_frames - 1)
    assert (first != np.array(film.convert("RGB"))).any(axis=2).mean() > 0.2
    expect(app.board).to_have_attribute("data-step", "0")


def test_a_readers_next_goes_on_while_a_beat_plays_and_a_still_beat_has_no_timeline(player):
    page = player.open("?lesson=start&beat=9").page
    expect(player.button("Play")).to_be_hidden()
    player.button("Next").click()
    expect(player.button("Pause")).to_be_visible()
    player.button("Next").click()
    expect(page.locator(".sl-where")).to_contain_text("11 of 14")

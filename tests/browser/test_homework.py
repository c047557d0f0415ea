"""Answering questions and handing them in, in both hosts."""

import csv
import io

from playwright.sync_api import expect

from mlr_core.lab.homework.gradebook import Gradebook


def test_answers_are_checked_kept_through_a_reload_handed_in_and_marked(host, tmp_path):
    page = host.open("?lesson=softmax&beat=2").page
    passed, failed = page.locator(".sl-passed"), page.locator(".sl-failed")

    def turn(way, beat):
        host.button(way).click()
        host.until_address_has(f"beat={beat}&")

    (box := page.get_by_role("textbox", name="Your answer")).fill("0,9")
    host.button("Check").click()
    expect(failed).to_have_text("0.9 is not right. Try again.")
    box.fill("70.5%")
    box.press("Enter")
    expect(passed).to_have_text("Right.")
    turn("Next", 3)
    turn("Next", 4)
    page.get_by_role("radio", name="Yes").click()
    host.button("Check").click()
    expect(failed).to_contain_text("Not that one")
    turn("Next", 5)
    host.button("Hand in").click()
    expect(failed).to_have_text("Type your name first.")
    (name := page.get_by_role("textbox", name="Your name")).press_sequentially("Student ")
    expect(failed).to_have_count(0)
    host.rest().open("?lesson=challenges&beat=1")
    host.button("Check").click()
    expect(failed).to_contain_text("Not yet. At step 20 the loss is 1.264.")
    host.open("?lesson=challenges&beat=1&rate=3").button("Check").click()
    expect(passed).to_contain_text("Goal met.")
    host.rest().open("?lesson=softmax&beat=5")
    expect(name).to_have_value("Student ")
    expect(page.get_by_text("2 of 2 answered, 1 right.")).to_be_visible()
    # The click comes at once, and must bring the last letter along.
    name.fill("Student A")
    (tmp_path / "a.json").write_bytes(host.download("Hand in"))
    (book := Gradebook((), print)).read(tmp_path)
    [row] = csv.DictReader(io.StringIO(book.csv().decode("utf-8-sig")))
    assert (row["name"], row["points"], row["softmax beat 4"]) == ("Student A", "2", "0")
    turn("Back", 4)
    expect(page.get_by_role("radio", name="Yes")).to_be_checked()

"""A teacher's formulas, in the lesson's bar and in its handout, and the counts that her question hides."""

from playwright.sync_api import expect

from mlr_core.lab.lessons import file
from mlr_core.screens.lessons.handout import handout
from tests.browser.harness import FEW, Site

LESSON = rb"""format = "softmax-lab lessons"
version = 3
[[lesson]]
id = "own"
title = "Own"
[[lesson.beat]]
text = 'For $5, is $\eta_1$ above $10?'
formula = '\arg\max_k a_k'
hide = "numbers"
[[lesson.beat]]
says = "answer"
text = 'In $\binom{n}{k}$ ways.'
formula = '\begin{aligned} a &= b + c \\ long &= d \end{aligned}'
"""


def test_the_bar_draws_formulas_but_not_prices_and_hidden_numbers_hide_the_counts(either_player):
    host = either_player
    page = host.open(f"?{FEW}").page
    host.upload(LESSON, "own.toml")
    host.button("Own" if isinstance(host, Site) else "Preview").click()
    words = page.locator(".sl-words")
    expect(words.locator("math")).to_have_text(["η1"])
    expect(words).to_contain_text("For $5, is η1 above $10?")
    counts = host.rest().view("confusion").locator(".heatmap-label text, .sl-spoken td")
    expect(counts.first).to_be_attached()
    expect(counts.filter(visible=True)).to_have_count(0)
    host.button("Next").click()
    expect(counts.first).to_be_visible()


def test_a_handouts_formulas_are_drawn_with_no_connection(new_app, tmp_path):
    (tmp_path / "own.html").write_bytes(handout(file.load(LESSON)[0]))
    page = (app := new_app(tmp_path.as_uri(), offline=True)).page
    page.goto(f"{app.address}/own.html")
    expect(page.locator("math")).to_have_count(4)
    text = page.locator("body").inner_text()
    assert "For $5, is" in text and "arg" in text and not {"\\", "&"} & set(text)

    def boxes(selector):
        return [node.bounding_box() for node in page.locator(selector).all()]

    [upper, lower], [bracket, _] = boxes("mfrac > *"), boxes("mo:has(+ mfrac), mfrac + mo")
    assert upper["y"] < lower["y"] and bracket["height"] > lower["y"] - upper["y"]
    expect(page.locator("mfrac")).to_have_attribute("linethickness", "0px")
    first, second = boxes("mtable mo:text-is('=')")
    assert abs(first["x"] - second["x"]) < 1 and first["y"] < second["y"]

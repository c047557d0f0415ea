"""Large files, heavy runs and a full server, as a visitor meets them."""

import numpy as np
import psutil
from playwright.sync_api import expect

from mlr_core.ui.server import memory
from tests.browser.harness import FEW, serving


def large_table(rows=20_000):
    numbers = ",".join(map(str, np.random.default_rng(0).integers(1000, size=30)))
    return "".join(f"{n % 97},{n % 89},{numbers},{'ab'[n % 2]}\n" for n in range(rows))


def test_a_large_table_is_read_in_sight_through_other_clicks_and_can_be_cancelled(app):
    page, table = app.open("?steps=3&newton_steps=1").page, large_table()
    app.upload(table, "first.csv")
    expect(page.locator(".st-key-reading")).to_contain_text("“first.csv”")
    app.button("Cancel").click()
    expect(app.rest().view("confusion")).to_contain_text("of 240")
    app.upload(table, "second.csv")
    expect(page.locator(".st-key-reading")).to_contain_text("“second.csv”")
    app.choose("Solver", "Newton's method")
    expect(page.get_by_text("“second.csv”: 20,000 rows")).to_be_visible()
    app.until_address_has("solver=newton")


def test_a_full_server_says_so(new_app, monkeypatch):
    monkeypatch.setenv(memory.LIMIT_VARIABLE, "1")
    with serving() as (address, _):
        (app := new_app(address)).page.goto(address)
        expect(app.page.get_by_test_id("stAlert")).to_contain_text("no memory left for another visitor")
        expect(app.button("Try again")).to_be_enabled()


def test_a_closed_tab_ends_its_reader(new_app):
    with serving() as (address, process):
        app = new_app(address).open(f"?{FEW}")
        app.upload(large_table())
        expect(app.page.locator(".st-key-reading")).to_contain_text("Reading")
        [reader] = psutil.Process(process.pid).children()
        # Suspended, it cannot end by finishing.
        reader.suspend()
        app.page.goto("about:blank")
        assert psutil.wait_procs([reader], timeout=30)[1] == []


def test_a_table_that_is_slow_to_restore_outlasts_the_repeated_offers_of_it(app):
    header = ",".join([*(f"x{column}" for column in range(60)), "class"])
    rows = [
        ",".join([*(str(row * column % 97) for column in range(60)), "ab"[row % 2]]) for row in range(1500)
    ]
    app.open(f"?steps=3&{FEW}").upload("\n".join([header, *rows]))
    app.until_address_has("source=upload").button("Done").click()
    app.rest().sent.clear()
    app.page.reload()
    expect(app.rest().view("confusion")).to_contain_text("of 1,200")
    assert len(app.sent) < 10


# Holds what the tab sends, as a busy server would, and lets it all go at once.
HOLDING = """const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (message) {
    if (window.held) window.held.push(() => send.call(this, message));
    else send.call(this, message);
};"""


def test_a_step_resends_neither_board_nor_table_and_survives_a_slow_server(app):
    received, page = [], app.page
    page.add_init_script(HOLDING)
    page.on("websocket", lambda link: link.on("framereceived", lambda frame: received.append(len(frame))))
    numbers = np.random.default_rng(0).normal(size=(300, 30))
    app.open(f"learning-rate?steps=40&{FEW}").upload(
        "".join(f"{','.join(map(str, x))},{'ab'[int(x[0] > x[2])]}\n" for x in numbers)
    )
    app.until_address_has("source=upload").button("Done").click()
    slider = app.rest().board.get_by_role("slider", name="Learning rate")
    expect(page.locator(".st-key-review")).to_have_count(0)
    for rung in (10, 11):
        received.clear()
        slider.fill(str(rung))
        app.until_address_has(f"rung={rung}")
    assert 0 < sum(received) < 60_000
    for count, rung in enumerate((12, 10), start=1):
        page.evaluate("window.held ??= []")
        slider.fill(str(rung))
        page.wait_for_function(f"held.length >= {count}")
    page.evaluate("held.shift()()")
    app.until_address_has("rung=12").page.evaluate("held.forEach(send => send()); window.held = null")
    app.until_address_has("rung=10").button("Step forward").click()
    app.until_address_has("rung=11")
    expect(page.get_by_text("Connection error")).to_have_count(0)


def test_a_board_that_was_lost_on_the_way_is_asked_for_again(app):
    lost = []

    def relay(link):
        def forward(message):
            if len(message) > 100_000 and not lost:
                lost.append(message)
            else:
                link.send(message)

        link.connect_to_server().on_message(forward)

    app.page.route_web_socket("**/stream", relay)
    app.page.goto(app.address)
    app.page.get_by_text("Model", exact=True).click()
    expect(app.board).to_have_attribute("data-last-step", "300")
    assert lost


def test_the_tab_keeps_its_address_without_streamlits_connection_attribute(app):
    app.page.add_init_script("""const find = document.querySelector.bind(document);
        document.querySelector = (what) => what.includes('connection-state') ? null : find(what);""")
    app.open(f"?{FEW}").button("Last").click()
    assert "step=300" in app.until_address_has("step=").page.url

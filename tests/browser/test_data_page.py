import io

import numpy as np
import pytest
from playwright.sync_api import expect

import mlr_core as mlr
from mlr_core.data.dataset import class_counts
from tests.browser.harness import FEW

NAMES = ["<b>x</b>", "$a$", ":red[x]", "=1+1"]
TABLE = "Id;*w* :smile:;<i>h</i>;age;kind\n" + "".join(
    f"{n};{n % 7},5;{n % 5},25;{n * n % 11};{NAMES[n % 4]}\n" for n in range(40)
)


def downloaded(app):
    return mlr.read_dataset(io.BytesIO(app.download("Download CSV")))


@pytest.mark.quick
def test_an_upload_survives_settings_pages_and_a_bad_file_and_stays_text(app, new_app):
    page = app.open(f"?{FEW}").page
    app.upload(TABLE + "40;NA;1;1;$a$\n")
    app.until_address_has("source=upload")
    expect(page.get_by_text("Dropped 1 row where “*w* :smile:” is missing: line 42.")).to_be_visible()
    expect(app.view("regions").locator(".legend .legendtext")).to_have_text(sorted(NAMES))
    expect(app.view("regions").locator(".ytitle")).to_have_text("<i>h</i>")
    app.choose("Solver", "Newton's method")
    app.until_address_has("solver=newton")
    app.upload("a,b,kind\n1,2,`:red[x]`\n3,4,`:red[x]`\n")
    expect(page.get_by_test_id("stAlert")).to_contain_text("only one class, “`:red[x]`”")
    app.visit("Data")
    assert downloaded(app).X.tolist() == mlr.read_dataset(io.BytesIO(TABLE.encode()), label="kind").X.tolist()
    app.visit("Train")
    expect(app.view("confusion")).to_contain_text("of 32)")

    stranger = new_app().open(page.url.removeprefix(app.address + "/"))
    expect(stranger.page.get_by_test_id("stAlert")).to_contain_text("which a link does not hold")
    expect(stranger.view("confusion")).to_contain_text("of 24)")


def test_pasted_cells_with_labels_1_2_10_give_three_equal_cells(player):
    page = player.open(f"data?{FEW}").page
    page.get_by_text("Paste cells").click()
    page.get_by_role("textbox", name="Cells copied").fill(
        "".join(f"{n}.5\t{n % 4}.5\t{(1, 2, 10)[n % 3]}\n" for n in range(30))
    )
    player.button("Use these cells").click()
    player.until_address_has("source=upload").visit("Train")
    ticks = player.view("confusion").locator(".xtick text")
    expect(ticks).to_have_text(["1", "2", "10"])
    centres = [box["x"] + box["width"] / 2 for box in (tick.bounding_box() for tick in ticks.all())]
    assert abs(np.diff(centres, 2)[0]) < 1.5


def test_gallery_scatter_matrix_and_components_choose_the_features(player):
    player.open(f"data?{FEW}").button("Palmer penguins").click()
    expect(player.page.get_by_text("Horst, Hill and Gorman")).to_be_visible()
    player.upload(TABLE)
    player.until_address_has("source=upload").button("Done").click()
    expect(player.button("Done")).to_have_count(0)
    player.tab("Pairs of columns")
    expect(player.view("pairs")).to_contain_text("age")
    player.rest().hover_text("pairs", 2, 0)
    player.page.mouse.click(*player.on_screen("pairs", 2, 0))
    expect(player.view("preview").locator(".xtitle")).to_have_text("age")
    player.page.get_by_text("Use the first two principal components").click()
    expect(player.view("preview").locator(".xtitle")).to_contain_text("PC1")


def test_no_quick_stroke_is_lost_and_erase_and_undo_work(app):
    page = app.open(f"data?tab=draw&{FEW}").page
    app.button("Blank plane").click()
    expect(app.view("regions")).to_contain_text("draw two classes to begin")
    spots = [app.rest().on_screen("regions", x, -3) for x in np.linspace(-5, 5, 12)]
    for spot in spots:
        page.mouse.click(*spot)
    app.choose("Class", "B")
    page.wait_for_function("document.querySelector('.sl-brush').dataset.label === 'B'")
    for x, y in spots:
        page.mouse.click(x, y - 200)
    expect(app.view("regions")).to_contain_text("24 points")
    assert app.rest().figure("regions", "[plot.data[0].z[0][0], plot.data[0].z.at(-1)[0]]") == [0, 1]
    page.get_by_role("radio", name="Erase").click()
    page.wait_for_function("document.querySelector('.sl-brush').dataset.tool === 'erase'")
    page.mouse.move(*spots[0])
    page.mouse.down()
    page.mouse.move(*spots[2])
    page.mouse.up()
    expect(app.view("regions")).to_contain_text("21 points")
    app.button("Undo").click()
    expect(app.view("regions")).to_contain_text("24 points")
    page.get_by_role("radio", name="Spray").click()
    page.wait_for_function("document.querySelector('.sl-brush').dataset.tool === 'spray'")
    page.mouse.click(*spots[5])
    expect(app.view("regions")).to_contain_text("30 points")
    page.get_by_role("tab", name="Gallery").click()
    assert class_counts(downloaded(app.until_address_has("tab=gallery"))).tolist() == [12, 18]

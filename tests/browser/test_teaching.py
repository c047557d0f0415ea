"""Links, saved experiments, the exported player and the installed command."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect

import mlr_core as mlr
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.lessons import file
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.screens.frame.downloads import player_html
from tests.browser.harness import FEW, ROOT, SMALLEST_TEXT, serving


def test_the_address_reproduces_page_and_step_in_the_other_host(app, player):
    app.open(f"?classes=4&l2=-3&colour=red&{FEW}")
    expect(app.page.get_by_test_id("stAlert")).to_contain_text("l2=-3 is not allowed")
    assert app.page.evaluate(SMALLEST_TEXT) >= 13
    app.choose("Solver", "SGD")
    app.until_address_has("solver=sgd").page.get_by_role("slider", name="Step", exact=True).fill("33")
    app.until_address_has("step=33").visit("Evaluate")
    player.open(app.page.url.removeprefix(app.address + "/"))
    expect(player.page.get_by_text("Step 33 of 300")).to_be_visible()
    in_app, on_site = (tab.page.get_by_role("region", name="Scores").text_content() for tab in (app, player))
    assert on_site == in_app


@pytest.mark.quick
def test_the_exported_player_plays_offline_and_keeps_names_as_text(new_app, tmp_path):
    name = "</script><img src=x>"
    blobs = mlr.generate(classes=2)
    own = {"upload": mlr.Dataset(blobs.X, [("a", name)[y] for y in blobs.y])}
    lab = Lab(Experiment(source="upload", test_share=0, steps=10, step=3), own)
    (tmp_path / "player.html").write_bytes(player_html(lab))
    app = new_app(tmp_path.as_uri(), offline=True, color_scheme="dark")
    app.page.goto(f"{app.address}/player.html")
    expect(app.board).to_have_attribute("data-step", "3")
    expect(app.page.get_by_role("heading")).to_have_text("300 rows in 2 classes · GD η=0.03")
    expect(app.board).to_have_css("background-color", "rgb(20, 23, 28)")
    app.button("Play").click()
    expect(app.board).to_have_attribute("data-step", "10")
    expect(app.view("regions").locator(".legendtext").first).to_have_text(name)
    expect(app.view("confusion")).to_contain_text(f"({lab.run.confusion().trace()} of 300)")


@pytest.mark.skipif(not shutil.which("uv"), reason="Building the wheel needs uv.")
def test_the_wheel_runs_from_any_folder_and_gives_a_room_the_files_lessons(new_app, tmp_path, monkeypatch):
    subprocess.run(["uv", "build", "--wheel", "--quiet", "--out-dir", tmp_path], cwd=ROOT, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "installed")
    monkeypatch.setenv("PYTHONPATH", os.fspath(tmp_path / "installed"))
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "config.toml").write_text('[theme.light]\nprimaryColor = "#aa0000"')
    launch = "import mlr_core.cli as cli; assert 'installed' in cli.__file__; cli.main()"
    lessons = ROOT / "tests/lab/fixtures/lessons-v1.toml"
    command = [sys.executable, "-c", launch, "--lessons", lessons]
    with serving(command=command, folder=tmp_path) as (address, _):
        app = new_app(address).open("lessons?lesson=oaks")
        expect(app.page.get_by_test_id("stAlert")).to_contain_text("no lesson “oaks”")
        app.button("Ash or <b>elm</b>?").click()
        expect(app.page.locator(".sl-words")).to_contain_text(
            file.load(lessons.read_bytes())[0].beats[0].text
        )
        app.rest().page.keyboard.press("PageDown")
        expect(app.view("confusion").get_by_text("(6 of 6)")).to_be_visible()
        # The packaged settings are in force: by default a visitor on localhost is offered Deploy.
        expect(app.button("Deploy")).to_have_count(0)
        # The user's own beat them.
        expect(app.button("Play")).to_have_css("background-color", "rgb(170, 0, 0)")

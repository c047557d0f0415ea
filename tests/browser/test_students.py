"""The Practice page, and the player in JupyterLab."""

import json
import os
import shutil
import subprocess
import sys

import nbclient
import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect

from mlr_core.lab.practice.kinds import exercise_for
from mlr_core.plots.theme import decimals
from tests.browser.harness import ROOT

NOTEBOOK = ROOT / "notebooks/write-softmax-regression-yourself.ipynb"


def test_an_exercise_is_marked_solved_and_kept(app):
    page = app.open("?l2=3").visit("Practice").page
    app.type("Your student number, or any text", "S1234", "textbox")
    app.until_address_has("student=S1234").page.get_by_role("radio", name="Gradient step").click()
    answers = exercise_for("gradient", "s1234").answers
    page.locator("[name='G.0.0']").click()
    for value in -answers["G"].ravel():
        page.keyboard.type(f"{value:.3f}")
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The sign is reversed")).to_be_in_viewport()
    expect(page.locator(".sl-actions")).to_contain_text("1 slip")
    app.button("Worked solution").click()
    expect(page.get_by_role("region", name="Gradient")).to_contain_text(decimals(answers["G"][1, 2]))
    app.button("Back to the exercise").click()
    app.until_address_has("l2=3").page.reload()
    expect(page.locator("[name='G.1.2']")).to_have_value(f"{-answers['G'][1, 2]:.3f}")
    expect(page.get_by_text("The sign is reversed")).to_be_visible()
    app.tab("Sheets for a class").page.get_by_role("textbox").fill("S1234\nS1235")
    app.button("Make the sheets").click()
    assert app.download("Sheets to print").count(b"<article>") == 2
    assert app.download("Key as CSV").count(b"\n") == 3


def test_the_newton_solution_shows_each_number_of_the_exercise(app):
    app.open("practice?student=s1&exercise=newton").button("Worked solution").click()
    answers = exercise_for("newton", "s1").answers
    for table, values in (
        ("Rows", [answers[name][-1, 0] for name in "ayR"]),
        ("Inverse", np.linalg.inv(answers["H"]).ravel()),
        ("IRLS step", [answers["g"][0, 0], answers["next"][0, 0]]),
    ):
        for value in values:
            expect(app.page.get_by_role("region", name=table)).to_contain_text(decimals(value))
    bar, step = app.page.locator(".st-key-solution_bar"), app.page.get_by_role("region", name="IRLS step")
    for change in (app.button("Step forward"), app.page.get_by_text("Standardise features")):
        app.rest()
        change.click()
        expect(bar).to_contain_text("this is not the worked solution")
        app.rest().button("Restore").click()
        expect(bar).to_contain_text("The worked solution for “s1”")
        expect(app.board).to_have_attribute("data-step", "0")
        expect(step).to_contain_text(decimals(answers["g"][0, 0]))
    app.button("Back to the exercise").click()
    expect(app.page.locator("[name='H.0.0']")).to_be_visible()


def test_the_notebook_runs(tmp_path):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    nbclient.execute(notebook, cwd=tmp_path)
    shown = [output.data for cell in notebook.cells for output in cell.get("outputs", ())]
    assert any("Your gradient is right" in data["text/plain"] for data in shown)
    assert sum("text/html" in data for data in shown) == 2


@pytest.fixture
def jupyter(tmp_path):
    shutil.copy(NOTEBOOK, tmp_path / "own.ipynb")
    homes = {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    flags = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--LabApp.news_url=None",
        "--expose-app-in-browser",
    ]
    flags += [
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    command = [sys.executable, "-m", "jupyterlab", *flags]
    with subprocess.Popen(
        command, cwd=tmp_path, env=os.environ | homes, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            # It logs this after it has written the file.
            next(line for line in process.stderr if "To access the server" in line)
            yield json.loads(next((tmp_path / "RUNTIME").glob("jpserver-*.json")).read_text())
        finally:
            process.terminate()
            process.communicate()


@pytest.mark.long
def test_two_players_in_jupyterlab_leave_its_keys_alone_and_outlive_the_kernel(browser, jupyter):
    with browser.new_context(viewport={"width": 1366, "height": 3400}) as context:
        (page := context.new_page()).on("request", lambda request: asked.append(request.url))
        asked, frames = [], page.locator("iframe[title='Softmax Lab player']")

        def command(name):
            page.evaluate("async name => void (await jupyterapp.commands.execute(name))", name)

        def board(number):
            return frames.nth(number).content_frame.locator(".sl-board")

        page.goto(f"{jupyter['url']}lab/tree/own.ipynb?token={jupyter['token']}")
        page.get_by_text("Python 3 (ipykernel) | Idle").wait_for(timeout=60_000)
        command("notebook:run-all-cells")
        expect(board(1)).to_have_attribute("data-step", "0")
        expect(board(1)).to_contain_text("1. Your loop")
        board(0).get_by_role("button", name="Step forward").click()
        page.keyboard.press("ArrowRight")
        expect(board(0)).to_have_attribute("data-step", "2")
        page.locator(".jp-CodeCell .cm-content").first.click()
        page.keyboard.type("b . ")
        expect(page.locator(".jp-CodeCell").first).to_contain_text("b . ")
        expect(board(0)).to_have_attribute("data-step", "2")
        expect(board(1)).to_have_attribute("data-step", "0")
        command("docmanager:save")
        command("notebook:shutdown-kernel")
        page.reload()
        board(1).get_by_role("button", name="Last").click()
        expect(board(1)).to_have_attribute("data-step", "200")
        expect(board(0)).to_have_attribute("data-step", "0")
        assert [url for url in asked if not url.startswith((jupyter["url"], "data:", "blob:"))] == []

"""The player in JupyterLab."""

import json
import os
import subprocess
import sys

import pytest
from nbformat import v4
from playwright.sync_api import expect

CELLS = [
    "import mlr_core as mlr\ndata = mlr.generate(points=30)",
    "mlr.player(mlr.fit(data, mlr.GradientDescent(0.1), max_steps=20))",
    "mlr.player(mlr.fit(data, mlr.GradientDescent(0.01), max_steps=200))",
]


@pytest.fixture
def jupyter(tmp_path):
    kernel = {"name": "python3", "display_name": "Python 3"}
    notebook = v4.new_notebook(cells=list(map(v4.new_code_cell, CELLS)), metadata={"kernelspec": kernel})
    (tmp_path / "own.ipynb").write_text(json.dumps(notebook))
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
        expect(board(1)).to_have_attribute("data-step", "0", timeout=60_000)
        board(0).get_by_role("button", name="Step forward").click()
        page.keyboard.press("ArrowRight")
        expect(board(0)).to_have_attribute("data-step", "2")
        page.locator(".jp-CodeCell .cm-content").first.click()
        page.keyboard.type("b . ")
        expect(page.locator(".jp-CodeCell").first).to_contain_text("b . ")
        expect(board(0)).to_have_attribute("data-step", "2")
        expect(board(1)).to_have_attribute("data-step", "0")
        command("notebook:shutdown-kernel")
        page.get_by_text("No Kernel").first.wait_for()
        board(1).get_by_role("button", name="Last").click()
        expect(board(1)).to_have_attribute("data-step", "200")
        expect(board(0)).to_have_attribute("data-step", "2")
        assert [url for url in asked if not url.startswith((jupyter["url"], "data:", "blob:"))] == []

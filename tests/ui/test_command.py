"""The installed `softmax-lab` command."""

import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

from tests.browser.harness import serving

COMMAND = shutil.which("softmax-lab", path=Path(sys.executable).parent)


def test_it_says_its_version():
    said = subprocess.run([COMMAND, "--version"], capture_output=True, text=True, check=True).stdout
    assert said == f"softmax-lab {metadata.version('softmax-lab')}\n"


def test_a_config_with_a_byte_order_mark_is_read(tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit/config.toml").write_text(
        '[logger]\nmessageFormat = "own %(message)s"\nlevel = "debug"', "utf-8-sig"
    )
    with (tmp_path / "log").open("w") as log, serving(command=[COMMAND], folder=tmp_path, log=log):
        pass
    logged = (tmp_path / "log").read_text()
    assert "Traceback" not in logged and "\nown " in logged, logged


def test_a_config_that_cannot_be_read_is_named(tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit/config.toml").write_text("[logger]", "utf-16")
    done = subprocess.run([COMMAND], cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert done.returncode and "config.toml cannot be read" in done.stderr and "Traceback" not in done.stderr

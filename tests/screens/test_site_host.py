"""The site's Python and its build, without a browser."""

import base64
import json

import pytest

from mlr_core.lab.lessons import file
from mlr_core.site import build, notebook_lab, parts, recordings
from mlr_core.site.bytecode import unzipped
from mlr_core.site.host import Site
from tests.browser.harness import ROOT


class Page:
    """What the site's page would be sent."""

    def __init__(self, query):
        self.site = Site([file.built_in()], lambda messages: self.messages.append(messages))
        self.tell("follow", query)

    def tell(self, *event):
        self.messages = []
        self.site.handle(json.dumps([event]))
        [self.frame] = (
            messages["frame"] for messages in map(json.loads, self.messages) if "frame" in messages
        )
        self.text = json.dumps(list(map(json.loads, self.messages)), ensure_ascii=False)
        return self


@pytest.mark.parametrize(
    ("query", "page", "tab"),
    [
        ("", "train", "first"),
        ("v=1&tab=draw", "data", "draw"),
        ("v=1&tab=penalty", "evaluate", "penalty"),
        ("page=learning-rate&tab=penalty", "evaluate", "penalty"),
        ("v=1&tab=calibration", "evaluate", "calibration"),
        ("tab=ready", "lessons", "ready"),
        ("lesson=rates", "learning-rate", "sweep"),
        ("page=one-step&tab=sigmoid", "one-step", "sigmoid"),
        ("page=softmax&tab=sigmoid", "one-step", "sigmoid"),
        ("page=train&tab=draw", "train", "first"),
        ("page=practice", "practice", "exercise"),
    ],
)
def test_a_link_opens_its_screen_and_the_address_then_opens_the_same(query, page, tab):
    frame = Page(query).frame
    again = Page(frame["query"][1:])
    assert (frame["page"], frame["tab"]) == (again.frame["page"], again.frame["tab"]) == (page, tab)
    assert again.frame["query"] == frame["query"] and "sl-notice" not in again.text


def test_a_link_that_cannot_be_followed_says_why():
    assert "names no page, so Train is shown. “Gradient” is under One step" in Page("tab=gradient").text
    assert "no page “oak”" in Page("page=oak").text
    assert "no lesson “oaks”" in Page("lesson=oaks").text


def test_a_refusal_mentions_the_app_only_if_the_app_would_do_the_work():
    assert "The app allows this much" in Page("source=digits&tab=sweep").text
    refused = Page("points=200000&classes=20&steps=3000&basis=poly6").text
    assert "the most work allowed" in refused and "The app allows" not in refused


def test_the_digits_ladder_is_within_the_sites_limit():
    assert "cross-validated" in Page("source=digits&tab=penalty").text


def test_every_beat_of_every_lesson_fits_and_is_recorded():
    said = []
    recorded = recordings.first_screens([file.built_in()], said.append)
    assert said == [] and len(recorded) == 29 + sum(len(lesson.beats) for lesson in file.built_in())


def test_a_board_is_sent_once_until_the_page_says_that_it_lacks_it():
    page = Page("")
    assert len(page.text) > 100_000 > len(page.tell("block", "player step", 5).text)
    assert len(page.tell("block", "player lacks", "").text) > 100_000


def test_a_build_replaces_only_what_a_build_wrote(tmp_path):
    build._write(tmp_path, {"app-1/a.js": b"", "index.html": b"old"}, build._written_before(tmp_path))
    (tmp_path / "CNAME").write_text("mine")
    build._write(tmp_path, {"index.html": b"new"}, build._written_before(tmp_path))
    assert {entry.name for entry in tmp_path.iterdir()} == {".softmax-lab-site", "CNAME", "index.html"}
    (tmp_path / ".softmax-lab-site").unlink()
    with pytest.raises(parts.BuildError, match="did not write"):
        build.build(tmp_path)


def test_a_missing_client_or_an_altered_part_stops_the_build(tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(parts.BuildError, match=r"Install Node\.js"):
        parts.fetch_all(print)
    forged = "import sys; open(sys.argv[1], 'w').write('other')"
    monkeypatch.setattr(parts, "_command", lambda name: [parts.sys.executable, "-c", forged, name])
    with pytest.raises(parts.BuildError, match="not the file that was pinned"):
        parts.fetch_all(print)
    assert list(tmp_path.iterdir()) == []


def test_a_shared_link_has_no_student_number_and_a_lesson_file_opens_as_lessons():
    page = Page("student=s123&rate=2")
    assert '{"kind": "qr", "text": "?v=1&rate=2.0"}' in page.text
    assert "Nothing was changed" in page.tell("file", "experiment_file", "a.json", "e30=").text
    content = base64.b64encode((ROOT / "tests/lab/fixtures/lessons-v1.toml").read_bytes()).decode()
    assert "Ash or <b>elm</b>?" in page.tell("file", "table_file", "a.toml", content).text


def test_the_sites_wheel_holds_no_notebook(tmp_path, monkeypatch):
    package = tmp_path / "mlr_core"
    for name in ("textbook.py", "_app/notebooks/exam.ipynb", ".ipynb_checkpoints/mine-checkpoint.ipynb"):
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        (package / name).write_text("")
    for root in (notebook_lab._PACKAGE, package):
        monkeypatch.setattr(notebook_lab, "_PACKAGE", root)
        [wheel] = (content for name, content in notebook_lab.files(".").items() if name.endswith(".whl"))
        names = list(unzipped(wheel))
        assert "mlr_core/textbook.py" in names and not any("ipynb" in name for name in names)

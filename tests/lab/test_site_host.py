"""The site's Python and its build, without a browser."""

import json
from pathlib import Path

import pytest

from mlr_core.lab.lessons import file
from mlr_core.site import build, parts, recordings
from mlr_core.site.host import Host


def told(*events, host=None):
    screen = {}
    host = host or Host([file.built_in()], None)
    host._send = lambda news: screen.update(json.loads(news))
    host.handle(json.dumps(events))
    return screen


@pytest.mark.parametrize("screen", ["train", "draw", "sweep", "race", "landscape", "penalty", "calibration"])
def test_every_control_takes_what_it_offers_and_then_shows_it(screen):
    host = Host([], None)
    groups = told(["follow", "steps=10&points=30"], ["screen", screen], host=host)["groups"]
    start = host.visitor.experiment
    for control in (control for group in groups.values() for control in group):
        host.visitor.experiment, host.visitor.page = (
            start,
            "train" if screen == "train" else host.visitor.page,
        )
        told(["screen", screen], host=host)
        value = {"switch": not control.get("value"), "box": 3, "button": None}.get(control["kind"], ...)
        value = control["values"][1] if value is ... else value
        after = told(["control", control["key"], value], host=host)
        assert after["notices"] == [] and "board" in after, control["key"]
        if value is not None and control["label"] != "Draw on":
            [shown] = (c for group in after["groups"].values() for c in group if c["key"] == control["key"])
            assert shown["value"] == value


def test_what_is_too_much_or_only_in_the_app_is_said():
    assert "made for phones" in told(["follow", "source=digits&tab=sweep"])["refusal"]
    assert "no lesson “oaks”" in told(["follow", "lesson=oaks"])["notices"][0]
    assert "Nothing was changed" in told(["open", "{}"])["notices"][0]
    said = []
    [kept] = recordings.lessons_that_fit([file.built_in()[:5]], said.append)
    assert [lesson.id for lesson in kept] == ["rates"]
    assert len(said) == 4 and "“Softmax and overflow”: it uses the Softmax page" in said[0]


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
        parts.fetched(print)
    forged = "import sys; open(sys.argv[1], 'w').write('other')"
    monkeypatch.setattr(parts, "_command", lambda name: [parts.sys.executable, "-c", forged, name])
    with pytest.raises(parts.BuildError, match="not the file that was pinned"):
        parts.fetched(print)
    assert list(tmp_path.iterdir()) == []


def test_a_shared_link_has_no_student_number_and_a_lesson_file_opens_as_lessons():
    shared = told(["follow", "student=s123&rate=2"], ["share", "https://school.example/"])["shared"]
    assert shared["link"] == "https://school.example/?v=1&rate=2.0"
    text = (Path(__file__).parent / "fixtures/lessons-v1.toml").read_text(encoding="utf-8")
    assert told(["open", text])["lesson"]["title"] == "Ash or <b>elm</b>?"

"""What the site's build says when it cannot fetch a part."""

import sys

import pytest

from mlr_core.site import parts
from mlr_core.site.build import build

GONE, OFFLINE = "no longer offered", "needs the internet"


@pytest.mark.parametrize(
    ("complaint", "advice"),
    [
        ("ERROR: Could not find a version that satisfies the requirement a==2 (from versions: 1.0)", GONE),
        ("npm error code ETARGET\nnpm error notarget No matching version found for a@2.", GONE),
        ("npm ERR! code E404", GONE),
        (
            "WARNING: Retrying after connection broken by 'NewConnectionError'\n"
            "ERROR: Could not find a version that satisfies the requirement a==2 (from versions: none)",
            OFFLINE,
        ),
        ("ERROR: Could not find a version that satisfies the requirement a==2 (from versions: none)", GONE),
        ("npm error code ENOTFOUND", OFFLINE),
    ],
)
def test_a_vanished_part_is_told_from_a_missing_connection(monkeypatch, tmp_path, complaint, advice):
    monkeypatch.setattr(parts, "user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr(
        parts, "_command", lambda _: [sys.executable, "-c", f"raise SystemExit({complaint!r})"]
    )
    with pytest.raises(parts.BuildError, match=f"{next(iter(parts.PINS))} .*{advice}"):
        build(tmp_path / "site")

"""A board as the browser gets it: panels, a timeline, and series of what changes from step to step."""

import base64
import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlr_core.arrays import Ints
from mlr_core.playback.glossary import terms_in

Spec = dict[str, Any]


@dataclass(frozen=True)
class Series:
    """`compute(steps)` gives named sequences with one frame a step. At most `most` are sent at first."""

    compute: Callable[[Ints], dict[str, Any]]
    last: int
    most: float

    @property
    def is_thinned(self) -> bool:
        return self.last >= max(int(self.most), 2)

    def frames(self, step: int | None = None) -> Spec:
        """One step's frames, or by default an even choice of steps that includes both ends."""
        if step is None:
            steps = (
                np.linspace(0, self.last, min(self.last + 1, max(int(self.most), 2))).round().astype(np.intp)
            )
        else:
            steps = np.array([min(step, self.last)])
        return {name: {"steps": steps, "values": values} for name, values in self.compute(steps).items()}


@dataclass(frozen=True, eq=False)
class Board:
    json: str
    id: str
    thinned: tuple[Series, ...]
    # The settings that its panels' own buttons change.
    switches: tuple[str, ...]
    names: tuple[str, ...]

    def exact(self, step: int) -> str:
        """The frames of one step, for the series that left steps out."""
        return encode(
            {name: frames for series in self.thinned for name, frames in series.frames(step).items()}
        )


def panel(name: str, kind: str, title: str, *choices: Spec, **extra: Any) -> Spec:
    """`name` is the panel's grid area. Each choice has a `figure`.

    Several choices each have a `label`, and the `value` that they stand for of the panel's `setting`.
    A `toggle` is a setting that one more button, its `toggleLabel`, turns on and off.
    """
    return {"name": name, "kind": kind, "title": title, "choices": choices, **extra}


def timeline(last: int, name: str = "Step", marks: Sequence[Spec] = (), **extra: Any) -> Spec:
    return {"last": last, "name": name, "marks": marks, **extra}


def board(
    panels: Sequence[Spec],
    *,
    grid: str | None = None,
    all_series: Sequence[Series] = (),
    frames: Spec | None = None,
    timeline: Spec | None = None,
    message: str | Sequence[str] = "",
) -> Board:
    """`grid` is a CSS grid-template, by default one row. `frames` are those already taken from series.

    A `message` may be one for each step. The last then stands for all that follow.
    """
    if frames is None:
        frames = {name: value for series in all_series for name, value in series.frames().items()}
    grid = grid or f'"{" ".join(panel["name"] for panel in panels)}" 1fr / {" 1fr" * len(panels)}'
    messages = [message] if isinstance(message, str) else message
    marks = [mark["label"] for mark in timeline["marks"]] if timeline else []
    terms = terms_in([*_headings(panels, frames), *messages, *marks])
    text = encode(
        {
            "panels": panels,
            "grid": grid,
            "frames": frames,
            "timeline": timeline,
            "message": message,
            "terms": terms,
        }
    )
    identity = hashlib.blake2b(text.encode(), digest_size=8).hexdigest()
    thinned = tuple(series for series in all_series if series.is_thinned)
    switches = tuple(panel[kind] for panel in panels for kind in ("setting", "toggle") if kind in panel)
    names = tuple(panel["name"] for panel in panels)
    return Board(f'{{"id":"{identity}",{text[1:]}', identity, thinned, switches, names)


def _headings(panels: Sequence[Spec], frames: Spec) -> Iterator[str]:
    """The panels' titles and captions. A caption has the same words at every step."""
    for part in (part for panel in panels for part in (panel, *panel["choices"])):
        yield from (part[kind] for kind in ("title", "note", "hint") if kind in part)
        if "caption" in part:
            yield frames[part["caption"]]["values"][0]


def encode(value: Any) -> str:
    return json.dumps(value, default=_packed, allow_nan=False, separators=(",", ":"))


def _packed(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    array = np.asarray(value)
    if array.dtype.kind in "iu":
        small = array.min(initial=0) >= 0 and array.max(initial=0) < 2**16
        array = array if array.dtype == np.uint8 else array.astype("u2" if small else "f8")
    data = base64.b64encode(array.tobytes()).decode()
    return {"dtype": array.dtype.str[1:], "bdata": data, "shape": array.shape[:2]}

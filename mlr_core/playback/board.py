"""A board: panels, a timeline, and series of what changes from step to step. `spec.py` has its format."""

import base64
import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlr_core.arrays import Ints
from mlr_core.playback.glossary import terms_in
from mlr_core.playback.spec import BoardSpec, Frames, Mark, PanelSpec, Preview, Timeline


@dataclass(frozen=True)
class Series:
    """Values that change with the step. `compute(steps)` gives named sequences, with one frame a step."""

    compute: Callable[[Ints], dict[str, Any]]
    last: int
    # A series with more steps than this is thinned: the board holds only an even choice of them.
    most: float

    @property
    def _frame_count(self) -> int:
        return min(self.last + 1, max(int(self.most), 2))

    @property
    def is_thinned(self) -> bool:
        return self._frame_count <= self.last

    def frames(self, step: int | None = None) -> dict[str, Frames]:
        """One step's frames, or by default those for the board, which include both ends."""
        if step is None:
            steps = np.linspace(0, self.last, self._frame_count).round().astype(np.intp)
        else:
            steps = np.array([min(step, self.last)])
        return {name: {"steps": steps, "values": values} for name, values in self.compute(steps).items()}


def frames_of(all_series: Iterable[Series], step: int | None = None) -> dict[str, Frames]:
    return {name: frames for series in all_series for name, frames in series.frames(step).items()}


@dataclass(frozen=True, eq=False)
class Board:
    # A `BoardSpec`, encoded, and a digest of that text.
    json: str
    id: str
    thinned: tuple[Series, ...]
    # The settings that the panels' own buttons change.
    switches: tuple[str, ...]
    # The names of the panels.
    names: tuple[str, ...]

    def exact(self, step: int) -> str:
        """The frames of one step, for the series that left steps out."""
        return encode(frames_of(self.thinned, step))


def timeline(last: int, name: str = "Step", marks: Sequence[Mark] = ()) -> Timeline:
    return {"last": last, "name": name, "marks": marks}


def board(
    panels: Sequence[PanelSpec],
    *,
    all_series: Sequence[Series] = (),
    frames: Mapping[str, Frames] | None = None,
    timeline: Timeline | None = None,
    message: str | Sequence[str] = "",
    preview: Preview | None = None,
) -> Board:
    """Without `frames`, they are computed from the series."""
    if frames is None:
        frames = frames_of(all_series)
    messages = [message] if isinstance(message, str) else message
    marks = [mark["label"] for mark in timeline["marks"]] if timeline else []
    spec: BoardSpec = {
        "panels": panels,
        "frames": frames,
        "timeline": timeline,
        "message": message,
        "preview": preview,
        "terms": terms_in([*_headings(panels, frames), *messages, *marks]),
    }
    text = encode(spec)
    settings = [panel["setting"] for panel in panels if "setting" in panel]
    toggles = [panel["toggle"] for panel in panels if "toggle" in panel]
    return Board(
        json=text,
        id=hashlib.blake2b(text.encode(), digest_size=8).hexdigest(),
        thinned=tuple(series for series in all_series if series.is_thinned),
        switches=(*settings, *toggles),
        names=tuple(panel["name"] for panel in panels),
    )


def _headings(panels: Sequence[PanelSpec], frames: Mapping[str, Frames]) -> Iterator[str]:
    """The panels' titles and captions. A caption has the same words at every step, so its first will do."""
    for panel in panels:
        yield panel["title"]
        for choice in panel["choices"]:
            yield choice.get("title", "")
            yield choice.get("note", "")
            yield choice.get("hint", "")
            if "caption" in choice:
                yield frames[choice["caption"]]["values"][0]


def encode(value: Any) -> str:
    return json.dumps(value, default=_packed, allow_nan=False, separators=(",", ":"))


def _packed(value: Any) -> Any:
    """An array as base64, in a type that JavaScript has. Its 64-bit integers do not mix with numbers."""
    if isinstance(value, np.generic):
        return value.item()
    array = np.asarray(value)
    if array.dtype.kind in "iu" and array.dtype != np.uint8:
        fits_16_bits = array.min(initial=0) >= 0 and array.max(initial=0) < 2**16
        array = array.astype("u2" if fits_16_bits else "f8")
    data = base64.b64encode(array.tobytes()).decode()
    return {"dtype": array.dtype.str[1:], "bdata": data, "shape": array.shape[:2]}

"""Frames that the browser has painted, as a GIF: the one animation that every slide program plays."""

import base64
import io
from typing import Annotated

from PIL import Image
from pydantic import Field, TypeAdapter

from mlr_core.data.dataset import DataError
from mlr_core.training import progress

MOST_BYTES = 40 * 2**20
_MOST_FRAMES = 61
_MOST_WIDTH = 1280
_MOST_HEIGHT = 720
# The whole run takes about this many milliseconds.
_RUN_MS = 5000
# However few the steps are, none is shown for longer than this.
_LONGEST_STEP_MS = 600
# The first frame and the last are shown for this long.
_PAUSE_MS = 1500

_FrameList = Annotated[list[str], Field(min_length=1, max_length=_MOST_FRAMES)]


def gif(body: bytes) -> bytes:
    """`body` is a JSON list of PNG files in base64."""
    try:
        frames = _opened_frames(body)
        palette = _shared_palette(frames)
        for index, frame in enumerate(frames):
            progress.report("Making the GIF", index / len(frames))
            # Each frame is replaced as it is converted, so that its full colours need not stay in memory.
            frames[index] = frame.convert("RGB").quantize(palette=palette, dither=Image.Dither.NONE)
    except DataError:
        # A DataError is also a ValueError, and must keep its own message.
        raise
    except (ValueError, OSError, Image.DecompressionBombError) as error:
        raise DataError("These are not the frames of an animation.") from error
    durations = [min(_RUN_MS // len(frames), _LONGEST_STEP_MS)] * len(frames)
    durations[0] = _PAUSE_MS
    durations[-1] = _PAUSE_MS
    first, *rest = frames
    file = io.BytesIO()
    first.save(
        file, "GIF", save_all=True, append_images=rest, duration=durations if rest else _PAUSE_MS, loop=0
    )
    return file.getvalue()


def _opened_frames(body: bytes) -> list[Image.Image]:
    texts = TypeAdapter(_FrameList).validate_json(body)
    frames: list[Image.Image] = [
        Image.open(io.BytesIO(base64.b64decode(text)), formats=["PNG"]) for text in texts
    ]
    width, height = frames[0].size
    if width > _MOST_WIDTH or height > _MOST_HEIGHT or any(frame.size != (width, height) for frame in frames):
        raise DataError("The frames are too large, or differ in size.")
    return frames


def _shared_palette(frames: list[Image.Image]) -> Image.Image:
    """One palette for all the frames, so that what stands still neither flickers nor is stored again."""
    width, height = frames[0].size
    sheet = Image.new("RGB", (width, 4 * height))
    for row, index in enumerate((0, len(frames) // 8, len(frames) // 2, -1)):
        sheet.paste(frames[index], (0, row * height))
    sample = sheet.resize((width // 2, 2 * height), Image.Resampling.NEAREST)
    # The commonest colours keep shading smooth, and the most distant colours keep thin lines true.
    commonest = sample.quantize(127, Image.Quantize.MEDIANCUT).getpalette() or []
    most_distant = sample.quantize(128, Image.Quantize.MAXCOVERAGE).getpalette() or []
    palette = Image.new("P", (1, 1))
    palette.putpalette(commonest + most_distant)
    return palette

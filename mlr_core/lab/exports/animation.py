"""Frames that the browser has painted, as a GIF: the one animation that every slide program plays."""

import base64
import io
from typing import Annotated

from PIL import Image
from pydantic import Field, TypeAdapter

from mlr_core.data.dataset import DataError
from mlr_core.training import progress

MOST_BYTES, _MOST_FRAMES, _LARGEST = 40 * 2**20, 61, (1280, 720)
# In milliseconds: the whole run, the longest for one step, and the pause at either end.
_RUN, _SLOWEST, _PAUSE = 5000, 600, 1500


def gif(body: bytes) -> bytes:
    """`body` is a JSON list of PNG files in base64."""
    try:
        texts = TypeAdapter(Annotated[list[str], Field(min_length=1, max_length=_MOST_FRAMES)]).validate_json(
            body
        )
        frames: list[Image.Image] = [
            Image.open(io.BytesIO(base64.b64decode(text)), formats=["PNG"]) for text in texts
        ]
        width, height = size = frames[0].size
        if width > _LARGEST[0] or height > _LARGEST[1] or any(frame.size != size for frame in frames):
            raise DataError("The frames are too large, or differ in size.")
        # One palette for all, so that what stands still neither flickers nor is stored again.
        sheet = Image.new("RGB", (width, 4 * height))
        for row, at in enumerate((0, len(frames) // 8, len(frames) // 2, -1)):
            sheet.paste(frames[at], (0, row * height))
        palette = _palette(sheet.resize((width // 2, 2 * height), Image.Resampling.NEAREST))
        for at, frame in enumerate(frames):
            progress.report("Making the GIF", at / len(frames))
            frames[at] = frame.convert("RGB").quantize(palette=palette, dither=Image.Dither.NONE)
    except DataError:
        raise
    except (ValueError, OSError, Image.DecompressionBombError) as error:
        raise DataError("These are not the frames of an animation.") from error
    durations = [min(_RUN // len(texts), _SLOWEST)] * len(texts)
    durations[0] = durations[-1] = _PAUSE
    first, *rest = frames
    first.save(
        file := io.BytesIO(),
        "GIF",
        save_all=True,
        append_images=rest,
        duration=durations if rest else _PAUSE,
        loop=0,
    )
    return file.getvalue()


def _palette(sample: Image.Image) -> Image.Image:
    """The commonest colours keep shading smooth, and the most distant keep thin lines true."""
    shares = {Image.Quantize.MEDIANCUT: 127, Image.Quantize.MAXCOVERAGE: 128}
    palette = Image.new("P", (1, 1))
    palette.putpalette(
        [c for how, count in shares.items() for c in sample.quantize(count, how).getpalette() or ()]
    )
    return palette

import base64
import io
import json

import pytest
from PIL import Image

from mlr_core import DataError
from mlr_core.lab.exports.animation import gif
from mlr_core.training import progress


def frame(colour, size=(40, 20)):
    Image.new("RGB", size, colour).save(file := io.BytesIO(), "PNG")
    return base64.b64encode(file.getvalue()).decode()


def test_frames_keep_their_order_and_each_is_a_chance_to_give_way():
    colours, shares = [(255, 0, 0), (0, 255, 0), (0, 0, 255)], []
    with progress.listening(lambda _, share: shares.append(share)):
        film = Image.open(io.BytesIO(gif(json.dumps([frame(colour) for colour in colours]).encode())))
    shown = [film.seek(at) or film.convert("RGB").getpixel((0, 0)) for at in range(film.n_frames)]
    assert (shown, shares) == (colours, [0, 1 / 3, 2 / 3])


@pytest.mark.parametrize(
    ("frames", "said"),
    [
        ([], "not the frames"),
        (["text"], "not the frames"),
        ([frame("red"), frame("red", (41, 20))], "differ in size"),
        ([frame("red", (1281, 20))], "too large"),
    ],
)
def test_other_bodies_are_refused_with_the_reason(frames, said):
    with pytest.raises(DataError, match=said):
        gif(json.dumps(frames).encode())

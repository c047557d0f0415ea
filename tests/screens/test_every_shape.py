"""Every shape of data goes through every screen, download and public function."""

import io
import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

import mlr_core as mlr
from mlr_core import plots
from mlr_core.screens.blocks import FileOut, Table, Text
from tests.screens.viewer import SCREENS_OF_A_RUN, Viewer

NOT_FINITE = re.compile(r"(?i)(?<![a-z_.])(nan|inf|infinity)\b")


def table(
    seed, features=2, classes=3, words=0, unit=1.0, offset=0.0, constants=0, is_lone=False, counts=None
):
    rng = np.random.default_rng(seed)
    rows = max(36, 4 * classes)
    y = np.arange(rows) % (classes - is_lone)
    y[-1] = classes - 1
    columns = {f"f{d}": (rng.normal(y % 3, 1.5).round(2) + offset) * unit for d in range(features)}
    columns |= {f"w{d}": rng.choice(["u", "v", "w"], rows) for d in range(words)}
    columns |= {f"c{d}": np.full(rows, 0.3 * unit * d) for d in range(constants)}
    if counts:
        columns["n"] = rng.choice(counts, rows)
    return pd.DataFrame(columns | {"class": [f"k{label}" for label in y]})


SHAPES = {
    "one feature, two classes": {"features": 1, "classes": 2},
    "one feature, twenty classes, one of one row": {"features": 1, "classes": 20, "is_lone": True},
    "two tiny features": {"unit": 1e-12, "classes": 2, "is_lone": True},
    "two huge features, with counts": {"unit": 1e12, "counts": [1, 5, 1000], "classes": 11},
    "a year": {"features": 1, "offset": 2020, "counts": [0.5, 1.25]},
    "twelve features and a constant": {"features": 12, "constants": 1, "classes": 5},
    "one word": {"features": 0, "words": 1, "counts": [1, 2, 3]},
    "words only": {"features": 0, "words": 3, "classes": 2},
    "one feature and a constant": {"features": 1, "constants": 2, "unit": 1e-6},
    "constants only": {"features": 0, "constants": 2},
}
SETTINGS = [
    "steps=8",
    "solver=newton&newton_steps=20&test_share=0",
    "solver=newton&newton_steps=8&standardize=false&l2=1",
    "steps=8&basis=poly2&loss=one_vs_rest",
]


def features_of(frame):
    return [name for name in frame if name not in ("n", "class")]


def check_every_screen(frame, settings):
    viewer = Viewer("train", settings).upload(frame.to_csv(index=False))
    viewer.set("Features", features_of(frame))
    if "n" in frame:
        viewer.set("Counts", ["n"])
    assert len(viewer.click("Done").visitor.lab.data) == len(frame)
    viewer.visit("evaluate", "predict").upload(
        frame[:1].to_csv(index=False), label="Predict a file of new rows"
    )
    assert "1 of 1 row predicted" in viewer.text
    downloaded = set()
    for page, tab in SCREENS_OF_A_RUN:
        if page == "softmax":
            continue
        viewer.visit(page, tab)
        shown = [viewer.everything, *(str(own.cells) for own in viewer.all(Table))]
        shown += [own.text for own in viewer.all(Text)]
        for file in viewer.all(FileOut):
            if file.is_enabled and file.label not in downloaded:
                downloaded.add(file.label)
                content = viewer.download(file.label)
                shown += [content.decode()] if file.file_name.endswith((".csv", ".json")) else []
        found = NOT_FINITE.search(" ".join(shown))
        assert not found, (page, tab, found.string[max(found.start() - 200, 0) : found.end() + 50])
    assert len(downloaded) >= 8


@pytest.mark.parametrize("at", range(len(SHAPES)), ids=SHAPES)
def test_every_screen_and_download(at):
    frame = table(at, **list(SHAPES.values())[at])
    # The textbook's fit is the one with standard errors, so every shape has it.
    for settings in dict.fromkeys([SETTINGS[1], SETTINGS[at % len(SETTINGS)]]):
        check_every_screen(frame, settings)


@pytest.mark.filterwarnings("ignore:A class with one row")
@pytest.mark.parametrize("at", range(len(SHAPES)), ids=SHAPES)
def test_every_public_function(at):
    frame = table(at, **list(SHAPES.values())[at])
    content = frame.to_csv(index=False).encode()
    data = mlr.read_dataset(
        io.BytesIO(content), features=features_of(frame), counts="n" if "n" in frame else None
    )
    run = mlr.fit(data, standardize=bool(at % 2), max_steps=30)
    slow = mlr.fit(data, mlr.GradientDescent(0.1), standardize=bool(at % 2), max_steps=3)
    with_numbers = [
        run.gradient,
        run.hessian,
        run.coefficients,
        run.standard_errors,
        lambda: run.summary().table,
        lambda: run.summary().tests,
        lambda: run.predict_proba(frame),
        lambda: run.predict(io.BytesIO(content)),
        lambda: mlr.scores(run.confusion(data=io.BytesIO(content))),
        lambda: mlr.rate_limits(data).safe,
        lambda: mlr.replay(data, run.weights, standardize=bool(at % 2)).losses,
        lambda: mlr.cross_validate(mlr.split(data)[0], folds=3),
    ]
    answered = 0
    for function in with_numbers:
        with suppress(mlr.DataError):
            assert np.isfinite(np.asarray(function(), dtype=float)).all()
            answered += 1
    assert answered >= 9 and set(run.classify(frame)) <= set(data.classes)
    figures = [
        plots.regions,
        plots.loss,
        plots.hessian,
        plots.confusion,
        plots.landscape,
        plots.weight_images,
    ]
    for draw in (*figures, mlr.player, lambda own: plots.sweep(own, steps=5)):
        with suppress(mlr.DataError):
            draw(slow)

"""Every control on every screen does what it says."""

import random

import pytest

from mlr_core.screens.blocks import Button, Component, FileIn, Fold, Setting, TextBox
from tests.browser.walk import FILES, TEXTS
from tests.screens.viewer import SCREENS, Viewer

SMALL = "steps=10&points=30&student=7"


def another_value(setting, rng):
    control = setting.control
    if control.kind == "switch":
        return not setting.value
    if control.kind == "box":
        return type(setting.value)(rng.choice([1, 2]))
    if control.kind in ("several", "toggles"):
        return rng.sample(list(control.titles), min(2, len(control.titles)))
    choices = control.stops()[:12] if control.kind == "slider" else list(control.titles)
    return rng.choice([value for value in choices if value not in (setting.value, "digits")] or choices)


@pytest.mark.parametrize(("page", "tab"), SCREENS)
def test_every_setting_takes_what_it_offers_and_then_shows_it(page, tab):
    viewer = Viewer(page, f"{SMALL}&tab={tab}")
    rng = random.Random(0)
    start = viewer.visitor.experiment
    for setting in viewer.all(Setting):
        viewer.visitor.experiment = start
        value = another_value(setting, rng)
        viewer._do(setting.on_change, value)
        assert not viewer.errors, setting.key
        assert [own.value for own in viewer.all(Setting) if own.key == setting.key] == [value], setting.key


def key_of(block):
    return getattr(block, "key", "") or getattr(block, "label", "") or block.name


@pytest.mark.parametrize("seed", range(2))
def test_a_random_walk_meets_no_fault_and_no_two_blocks_with_one_key(seed):
    viewer = Viewer("train", SMALL)
    rng = random.Random(seed)
    for _ in range(120):
        if rng.random() < 0.15:
            viewer.visit(*rng.choice(SCREENS))
        # A host finds a block by its key, so two with one key would act as one.
        keys = list(map(key_of, viewer.all((Setting, Button, TextBox, FileIn, Fold, Component))))
        assert len(keys) == len(set(keys)), sorted(key for key in keys if keys.count(key) > 1)
        block = rng.choice(viewer.all(rng.choice([Setting, Button, (TextBox, FileIn)])) or viewer.all(Button))
        if isinstance(block, Setting):
            viewer._do(block.on_change, another_value(block, rng))
        elif isinstance(block, TextBox):
            viewer._do(block.on_change, rng.choice(TEXTS))
        elif isinstance(block, FileIn):
            viewer._do(block.on_file, *rng.choice(list(FILES.items())))
        elif block.is_enabled and "digits" not in block.label:
            viewer._do(block.on_click)

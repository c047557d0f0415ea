"""The settings' declarations, and the runs that settings lead to."""

import base64
import json
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from sklearn.metrics import log_loss

import mlr_core as mlr
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.forms import Forms
from mlr_core.lab.own_data.choosing import adopt_upload, choose_source, use_own
from mlr_core.lab.own_data.sketch import Sketch
from mlr_core.lab.own_data.upload import open_upload
from mlr_core.lab.settings.declaration import Control, declared
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.storage import tab
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.train.board import train_board

DECLARED = [
    name
    for name, field in Experiment.model_fields.items()
    if any(isinstance(m, Control) for m in field.metadata)
]


@pytest.mark.parametrize("name", DECLARED)
def test_a_control_offers_what_its_setting_takes(name):
    control = declared(Experiment, name)
    offered = control.stops() if control.kind == "slider" else list(control.titles)
    for value in offered:
        Experiment().changed(**{name: [value, 0] if name == "activations" else value})
    if get_args(Experiment.model_fields[name].annotation) and control.titles:
        assert set(get_args(Experiment.model_fields[name].annotation)) - {
            "upload",
            "drawn",
            "lesson",
            "exercise",
        } == set(offered)
    assert control.label and control.help.endswith(".")


def test_the_test_loss_has_no_penalty():
    lab = Lab(Experiment(l2=30, solver="newton"))
    panels = json.loads(train_board(lab).json)["panels"]
    curve = panels[1]["choices"][0]["figure"]["data"][1]["y"]
    last = np.frombuffer(base64.b64decode(curve["bdata"]))[-1]
    assert last == pytest.approx(log_loss(lab.test.y, mlr.Run(lab.run).predict_proba(lab.test.X)))


def test_another_table_is_never_answered_from_the_cache():
    visitor = Visitor()
    for seed in (1, 2):
        use_own(visitor, "upload", data := mlr.generate(seed=seed))
        visitor.change(solver="newton", test_share=0)
        assert visitor.lab.run.losses[-1] == pytest.approx(mlr.fit(data).losses[-1])


def continue_at(visitor, step, **solver):
    visitor.change(step=step)
    watched = visitor.lab.run.losses[: visitor.lab.step + 1]
    visitor.change(**solver)
    visitor.change(**visitor.lab.changes_to_continue())
    assert (visitor.lab.run.losses[: len(watched)] == watched).all()
    assert visitor.lab.step == len(watched) - 1
    return [leg.steps for leg in visitor.experiment.earlier]


def test_continuing_again_and_again_counts_the_steps():
    visitor = Visitor()
    assert continue_at(visitor, 20, rate=0.5) == [20]
    assert continue_at(visitor, 50, rate=0.01) == [20, 30]
    assert continue_at(visitor, 50, rate=0.02) == [20, 30]
    assert continue_at(visitor, 57, solver="newton") == [20, 30, 7]
    assert continue_at(visitor, 25, solver="sgd") == [20, 5]


def test_continuing_after_a_leg_that_now_ends_early():
    visitor = Visitor(Experiment(earlier=[{"solver": "newton", "steps": 25}], solver="sgd", rate=1))
    newton = Lab(Experiment(solver="newton")).run.steps
    assert newton < 25 and sum(continue_at(visitor, 30, rate=0.1)) == visitor.lab.step


def test_other_data_start_a_run_of_their_own():
    continue_at(visitor := Visitor(), 20, rate=0.5)
    choose_source(visitor, "worked")
    assert [leg.solver for leg in visitor.lab.run.legs] == [mlr.GradientDescent(0.002)]


def test_going_back_to_the_watched_rate_or_changing_the_data_forgets_it():
    paused = Experiment(step=9).adjusted(rate=1).adjusted(rate=2)
    assert paused.watched.rate == 0.03
    assert paused.adjusted(rate=0.03).watched is paused.adjusted(noise=1).watched is None


def test_what_the_browser_keeps_comes_back_whole_and_damage_is_said():
    before, after = Visitor(forms=Forms({"counts ": "1 2"})), Visitor()
    adopt_upload(
        before, open_upload("t.csv", b"a,b,c,kind\n1,2,3,x\n4,6,5,y\n7,9,9,x\n").changed(features=[0, 2])
    )
    private = replace(Sketch.blank(), is_private=True)
    before.own.drawing.push(private.after("point", "B", np.array([[0.5, 0.25]])))
    tab.restore(after, parts := tab.packed_parts(before))
    assert (after.own.upload.reading, after.forms.drafts) == (before.own.upload.reading, before.forms.drafts)
    assert after.own.datasets["upload"].X.tolist() == [[1, 3], [4, 5], [7, 9]]
    assert (after.own.drawing.current.X.tolist(), after.own.drawing.current.y.tolist()) == ([[0, -3]], [1])
    tab.restore(after, {name: text[:-8] for name, text in parts.items()})
    assert len(after.notices) == 3

"""Links and saved experiments: old ones open whole, and damaged ones are explained."""

import json
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest

import mlr_core as mlr
from mlr_core.data.dataset import are_same
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.exports import saved
from mlr_core.lab.lessons.catalog import Catalog, Place
from mlr_core.lab.lessons.file import built_in
from mlr_core.lab.settings import links
from mlr_core.lab.settings.experiment import Experiment

FIXTURES = Path(__file__).parent / "fixtures"
FILE = (FIXTURES / "experiment-v1.json").read_bytes()
LINK = json.loads((FIXTURES / "link-v1.json").read_text(encoding="utf-8"))


def opened(query):
    return links.from_query(dict(parse_qsl(query)))


def test_a_version_1_link_opens_whole():
    experiment, notices = opened(urlsplit(LINK["link"]).query)
    assert notices == []
    assert experiment == Experiment(**LINK["settings"])
    assert Lab(experiment).run.losses[experiment.step] == pytest.approx(LINK["loss_at_step"])


def test_the_defaults_that_version_1_links_leave_out_never_change():
    assert opened("v=1")[0].model_dump(mode="json").items() >= LINK["defaults"].items()


def test_a_version_1_file_opens_whole():
    experiment, own, page, _ = saved.load(FILE)
    assert experiment.model_dump(mode="json").items() >= json.loads(FILE)["experiment"].items()
    assert (page, own["upload"].classes, len(own["upload"])) == ("evaluate", ("elm", "дуб"), 6)
    assert Lab(experiment, own).run.losses[-1] == pytest.approx(LINK["loss_of_file"])


def test_every_beat_survives_a_link_and_a_file():
    for place in Catalog().course(Place(built_in()[0], 0)):
        e, page = place.experiment, place.beat.page
        assert opened(links.to_query(e)) == (e, [])
        assert saved.load(saved.save(Lab(e), page)) == (e, {}, page, "")


def test_saved_points_win_over_a_generator_that_has_changed():
    content = json.loads(saved.save(Lab(Experiment()), "train"))
    content["data"]["points"][0] = [7, 7]
    experiment, own, *_ = saved.load(json.dumps(content).encode())
    assert Lab(experiment, own).data.X[0].tolist() == [7, 7]


def test_bad_parameters_fall_back_one_by_one():
    experiment, notices = opened("v=9&classes=99&rate=nan&solver=Newton&racers=[&step=4&what=1")
    assert (experiment, len(notices)) == (Experiment(step=4), 6)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 4}, "newer"),
        ({"format": "other"}, "not a whole"),
        ({"experiment": {"rate": -1}}, "experiment.rate"),
        (
            {"data": {"feature_names": ["a", "b"], "points": [[1, 2]], "labels": ["a", "b"]}},
            "one label a row",
        ),
    ],
)
def test_bad_files_are_explained(change, message):
    with pytest.raises(mlr.DataError, match=message):
        saved.load(json.dumps(json.loads(FILE) | change).encode())


def damaged(content, rng):
    content = bytearray(content)
    for _ in range(rng.integers(1, 4)):
        at = rng.integers(len(content))
        content[at : at + rng.integers(4)] = rng.choice(
            list(b'0199-e.,:"[]{}&=%a\xff'), rng.integers(4)
        ).tolist()
    return bytes(content)


@pytest.mark.parametrize("seed", range(4))
def test_damaged_links_and_files_give_an_experiment_or_a_clear_error(seed):
    rng, refused = np.random.default_rng(seed), 0
    for _ in range(150):
        experiment, _ = opened(damaged(urlsplit(LINK["link"]).query.encode(), rng).decode("latin-1"))
        assert opened(links.to_query(experiment)) == (experiment, [])
        try:
            experiment, own, *_ = saved.load(damaged(FILE, rng))
        except mlr.DataError:
            refused += 1
        else:
            assert np.isfinite(Lab(experiment, own).data.X).all()
    assert 0 < refused < 150


def test_the_largest_table_is_saved_small_enough_to_open():
    points = -np.random.default_rng(0).uniform(1e-20, 1e-19, (200_000, 10))
    data = mlr.Dataset(points, ["ash " * 50, "elm " * 50] * 100_000, counts=np.full(200_000, 1000))
    content = saved.save(Lab(Experiment(source="upload"), {"upload": data}), "train", "trees.csv")
    opened = saved.load(content)
    assert len(content) < 25e6 and are_same(opened.own["upload"], data) and opened.table_name == "trees.csv"


def test_a_version_2_file_opens_whole_and_a_damaged_one_is_explained():
    content = (FIXTURES / "experiment-v2.json").read_bytes()
    assert are_same(saved.load(content).own["upload"], saved.load(FILE).own["upload"])
    with pytest.raises(mlr.DataError, match="do not match"):
        saved.load(content.replace(b'"labels": [', b'"labels": [0, '))
